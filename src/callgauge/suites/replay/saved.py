"""A saved test: a folder with a script, and a synthetic voice's recording of each line."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count, pairwise
from pathlib import Path
from secrets import token_hex

import msgspec
import yaml

from callgauge import audio
from callgauge.call import Samples
from callgauge.errors import InputError
from callgauge.live.clip import KEYS
from callgauge.messages import joined, msg
from callgauge.sources.text import read_text
from callgauge.speech.synthesis import Voice
from callgauge.speech.synthesis.recordings import recorded
from callgauge.suites.analysis.faults import CHANCES
from callgauge.suites.calling import digest
from callgauge.suites.replay.script import Script
from callgauge.suites.replay.sound import wording

SCRIPT_FILE = "replay.yaml"
_RATE = 16_000
_FAULTS = ("slow_response", *CHANCES)
_HEADING = "# A test for `callgauge replay`. Times are in seconds, as in the original call.\n"


@dataclass(frozen=True)
class Test:
    """A saved test, found but not yet read. `name` is the path of its script."""

    id: str
    name: str

    def read(self) -> Script:
        """Raises `InputError` if the file is no script."""
        try:
            content = yaml.safe_load(read_text(self.name))
            if isinstance(content, dict) and content.get("faults", ()) is None:
                content["faults"] = ()  # Its last fault has been deleted.
            script = msgspec.convert(content, Script)
            _check(script)
        except yaml.MarkedYAMLError as error:
            mark = error.context_mark or error.problem_mark
            cause = msg("not a saved test ({error})", error=error.problem)
            raise InputError(self.name, cause, mark.line + 1 if mark else None) from error
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            cause = " ".join(str(error).split())
            raise InputError(self.name, msg("not a saved test ({error})", error=cause)) from error
        return script


def _check(script: Script) -> None:
    for side in (script.customer, script.agent):
        edges = [edge for each in side for edge in (each.start, each.end)]
        if late := [first for first, second in pairwise(edges) if first > second]:
            raise ValueError(msg("its times are out of order at {time:g} s", late[0]))
    if unknown := [fault.kind for fault in script.faults if fault.kind not in _FAULTS]:
        known = msg("There are: {names}", ", ".join(_FAULTS))
        raise ValueError(joined(". ", (msg("there is no fault {name!r}", unknown[0]), known)))
    if any(line.kind == "dtmf" and set(line.text) - set(KEYS) for line in script.customer):
        raise ValueError(msg("keys are 0-9, * and #"))


def tests_in(path: Path) -> list[Test]:
    """The tests that a script, a test's folder or a folder of tests stands for."""
    files = sorted(path.rglob(SCRIPT_FILE)) if os.path.isdir(path) else [path]  # noqa: PTH112
    return [
        Test(file.resolve().parent.name, str(file))
        for file in files
        if file.name == SCRIPT_FILE and file.is_file()
    ]


def say(folder: Path, voice: Callable[[], Voice], text: str, rate: int) -> Samples:
    """A line of the test in `folder`. Only one that has been edited needs the voice."""
    path = folder / _file(text)
    return recorded(path, rate) if path.is_file() else voice().say(text, rate)


def _file(text: str) -> str:
    return f"line-{digest(text)[:8]}.opus"


def write(script: Script, name: str, parent: Path, voice: Voice) -> Path:
    """Store a script as a test, whole or not at all. The same call is not stored twice.

    Raises:
        InputError: The folder cannot be written.
    """
    for folder in (parent / (name + f"-{n}" * (n > 1)) for n in count(1)):
        if not folder.exists():
            break
        if [timing(test.read()) for test in tests_in(folder)] == [timing(script)]:
            return folder
    texts = {text for line in script.customer if (text := wording(line, script))}
    content = yaml.safe_dump(
        msgspec.to_builtins(script),
        allow_unicode=True,
        sort_keys=False,
        default_flow_style=None,
        width=1000,
    )
    # Not a temporary folder: on Windows, what is moved out of one stays closed to other users.
    draft = parent / f".{token_hex(4)}"
    try:
        draft.mkdir(parents=True)
        for text in texts:
            audio.write(draft / _file(text), voice.say(text, _RATE), _RATE)
        (draft / SCRIPT_FILE).write_text(_HEADING + content, "utf-8")
        draft.rename(folder)
    except OSError as error:
        raise InputError.unwritable(parent, error) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return folder


def timing(script: Script) -> str:
    """What tells one call from another, and holds none of its words."""
    return digest([(each.start, each.end) for each in (*script.customer, *script.agent)])
