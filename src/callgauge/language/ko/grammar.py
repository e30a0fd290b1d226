"""How a Korean word leaves its sentence. The verb comes last, marked as final or as joining."""

import re
import unicodedata

_HANGUL = re.compile("[가-힣]$")
# What callers say to a menu, and numbers, whose last syllables only look like endings.
_NOUNS = re.compile(
    "^(필요|소요|사용|이용|내용|적용|비용|신용|신고|사고|재고|잔고|출고|입고|광고|문의|동의|추가|불가"
    "|정가|한도|속도|경기도|강원도|제주도|결과|초과|화면|비대면|감면|휴면|서면|불만|미만|순서)$"
    "|(청구|명세|고지|증명|확인|신청|계약|인증|동의|견적|설명)서$"
    "|^[공영일이삼사오육칠팔구십백천만억]{2,}$"
)
# Polite and formal endings. The ㅂ tells the question -ㅂ니까 from -니까, "because".
_FINAL = re.compile("(요|죠|니다|시오|시다)$|^[네예]$")
_FORMAL_QUESTION = unicodedata.normalize("NFD", "합니까")[2:]
# Intimate speech. Its shortest endings also join verbs, so only the plain cases are listed.
_INTIMATE = re.compile(
    "(잖아|거든|거야|뭐야|이야|아니야|줘|돼|몰라|맞아|싶어|있어|없어|[았었했됐겠왔갔봤줬][어다지네냐]"
    "|[할줄을]래|[할될을]까|구나|더라|는다|한다|이지|거지)$"
)
# These may be left hanging on purpose, for the other side to take up: "…했는데요".
_HANGING = re.compile("[는은인한던건]데$|가지고$|[데고구서면은는]요$")
_JOINING = re.compile(
    "(고|서|면|며|지만|니까|다가|도록|든지|거나|더니|는지|은지|인지|게|때|듯이|수록)$"
)
_PARTICLE = re.compile(
    ".(은|는|이|가|을|를|에|의|도|로|와|과|랑|만|던|한테|부터|까지|보다|처럼|마다|밖에|적인)$"
)
# Words that always have more after them: fillers, determiners, adverbs and conjunctions.
_LEADING = re.compile(
    "그|저|이|뭐|좀|또|더|안|못|잘|막|딱|한|제|내|왜|어떤|무슨|그런|이런|저런|이제|인제|지금|혹시"
    "|일단|우선|먼저|사실|그냥|약간|조금|너무|되게|아주|정말|굉장히|많이|계속|다시|근데|그런데"
    "|그래서|그럼|그러나|아니면|만약|우리|저희|같은|대한|위한|위해|대해"
)


def closure(word: str) -> str | None:
    """How the word leaves the sentence; None if it is not Korean."""
    if not _HANGUL.search(word):
        return None
    if _LEADING.fullmatch(word):
        return "unfinished"
    if _NOUNS.search(word) or _HANGING.search(word):
        return "unclear"
    asks = unicodedata.normalize("NFD", word).endswith(_FORMAL_QUESTION)
    if asks or _FINAL.search(word) or _INTIMATE.search(word):
        return "finished"
    return "unfinished" if _JOINING.search(word) or _PARTICLE.search(word) else "unclear"
