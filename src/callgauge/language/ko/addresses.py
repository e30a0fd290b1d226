"""Korean postal addresses."""

import re
from collections.abc import Iterator

from callgauge.language.ko.answers import korean_phrase
from callgauge.language.words import Place, QuickPattern, Text

_N = r"(?:\d+|[공일이삼사오육칠팔구십백천]+)"
_LOT = rf"{_N}(?:(?:-| ?다시 ?|의 ?){_N})?"
_AREA = (
    r"(?:[가-힣]{1,7}\d?(?:시|도|군|구|읍|면|동|리|\d가)|서울|부산|대구|인천|광주|대전|울산|세종|경기|강원"
    r"|제주|[충전경][남북]),? "
)
_BUILDING = (
    r"[가-힣a-z\d]{0,12} ?"
    r"(?:아파트|빌라|오피스텔|맨션|빌딩|타워|타운|센터|주택|마을|\d+(?:단지|차))"
)
_ROOM = rf"(?:{_N}|[가나다a-d]) ?동,? ?{_N} ?호|{_N} ?층,? ?{_N} ?호"
_NO_QUANTITY = r"(?![\d,.]?\d| ?(?:[원개번일시분명월년만천%]|기가|퍼센트|[a-z])(?!지))"
_ROAD = (
    rf"[가-힣][가-힣\d]{{1,8}}(?<![으걸것대바따새제말짜])(?:대?로|길)(?: ?{_N} ?번?[가-힣]?길)? ?"
    rf"(?:\d{{1,4}}(?:-\d+)?{_NO_QUANTITY}|(?<= )(?=.?[십백천]){_LOT}"
    rf"(?=이?요|입니|이에요|번지|으?로 |에 |인데|[,.]|$| {_N}))"
    rf"|[가-힣]{{2,8}}로 ?{_N} ?번?길 {_LOT}"
)
_PLOT = rf"[가-힣]{{1,5}}\d?[동리] ?(?:{_LOT} ?번지|\d+-\d+|{_N} 다시 {_N})"
_PART = rf"(?:{_ROOM}|{_BUILDING}|{_N} ?(?:동|호|층|번지)|번지)"
_BY_NUMBER = r"[로길동리] ?[\d일이삼사오육칠팔구십백천]|[\d일이삼사오육칠팔구십백천] ?[호동]"
_ADDRESS = QuickPattern(
    rf"(?<![가-힣\d])(?P<areas>(?:{_AREA}){{0,4}})"
    rf"(?:(?P<road>{_ROAD})|{_PLOT}|(?:{_BUILDING},? ?)?(?:{_ROOM})|{_BUILDING},? ?{_N} ?[동호])"
    rf"(?P<rest>(?:,? ?(?:[가-힣a-z]{{2,8}} (?={_N} ?[동층호]))?{_PART}){{0,4}})",
    korean=_BY_NUMBER,
)
_THERE = re.compile("으?로 (?:보내|배송|이사)|에 (?:살|거주)")
_ROAD_ALONE = re.compile(
    r"[가-힣]{3,}로 ?(?:\d{1,3}(?<!00)(?:-\d+)?|[가-힣]?백?.?십.?)(?:이?요|입니다|이?[예에]요)?\.?"
)
_ANSWER = re.compile(
    rf"(?<![가-힣\d])(?:{_AREA}|{_ROAD},? ?|{_PART},? ?|{_LOT},? (?={_PART}))+"
    rf"(?:[가-힣]{{1,7}}[구동읍면로길](?=이?요|입니|이?[에예]요|\W|$)|{_LOT}(?![가-힣]{{4}}))?"
    r"|(?<!\d)\d{5}(?!\d)"
)
_NAMED = QuickPattern(
    r"(?<!메일 )(?<!메일)(?:주소|배송지|(?<![가-힣])집)지?(?:[은는이가]요?,?| ?:) ?",
    korean="주소|배송지|집",
)
_REST = re.compile(rf".{{0,30}}(?<![가-힣]){_N} ?(?:[동호층]|번지)")
HOME = re.compile(
    rf"(?:{_AREA}){{2}}|{_AREA}\S+[로길] ?{_N}|\S(?:아파트|빌라|오피스텔|맨션)"
    rf"|{_N} ?번지|\d{{3}} ?호"
)
_PLACE = re.compile(rf"[시구군동읍로길],? .*[구동읍면로길\d]|\d|{_BUILDING}|{_N} ?[동호]")


def evident(text: Text) -> Iterator[Place]:
    """Where the turn itself shows an address."""
    for match in _ADDRESS.find(text):
        # 로 is also a particle, as in "카드로 3000", so a road needs more than its number.
        road = match["road"]
        is_plain = (
            not road
            or _ROAD_ALONE.fullmatch(text.lower, match.start())
            or match["areas"]
            or match["rest"]
            or re.search("대로|길", road)
        )
        if is_plain or "주소" in text.lower or _THERE.match(text.lower, match.end()):
            yield match.span()
    for named in _NAMED.find(text):
        given = _ANSWER.match(text.lower, named.end())
        if given and _PLACE.search(given[0]):
            yield given.span()


def answer(text: Text, most_words: int) -> Iterator[Place]:
    """The address in a turn that was asked for one."""
    yield from korean_phrase(text, range(2, most_words + 1))
    found = _ANSWER.finditer(text.lower, 0, 400)
    if places := [match for match in found if _PLACE.search(match[0])]:
        # An address is given in one go, so what lies between its parts belongs to it.
        rest = _REST.match(text.lower, places[-1].end())
        yield places[0].start(), (rest or places[-1]).end()
