"""One case under one condition: tried once, judged, masked and stored."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial

from callgauge import audio
from callgauge.call import Count, Metrics
from callgauge.degrade import reword
from callgauge.errors import CallgaugeError
from callgauge.language.numerals import numerals, prepare
from callgauge.language.text import compose
from callgauge.live.transport import LineFault
from callgauge.messages import msg, redacted
from callgauge.privacy.conversation import mask_fault, masker
from callgauge.privacy.masking import MASK, mask_cell, mask_text, mask_texts
from callgauge.report import AudioChoice
from callgauge.runs.contents import AUDIO, name_by_content
from callgauge.runs.folder import RunWriter
from callgauge.runs.run import Failure, Record
from callgauge.runs.summary import metrics_to_json
from callgauge.suites.calling import digest
from callgauge.suites.sampling import seeded_for
from callgauge.suites.sweep.cases import Case
from callgauge.suites.sweep.plan import Plan, spellings
from callgauge.suites.sweep.scoring import Score, basis_of, score
from callgauge.suites.targets import Exchange, Speech, TurnRunner

CLEAN = "clean"
# The cases that are swept were picked for passing once. Only a second call shows, without that
# bias, how often they pass when clean.
AGAIN = "clean again"
# How many failures of each condition keep their sound.
_KEPT = 3
_NO_BASIS = msg(
    "it has no values or refusal to judge a reply on, and the agent gave no transcript of it"
)


def trial_id(case: Case, condition: str) -> str:
    return f"{case.id} | {case.kind} | {condition}"


class Results:
    """Each trial's result, from the run folder or else from the runner.

    Attributes:
        stored: Each finished trial's record, by its id.
    """

    def __init__(
        self, plan: Plan, runner: TurnRunner, writer: RunWriter, keep: AudioChoice
    ) -> None:
        writer.resume()
        self.stored = {record["id"]: record for record in writer.calls()}
        self._plan, self._runner, self._writer, self._keep = plan, runner, writer, keep
        if plan.is_live:
            writer.reuse(self.stored)
        with_sound = [record for record in self.stored.values() if record["audio"]]
        self._kept = Counter((record["kind"], record["condition"]) for record in with_sound)
        if keep == "none":
            for record in with_sound:
                self._remove_sound(record)
                record["audio"] = None
                writer.append(record)

    @property
    def failures(self) -> list[Failure]:
        return [Failure(name, self._shown(cause)) for name, cause in self._runner.failures]

    def record(self, case: Case, condition: str) -> Record | None:
        return self.stored.get(trial_id(case, condition))

    async def passed(self, case: Case, condition: str) -> bool | None:
        """Whether the case passes; None where the trial failed, or would have changed nothing."""
        name = trial_id(case, condition)
        if name in self.stored:
            self._runner.advance()
        else:
            await self._runner.trial(name, partial(self._try, case, condition))
        record = self.stored.get(name)
        if record and not record["basis"]:
            self._runner.failed[name] = CallgaugeError(_NO_BASIS)
        return record["passed"] if record else None

    async def _try(self, case: Case, condition: str) -> None:
        plan, target = self._plan, self._runner.target
        degradation = plan.settings.degradation(None if condition in (CLEAN, AGAIN) else condition)
        degradation = seeded_for(degradation, case.origin)
        text = case.text
        if case.kind != "real":
            said = reword(text, degradation, plan.language, spellings(case))
            if condition.partition("=")[0] in said.unapplied:
                return
            text, case = said.text, replace(case, retracted=case.retracted + said.retracted)
        sent: str | Speech = text
        if (samples := case.samples) is not None:
            if text != case.text:
                samples = await target.in_thread(partial(plan.speakers.say, case, text))
            clean = self.record(case, CLEAN)
            wants_reply = clean["basis"] == "reply" if clean else case.asks_reply
            sent = Speech(samples, degradation, wants_reply)
        store = partial(self._store, case, condition, text)
        try:
            await target.perform(sent, self._writer.run.folder, store)
        except LineFault as fault:
            if case.built_in or not plan.settings.mask:
                raise
            raise LineFault(mask_fault(str(fault), [("customer", text)])) from None

    def _store(self, case: Case, condition: str, text: str, exchange: Exchange) -> None:
        plan, clean = self._plan, self.record(case, CLEAN)
        response = exchange.response
        basis = clean["basis"] if clean else basis_of(case, response)
        scored = basis and score(
            case, text, response, basis, plan.language, plan.settings.max_error
        )
        told = [text, *case.values, response.heard or ""]
        private = bool(clean and clean["private"]) or (
            not case.built_in and any(self._shown(each) != each for each in told)
        )
        # Nobody knows what a recording holds that its text does not.
        private |= plan.settings.mask and case.kind == "real" and not (text and case.screened)
        hide = masker([("customer", text)]) if private else str

        def own(words: str) -> str:
            return _without_numbers(hide(words)) if private else words

        reply, tools = own(response.reply or ""), own(response.tools)
        if plan.settings.mask:  # "4821" is personal only after "her last four digits?"
            _, reply, tools = mask_texts([text, reply, tools])
        record = {
            "id": trial_id(case, condition),
            "case": case.id,
            "kind": case.kind,
            "condition": condition,
            "basis": basis,
            "passed": scored.passed if scored else None,
            "reason": scored.reason if scored else None,
            "sure": scored.sure if scored else None,
            "said": own(text),
            "expected": list(map(own, case.values)),
            "refusal": case.refusal,
            "heard": response.heard and own(response.heard),
            "reply": None if response.reply is None else reply,
            "tools": tools,
            "transcribed": response.transcribed,
            "errors": scored.errors if scored else (0, 0),
            "values": scored.values if scored else (0, 0),
            "duration_s": round(exchange.seconds, 3),
            "private": private,
            "metadata": {
                name: mask_cell(name, value) if plan.settings.mask else value
                for name, value in case.metadata.items()
            },
            "metrics": metrics_to_json(_metrics(case, condition, scored)),
        }
        heard_by_all = bool(response.reply) and reply == response.reply
        self.stored[record["id"]] = record = record | {"audio": None}
        if scored and not scored.passed and not private:
            record["audio"] = self._saved(record, exchange, both_sides=heard_by_all)
        self._writer.append(record)

    def _saved(self, record: Record, exchange: Exchange, both_sides: bool) -> Record | None:
        """Keep a failure's sound. The agent's side goes with it only if its words are harmless."""
        key = (record["kind"], record["condition"])
        most = {"all": float("inf"), "none": 0}.get(self._keep, _KEPT)
        if exchange.sound is None or self._kept[key] >= most:
            return None
        self._kept[key] += 1
        sound = exchange.sound[0] if exchange.sound.ndim > 1 and not both_sides else exchange.sound
        self._remove_sound(record)
        path = self._writer.run.folder / AUDIO / f"{_sound_name(record)}.flac"
        path.parent.mkdir(exist_ok=True)
        audio.write(path, sound, exchange.rate)
        return {"file": name_by_content(path), "seconds": round(sound.shape[-1] / exchange.rate, 3)}

    def _remove_sound(self, record: Record) -> None:
        for path in (self._writer.run.folder / AUDIO).glob(f"{_sound_name(record)}*.flac"):
            path.unlink()

    def _shown(self, text: str) -> str:
        return redacted(text, mask_text) if self._plan.settings.mask else text


def _sound_name(record: Record) -> str:
    """A name never holds a case's id."""
    return f"failure-{digest(record['id'])[:10]}"


def _metrics(case: Case, condition: str, scored: Score | None) -> Metrics:
    """What `compare` reads. Searches try different levels, so only the fixed conditions count."""
    if not scored or "=" in condition or condition == AGAIN:
        return Metrics()
    return Metrics(counts={f"{case.kind}_{condition}_pass_rate": Count(int(scored.passed), 1)})


def _without_numbers(text: str) -> str:
    """A misheard piece of a personal number no longer looks like one, so every number goes."""
    text = compose(text)
    for numeral in numerals(prepare(text)):
        start, end = numeral.start, numeral.end
        text = text[:start] + MASK * (end - start) + text[end:]
    return re.sub(r"\d", MASK, text)
