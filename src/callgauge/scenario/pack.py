"""Finding the tasks of a run: those of the scenarios named, or the built-in pack."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from callgauge.addresses import as_path
from callgauge.call import Language
from callgauge.errors import NO_SUCH_FILE, InputError
from callgauge.messages import msg
from callgauge.scenario.files import BUILTIN, find_scenarios, load_scenario
from callgauge.scenario.model import Scenario
from callgauge.scenario.tasks import Expectation, Task

PACK = Path(__file__).parent / "domains"
_SCORECARD = msg("has neither tasks nor questions: it is a scorecard, for analyze --scorecard")


def load_for_run(
    sources: Sequence[str | PathLike[str]], language: Language | None
) -> tuple[list[Scenario], bool]:
    """The scenarios, checked, and whether all are of the pack, whose people are made up.

    Args:
        sources: Files, folders, or built-in names such as `cards`. None at all is the pack.

    Raises:
        InputError: A scenario is missing or faulty.
    """
    pack = [path for path in find_scenarios(PACK) if path.stem.endswith(language or "en")]
    paths = [
        path for source in sources for path in _paths(as_path(source), language or "en")
    ] or pack
    scenarios: dict[str, Scenario] = {}
    for path in dict.fromkeys(paths):
        scenario = load_scenario(path, language or "en", run_code=True)
        if not (scenario.tasks or scenario.questions):
            if path not in map(as_path, sources):  # It only lies in a folder that was named.
                continue
            raise InputError(path, _SCORECARD)
        if scenarios.setdefault(scenario.id, scenario) is not scenario:
            raise InputError(
                path, msg("another scenario of this run has the id {id!r} too", id=scenario.id)
            )
    if not scenarios:
        raise InputError(paths[0], _SCORECARD)
    return list(scenarios.values()), all(path.parent == PACK for path in paths)


def tasks_of(scenario: Scenario) -> tuple[Task, ...]:
    """A scenario that has only questions is one task: to answer them all.

    Each task's customer also knows the scenario's story.
    """
    asked = tuple(question.ask for question in scenario.questions)
    tasks = scenario.tasks or (Task(id="questions", wants=asked, expect=Expectation()),)
    story = scenario.customer.knows
    return tuple(task.model_copy(update={"knows": story | task.knows}) for task in tasks)


def _paths(source: Path, language: Language) -> Iterator[Path]:
    pack = {path.stem: path for path in find_scenarios(PACK)}
    if source.is_dir():
        if not (found := find_scenarios(source)):
            raise InputError(source, msg("holds no scenario file"))
        yield from found
    elif source.is_file():
        yield source
    else:
        known = pack | {path.stem: path for path in find_scenarios(BUILTIN)}
        if not (named := known.get(str(source)) or known.get(f"{source}-{language}")):
            names = ", ".join(dict.fromkeys(stem.rpartition("-")[0] for stem in known))
            raise InputError(
                source,
                msg(
                    "{cause}, and not a built-in scenario ({names})",
                    cause=NO_SUCH_FILE,
                    names=names,
                ),
            )
        yield named
