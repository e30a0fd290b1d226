"""A scenario as a scorecard: what `analyze --scorecard` asks of every call."""

from difflib import get_close_matches
from os import PathLike

from callgauge.addresses import as_path
from callgauge.call import Language
from callgauge.errors import NO_SUCH_FILE, InputError
from callgauge.locales import FOLDER, LANGUAGES
from callgauge.messages import msg
from callgauge.scenario.document import validate
from callgauge.scenario.files import load_scenario
from callgauge.scenario.model import Scenario
from callgauge.scenario.sheet import is_sheet, read_sheet

DEFAULT = "default"

Source = str | PathLike[str] | Scenario


def load_scorecards(source: Source, language: Language | None = None) -> dict[Language, Scenario]:
    """The scorecard for calls in each language. Only `default` differs between them.

    Raises:
        ScenarioError: The file is faulty.
        InputError: It cannot be read, or has nothing to ask.
    """
    if isinstance(source, Scenario):
        return dict.fromkeys(LANGUAGES, source)
    path = as_path(source)
    if str(source) == DEFAULT and not path.is_file():
        files = {each: FOLDER / each / "scorecard.yaml" for each in LANGUAGES}
        return {
            each: load_scenario(file if file.exists() else files["en"])
            for each, file in files.items()
        }
    if not path.exists() and get_close_matches(str(source).lower(), [DEFAULT]):
        raise InputError(path, msg("{cause}. Did you mean {name}?", NO_SUCH_FILE, DEFAULT))
    if path.is_file() and is_sheet(path):
        card = validate(read_sheet(path, as_scorecard=True))
    else:
        card = load_scenario(source, language)
    if not (card.checks or card.reasons or card.questions or card.compliance.rules):
        raise InputError(path, msg("holds no checks, reasons, questions or compliance rules"))
    return dict.fromkeys(LANGUAGES, card)
