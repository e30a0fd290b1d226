"""How well the simulated customer understands, with the real models.

    python -m benchmarks.customer sgd [test|dev] [COUNT]    # the slot asked for
    python -m benchmarks.customer turns [SET]               # customer_turns.yaml
    python -m benchmarks.customer clinic FOLDER             # a real bot's turns, to be read

FOLDER holds a CTM transcript of each of the clinic's calls, whose channel A is the bot. Those turns
have no labels: read the replies. Each line is timed with a listener that remembers nothing.
"""

import json
import sys
import time
import zlib
from itertools import groupby, pairwise
from pathlib import Path
from random import Random

import numpy as np
import yaml

from benchmarks import DATA
from callgauge.customer import Move, Simulator, Turn, load_listener
from callgauge.grading.passages import sentences
from callgauge.language.phrases import load_phrases
from callgauge.language.text import normalize
from callgauge.scenario import Scenario

# What a customer of each of SGD's services knows, by the corpus's own names for the slots.
SERVICES = [
    "restaurant_name time city cuisine",
    "from_location to_location leaving_date travelers",
    "origin destination departure_date",
    "pickup_city pickup_date dropoff_date pickup_time",
    "origin_city destination_city departure_date return_date airlines outbound_departure_time "
    "inbound_departure_time",
    "origin destination departure_date return_date airlines",
    "appointment_date appointment_time city dentist_name",
    "appointment_date appointment_time city doctor_name type",
    "category city_of_event event_name date number_of_seats",
    "event_type city event_name date number_of_tickets",
    "area number_of_beds visit_date",
    "destination hotel_name check_in_date number_of_days",
    "where_to check_in_date check_out_date number_of_adults",
    "location hotel_name check_in_date check_out_date",
    "destination number_of_riders shared_ride",
    "destination number_of_seats ride_type",
    "account_type amount recipient_account_name",
]
PATIENT = {
    "wants": "I'd like to make an appointment. I can't do Mondays.",
    "knows": {
        "name": "Maria Johnson",
        "date of birth": "March 15, 1990",
        "phone": "202-555-0147",
        "time": "any morning",
        "reason for visit": "My knee hurts.",
    },
}
# A bot's turn ends at a silence this long.
_TURN_GAP_S = 2.0
_seconds = []


def simulator(task, language="en"):
    task = {"id": "t", "expect": {"tell": "1"}, **task}
    scenario = Scenario(id="s", language=language, tasks=[task])
    return Simulator(scenario, scenario.tasks[0])


def reply(customer, text):
    """Their reply to `text`, which follows their first line."""
    turns = [Turn(Move("pick_up")), Turn(Move("want", customer.task.wants[:1]), text)]
    listener, started = load_listener(), (time.perf_counter(), time.process_time())
    move = customer.next(turns, listener)
    _seconds.append((time.perf_counter() - started[0], time.process_time() - started[1]))
    return move


def requests(half):
    """Each request of one half of the dialogues, as the customer, the turn and the slots asked."""
    for line in (DATA / "conversations/sgd/dev.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        if ("dev", "test")[zlib.crc32(row["id"].encode()) % 2] != half:
            continue
        asked = {slot for request in row["requests"] for slot in request["slots"]}
        slots = max(map(str.split, SERVICES), key=lambda slots: len(asked & {*slots}))
        # The values play no part, and are found in no turn.
        knows = {slot: f"xq{chr(97 + n)}" for n, slot in enumerate(sorted({*slots, *asked}))}
        customer = simulator({"wants": row["turns"][0]["text"], "knows": knows})
        for request in row["requests"]:
            yield customer, normalize(row["turns"][request["turn"]]["text"]), {*request["slots"]}


def sgd(half="test", count="1000"):
    rows = list(requests(half))
    Random(0).shuffle(rows)
    pairs = []
    for customer, text, asked in rows[: int(count)]:
        given = {*reply(customer, text).details}
        pairs.append((asked, given))
        if given != asked:
            print(f"{text}\n    asked {sorted(asked)}, given {sorted(given)}")
    hits = sum(len(asked & given) for asked, given in pairs)
    print(f"{len(pairs)} requests")
    for name, share in {
        "a slot that was asked for is given": np.mean([bool(a & g) for a, g in pairs]),
        "every slot that was asked for is given": np.mean([a <= g for a, g in pairs]),
        "exactly those are given": np.mean([a == g for a, g in pairs]),
        "slots asked for that are given": hits / sum(len(asked) for asked, _ in pairs),
        "slots given that were asked for": hits / sum(len(given) for _, given in pairs),
    }.items():
        print(f"{name}: {share:.1%}")


def is_sensible(move, label):
    return any(
        one[1:].lower() in move.text.lower() and move.kind != "decline"
        if one[0] == "~"
        else one == move.kind or (move.kind == "detail" and {*one.split("+")} == {*move.details})
        for one in label.split("|")
    )


def labelled(name):
    """A set's customer, and its turns with their labels."""
    text = Path(__file__).with_name("customer_turns.yaml").read_text("utf-8")
    one = yaml.load(text, yaml.BaseLoader)[name]
    return simulator(one["task"], one["language"]), one["turns"]


def turns(*names):
    for name in names or ("en_fresh", "ko_fresh"):
        (customer, rows), right = labelled(name), 0
        for text, label in rows:
            move = reply(customer, text)
            right += is_sensible(move, label)
            if not is_sensible(move, label):
                print(f"{text}\n    wanted {label}, got {move.kind}: {move.text}")
        print(f"{name}: {right} of {len(rows)} sensible")


def bot_turns(path):
    words = [line.split() for line in path.read_text("utf-8").splitlines()]
    words = [(float(w[2]), float(w[2]) + float(w[3]), w[4]) for w in words if w[1] == "A"]
    gaps = [start - end > _TURN_GAP_S for (_, end, _), (start, *_) in pairwise(words)]
    numbers = np.cumsum([0, *gaps])
    for _, turn in groupby(zip(numbers, words, strict=True), key=lambda pair: pair[0]):
        yield " ".join(word[2] for _, word in turn)


def clinic(folder, *calls):
    customer = simulator(PATIENT)
    for path in sorted(Path(folder).glob("*.ctm")):
        for text in bot_turns(path) if not calls or path.stem in calls else ():
            if any(load_phrases().is_question(one.text) for one in sentences(text)):
                print(f"{path.stem}: {text}\n    {reply(customer, text).text}")


def main():
    command, *arguments = sys.argv[1:] or ["turns"]
    for language in ("en", "ko"):
        load_listener().warm_up(language)
    {"sgd": sgd, "turns": turns, "clinic": clinic}[command](*arguments)
    for name, seconds in zip(("wall", "CPU"), np.transpose(_seconds), strict=True):
        p50, p95 = np.percentile(seconds, (50, 95))
        print(f"a line, of {len(seconds)}: {name} time p50 {p50:.2f} s, p95 {p95:.2f} s")


if __name__ == "__main__":
    main()
