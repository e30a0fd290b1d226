"""Made-up values in place of personal details."""

import re

from callgauge.call import Call, Track, Word
from callgauge.language.numbers import find_values
from callgauge.privacy.stand_ins import with_stand_ins


def replaced(*lines):
    """The lines of a talk that the agent opens."""
    words = [Word(5 * n, 5 * n + 3, text) for n, text in enumerate(lines)]
    call = Call("", 5 * len(lines), Track(words=tuple(words[1::2])), Track(words=tuple(words[::2])))
    call = with_stand_ins(call)
    return [word.text for word in sorted((*call.customer.words, *call.agent.words))]


def digits(text):
    return re.sub(r"\D", "", text)


def test_a_name_is_the_same_when_it_is_said_spelled_and_used():
    _, said, used = replaced(
        "May I have your name?",
        "My name is Patricia Okonkwo, that's O K O N K W O.",
        "Thanks, Mrs Okonkwo. The fee is $25.",
    )
    first, last, spelled = re.fullmatch(r"My name is (\w+) (\w+), that's (.*)\.", said).groups()
    assert {first, last}.isdisjoint({"Patricia", "Okonkwo"}) and spelled == " ".join(last.upper())
    assert used == f"Thanks, Mrs {last}. The fee is $25."


def test_a_number_is_the_same_in_words_in_figures_and_in_part():
    card = ("Your card number?", "four one one one, 2345 6789 1234", "The card ending in 1234.")
    _, said, ending = replaced(*card)
    assert len(digits(said)) == 16 and digits(said).endswith(digits(ending))
    assert "four" not in said and not re.search("2345|6789|1234", digits(said))
    other = replaced(card[0], "five two two two, 9876 5432 8765", "The card ending in 8765.")
    assert other[1] == said  # So the stand-in tells nothing of the number.


def test_a_date_of_birth_is_still_a_date():
    _, said, back = replaced(
        "Your date of birth?", "March third, nineteen eighty four.", "March 3, 1984. Thanks."
    )
    (new,), (again,) = find_values(said), find_values(back)
    assert new.kind == "date" and new.value == again.value != "1984-03-03"


def test_korean():
    _, name, used, phone, back = replaced(
        "성함이 어떻게 되세요?",
        "이영희입니다.",
        "이영희 고객님, 전화번호는요?",
        "공일공 이삼사오 육칠팔구요",
        "010-2345-6789 맞으시죠?",
    )
    assert re.fullmatch("[가-힣]{3}입니다.", name) and name[:3] == used[:3] != "이영희"
    assert digits(phone) == digits(back) != "01023456789" and len(digits(phone)) == 11
