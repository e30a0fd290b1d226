"""Written dialogues as timed transcripts for `agent_speech`, with one fault planted or none."""

import random
import re

from benchmarks.agent_voices import dialogues
from callgauge.call import Call, Track, Word, spans

CORPORA = ("sgd", "star", "ko-risawoz")
PLANTS = ("stall", "hang_up", "repeat", "double_reply", "markup", "language_change")
MARKUP = (
    "**{}**",
    "### Details: {}",
    '{} {{"name": "lookup_order", "arguments": {{"id": 7}}}}',
    "{} <tool_call>",
    "{} get_booking(id=41)",
    "Asterisk asterisk note asterisk asterisk. {}",
    "Open curly brace, status, colon, OK. {}",
)
FOREIGN = (
    "Lo siento, no hay mesas disponibles para esa hora.",
    "Votre réservation est confirmée pour demain soir.",
    "Ich habe Ihre Buchung gefunden, sie ist für Montag.",
    "Sua reserva foi confirmada para as oito da noite.",
    "ご予約の内容を確認いたしますので、少々お待ちください。",
    "好的，我已经为您查到了订单信息。",
)


class Transcript:
    """Lays sentences on a timeline. Each fault is a method that speaks one reply."""

    def __init__(self, rng, punctuated, korean):
        self.rng, self.punctuated, self.korean = rng, punctuated, korean
        self.words, self.now, self.fault = {"customer": [], "agent": []}, 1.0, None

    def say(self, text, pause_s, role="agent"):
        start = self.now + pause_s
        for sentence in re.split(r"(?<=[.?!]) +", text):
            self.now += pause_s
            end = self.now + 0.3 + len(sentence) / (7 if self.korean else 15)
            written = sentence if self.punctuated else re.sub("[.,?!]", "", sentence).lower()
            self.words[role].append(Word(round(self.now, 3), round(end, 3), written))
            self.now, pause_s = end, self.rng.uniform(0.2, 1.3)
        return start, self.now

    def plain(self, text, _=None):
        return self.say(text, self.rng.uniform(0.5, 2.0))

    def split(self, text):
        words = text.split()
        inner = [n for n in range(2, len(words) - 1) if words[n - 1][-1] not in ".?!"]
        at = self.rng.choice(inner)
        return " ".join(words[:at]), " ".join(words[at:])

    def stall(self, text, _):
        head, tail = self.split(text)
        self.fault = "stall", self.plain(head)[1], self.say(tail, self.rng.uniform(1.6, 6))[0]

    def hang_up(self, text, _):
        self.fault = "cut_short", *self.plain(self.split(text)[0])

    def repeat(self, text, _):
        self.plain(text)
        self.fault = "agent_repeat", *self.plain(text)

    def double_reply(self, text, other):
        self.plain(text)
        self.fault = "double_reply", *self.say(other, self.rng.uniform(1.5, 2.9))

    def markup(self, text, _):
        self.fault = "markup", *self.plain(self.rng.choice(MARKUP).format(text))

    def language_change(self, *_):
        english = "I am sorry, but there is no table free at that time."
        other = english if self.korean else "죄송하지만 그 시간에는 예약이 어렵습니다."
        self.fault = "language_change", *self.plain(self.rng.choice((other, *FOREIGN)))

    def call(self):
        tracks = (
            Track(spans.merge(word[:2] for word in said), tuple(said))
            for said in self.words.values()
        )
        return Call("", self.now, *tracks)


def calls(corpus, plant, punctuated, seed, most=None):
    """Calls, each with the kind, start and end of its fault. The second reply is the next one."""
    rng, made = random.Random(f"{seed} {corpus} {plant}"), 0
    for turns in rng.sample(dialogues(corpus), len(dialogues(corpus))):
        replies = [n for n, turn in enumerate(turns) if turn["role"] == "agent"]
        long = [n for n in replies[1:-1] if len(turns[n]["text"].split()) >= 6]
        if made == most or not long:
            continue
        planted = rng.choice(long)
        script = Transcript(rng, punctuated, corpus.startswith("ko"))
        for n, turn in enumerate(turns[: planted + 1 if plant == "hang_up" else None]):
            if n == planted:
                following = turns[replies[replies.index(n) + 1]]["text"]
                getattr(script, plant)(turn["text"], following)
            else:
                script.say(turn["text"], rng.uniform(0.5, 2.0), turn["role"])
        made += 1
        yield script.call(), script.fault
