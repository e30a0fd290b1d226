"""Finding and loading scenario files, the built-in ones among them."""

from os import PathLike
from pathlib import Path

from callgauge.addresses import as_path
from callgauge.call import Language
from callgauge.errors import NO_SUCH_FILE, InputError
from callgauge.messages import msg
from callgauge.scenario.code import with_code_in
from callgauge.scenario.document import Document, read_yaml, validate
from callgauge.scenario.feasibility import check_tasks
from callgauge.scenario.guide import with_guide
from callgauge.scenario.model import Scenario
from callgauge.scenario.sheet import is_sheet, read_sheet

BUILTIN = Path(__file__).parent / "builtin"
STARTERS = Path(__file__).parent / "starters"

YAML_SUFFIXES = (".yaml", ".yml", ".json")


def load_scenario(
    source: str | PathLike[str], language: Language | None = None, run_code: bool = False
) -> Scenario:
    """Load a scenario with its answer guide.

    Args:
        source: A YAML or JSON file, a spreadsheet, or a built-in scenario such as `billing-en`.
        language: Picks among the built-in scenarios, so that `billing` is name enough.
        run_code: Whether checking its tasks may import and run the Python that they name.

    Raises:
        ScenarioError: The scenario or its guide is faulty.
        InputError: There is no such file, or it cannot be read.
    """
    path = _locate(as_path(source), language)
    document = read_document(path)
    scenario = with_code_in(path.parent, validate(document))
    check_tasks(scenario, document, run_code)
    guide = guide_path(path, scenario.guide)
    if guide.is_file():
        return with_guide(scenario, guide)
    if scenario.guide:
        raise document.error(document.line(("guide",)), "no_guide", name=scenario.guide)
    return scenario


def read_document(path: Path) -> Document:
    return read_sheet(path) if is_sheet(path) else read_yaml(path)


def guide_path(path: Path, named: str) -> Path:
    """Where the guide of the scenario at `path` is looked for; `named` is its key `guide`."""
    return path.parent / named.replace("\\", "/") if named else path.with_suffix(".md")


def find_scenarios(folder: str | PathLike[str]) -> list[Path]:
    """The scenario files in a folder, by name, without editors' lock files and the schema."""
    return sorted(
        path
        for path in as_path(folder).iterdir()
        if (path.suffix.lower() in YAML_SUFFIXES or is_sheet(path))
        and not path.name.startswith((".", "~"))
        and not path.name.endswith(".schema.json")
    )


def builtin_scenarios(language: Language | None = None) -> list[Scenario]:
    """The scenarios that come with callgauge, in one language or in both."""
    paths = find_scenarios(BUILTIN)
    return [load_scenario(path) for path in paths if path.stem.endswith(language or "")]


def _locate(path: Path, language: Language | None) -> Path:
    if path.is_file():
        return path
    builtin = {found.stem: found for found in find_scenarios(BUILTIN)}
    if found := builtin.get(str(path)) or builtin.get(f"{path}-{language}"):
        return found
    if path.is_dir():
        raise InputError(path, msg("a folder; name one scenario file"))
    raise InputError(
        path,
        msg(
            "{cause}, and not a built-in scenario ({names})",
            cause=NO_SUCH_FILE,
            names=", ".join(builtin),
        ),
    )
