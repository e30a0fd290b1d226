"""Korean people's names."""

import re
from collections.abc import Iterator

from callgauge.language.ko.answers import korean_phrase
from callgauge.language.words import Place, QuickPattern, Text, past_lead_in
from callgauge.locales import own_lists

_LISTS = own_lists("privacy", "ko")
SURNAMES, GIVEN = ("".join(_LISTS[name].split()) for name in ("surnames", "given"))
_LETTER = "|".join(own_lists("masking", "ko")["number"]["letter"])
SPELLED = QuickPattern(
    rf"(?<![가-힣])(?:(?:{_LETTER})[, ]{{0,2}}){{4,}}"
    r"(?=이?요|입니|이?[에예]요|(?<![가-힣])|\W|$)",
    korean="[에케제아와브]이|[에엠엔엘알엑큐]",
)
_ENDS = r"(?=입니|이에요|예요|에요|이요|요(?![가-힣])|이?고|이?구요|인데|이?라고|이라|이?거든|이야)"
_SURNAME = f"(?:남궁|황보|제갈|선우|독고|[{SURNAMES}])"
_FULL = rf"(?<![가-힣]){_SURNAME} ?[{GIVEN}]{{2}}"
_ANY = rf"(?<![가-힣]){_SURNAME} ?[가-힣]{{1,2}}?"
_APART = r"(?<![가-힣])(?:[가-힣] ){2}[가-힣](?=이?요|입니|\W|$)"
# Words with the shape of a name: those that stand before 님, and nouns, by their endings.
_TITLE = re.compile(
    r"고객|손님|사장|선생|기사|부모|어머|상담|사모|원장|주인|남편|신규|주문|.[중요]한"
)
_NOUN = re.compile(
    r"[^김박최].?(?:.[권비도제행회관동]|[수화유조척]기|[비용입매]자|[국애]인|[담직회병학]원|[휴요생기]일"
    r"|[송소가아]지|하철|[신구]형|금만|선상|문의)"
)
NAMED = QuickPattern(
    rf"(?:(?<![가-힣] )(?<![가-힣])이름|(?:제|내|저의|본인|님|분|아이|엄마|아빠) ?이름"
    r"|성함|성명|명의자?"
    rf"|예금주|예약자|수[령취]인|받는 ?(?:분|사람))명?(?:[은는이가]요?,?| ?:)? "
    rf"(?P<name>{_ANY}(?:{_ENDS}|(?=으?로 ))|{_FULL}(?![가-힣])|{_APART})"
    rf"|(?P<honoured>{_FULL})(?= ?(?:(?:고객|회원|선생)?님|환자"
    r"|씨(?![앗름])|본인[이입]|명의|이름으로))"
    rf"|(?P<guest>(?<![가-힣])[{SURNAMES[:12]}][가-힣]{{2}})(?<![한은는신운던의])(?= ?고객님)",
    korean="이름|성[함명]|명의|예[금약]|받는|수[령취]|고객|회원|환자|선생|[님씨]|본인",
)
OWN = QuickPattern(
    rf"(?:(?:저는|나는|제가|상담[사원]|담당자?) (?P<name>{_FULL})"
    rf"|(?<![한은는된던의운른할제] )(?P<bare>{_FULL}))"
    r"(?=입니다|이에요|예요|인데요?|이?라고 ?[합하해]|이었습니다|였습니다|이고요)"
    rf"|^(?:[네예],? )?(?P<alone>[김박최][{GIVEN}]{{2}})(?=이?요\.?$)",
    korean="입니다|[에예]요|인데|라고|[었였]습|이고요|^.{2,8}요.?$",
)
# The last syllable of "배송이요" or "이상해요" belongs to the ending.
SHAPED = re.compile(rf"{_FULL}(?<!요)(?!(?<=[이해])요)(?={_ENDS}|으?로 |[.,]|$)")
# The commonest family names begin few other words of three syllables, superlatives aside.
COMMON = QuickPattern(
    rf"(?<![가-힣])(?!최[대소신고근종초상하우강])"
    rf"(?P<bare>[김박최][{GIVEN}]{{2}}(?={_ENDS}|[이가은는을를]?(?![가-힣])|으로|한테|에게)"
    rf"|{_FULL}(?=이?라는 (?:사람|분|이름)| 앞으로))",
    korean="[김박최]|라는|앞으로",
)
LIKELY = QuickPattern(
    rf"(?<![가-힣])(?!최)(?P<bare>[{SURNAMES[:30]}][{GIVEN}]{{2}})(?<![요이해])"
    r"(?=입니다|이에요|예요|인데|이요|이고요|이?라고| (?:엄마|아빠|어머니|아버지|보호자))",
    korean="입니다|요|인데|라고|엄마|아[빠버]|어머|보호",
)
_ANSWER = re.compile(
    rf"{_FULL}(?:{_ENDS}|(?![가-힣])|(?=으?로 ))|{_ANY}(?=입니|이에요|이요|이?라고|이?고요)"
    rf"|{_APART}"
)
_ALONE = re.compile(
    rf"({_SURNAME} ?[가-힣]{{1,2}}?|[{GIVEN}]{{2}})(?:이?요|입니다|이?[예에]요|인데요)?"
    r"(?<![세까나네뭐데])(?=[.,!]|$| \d)"
)
_CALLED = re.compile(r"([가-힣]{2,5}? [가-힣]{1,5}?)이?라고 (?:합니다|해요)")
_STALLING = re.compile(
    r"잠[시깐]|여보|성함|이름|모르|몰라|어떤|어디|누구|안 ?[돼되]|^[네예]+$|맞|문의|때문"
)
WHOLE = re.compile(f"{_SURNAME}[가-힣]{{2}}")


def is_word(text: str) -> bool:
    """Whether what has the shape of a name is a title or a noun."""
    return bool(_TITLE.match(text) or _NOUN.fullmatch(text))


def find(sign: QuickPattern, text: Text) -> Iterator[Place]:
    """The names that one of the signs above shows."""
    for match in sign.find(text):
        group = match.lastgroup or 0
        is_noun = group == "bare" and _NOUN.fullmatch(match[group])
        if group == "name" or not (is_noun or _TITLE.match(match[group])):
            yield match.span(group)


def answer(text: Text, most_words: int) -> Iterator[Place]:
    """The name in a turn that was asked for one."""
    lower = text.lower
    if not _STALLING.search(lower):
        yield from korean_phrase(text, range(1, most_words + 1))
    start = past_lead_in(text)
    alone = _ALONE.match(lower, start) or _CALLED.match(lower, start)
    if alone and not _STALLING.search(alone[1]):
        yield alone.span(1)
    for match in _ANSWER.finditer(lower):
        if not _STALLING.match(match[0]):
            yield match.span()
