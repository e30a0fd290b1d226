"""Holding many calls at once in one process, and measuring them once all have ended."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from callgauge.live.caller import Caller, Preamble
from callgauge.live.clip import Clip
from callgauge.live.clock import in_lanes
from callgauge.live.line import CALL_LIMIT_S, Line
from callgauge.live.recording import Recording
from callgauge.messages import msg
from callgauge.runs.contents import RECORDINGS
from callgauge.runs.run import Record
from callgauge.suites.probe.load.schedule import Level
from callgauge.suites.probe.load.scorer import Talk, badness, load_record
from callgauge.suites.probe.scripts import hear_some
from callgauge.suites.probe.trial import Scorer
from callgauge.trials.dialer import Dialer
from callgauge.trials.faults import StallFault
from callgauge.trials.target import Target

# A silence this long ends a reply, so that a stall is heard out. Platforms prompt after 5 s.
_LINGER_S = 3.0
# These callers time no move to the agent's speech, and listening is a sixth of a call's cost.
_POLL_S = 0.24
# A worker that starts later than this would leave the level short of calls.
_LATE_START_S = 1.0
# Recordings take 2 MB a minute or more, so only the worst few are kept.
KEPT = 3


class Shard(NamedTuple):
    """One process's part of a level. With no calls, it only warms the process up.

    Attributes:
        numbers: Which of the level's calls it makes.
        starts_at: When the level starts, in seconds since the epoch.
        reached: Whether the agent has spoken in an earlier call of the run.
    """

    level: Level
    numbers: Sequence[int] = ()
    starts_at: float = 0.0
    reached: bool = False


@dataclass
class Crowd(Target[Shard, Record]):
    """Callers who each ask one question after another, until the level ends."""

    dialer: Dialer = field(kw_only=True)
    scorer: Scorer
    clips: Mapping[str, Clip]
    preamble: Preamble
    seed: int

    def dials(self, case: Shard) -> bool:
        return bool(case.numbers)

    async def perform(self, case: Shard, folder: Path, store: Callable[[Record], None]) -> None:
        if not case.numbers:
            self.scorer.warm_up(self.clips, self.dialer.rate)
            return
        if (wait_s := case.starts_at - time.time()) < -_LATE_START_S:
            raise StallFault(msg("a worker started {late_s:.1f} s late", -wait_s))
        if case.reached:
            self.dialer.was_reached()
        level, origin = case.level, asyncio.get_running_loop().time() + wait_s
        made: list[tuple[Talk, Recording]] = []

        async def call(number: int) -> None:
            talk = Talk(level, number)
            await asyncio.sleep(origin + level.start_s(number) - asyncio.get_running_loop().time())
            script, limit_s = (
                partial(self._script, talk, origin),
                level.end_s(number) + CALL_LIMIT_S,
            )
            made.append((talk, await self.dialer.call(script, limit_s, level.call_id(number))))

        await in_lanes((partial(call, number) for number in case.numbers), len(case.numbers))
        await self.in_thread(partial(self._score, made, folder, store))

    async def _script(self, talk: Talk, origin: float, line: Line) -> None:
        ends_at, caller = origin + talk.level.end_s(talk.number), Caller(line, _POLL_S)
        origin_s = line.now + origin - asyncio.get_running_loop().time()
        talk.full_s, end_s = origin_s + talk.level.full_s, origin_s + ends_at - origin
        questions = [clip for name, clip in self.clips.items() if name.startswith("question")]
        with suppress(TimeoutError):
            async with asyncio.timeout_at(ends_at):
                await caller.open(self.preamble)
        for turn in count(self.seed + talk.number - 1):
            question = questions[turn % len(questions)]
            if line.now + len(question.samples) / line.rate > end_s:
                break
            asked = await caller.say(question)
            if await hear_some(caller, asked.end) is None:
                talk.unanswered = asked
                break
            with suppress(TimeoutError):
                async with asyncio.timeout_at(ends_at):
                    heard = await caller.hear_turn(asked.end)
                    while heard:
                        heard = await caller.hear_turn(heard.end, _LINGER_S)
        await caller.until(end_s)

    def _score(
        self, made: list[tuple[Talk, Recording]], folder: Path, store: Callable[[Record], None]
    ) -> None:
        """Empties `made` as it goes, since a measured call takes twice the memory."""
        worst: list[tuple[Record, Recording]] = []
        records = []
        while made:
            talk, recording = made.pop()
            records.append(record := load_record(talk, recording, self.scorer))
            if recording.played:  # One that ended before the caller spoke has nothing to hear.
                worst = sorted([*worst, (record, recording)], key=lambda w: badness(w[0]))[-KEPT:]
        for record, recording in worst:
            record["source"] = f"{RECORDINGS}/{record['id']}.wav"
            self.scorer.save(recording, record, folder / record["source"])
        for record in records:
            store(record)
