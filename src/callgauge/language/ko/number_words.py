"""Korean number words, and the counters and particles that follow them."""

import re
from collections.abc import Iterator

from callgauge.language.numeral_words import Atom, Role, table
from callgauge.language.numerals import Numeral
from callgauge.language.text import has_hangul

_WORDS: dict[str, tuple[Role, str]] = {
    **table("unit", "공/영/빵 일 이 삼 사 오 육/륙 칠 팔 구"),
    **table("unit", "하나/한 둘/두 셋/세 넷/네 다섯 여섯 일곱 여덟 아홉", 1),
    **table("tens", "열 스물/스무 서른 마흔 쉰 예순 일흔 여든 아흔", 10, 10),
    **{word: ("small", str(10**n)) for n, word in enumerate("십백천", 1)},
    **{word: ("big", str(10_000**n)) for n, word in enumerate("만억조", 1)},
}

# What may follow a Korean number or its unit within one word.
PARTICLE = (
    r"(?:[은는을를의과와도만요쯤째씩간치어에입예인였]|이|가(?![가-힣])|가량|[으]?로|부터|까지"
    r"|정도|짜리|동안"
    r"|보다|밖에|마다|랑|하고|라고|고요|구요|[고죠면다나야반전후](?![가-힣])|네요|맞|(?![가-힣]))"
)
# Things counted with native numerals: 세 개, 두 시.
NATIVE_COUNTER = (
    "번째|시간|사람|군데|가지|마리|자리|켤레|박스|개|명|살|시|잔|병|권|장|달|곳|통|벌|건|대"
)
# Things counted with Sino-Korean numerals: 삼 개월, 오 분.
SINO_COUNTER = (
    "퍼센트|포인트|영업일|개월|달러|프로|기가|메가|킬로|그램|미터|주일|인분|학년|년생|년도"
    "|년대"
    "|원|년|월|일|분|초|주|회|층|호|세|박|점|배|동"
)

# 조 is a trillion only in a sum of money, and the 만 of "만 19세" is no number.
_SINO = (
    rf"(?:[공영빵일이삼사오육륙칠팔구십백천억]|만(?! ?(?:[0-9]{{1,2}}|.?십.?) ?(?:세|살){PARTICLE})"
    rf"|조(?= ?원{PARTICLE}| ?[0-9,일이삼사오육칠팔구십백천 ]+억))"
)
_NATIVE = "하나|다섯|여섯|일곱|여덟|아홉|스물|스무|서른|마흔|예순|일흔|여든|아흔|[둘셋넷열쉰]"
_SHORT_NATIVE = rf"[한두세네](?= ?(?:{NATIVE_COUNTER}|번|분){PARTICLE})"
_WORD = re.compile("|".join(sorted(_WORDS, key=len, reverse=True)))
_FOLLOWS_NUMBER = re.compile(
    rf"(?:{NATIVE_COUNTER}|{SINO_COUNTER}|번|국|다시)?(?:{PARTICLE}|거든요|잖아요)"
)
_COPULA = re.compile(
    "에요|었|고|구|다|라|란|랑|면|며|죠|지|네|니|나|든|신|시|십|세요|상|하|내|후|전|야|요"
)
_COUNTS_DAYS = re.compile(rf"(?:월 ?(?:{_SINO}+|[0-9]+)|십[일이삼사오육칠팔구]?) $")
_SINO_UNIT = re.compile(rf" ?(?:{SINO_COUNTER}|번){PARTICLE}")
_NATIVE_UNIT = re.compile(rf" ?(?:{NATIVE_COUNTER}|번|분){PARTICLE}")
COUNTER = re.compile(rf" ?(?:{SINO_COUNTER}|{NATIVE_COUNTER}|번)(?={PARTICLE})")
_NATIVE_ALONE = re.compile(
    "하나|둘|셋|넷|다섯|여섯|일곱|여덟|아홉|스물|서른|마흔|예순|일흔|여든|아흔|열."
)
# Everyday words that are spelt like a number, or like a number and its unit.
_LOOKALIKE = re.compile(
    r"(?:[사공구일영]원|이 ?[번분점]|구[분호]|오호|[사일]회|[이공]동|[사이일][주배]|[공영일이]세"
    r"|오세|사정|한번|만점|천사|만사|만이|백이|천이|천만에|천만다행|이만|오만(?=[가하한])|열이|공사"
    rf"|네 ?[대장통]){PARTICLE}"
)
_CLOSED_SYLLABLES = "공영빵일삼육륙칠팔십백천만억둘셋넷섯곱덟홉열물른흔쉰순든"
# This many number syllables in a row are a number wherever they stand, even with no spaces.
_UNMISTAKABLE = 3
START, PATTERN = "(?=[가-힣])", f"(?:{_NATIVE}|{_SINO}|{_SHORT_NATIVE})+"


def atoms(text: str, start: int, end: int, after_figures: bool) -> Iterator[Atom]:
    """The number words in a match of `PATTERN`, if it is a number at all."""
    start += text.endswith("생년월일", 0, start + 1)
    inside_word = "가" <= text[start - 1 : start] <= "힣"
    if end - start < _UNMISTAKABLE:
        if (
            inside_word
            and not text.startswith(("원", "시", "월"), end)
            and text[start - 1] not in "년월시점"
        ):
            return
        if after_figures and text[start] not in "십백천만억조":
            return
        if text.startswith(("오전", "오후", "공백", "만세", "만일"), start) or _is_days(
            text, start, end
        ):
            return
    end = _before_suffix(text, start, end)
    if end - start >= _UNMISTAKABLE or _FOLLOWS_NUMBER.match(text, end):
        for word in _WORD.finditer(text, start, end):
            yield Atom(*word.span(), *_WORDS[word[0]])


def _is_days(text: str, start: int, end: int) -> bool:
    """Whether this is the unit 일, written apart from its number: "이십 일", "삼월 사 일"."""
    return (
        text[start:end] in ("일", "일이")
        and _COUNTS_DAYS.search(text, max(start - 8, 0), start) is not None
        and not _SINO_UNIT.match(text, end)
    )


def _before_suffix(text: str, start: int, end: int) -> int:
    """Give back the last syllables where they are grammar: 오만이에요, 십오일, 칠팔이구요."""
    if end - start > 1 and text.startswith("구요", end - 1) and end - start != 4:
        end -= 1
    if end - start < 2:
        return end
    run, last = text[start : end - 1], text[end - 1]
    scaled = any(scale in run for scale in "십백천만억")
    if last == "이" and _COPULA.match(text, end):
        # 오육칠이요 is a group of four, and after an open syllable the polite ending is 요 alone.
        is_digit = text[end] == "요" and (
            run[-1] not in _CLOSED_SYLLABLES or (len(run) == 3 and not scaled)
        )
        return end if is_digit else end - 1
    if last == "이" and run[-1] in "만억" and not re.match(r" ?[십백천원]", text[end : end + 2]):
        return end - 1
    if last == "일":
        dated = text[max(start - 2, 0) : start].rstrip().endswith("월")
        if (dated and not _SINO_UNIT.match(text, end)) or (scaled and run[-1] not in "십백천만억"):
            return end - 1
    return end


def is_meant(text: str, numeral: Numeral) -> bool:
    """False where a lone numeral of this language is a word that only looks like one."""
    start, end = numeral[:2]
    if not has_hangul(said := text[start:end]):
        return True
    if _LOOKALIKE.match(text, start) and not (len(said) > 1 and _SINO_UNIT.match(text, end)):
        return False
    if said in ("한", "두", "세", "네", "열", "쉰", "스무"):
        return bool(_NATIVE_UNIT.match(text, end))
    if len(said) > 1 or _NATIVE_ALONE.search(said):
        return True
    has_unit = _SINO_UNIT.match(text, end) or (numeral.scale > 1 and _NATIVE_UNIT.match(text, end))
    return bool(has_unit) and not has_hangul(text[start - 1 : start])


def digits_meant(said: str, digits: str) -> int:
    """Tell 공일공 from 사이 and "이 일이", which have no digits, and from 삼일, which has one."""
    letters = said.replace(" ", "")
    is_common = set(said) <= set("이일사오 ,")
    is_row = re.search(r"\w{4}|\b\w \w \w \w\b", said) if is_common else len(letters) > 2
    if is_row or len(digits) >= 7 or not has_hangul(said):
        return len(digits)
    return int(bool(re.fullmatch("[일이삼사오육칠팔구]일", letters)) and said != "이 일")
