"""Small closed classes of wording that show what one utterance has to do with the one before."""

import re

from callgauge.language.text import normalize

# Each reads normalised text. All but `_OPENS` excuse the agent, so they err on the wide side.
_ASKS_AGAIN = (
    r"\b(?:again|repeat|pardon|one more time|once more|slow(?:er|ly)|louder|speak up|broke up"
    r"|breaking up|cut out|cutting out|(?:what (?:was|did you|d you))|say that|missed)\b"
    r"|(?:nt|not|cannot|hardly) (?:\w+ )?(?:hear|catch|get|understand|follow)"
    r"|^(?:\w+ ){0,2}(?:sorry|what|huh|excuse me)$"
    r"|다시|한 ?번 ?더|뭐라|천천히|크게|[못안] ?(?:들|알아)|끊[겨겼기]"
)
_CHECKS = (
    r"\b(?:sorry|what|which|when|where|who|how (?:much|many|long)|confirm|sure|really|you (?:say"
    r"|said|mean)|right|correct|spell|write|pen)\b|네\?|뭐|몇|언제|어디|얼마|[다라]고요|맞|확인|정말|진짜"
)
_HOLDS = (
    r"\b(?:let me|lets|ill|i will|im (?:going|gonna|\w+ing)|moment|second|sec|minute|hold|wait"
    r"|bear with|checking|looking|searching)\b|잠[시깐]|기다|겠습니다|[할릴볼]게요|중입니다"
)
_GOES_ON = (
    r"^(?:and|or|but|also|if|so|for (?:example|instance)|like|such as|just|it(?:s| is| should)"
    r"|you (?:can|may|will|ll)|youll|please|let me know|take your time|no rush|whenever|go ahead"
    r"|i (?:just |only )?need|i mean|im (?:still )?here|(?:im )?sorry i|actually|oh|u[hm]|otherwise"
    r"|press|say)\b|\b(?:anything else|still (?:there|here|with me))\b"
    r"|^(?:그리고|또는|아니면|혹은|예를|만약|천천히|편하게)|더 (?:궁금|필요)|다른 문의"
)
_OPENS = (
    r"^(?:sure|certainly|of course|absolutely|got it|no problem|understood|i understand|i see"
    r"|(?:im |i am )?(?:so |very )?sorry (?:about|to hear|for)|i apologi[sz]e|thanks for (?!calling"
    r"|wait|hold|your pat)|thank you for (?!calling|wait|hold|your pat)|id be (?:happy|glad))"
    r"|^(?:네|예) (?:고객님 )?(?:알겠습니다|물론)|^(?:알겠습니다|물론입니다|죄송합니다|불편을 드려)"
)
_OPENS_SENTENCE = (
    r"^(?:i|we|you|your|our|my|the|there|here|an?|wh\w+|how|is|are|do|does|did|can|could|would|will"
    r"|shall|may|have|let|to|for|in|on|at|as|now|well|yes|no|ok|okay|alright|all|great|perfect"
    r"|thanks?|sorry|unfortunately|one)(?:s|m|d|ll|re|ve)?\b"
)
_REFERS_BACK = r"^(?:its?|th(?:at|is|ey|ese|ose|en)\w{0,2}|he|she)\b|^(?:그|이 |해당)"
_LANGUAGES = (
    r"\b(?:language|english|ingl[eé]s|korean|spanish|espa[nñ]ol|french|fran[cç]ais|german|deutsch"
    r"|chinese|mandarin|cantonese|japanese|vietnamese|portugu\w+|italian\w?|russian|arabic|hindi"
    r"|tagalog|dutch|polish|turkish|translat\w+|how do you say)\b"
    r"|영어|한국[어말]|중국어|일본어|베트남어|스페인어|외국어|번역|통역"
)


def asks_again(text: str) -> bool:
    """Whether the customer asks to hear something again."""
    return _holds(_ASKS_AGAIN, text)


def may_check(text: str) -> bool:
    """Whether the customer may be asking about what was just said: "which day?", "Friday?"."""
    return len(text.split()) <= 2 or _holds(_CHECKS, text)


def promises_more(text: str) -> bool:
    """Whether the agent says that it is at work, so that more is to follow."""
    return _holds(_HOLDS, text)


def goes_on(text: str) -> bool:
    """Whether the agent adds to its last words, or prompts for an answer to them."""
    return _holds(_GOES_ON, text)


def opens_reply(text: str) -> bool:
    """Whether `text` begins as a reply to the customer does: "sure", "I'm sorry to hear that"."""
    return _holds(_OPENS, text)


def opens_sentence(text: str) -> bool:
    """Whether `text` begins with a word that has a capital only at the start of a sentence."""
    return _holds(_OPENS_SENTENCE, text)


def refers_back(text: str) -> bool:
    """Whether `text` begins with a word that leans on the sentence before: "it", "that"."""
    return _holds(_REFERS_BACK, text)


def names_language(text: str) -> bool:
    """Whether `text` speaks of a language."""
    return _holds(_LANGUAGES, text)


def _holds(pattern: str, text: str) -> bool:
    return bool(text) and re.search(pattern, normalize(text)) is not None
