"""A voice made of the user's own recordings: a folder with one file for each line."""

import unicodedata
from collections.abc import Mapping
from pathlib import Path

from callgauge import audio
from callgauge.audio.files import SUFFIXES
from callgauge.call import Samples
from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.speech.synthesis.base import Voice
from callgauge.speech.synthesis.finishing import finish

MAX_LINE_S = 300  # Longer than any monologue: such a file is a whole session, not one line.


def recording_script(lines: Mapping[str, str]) -> str:
    """The list to print for whoever records `lines`: each file's name, and what to say in it."""
    width = max(map(len, lines), default=0) + len(".wav")
    return "\n".join(f"{name + '.wav':{width}}  {text}" for name, text in lines.items())


class Recordings:
    """Plays the file named after a line.

    Args:
        folder: Holds `NAME.wav`, or any other kind of audio file, for the lines.
        lines: Each line's name, and its text.
        fallback: Speaks the lines that were not recorded. Without one, all must be there.
    """

    def __init__(self, folder: Path, lines: Mapping[str, str], fallback: Voice | None) -> None:
        self.name = f"recordings in {folder.name}" + (f", else {fallback.name}" if fallback else "")
        self._folder = folder
        self._fallback = fallback
        found = {name: _find(folder, name) for name in lines}
        self._files = {lines[name]: path for name, path in found.items() if path}
        missing = {name: text for name, text in lines.items() if text not in self._files}
        if missing and not (fallback and self._files):
            raise InputError(
                folder, msg("these lines are not recorded:\n{missing}", recording_script(missing))
            )

    def say(self, text: str, rate: int) -> Samples:
        if text in self._files:
            return recorded(self._files[text], rate)
        if self._fallback:
            return self._fallback.say(text, rate)
        raise InputError(self._folder, msg("holds no recording of {text!r}", text))


def _find(folder: Path, name: str) -> Path | None:
    try:
        files = [p for p in folder.iterdir() if p.suffix.lower() in SUFFIXES]
    except OSError as error:
        cause = msg("cannot be read as a folder of recordings: {error}", error.strerror)
        raise InputError(folder, cause) from error
    found = sorted(path for path in files if _key(path.name) == _key(name))
    if len(found) > 1:
        names = " and ".join(path.name for path in found)
        raise InputError(folder, msg("{names} are recordings of the same line. Keep one", names))
    return found[0] if found else None


def _key(name: str) -> str:
    """A name without its audio suffixes: Windows, hiding the real one, invites `yes.wav.m4a`."""
    while Path(name).suffix.lower() in SUFFIXES:
        name = Path(name).stem
    return unicodedata.normalize("NFC", name).casefold()


def recorded(path: Path, rate: int) -> Samples:
    """A recorded line, from its first sound to its last, at the caller's level."""
    if (audio.open_audio(path).duration_s or 0) > MAX_LINE_S:
        raise InputError(
            path, msg("is over {most} s long. Save each line as a file of its own", MAX_LINE_S)
        )
    channels, _ = audio.read(path, rate)
    line = finish(max(channels, key=lambda channel: float(channel.std())), rate)
    if not len(line):
        raise InputError(path, msg("is silent. Record the line again"))
    return line
