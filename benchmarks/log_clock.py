"""How often a log's clock is found from the speech, and how often another call's log is taken.

python -m benchmarks.log_clock
"""

import random
import statistics
import time

from callgauge.call import Call, Span, Track
from callgauge.call.log import Mark
from callgauge.sources.logs.clock import Clock, align
from callgauge.sources.logs.replies import find_replies

ZERO = 1_772_411_400.0
TRIALS = 500
GAINS_S = (0.1, 0.5, -0.5)


def simulate(seed: int, replies: int, gain_s: float = 0.0) -> tuple[Call, list[Mark]]:
    """A call and its log: edges are misheard by 40 ms, and a tenth of replies go unlogged.

    The recording gains `gain_s` on the log at each turn.
    """
    rng = random.Random(seed)
    customer, agent, marks, now = [], [], [], 0.0
    for turn in range(replies):
        start = now + rng.uniform(0.3, 1.5)
        stop = start + rng.uniform(0.4, 5.0)
        final = stop + rng.uniform(0.15, 0.5)
        token = final + rng.lognormvariate(-0.6, 0.5)
        audio = token + rng.uniform(0.1, 0.3)
        heard = audio + rng.uniform(0.02, 0.12)
        now = heard + rng.uniform(1.5, 8.0)
        customer.append(Span(start, stop + rng.gauss(0, 0.04)))
        agent.append(Span(heard + rng.gauss(0, 0.04), now))
        if rng.random() > 0.1:
            zero = ZERO - gain_s * turn
            marks += [Mark(zero + stop, "speech_end"), Mark(zero + final, "asr_final")]
            marks += [Mark(zero + token, "llm_first_token"), Mark(zero + audio, "tts_first_audio")]
    marks.append(Mark(ZERO + now, "node", "end"))
    return Call("call", now, Track(tuple(customer)), Track(tuple(agent))), marks


def clock(call_seed: int, log_seed: int, replies: int, gain_s: float = 0.0) -> Clock:
    marks = simulate(log_seed, replies, gain_s)[1]
    return align(simulate(call_seed, replies)[0], marks, find_replies(marks), None)


def main() -> None:
    print("replies  own log found  median error  worst error  other's log taken")
    for replies in (2, 3, 5, 10, 30):
        own = [clock(seed, seed, replies).zero for seed in range(TRIALS)]
        errors = [abs(zero - ZERO) * 1000 for zero in own if zero is not None]
        taken = sum(clock(seed, -seed - 1, replies).zero is not None for seed in range(TRIALS))
        print(
            f"{replies:7}  {len(errors) / TRIALS:13.1%}  {statistics.median(errors):9.0f} ms  "
            f"{max(errors):8.0f} ms  {taken / TRIALS:17.1%}"
        )
    print("replies  drift named at", *(f"{gain_s:+} s" for gain_s in GAINS_S), " none  other's log")
    for replies in (5, 10, 30):
        cases = [(0, gain_s) for gain_s in (*GAINS_S, 0.0)] + [(1, 0.0)]
        named = (
            sum("a turn" in clock(n, n + other, replies, gain_s).note for n in range(TRIALS))
            for other, gain_s in cases
        )
        print(f"{replies:7}", *(f"{count / TRIALS:7.1%}" for count in named))
    call, marks = simulate(0, 360)
    started = time.process_time()
    align(call, marks, find_replies(marks), None)
    spent_ms = (time.process_time() - started) * 1000
    print(f"A call of {call.duration_s / 60:.0f} minutes is aligned in {spent_ms:.0f} ms.")


if __name__ == "__main__":
    main()
