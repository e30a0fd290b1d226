"""How figures and symbols are said in Korean."""

import re

from callgauge.language.ko.number_words import NATIVE_COUNTER, PARTICLE
from callgauge.language.spoken import CODE, CODE_CUE, DATE, NUMBER, RANGE, TIME, Rule, digits, spell

DIGITS = tuple("공일이삼사오육칠팔구")
JOINER = ""
ERROR_RATE = "CER"


def error_units(words: list[str]) -> str:
    """What a transcript's errors are counted in: characters, since spacing is loose."""
    return "".join(words).replace("공", "영")


def _sino(figures: str) -> str:
    whole, _, fraction = figures.replace(",", "").partition(".")
    words = re.sub(r"(?<=[십백천]) ", "", spell(whole, "ko", "cardinal-sinokorean"))
    return f"{words} 점 {digits(fraction, 'ko').replace('공', '영')}" if fraction else words


def _counted(match: re.Match[str]) -> str:
    number, counter = int(match[1]), match[2]
    if counter == "번째" and number == 1:
        return "첫 번째"
    if not number or (counter == "시" and number > 12) or (counter == "대" and number % 10 == 0):
        return f"{_sino(match[1])} {counter}"
    return f"{spell(number, 'ko', 'cardinal-native-attributive').replace(' ', '')} {counter}"


_UNITS = {
    "kg": "킬로그램",
    "km": "킬로미터",
    "cm": "센티미터",
    "GB": "기가바이트",
    "MB": "메가바이트",
    "ms": "밀리초",
}

# Applied in order: each rule leaves figures that a later one puts into words.
RULES: tuple[Rule, ...] = (
    (DATE, r"\1년 \2월 \3일"),
    (TIME, lambda m: f"{int(m[1])}시" + (f" {int(m[2])}분" if int(m[2]) else "")),
    (rf"₩ ?({NUMBER})", r"\1원"),
    (rf"\$ ?({NUMBER})", r"\1달러"),
    (CODE, lambda m: digits(m[0], "ko")),
    (rf"{CODE_CUE}(\d{{3,}})(?![,.]?\d)", lambda m: m[1] + digits(m[2], "ko")),
    (RANGE, "에서 "),
    (r"(?<!\S)[-−](?=\d)", "마이너스 "),
    (r" ?%", "퍼센트"),
    (rf"(?<=\d) ?({'|'.join(_UNITS)})\b", lambda m: _UNITS[m[1]]),
    (r"(?<![\d.])(0?6|10) ?월", lambda m: "시월" if m[1] == "10" else "유월"),
    (r"(?<![\d.])(\d\d?) ?월", lambda m: f"{_sino(m[1])}월"),
    (rf"(?<![\d.])(?<!\d,)(\d\d?) ?({NATIVE_COUNTER})(?={PARTICLE})", _counted),
    (r"(?<![\d.,])1(?=[십백천만])", ""),
    (rf"({NUMBER})([십백천만억조]*)", lambda m: _sino(m[1]) + m[2] + "\0"),
    (rf"\0(?=(?!이[자율]|인[분치승원]|도){PARTICLE})", ""),
    (r"\0", " "),
    (r" ?& ?", " 앤 "),
    (r" ?\+ ?", " 플러스 "),
    (r"@", " 골뱅이 "),
    (r"#", " 샵 "),
)
