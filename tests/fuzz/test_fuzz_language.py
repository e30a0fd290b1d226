"""Numbers, dates and masking, on what no one would say."""

import pytest

from callgauge.language import numbers, spoken, trouble, values
from callgauge.language.phrases import load_phrases
from callgauge.privacy import masking
from tests.fuzz import mutation as fuzz

WORDS = (
    "0 1 00 13 31 99 2027 010 4111 1,000 1.5 . , - : / % $ ₩ ~ @ ² ½ ٣ ① 〇 \ud800 1e9 "
    "영 공 일 이 삼 십 백 천 만 억 조 점 반 하나 열 스물 시 분 월 년 원 개 오후 번 카드 번호 아니 "
    "oh one twenty hundred million point and a half double first of march pm o'clock card no "
    "my name is mr born expires address street at dot com email password "
    "성함 고객님 생 동 호 로 골뱅이"
)
PIECES = [*WORDS.split(), "9" * 30, "9" * 400, "9" * 5000]
READERS = {
    "values": numbers.numbers_in,
    "mentions": lambda text: numbers.mentions(text, text[:50]),
    "mask": masking.mask_text,
    "label": lambda text: masking.mask_cell("account", masking.mask_label(text)),
    "korean": lambda text: spoken.spoken_form(text, "ko"),
    "english": lambda text: spoken.spoken_form(text, "en"),
    "figures": lambda text: values.numeral_flaw(text[:50], text),
    "trouble": lambda text: (
        trouble.asks_for_human(text, load_phrases()),
        trouble.corrects_self(text, load_phrases()),
        trouble.says_again(text, f"{text} 네"),
    ),
}


def babble(rng, most):
    pieces = rng.choices(PIECES, k=rng.randint(1, most))
    return "".join(piece + rng.choice(("", " ")) for piece in pieces)


@pytest.mark.parametrize("name", READERS)
def test_any_text_gives_a_result(name):
    cases = [babble(rng, 7) for rng in fuzz.seeded(200)]
    cases += [(babble(rng, 2) * fuzz.LONG)[: fuzz.LONG // 4] for rng in fuzz.seeded(6)]
    assert fuzz.check(READERS[name], cases) == len(cases)
