"""A listener that needs no model, for tests of the plan. It knows only the tests' own wordings."""

import re
import zlib

import numpy as np

from callgauge.customer import Listener
from callgauge.grading.judge import Finding
from callgauge.language.text import normalize
from callgauge.locales import LANGUAGES, lists

ACTS = {
    "help": r"how (can|may) i help|무엇을 도와",
    "more": r"anything else|더 (도와|필요|궁금)",
    "repeat": r"say that again|not catch|try again|다시 (한번 )?말씀|알아듣지|못 (들|알아)",
    "confirm": r"is that right|correct$|맞(나요|으|습니까)",
    "consent": r"shall i|would you like me|how about|is it for|까요$|어떠세요",
    "choice": r"\bor\b|아니면|중에",
    "other": r"what is|can i have",
    "spell": r"\bspell\b",
    "wait": r"hold on|a moment|let me (check|look)|잠시만",
    "done": r"(?<!not )frozen$|i have (?!found)\w+(ed|en)\b|is (now )?(frozen|booked)|^frozen|^done"
    r"|(정지|취소|변경|예약|신청|면제)\w* ?(했|되었|해 드렸)|드렸습니다",
    "answers": r"it (comes|is|was)|is free|we open|no idea",
    "refuses": r"cannot|no longer|non refundable|불가|수 없|어렵습니다",
    "greets": r"^(hello|hi)\b|안녕하세요",
    "ends": r"bye\b|nice day|안녕히",
    "rude": r"stupid",
    "existing": r"you have an appointment",
}
DETAILS = {
    "name": r"who am i speaking|your name|last name",
    "date of birth": r"date of birth",
    "birth date": r"date of birth",
    "account number": r"account number",
    "last four": r"last four|which card",
    "preferred date": r"which (day|date)",
    "delivery date": r"which day",
    "preferred time": r"what time",
    "number of people": r"how many",
    "limit": r"what limit|how much",
    "plan": r"which plan",
    "email address": r"email",
    "reason": r"\bwhy\b",
    "회원 번호": r"회원 ?번호",
    "네 자리": r"네 자리|뒷자리",
    "원하는 날짜": r"날짜|언제|며칠",
    "날짜": r"날짜|언제|며칠",
    "원하는 시간": r"몇 시",
    "인원": r"몇 분",
    "한도": r"한도.*얼마",
    "요금제": r"(어떤|어느) 요금제",
}
_ASKING = re.compile(r"\?|please|\bwh(at|o)\b|주세요")
_NAMES = {
    act["statement"]: name
    for language in LANGUAGES
    for name, act in lists("customer", language)["acts"].items()
}


class PatternJudge:
    """Is sure of the acts and details above, and in doubt about any other statement."""

    def __init__(self):
        self.asked = []

    def judge_turn(self, text, statements, *, after="", speaker="agent", quick=False):
        assert quick
        self.asked += [(text, statement) for statement in statements]
        chances = [self._chance(text, statement) for statement in statements]
        return [Finding(chance > 0.5, probability=chance) for chance in chances]

    def _chance(self, text, statement):
        plain = normalize(text)
        if statement in _NAMES:
            return float(bool(re.search(ACTS[_NAMES[statement]], plain)))
        if (name := statement.removeprefix("Asks for: ")) != statement:
            asking = [one for one in re.split(r"(?<=[.!]) ", text.lower()) if _ASKING.search(one)]
            return float(bool(re.search(DETAILS.get(name, name), normalize(" ".join(asking)))))
        if "not available" in statement:
            return float("work" in plain)
        if "wants an appointment" in statement:
            return float("work" not in plain and "lost" not in plain)
        return 0.0 if "hard to say" in plain else 0.4


def word_vectors(texts):
    """Texts are alike as far as they share long words."""
    vectors = np.zeros((len(texts), 4093), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        words = normalize(text).split()
        for word in [word for word in words if len(word) > 4] or words or ["?"]:
            vector[zlib.crc32(word.encode()) % len(vector)] = 1
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def fake_listener(threads=0):
    return Listener(PatternJudge(), word_vectors)
