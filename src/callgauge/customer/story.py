"""All that the customer knows. It holds no checkpoint, no record and nothing that is expected."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Self

from callgauge.call import Language
from callgauge.language.numbers import find_values
from callgauge.language.text import detect_language, normalize
from callgauge.locales import all_lists, lists
from callgauge.scenario import Scenario, Task
from callgauge.scenario.tasks import Detail


@dataclass(frozen=True)
class Topic:
    """Something that an agent may ask for.

    Attributes:
        key: Its name in the story; or empty, for a common one that the story lacks.
        common: Which of `customer.toml`'s details it is, if any.
        names: What it is called, in plain words. The first is put to the judge.
        like: Questions that ask for it.
    """

    key: str
    common: str
    names: tuple[str, ...]
    like: tuple[str, ...]

    def is_kind_of(self, general: "Topic") -> bool:
        """Whether it is a date or a time of the story's own, as "return date" is a "date"."""
        if not self.key or self.common or general.common not in ("date", "time"):
            return False
        words = normalize(self.names[0]).split()
        return any(word.endswith(name) for word in words for name in general.names)


@dataclass(frozen=True)
class Story:
    """One customer.

    Attributes:
        wants: Their requests, in their own words.
        knows: Each detail's value, by its name.
        today: The first date with a year in the policy or the briefing.
    """

    language: Language
    persona: str
    goal: str
    manner: str
    wants: tuple[str, ...]
    knows: Mapping[str, str]
    constraints: tuple[str, ...]
    details: Mapping[str, Detail]
    today: datetime.date | None

    @classmethod
    def of(cls, scenario: Scenario, task: Task | None = None) -> Self:
        """The scenario's customer, in a task if one is given."""
        customer = scenario.customer
        values = find_values(f"{scenario.policy}\n{scenario.briefing}")
        dates = (one.value for one in values if one.kind == "date" and one.value[0] != "-")
        return cls(
            scenario.language,
            customer.persona,
            customer.goal,
            customer.manner,
            task.wants if task else (),
            customer.knows | (task.knows if task else {}),
            customer.constraints + (task.constraints if task else ()),
            scenario.details,
            next(map(datetime.date.fromisoformat, dates), None),
        )

    def giving(self, name: str) -> str:
        """The sentence that gives a detail."""
        return self.details.get(name, Detail()).say.replace("{value}", self.knows[name])

    def topic(self, key: str) -> Topic:
        asked_by = self.details.get(key, Detail()).asked_by
        names = [key.replace("_", " "), *asked_by]
        common = _common_names().get(_plain(key), "")
        known = lists("customer", self.language)["details"].get(common, {"names": [], "like": []})
        # A key such as `dob`, or one in another language than the talk, says little to the judge.
        label = [name for name in names if detect_language(name) == self.language][:1]
        if common and not (label and " " in label[0]):
            label = known["names"][:1]
        ordered = dict.fromkeys([*label, *names, *known["names"]])
        return Topic(key, common, tuple(ordered), tuple(known["like"]))

    def topics(self) -> list[Topic]:
        """What they know, and then what agents often ask for and they do not."""
        own = [self.topic(key) for key in self.knows]
        taken = {topic.common for topic in own}
        return own + [
            Topic("", name, tuple(known["names"]), tuple(known["like"]))
            for name, known in lists("customer", self.language)["details"].items()
            if name not in taken
        ]


def _plain(name: str) -> str:
    return normalize(name).replace(" ", "")


@cache
def _common_names() -> dict[str, str]:
    details = all_lists("customer")["details"]
    return {_plain(name): common for common, known in details.items() for name in known["names"]}
