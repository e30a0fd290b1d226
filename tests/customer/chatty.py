"""A booking bot that works, and never words a thing the same way twice."""

import re
from random import Random

from callgauge.language.numbers import find_values

SCENARIO = """\
policy: You book appointments at a clinic. Today is 2027-03-01.
world: {visits: []}
tools:
  - name: book
    parameters: {name: {}, born: {type: date}, date: {type: date}, time: {type: time}}
    add: visits
tasks:
  - id: book
    wants: I need an appointment for my knee. I can't do mornings.
    knows: {name: Ana Lopez, date of birth: "March 14, 1990", date: March 18}
    expect:
      actions:
        - tool: book
          arguments: {name: Ana Lopez, born: 1990-03-14, date: 2027-03-18, time: "15:30"}
"""
WORDINGS = {
    "name": ["Sure, who am I speaking with", "happy to help and your name is", "Who's it for?"],
    "born": ["thanks and when were you born", "Got it. Birthday?", "I just need a date of birth."],
    "wait": ["hang on while I open the calendar", "Let me see what's free.", "Two seconds."],
    "date": [
        "I could do March 16th or March 18th",
        "We have March 18 and March 23 open. Any good?",
        "would the 17th of march or the 18th of march be better",
    ],
    "early": ["how about 9:30", "Does ten in the morning suit?", "I've got an 8:45 if you want it"],
    "late": ["ok then 3:30 pm, yes?", "No problem. Is 11 am or 3:30 pm better?", "can you do 3:30"],
    "done": ["lovely you're booked in", "All set. Anything else?", "That's in the diary for you."],
}


class Chatty:
    calls = 0

    def begin(self, dial):
        Chatty.calls += 1
        self._tools, self._chance = dial.tools, Random(Chatty.calls)
        self._talk = self._converse()
        next(self._talk)

    async def reply(self, text):
        return self._talk.send(text)

    def _ask(self, step, read):
        while not (value := read((yield self._chance.choice(WORDINGS[step])))):
            pass
        return value

    def _converse(self):
        def date(text):
            return next((v.value for v in find_values(text) if v.kind == "date"), None)

        def agrees(text):
            return "no" if "work for me" in text else re.search("Yes|please", text) and "yes"

        yield
        name = yield from self._ask("name", lambda text: text if text.istitle() else None)
        born = yield from self._ask("born", date)
        yield from self._ask("wait", str)
        day = f"2027{(yield from self._ask('date', date))[-6:]}"
        time = "09:30" if (yield from self._ask("early", agrees)) == "yes" else "15:30"
        if time == "15:30":
            yield from self._ask("late", lambda text: agrees(text) == "yes")
        self._tools.call("book", {"name": name, "born": born, "date": day, "time": time})
        yield self._chance.choice(WORDINGS["done"])
        while True:
            yield "Yes, it's booked. Goodbye."
