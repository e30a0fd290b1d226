"""The judge, and its file."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import isnan, nan
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from callgauge.call import SIDES, Call, Silence
from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.timing import grammar
from callgauge.timing.judge.features import SLOTS, VALUES, Features, Timeline
from callgauge.timing.judge.labels import CLASSES, Floats, Ints
from callgauge.timing.judge.metrics import MEASURES
from callgauge.timing.judge.network import Network

SHIPPED = Path(__file__).with_name("switchboard.safetensors")
FORMAT = 1
# Several times the largest that refitting writes.
MAX_FILE_BYTES = 50_000_000
# If a side has spoken for more ms than this since its last transcribed word, its words are ignored.
# At a silence this allows for a recogniser's timing error; at a frame, for an unfinished word.
SILENCE_UNREAD_MS, FRAME_UNREAD_MS = 400, 1500
# The share of each class's frames that is trained on, which brings the five near to a balance.
FRAMES_KEPT = np.array([0.02, 0.06, 0.2, 0.3, 1.0], np.float32)
# Moments are judged this many at a time, so that a long call needs no more memory.
_CHUNK = 4096
_NETWORKS = ("endings", "sentences", "frames")
_NOT_A_JUDGE = msg("is not a turn judge; make one with `callgauge refit`")


class Endings(NamedTuple):
    """For each moment, the chance that the turn is over.

    Attributes:
        by_words: The chance by the words alone; None where there are none that can be read. An
            agent that always cuts in makes short turns look usual, but it cannot move this.
    """

    chances: list[float]
    by_words: list[float | None]


@dataclass(frozen=True, eq=False)
class TurnJudge:
    """What a person would have done next. Get one from `load_judge`.

    Attributes:
        vocabulary: The sorted hashes of the words, endings and phrases that it knows.
        endings: Its first output says whether a turn has ended.
        sentences: The same, from the words alone.
        frames: Its outputs are the five classes of the next frame.
        cuts: For each measure, the log odds above which the judge would have done it; and the
            chances by words under which a sentence is `unfinished`, and over which `finished`.
    """

    vocabulary: Ints
    endings: Network
    sentences: Network
    frames: Network
    cuts: Mapping[str, float]

    def turn_ended(self, timeline: Timeline, at_ms: Ints, speakers: Ints) -> Endings:
        """Judge the moments at which `speakers`, as indices into `SIDES`, fell silent."""
        found = Endings([], [])
        for part in _chunks(len(at_ms)):
            seen = timeline.features(
                at_ms[part], speakers[part], self.vocabulary, SILENCE_UNREAD_MS
            )
            closures = timeline.closures(at_ms[part], speakers[part], SILENCE_UNREAD_MS)
            chances, by_words = self._judged(seen, closures)
            found.chances.extend(chances.tolist())
            found.by_words.extend(None if isnan(chance) else chance for chance in by_words.tolist())
        return found

    def _judged(self, seen: Features, closures: Ints) -> tuple[Floats, Floats]:
        """The networks' chances, with what the grammar of the last word adds.

        A word that is plainly unfinished, or finished, counts as half the one cut or twice the
        other: the shares of turns that end beyond each cut on Switchboard.
        """
        low, high = self.cuts["unfinished"], self.cuts["finished"]
        usual = (low + high) / 2
        levels = [nan, low / 2, usual, min(2 * high, (1 + high) / 2), low / 2, usual]
        ruled = np.array(levels, np.float32)[closures]
        chances = self.endings.chances(seen)[:, 0]
        # Where the networks cannot read the words, as in Korean, they have judged the timing.
        added = ~seen.worded & (closures != grammar.UNREAD)
        ended, goes_on = chances * ruled * (1 - usual), (1 - chances) * (1 - ruled) * usual
        chances = np.where(added, ended / (ended + goes_on), chances)
        if not seen.worded.any():
            return chances, ruled
        # The networks think any question is complete, even "could you help me track my". They also
        # learnt from small talk, where statements often go on, so their chance is doubled.
        learnt = self.sentences.chances(seen.words_only())[:, 0]
        learnt = np.select(
            [closures >= grammar.DANGLING, closures == grammar.UNREAD],
            [np.minimum(learnt, ruled), np.maximum(learnt, np.minimum(2 * learnt, usual))],
            learnt,
        )
        return chances, np.where(seen.worded, learnt, ruled)

    def silences(
        self, call: Call, silences: Sequence[Silence]
    ) -> list[tuple[Silence, float | None]]:
        """Each silence with its `p_turn_ended`, and the chance by its words alone."""
        spoken = [(round(s.start_s * 1000), SIDES.index(s.after)) for s in silences if s.after]
        at_ms, speakers = np.array(spoken, np.int64).reshape(-1, 2).T
        judged = zip(*self.turn_ended(Timeline(call), at_ms, speakers), strict=True)
        found = []
        for silence in silences:
            # Before anyone has spoken, there is no turn to cut into.
            chance, by_words = next(judged) if silence.after else (1.0, None)
            found.append((replace(silence, p_turn_ended=chance), by_words))
        return found

    def next_frame(self, timeline: Timeline, at_ms: Ints) -> Floats:
        """The chance of C, NA, I, BC and T in the frame that starts at each moment."""
        chances = np.empty((len(at_ms), CLASSES), np.float32)
        for part in _chunks(len(at_ms)):
            at = at_ms[part]
            seen = timeline.features(
                at, timeline.last_speaker(at), self.vocabulary, FRAME_UNREAD_MS
            )
            chances[part] = self.frames.chances(seen) / FRAMES_KEPT
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))

    def to_bytes(self) -> bytes:
        """The judge as a safetensors file, which holds arrays and can run no code."""
        arrays: dict[str, Any] = {
            f"{name}.{part}": array.astype(np.float16)
            for name in _NETWORKS
            for part, array in getattr(self, name)._asdict().items()
        }
        arrays |= {f"cuts.{name}": np.array([cut], np.float32) for name, cut in self.cuts.items()}
        arrays |= {"vocabulary": self.vocabulary, "format": np.array([FORMAT])}
        return safetensors.numpy.save(arrays)


def _chunks(count: int) -> list[slice]:
    return [slice(start, start + _CHUNK) for start in range(0, count, _CHUNK)]


def judge_name(path: str | PathLike[str] | None = None) -> str:
    """What a run records of the judge in a file, so that it resumes only with the same one."""
    if path is None:
        return "switchboard 1"
    return f"refitted, {hashlib.sha256(load_judge(path).to_bytes()).hexdigest()[:16]}"


def is_judge_file(path: Path) -> bool:
    """Whether a file is a judge of any format version."""
    try:
        with safe_open(path, "np") as file:
            return {"format", "vocabulary", "endings.first"} <= set(file.keys())
    except (SafetensorError, OSError):
        return False


def load_judge(path: str | PathLike[str] | None = None) -> TurnJudge:
    """The shipped judge, or one that `refit` wrote. A process reads each file once.

    Raises:
        InputError: The file cannot be read, is not a judge, or has another format version.
    """
    file = SHIPPED if path is None else Path(path)
    try:
        status = file.stat()
        if status.st_size > MAX_FILE_BYTES or not file.is_file():
            raise InputError(file, _NOT_A_JUDGE)
        return _read(file.absolute(), status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise InputError.unreadable(file, error) from error
    except (SafetensorError, KeyError, ValueError, TypeError) as error:
        raise InputError(file, _NOT_A_JUDGE) from error


@lru_cache(maxsize=2)
def _read(file: Path, *_stamp: int) -> TurnJudge:
    arrays = safetensors.numpy.load(file.read_bytes())
    if (version := arrays["format"].item()) != FORMAT:
        cause = msg(
            "has format {version}, and this callgauge reads {format}; refit the judge",
            version,
            FORMAT,
        )
        raise InputError(file, cause)
    vocabulary = arrays["vocabulary"].astype(np.int64)
    endings, sentences, frames = (
        Network(*(arrays[f"{name}.{part}"].astype(np.float32) for part in Network._fields))
        for name in _NETWORKS
    )
    cuts = {name: arrays[f"cuts.{name}"].item() for name in (*MEASURES, "unfinished", "finished")}
    sound = (
        vocabulary.ndim == 1
        and (np.diff(vocabulary) > 0).all()
        and all(_fits(network, len(vocabulary)) for network in (endings, sentences, frames))
        and len(frames.last_bias) == CLASSES
        and np.isfinite(list(cuts.values())).all()
    )
    if not sound:
        raise ValueError(msg("its arrays do not fit together"))
    return TurnJudge(vocabulary, endings, sentences, frames, cuts)


def _fits(network: Network, words: int) -> bool:
    _, width = network.embedding.shape
    (first,), (second,), (last,) = (bias.shape for bias in network[2::2])
    wanted = [(words + 1, width), (VALUES + (SLOTS + 1) * width, first), (first, second)]
    shapes = [part.shape for part in (network.embedding, *network[1::2])]
    filled = all(part.size and np.isfinite(part).all() for part in network)
    return filled and shapes == [*wanted, (second, last)]
