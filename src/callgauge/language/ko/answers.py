"""Telling a Korean answer that only names a thing from a sentence."""

import re
from collections.abc import Iterator

from callgauge.language.words import Place, Text, past_lead_in

# A Korean answer with no verb: its words, and then at most "it is".
_PHRASE = re.compile(r"(.{2,80}?)(?:이?요|입니다|이?[에예]요|인데요?|이고요|이?거든요)?[.! ]*")
# What shows that it is a sentence after all, or only points to the detail: "the same one".
_TALK = re.compile(
    r"(?:[어아여해돼세게래까나네데죠워와봐줘라려셔져써고든서]요|니[다까]|[는은한][데지]|[했었았겠]|죠)(?![가-힣])"
    r"|[?없있않싫됐했]|잠[시깐]|모르|몰라|동일|그대로|똑같|같[은아이]|기존|등록|아까|지난|저번|변경|상담"
    r"|(?<![가-힣])(?:[왜뭐안못제저그]|[이그저][거건게걸]|[거여]기|어[디떤느]|무슨|누구|아[니뇨]|글쎄|다시"
    r"|[네예]+|집|회사|자택|직장|본인|문자|전화|우편|이?메일|주소|이름|성함|나중|그냥|지금)"
    r"(?:[은는이가을를도요]|이요|으?로요?|에요?)?(?![가-힣])"
)


def korean_phrase(text: Text, lengths: range) -> Iterator[Place]:
    """A Korean answer that only names a thing is the thing asked for, whatever its shape.

    Args:
        lengths: How many words it may have.
    """
    if text.lower.isascii():
        return
    start = past_lead_in(text)
    phrase = _PHRASE.fullmatch(text.lower, start)
    if phrase and len(phrase[1].split()) in lengths and not _TALK.search(text.lower, start):
        yield phrase.span(1)
