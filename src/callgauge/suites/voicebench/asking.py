"""Putting the benchmark's questions to an agent, and keeping its responses as they come."""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from callgauge.call import Samples
from callgauge.degrade import Degradation, WordAxis, reword
from callgauge.degrade.degradation import check_noise_plays
from callgauge.errors import UsageError
from callgauge.live.chat import check_chat, takes_calls, takes_text
from callgauge.messages import msg
from callgauge.runs.contents import RESPONSES
from callgauge.runs.folder import RunWriter
from callgauge.speech.recognition import RATE
from callgauge.speech.synthesis import open_voice
from callgauge.suites.benchmarking import Tested
from callgauge.suites.calling import limits_for
from callgauge.suites.sampling import drawn, seeded_for
from callgauge.suites.targets import Exchange, Speech, TurnRunner, TurnTarget
from callgauge.suites.voicebench.dataset import HUB_NAME, REVISION, open_split, sound_of
from callgauge.suites.voicebench.responses import Response, file_name
from callgauge.suites.voicebench.settings import Settings
from callgauge.suites.voicebench.subsets import ACCENTS, MODALITIES, Modality, Part, Subset


class Questions:
    """Asks each question in a fresh conversation. Making one checks all it can, and dials nothing.

    Attributes:
        parts: The rows to ask of each part, counted from 1.
    """

    def __init__(
        self, tested: Tested, subsets: Sequence[Subset], accents: Sequence[str], settings: Settings
    ) -> None:
        self._tested, self._settings = tested, settings
        self._dial = dial = tested.dial(settings.spoken)
        self._phoned, chat = takes_calls(dial), dial if takes_text(dial) else None
        if chat or settings.model:
            check_chat(dial, settings.model)
        self._degradation = Degradation.parse(settings.conditions, settings.seed, settings.noise)
        check_noise_plays(settings.noise, self._degradation.levels)
        on_words = {isinstance(axis, WordAxis) for axis, _ in self._degradation.conditions}
        modalities = self._modalities(bool(chat), on_sound=False in on_words)
        wanted = [
            Part(subset, split, modality)
            for subset in subsets
            for modality in modalities
            # Every accent reads the same questions, so their text is asked once.
            for split in _splits(subset, accents)[: 1 if modality == "text" else None]
        ]
        self._splits = {part: open_split(settings.data, *part[:2]) for part in wanted}
        self.parts = {
            part: drawn(range(1, split.size + 1), settings.sample, settings.seed)
            for part, split in self._splits.items()
        }
        self.limits = limits_for(tested.limits, dial)
        spoken = "speech" in modalities
        self.limits.check(sum(map(len, self.parts.values())))
        reworded = spoken and True in on_words
        self._voice = open_voice(settings.voice, settings.spoken) if reworded else None
        self.target = TurnTarget(
            self.limits,
            phone=dial if self._phoned and spoken else None,
            chat=chat,
            language=settings.spoken,
            model=settings.model,
            recognizer=settings.recognizer,
            clock=tested.clock,
            before=tested.calling.before,
            voice=settings.voice,
        )

    def _modalities(self, writes: bool, on_sound: bool) -> list[Modality]:
        asked = self._settings.modality
        able = {"speech": self._phoned or self._settings.recognizer is not None, "text": writes}
        if (asked == "speech" or on_sound) and not able["speech"]:
            raise UsageError(
                msg("this agent takes only text: give it ears with --recognizer MODEL")
            )
        if asked == "text" and not writes:
            check_chat(self._dial)
        if asked == "text" and on_sound:
            raise UsageError(
                msg("an axis of sound changes nothing in text: leave out --modality text")
            )
        return [name for name in MODALITIES if able[name] and asked in (name, None)]

    def to_json(self) -> dict[str, Any]:
        """Its share of the run's identity."""
        settings = self._settings
        return {
            **self._tested.to_json(self._dial),
            "model": settings.model,
            "inputs": str(Path(settings.data).resolve()) if settings.data else HUB_NAME,
            "rows": {str(part): split.size for part, split in self._splits.items()},
            "with": str(self._degradation),
            "noise": settings.noise and Path(settings.noise).name,
        }

    def models(self) -> dict[str, str]:
        named = {"voice": self._voice, "recognizer": self.target.recognizer}
        revision = {} if self._settings.data else {"data": REVISION}
        return {role: each.name for role, each in named.items() if each} | revision

    def ask(self, runner: TurnRunner, writer: RunWriter) -> list[Response]:
        """Ask what the run folder has no response to yet; return all the responses."""
        folder, target = writer.run.folder, runner.target
        files = {part: _ResponseFile(folder / RESPONSES / file_name(part)) for part in self.parts}
        left = {p: [n for n in rows if n not in files[p].rows] for p, rows in self.parts.items()}
        stored = [f"{part}/{n}" for part, responses in files.items() for n in responses.rows]
        runner.resume(writer, stored, sum(map(len, left.values())))

        async def ask_one(question: Response) -> None:
            degradation = seeded_for(self._degradation, question.number)
            text = reword(question.row["prompt"] or "", degradation, self._settings.spoken).text
            sent: str | Speech = text
            if question.part.modality == "speech":
                samples = await target.in_thread(partial(self._sound, question, text))
                sent = Speech(samples, degradation)
            store = partial(self._keep, question, text, files[question.part])
            await target.perform(sent, folder, store)

        async def ask_all() -> None:
            for part in filter(left.__getitem__, left):
                audio = part.modality == "speech" and not self._voice
                rows = await target.in_thread(partial(self._splits[part].rows, audio))
                asked = (Response(part, n, "", rows[n - 1]) for n in left[part])
                await runner.each((question.id, partial(ask_one, question)) for question in asked)

        target.run(ask_all())
        return [
            Response(part, number, f"{part}/{number}", row)
            for part, responses in files.items()
            for number, row in sorted(responses.rows.items())
        ]

    def _sound(self, question: Response, text: str) -> Samples:
        if self._voice:
            return self._voice.say(text, RATE)
        return sound_of(question.row, msg("the data set"))

    def _keep(
        self, question: Response, text: str, responses: "_ResponseFile", exchange: Exchange
    ) -> None:
        response = exchange.response
        extras = {
            "asked": text if text != question.row["prompt"] else None,
            "heard": response.heard,
            "degraded": str(self._degradation),
            "transcribed": response.transcribed,
            "phoned": self._phoned and question.part.modality == "speech",
        }
        row = {name: value for name, value in question.row.items() if name != "audio"}
        row |= {"response": response.reply or "", "row": question.number}
        responses.add(row | {name: value for name, value in extras.items() if value})


def _splits(subset: Subset, accents: Sequence[str]) -> Sequence[str]:
    return (accents or subset.splits[:1]) if subset.splits == ACCENTS else subset.splits


class _ResponseFile:
    """A file of responses that is being written. Opening it drops a line that a kill tore."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.rows: dict[int, dict[str, Any]] = {}
        if not path.exists():
            return
        with path.open("r+b") as file:
            whole = file.read().rpartition(b"\n")[0]
            file.truncate(len(whole) + bool(whole))
        for line in whole.splitlines():
            with suppress(ValueError, KeyError, TypeError):  # That row is asked again.
                row = json.loads(line)
                self.rows[row["row"]] = row

    def add(self, row: dict[str, Any]) -> None:
        self._path.parent.mkdir(exist_ok=True)
        with self._path.open("ab") as file:
            file.write(json.dumps(row, default=str).encode() + b"\n")
        self.rows[row["row"]] = row
