"""Reading a checkpoint that is written as an instruction: what to do, and about what.

Entailment asks whether the answer says the checkpoint, and no answer says "apologise". So an
instruction is taken apart into speech acts, which the language marks, and their topics.
"""

import re
from typing import NamedTuple

from callgauge.call import Language
from callgauge.grading import cues
from callgauge.grading.passages import sentences
from callgauge.language.text import has_hangul


class Act(NamedTuple):
    """A kind of speech act.

    Attributes:
        verbs: The cue for the verbs that name it.
        marks: A sentence that performs it shows one of these cues; with none, any sentence can.
        frames: A statement that it is performed on a topic, in English and in Korean. None where
            the topic does not matter: an apology is one, whatever it is for.
    """

    verbs: str
    marks: tuple[str, ...] = ()
    frames: tuple[str, str] | None = None

    @property
    def topical(self) -> bool:
        return self.frames is not None


APOLOGISE = Act("to_apologise", ("apology",))
EMPATHISE = Act("to_empathise", ("empathy",))
ASK = Act("to_ask", ("question",), ("I ask about {}.", "{}에 대해 묻는다."))
OFFER = Act("to_offer", ("offer", "direction"), ("I suggest {}.", "{}을 제안한다."))
TELL = Act("to_tell", (), ("I am telling you about {}.", "{}에 대해 말한다."))
# If a verb matches two acts, the first in this list wins.
_ACTS = (
    APOLOGISE,
    EMPATHISE,
    Act("to_thank", ("thanks",)),
    Act("to_greet", ("greeting",)),
    Act("to_introduce", ("naming",)),
    Act("to_restate", ("restating",)),
    ASK,
    OFFER,
    TELL,
)


class Step(NamedTuple):
    """One thing that an instruction asks for, or forbids.

    Attributes:
        act: None for a deed that is no speech act, such as blaming.
        topic: What the act must be about, or the deed.
        clause: The instruction's own words for it.
        wants_numeral: Whether it must give a number, a day or a time.
        wants_reason: Whether it must give a cause.
    """

    act: Act | None
    topic: str
    clause: str
    wants_numeral: bool = False
    wants_reason: bool = False
    forbidden: bool = False

    @property
    def wordings(self) -> list[str]:
        """What a sentence that takes the step should imply, put in each way there is."""
        if not (self.act and self.act.frames):
            return [self.topic]
        return [self.topic, self.act.frames[has_hangul(self.topic)].format(self.topic), self.clause]


_ASIDE = re.compile(r"\s*\([^()]*\)")
_AGENT = re.compile(
    r"^(?:(?:the |an? )?(?:agent|rep|representative|salesperson|trainee|answer)\s+"
    r"|(?:상담[원사]|담당자|직원|답변)(?:은|는|이|가|에서)\s+)",
    re.IGNORECASE,
)
_MODALS = re.compile(
    r"^(?:(?:(?:you )?(?:should|must|needs? to|has to|have to)|always|(?:be|make) sure to|please"
    r"|\w+ly,?|first,?)\s+)*",
    re.IGNORECASE,
)
# "State law is…" and "Notes of the call…" open with a noun.
_NOUN_FIRST = re.compile(
    r"\w+ (?:(?!that|wh|how|if|the|it|you|we|there)\w+ )?(?:is|are|was|were|will|has|have|can"
    r"|should)\b|\w+ of |\w+[.,]",
    re.IGNORECASE,
)
_ORDER_ENDING = re.compile(
    r"(?:[할줄볼릴힐을낼들킬] ?것|[해어아여려혀줘봐]야 ?(?:한다|함|합니다)|[하주보리히]기|[하해]라"
    r"|[하주보]세요|[하주]십시오|하시오|[하했였렸]는[가지]|[하했]나요?|여부)$"
)
_PLAIN_ENDING = re.compile(r"(?:[한준본린힌는킨인]다|[함줌림힘]|[합줍봅립힙]니다)$")
# A longer sentence in the plain form describes rather than orders.
_PLAIN_CHARS = 45
# So does one with a topic of its own, unless that belongs to a clause which it reports.
_OTHER_SUBJECT = re.compile(
    r"(?!.*(?:[는은인한]지|[다라자]고|도록|[음임함점]을) )"
    r"(?:\S+ )?\S+(?<![하되있없이려다라않했받])[은는] "
)
# An act without a topic may be named by a noun before the verb: "감사를 표현한다".
_NOUN_END = r"(?:\S{0,2} ?(?:표[현시]|인사|말씀|확인|전))?"
_VERB_END = (
    r"(?![된되됐됩받])(?:[을를] )?\S{0,5}(?: (?:[주준줄줍드보본볼봅한함합]\S{0,3}|것|여부))*$"
)
_AND = r"(?:[을를]? ?[하해한])?(?: ?[주보])?(?:고|며|면서| 뒤| 후| 및),? "
_LINK = re.compile(r"(?:[을를]|에 대해서?|에 대하여|에|[다자라]고|도록|으?로)$")


def read_instruction(content: str) -> list[Step]:
    """What a checkpoint asks of the agent; nothing where it states a fact.

    Sentences that explain an instruction, and examples in brackets, are passed over.
    """
    texts = (" ".join(one.text.split()) for one in sentences(_ASIDE.sub("", content)))
    steps = [_steps(text.rstrip(".?! ")) for text in texts]
    return [step for found in steps for step in found] if steps and (steps[0] or steps[-1]) else []


def _steps(text: str) -> list[Step]:
    text, of_agent = _AGENT.subn("", text)
    is_korean = has_hangul(text)
    if of_agent and not is_korean:
        text = re.sub(r"^(?:does|did)(?= ?n)", "do", text)
    deed, forbids = cues.cue("forbids").subn("", text)
    if forbids:
        deed = f"{deed.strip()}한다" if is_korean else deed
        steps = _korean(deed, of_agent=True) if is_korean else _english(deed, of_agent=True)
        return [step._replace(forbidden=True) for step in steps or [Step(None, deed, deed)]]
    return (_korean if is_korean else _english)(text, bool(of_agent))


def _verbs(language: Language, *acts: Act) -> str:
    return f"(?:{'|'.join(cues.source(act.verbs, language) for act in acts)})"


def _english(text: str, of_agent: bool) -> list[Step]:
    def forms(*acts: Act) -> str:
        """The base form, the third person and, after "the agent", the past."""
        verbs = re.sub(r"(?<=[a-z)]) (?=[a-z(])", "(?:s|e?d)? ", _verbs("en", *acts))
        return rf"(?i:{verbs.replace('ify', 'if(?:y|ie)')}(?:e?s{'|e?d' * of_agent})?)\b"

    text = _MODALS.sub("", text)
    if _NOUN_FIRST.match(text) and not re.match(forms(APOLOGISE, EMPATHISE), text):
        return []
    steps = []
    for clause in re.split(rf",? (?:and|then)(?: then)? (?={forms(*_ACTS)})", text):
        verbs = ((act, re.match(forms(act), clause)) for act in _ACTS)
        if not (found := next(((act, verb) for act, verb in verbs if verb), None)):
            return []
        steps.append(_step(found[0], clause[found[1].end() :], clause))
    return steps


def _korean(text: str, of_agent: bool) -> list[Step]:
    stems = _verbs("ko", *_ACTS)
    is_order = _ORDER_ENDING.search(text) or re.search(rf"{stems}$", text)
    is_plain = _PLAIN_ENDING.search(text) and len(text) <= _PLAIN_CHARS
    if not (is_order or (is_plain and (of_agent or not _OTHER_SUBJECT.match(text)))):
        return []
    steps = [_korean_step(one) for one in re.sub(rf"({stems}){_AND}", r"\1\n", text).split("\n")]
    return [step for step in steps if step] if is_order or steps[-1] else []


def _korean_step(clause: str) -> Step | None:
    """The act that the clause's verb names. Korean puts the verb last."""
    found = []
    for act in _ACTS:
        end = _VERB_END if act.topical else _NOUN_END + _VERB_END
        if verb := re.match(rf"(.*){_verbs('ko', act)}{end}", clause):
            found.append((act, verb[1]))
    if not found:
        return None
    return _step(*min(found, key=lambda pair: (pair[0].topical, -len(pair[1]))), clause)


def _step(act: Act, about: str, clause: str) -> Step:
    about = about.strip()
    topic = _LINK.sub("", " ".join(cues.cue("manner").sub("", about).split()))
    gives = act in (OFFER, TELL)
    wants_numeral = gives and cues.has(about, "wants_numeral") and not cues.has(about, "sends")
    wants_reason = gives and cues.has(about, "wants_reason")
    return Step(act, topic or about or clause, clause, wants_numeral, wants_reason)
