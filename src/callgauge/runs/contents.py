"""What a run puts in its folder, and what becomes of it when the folder is used again."""

import hashlib
import re
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from callgauge.runs.run import CALLS_FILE, REPORT_FILE, RUN_FILE, Run

DAMAGED_FILE = "damaged.jsonl"
LABELS_FILE = "labels.jsonl"
AUDIO = "audio"
RECORDINGS = "recordings"
OUTPUTS = "outputs"
RESPONSES = "responses"
EARLIER = "earlier"
# Anything else in the folder is the user's, and stays where it is.
_RESULTS = (
    *(REPORT_FILE, CALLS_FILE, DAMAGED_FILE, LABELS_FILE),
    *(AUDIO, RECORDINGS, OUTPUTS, RESPONSES),
)
_CLIP = re.compile(r"clip-\d{6,}(-[0-9a-f]+)?\.\w+")


def name_by_content(path: Path) -> str:
    """Add a digest of a sound file to its name, and return its address from the page.

    A page that is put beside another run's audio then finds nothing there to play.
    """
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:12]
    return f"{AUDIO}/{path.replace(path.with_stem(f'{path.stem}-{digest}')).name}"


def remove_report(folder: Path) -> None:
    """Remove the report, and the clips that were cut for it."""
    for path in (folder / AUDIO).glob("clip-*"):
        if _CLIP.fullmatch(path.name):
            path.unlink()
    with suppress(OSError):  # It is absent, or holds other files.
        (folder / AUDIO).rmdir()
    (folder / REPORT_FILE).unlink(missing_ok=True)


def keep_earlier(run: Run) -> Path:
    """Move a run's results to a run folder of their own, named for its start, and return that.

    `run.json` comes last, and is copied. So a move that was cut off goes on into the same place.
    """
    name = "-".join(re.sub(r"\D", "", part) for part in (run.started[:10], run.started[10:19]))
    places = (run.folder / EARLIER / (name + f"-{n}" * (n > 1)) for n in count(1))
    place = next(place for place in places if not (place / RUN_FILE).exists())
    place.mkdir(parents=True, exist_ok=True)
    for result in _RESULTS:
        with suppress(FileNotFoundError):
            (run.folder / result).rename(place / result)
    shutil.copy2(run.folder / RUN_FILE, place)
    return place
