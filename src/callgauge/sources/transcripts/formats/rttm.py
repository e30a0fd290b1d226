"""NIST RTTM: who spoke when, with no words."""

from pathlib import Path

from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.sources.transcripts import lines
from callgauge.sources.transcripts.model import TextFormat, Transcript

# The collar that diarization is scored with, in seconds: its edges are held to no better.
_PRECISION_S = 0.25


def read(text: str, path: Path) -> Transcript:
    transcript = Transcript(path, _PRECISION_S)
    for line, row in lines.columns(
        text, path, "type file channel start duration word kind speaker"
    ):
        if row["type"].upper() == "SPEAKER":
            speech = lines.timed(path, line, "", start=row["start"], duration=row["duration"])
            transcript.add(row["speaker"], speech)
    if not transcript.words:
        raise InputError(path, msg("it has no SPEAKER line"))
    return transcript


FORMAT = TextFormat((".rttm",), read)
