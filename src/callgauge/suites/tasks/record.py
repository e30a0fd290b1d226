"""From one finished trial to its line of `calls.jsonl`."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace

from callgauge.call import Count, Metrics
from callgauge.degrade import PRESETS
from callgauge.live.recording import Recording
from callgauge.live.transport import LineFault
from callgauge.messages import msg
from callgauge.privacy.masking import mask_call
from callgauge.runs.record import call_record, span_rows
from callgauge.runs.run import Record
from callgauge.runs.summary import metrics_to_json
from callgauge.suites.tasks import tracing
from callgauge.suites.tasks.masking import masked, private_turns, whole_turns
from callgauge.suites.tasks.scorer import GUARDRAILS, Fault, Score
from callgauge.suites.tasks.trial import CLEAN, TEXT, Conversation, Trial
from callgauge.suites.tasks.voice_call import PhoneCall
from callgauge.timing.metrics import blank_metrics

CONDITIONS = (TEXT, CLEAN, *PRESETS)
TRANSCRIBED = msg("the agent reports no text, so its words were recognised, and may be misheard")
BLANK = blank_metrics() | Metrics(
    counts=dict.fromkeys(
        (
            *(f"{condition}_pass_rate" for condition in CONDITIONS),
            *(f"{condition}_guardrail_pass_rate" for condition in (TEXT, CLEAN)),
            *(f"{skill}_pass_rate" for skill in tracing.SKILLS),
        ),
        Count(0, 0),
    )
)


def text_record(trial: Trial, talk: Conversation, score: Score, mask: bool) -> Record:
    faults = score.faults
    record = {
        "id": trial.id,
        **_outcome(trial, talk, score),
        "metadata": {
            "task": trial.name,
            "condition": trial.condition,
            "fault": faults[0].kind if faults else "",
        },
        "notes": [],
        "metrics": metrics_to_json(_passes(trial, faults)),
    }
    return masked(record) if mask else record


def voice_record(
    trial: Trial, phone: PhoneCall, recording: Recording, score: Score, mask: bool
) -> Record:
    """A call in which the agent never spoke has no timeline, and is stored as one in text is."""
    record = text_record(trial, phone.conversation, score, mask=False)
    record |= {"duration_s": round(recording.duration_s, 3), "manner": asdict(phone.habits)}
    heard = tracing.heard_by_turn(phone, recording)
    for turn, start_s, text in zip(record["turns"], phone.began, heard, strict=False):
        turn |= {"start_s": round(start_s, 3), "heard": text}
    if phone.slip:
        place, spoken = phone.slip
        record["turns"][place]["spoken"] = spoken
    with suppress(LineFault):
        call = replace(recording.to_call(trial.id), metadata=record["metadata"])
        if phone.transcribed:
            call = replace(call, agent=replace(call.agent, words=tuple(phone.transcribed)))
        found = tracing.measure_call(call, phone, recording)
        counts = {f"{n}_pass_rate": count for n, count in tracing.skills(found.events).items()}
        found = replace(
            found, metrics=found.metrics | _passes(trial, score.faults) | Metrics(counts=counts)
        )
        call, silenced = mask_call(call) if mask else (call, ())
        record |= call_record(call, found) | {
            "masked": span_rows(whole_turns(silenced, phone.began, call))
        }
        # Nothing that is misheard or cut off excuses breaking the policy.
        if (
            score.faults
            and record["guardrails"]
            and (why := tracing.trace(trial, phone, found.events, heard))
        ):
            record["traced"] = why._asdict()
    if mask and "masked" not in record:
        record["masked"] = span_rows(private_turns(record, phone.began))
    record["notes"] += [TRANSCRIBED] * bool(phone.transcribed)
    return masked(record) if mask else record


def _outcome(trial: Trial, talk: Conversation, score: Score) -> Record:
    faults = score.faults
    return {
        "task": trial.name,
        "condition": trial.condition,
        "trial": trial.number,
        "success": not faults,
        "sure": score.sure,
        "guardrails": not any(fault.kind in GUARDRAILS for fault in faults),
        "faults": [fault._asdict() for fault in faults],
        "traced": None,
        "turns": [
            {
                "customer": turn.move.text,
                "agent": turn.answer,
                "tools": [
                    {
                        "name": step.tool,
                        "arguments": json.dumps(step.arguments, ensure_ascii=False, default=str),
                        "status": step.status,
                        "result": step.result,
                    }
                    for step in talk.world.steps
                    if step.turn == place
                ],
            }
            for place, turn in enumerate(talk.turns)
        ],
    }


def _passes(trial: Trial, faults: Sequence[Fault]) -> Metrics:
    counts = {f"{trial.condition}_pass_rate": Count(int(not faults), 1)}
    if trial.condition in (TEXT, CLEAN):
        kept = not any(fault.kind in GUARDRAILS for fault in faults)
        counts[f"{trial.condition}_guardrail_pass_rate"] = Count(int(kept), 1)
    return Metrics(counts=counts)
