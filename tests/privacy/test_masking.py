import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callgauge.call import Call, Span, Track, Word
from callgauge.language.numbers import spoken_form
from callgauge.privacy.masking import (
    mask_call,
    mask_cell,
    mask_label,
    mask_text,
    mask_texts,
    mask_words,
)


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("010-1234-5678로 주세요", "***-****-****로 주세요"),
        ("０１０１２３４５６７８", "***********"),
        ("900101-1234567입니다", "******-*******입니다"),
        ("900101이요", "******이요"),
        ("4111 1111 1111 1111", "**** **** **** ****"),
        ("4111, 1111, 1111, 1111.", "****, ****, ****, ****."),
        ("415.555.0123", "***.***.****"),
        ("415,555,0123", "***,***,****"),
        ("+1 (415) 555-0123", "+* (***) ***-****"),
        ("555-0123", "***-****"),
        ("010-2019-2023", "***-****-****"),
        ("110-12-202703", "***-**-******"),
        ("010 1234 5678일 거예요", "*** **** ****일 거예요"),
        ("공일공 일이삼사 오육칠팔이에요", "*** **** ****이에요"),
        ("제번호는공일공일이삼사오육칠팔입니다", "제번호는***********입니다"),
        ("공 일 공 하나 둘 삼 사 오 육 칠 팔", "* * * ** * * * * * * *"),
        ("공일공에 천이백삼십사에 오천육백칠십팔 번", "***에 ******에 ******* 번"),
        ("공일공 1234 어 그다음에 오육 칠팔", "*** **** 어 그다음에 ** **"),
        ("Four one five, double five five, oh one two three", "* * *, * * *, * * * *"),
        ("forty-one eleven, twenty-two thirty", "*-* *, *-* *"),
        ("one eight hundred five five five twelve twelve", "* * * * * * * *"),
        ("it starts 4111 and after that comes 1234", "it starts **** and after that comes ****"),
        (
            "41 hold on 55 let me see 50 wait a bit 12 so 34",
            "** hold on ** let me see ** wait a bit ** so **",
        ),
        ("공 하나 공 둘 셋 넷 다섯 여섯 일곱", "* ** * * * * ** ** **"),
        ("4111 1111 1111 1111 times out", "**** **** **** **** times out"),
        ("공일공 일이삼사 오육칠팔 대로", "*** **** **** 대로"),
        ("the card ending in 4821", "the card ending in ****"),
        ("card ending 4821", "card ending ****"),
        ("CVC는 123이요", "CVC는 ***이요"),
        ("마지막 네 자리는 4821", "마지막 네 자리는 ****"),
        ("뒷자리는 4821이요", "뒷자리는 ****이요"),
        ("110-123-456789로 50,000원 보내요", "***-***-******로 50,000원 보내요"),
        ("4111 1111 1111 1111 50 dollars", "**** **** **** **** 50 dollars"),
        ("010 2,345 6,789", "*** *,*** *,***"),
        ("it's 4,111, 1,111, 2,234, 9,876", "it's *,***, *,***, *,***, *,***"),
        ("계좌번호는 1,102,345,678이에요", "계좌번호는 *,***,***,***이에요"),
        ("계좌번호는 1234만 5670이요", "계좌번호는 ***** ****이요"),
        ("비밀번호 앞 두자리 삼칠이요", "비밀번호 앞 두자리 **이요"),
        ("비번은 4821이에요", "비번은 ****이에요"),
        ("생년월일 구공공일공일이요", "생년월일 ******이요"),
        ("the code on the back is 482", "the code on the back is ***"),
        ("four won five ate five five too six", "* * * * * * * *"),
        ("4-8-2-1, or 사 팔 2 1", "*-*-*-*, or * * * *"),
        ("917 8:45 10:15", "*** *:** **:**"),
        ("$415-555-2671", "$***-***-****"),
        ("공일공 이삼 사오 육칠 팔구거든요", "*** ** ** ** **거든요"),
        ("끝에 네 자리가 4821", "끝에 네 자리가 ****"),
        ("4821 카드요", "**** 카드요"),
        ("It ends 2200.", "It ends ****."),
        ("treble five one two", "* * * *"),
        ("amount 5412 7534 9821 3067", "amount **** **** **** ****"),
        ("요금 문의는 2345 6789로", "요금 문의는 **** ****로"),
        ("the balance on 12345678", "the balance on ********"),
        ("3월 4일 010 1234 5678", "3월 4일 *** **** ****"),
    ],
)
def test_personal_numbers_are_masked(text, masked):
    assert mask_text(text) == masked
    assert mask_text(unicodedata.normalize("NFD", text)) == masked


@pytest.mark.parametrize(
    "text",
    [
        "오만 이천 원, 1,250,000원, 1500000원, 백이십삼만 사천오백육십칠 원",
        "잔액은 1234567입니다",
        "$1234567.89 or one million two hundred thirty four thousand five hundred six dollars",
        "2027-03-04 15:30, 03/04/2027, 2027년 3월 4일 3시 30분",
        "이천이십칠 년 삼월 이십일 일 열두 시 삼십 분",
        "March fourth twenty twenty seven at three thirty",
        "from 2019 to 2023 it cost 500 or 600 or 700",
        "20270304",
        "between 1,250 and 3,480, or 1,200, 3,400, 2,100",
        "the card number is wrong, I was charged 1,250",
        "카드 번호로 3,500원 결제됐어요",
        "my account no longer shows the 250",
        "the last two months were 250",
        "2027-03-04 10:15 917",
        "9:00-18:00",
        "천구백구십 년대에는 삼만 칠천구백아흔네 개였습니다",
        "two to three days, five won",
        "1250000이요",
        "이 일이 이사 사이가",
        "oh, oh, oh, oh, one of them",
        "카드 번호 16자리를 말씀해 주세요",
        "press 1 for sales, 2 for support, or 3 for billing",
    ],
)
def test_amounts_dates_and_ordinary_words_stay(text):
    assert mask_text(text) == text


def test_a_number_split_over_utterances_is_masked_and_timed():
    said = ["번호가", "공일공", "네", "일이", "삼사", "네네", "오육칠팔이요", "오만 원이고요"]
    starts = [0, 1, 4, 6, 6.5, 9, 12, 13]
    words, spans = mask_words(
        [Word(t, t + 0.5, text) for t, text in zip(starts, said, strict=True)]
    )
    assert (
        " ".join(word.text for word in words) == "번호가 *** 네 ** ** 네네 ****이요 오만 원이고요"
    )
    assert [word.start for word in words] == starts
    assert spans == (Span(1, 1.5), Span(6, 7), Span(12, 12.5))


_NAMES = {
    "figures": list("0123456789"),
    "korean": list("공일이삼사오육칠팔구"),
    "native": ["공 ", "하나 ", "둘 ", "셋 ", "넷 ", "다섯 ", "여섯 ", "일곱 ", "여덟 ", "아홉 "],
    "english": [f"{spoken_form(str(digit), 'en')} " for digit in range(10)],
}


@settings(derandomize=True, deadline=None, max_examples=500, database=None)
@given(st.randoms(use_true_random=True), st.integers(10, 16), st.sampled_from(list(_NAMES)))
def test_no_digit_survives_any_grouping(random, length, spelling):
    names = _NAMES[spelling]
    said = [random.choice(names) for _ in range(length)]
    cuts = sorted(random.sample(range(1, length), random.randint(0, 6)))
    groups = ["".join(said[a:b]) for a, b in zip([0, *cuts], [*cuts, length], strict=True)]
    pauses = ["", "", "네", "uh-huh", "음...", "okay, and then", "[noise]"]
    masked = mask_texts(text for group in groups for text in (group, random.choice(pauses)))
    assert set("".join(masked[::2])) <= set("* "), groups


@pytest.mark.parametrize(
    ("label", "masked"),
    [
        ("20270102_153000_01012345678.wav", "20270102_153000_***********.wav"),
        ("2027-01-02 010-1234-5678", "2027-01-02 ***-****-****"),
        ("김_010_2027_0304", "김_***_****_****"),
        ("in-+14155550123-1798761600.12", "in-+***********-1798761600.12"),
        ("4155550123", "**********"),
        ("(415) 555-0123", "(***) ***-****"),
        ("1012345678", "**********"),  # A spreadsheet dropped the leading zero.
        ("821012345678", "************"),
        ("021234567", "*********"),
        ("900101-1234567", "******-*******"),
        ("110-123-456789", "***-***-******"),
        ("card4111111111111111", "card****************"),
        ("공일공 일이삼사 오육칠팔", "*** **** ****"),
        ("공일공 2345 6789", "*** **** ****"),
        ("010 - 2345 - 6789", "*** - **** - ****"),
        ("5412/7534/9821/3067", "****/****/****/****"),
        ("110_234_567890.wav", "***_***_******.wav"),
        ("+44_7700_900123", "+**_****_******"),
        ("카드 뒷자리 4821 확인", "카드 뒷자리 **** 확인"),
        ("account_number_12345678.wav", "account_number_********.wav"),
    ],
)
def test_labels_hide_personal_numbers(label, masked):
    assert mask_label(label) == masked


@pytest.mark.parametrize(
    "label",
    [
        "2027-01-02T15:30:00+09:00",
        "2027-01-02 15:30:00.123456",
        "20270102153000",
        "call_20270102-153000_0042",
        "270102_153000",
        "1798761600123",
        "call-0000000123",
        "0002f70f7386445b",
        "550e8400-e29b-41d4-a716-446655440000",
        "CA0123456789abcdef0123456789abcdef",
        "v2.10.3",
        "전화번호_20270102_153000.wav",
        "연락처변경_123_456_789",
        "it ends at 3600 s",
        "0.8333333333333",
        "30-39",
    ],
)
def test_labels_keep_dates_and_ids(label):
    assert mask_label(label) == label


@pytest.mark.parametrize(
    ("agent", "customer", "at", "masked"),
    [
        ("What are the last four digits of your card?", "Sure, it's 4821.", 5, "Sure, it's ****."),
        ("카드 번호 뒤 네 자리 말씀해 주시겠어요?", "어 잠시만요 2019요", 20, "어 잠시만요 ****요"),
        ("Is that 010-1234-5678?", "Yes, the 5678 one", 90, "Yes, the **** one"),
        ("공일공 일이삼사 오육칠팔 맞으세요?", "네 5678 맞아요", 90, "네 **** 맞아요"),
        ("What is your account number?", "I was charged 4821 dollars", 5, None),
        ("What is your account number?", "I am in room 4821", 90, None),
        ("카드 비밀번호 앞 두 자리 말씀해 주세요", "네 37이요", 5, "네 **이요"),
        ("비밀번호요?", "일 이 일 이", 3, "* * * *"),
        ("주민등록번호 뒷자리요", "1,234,567이요", 3, "*,***,***이요"),
        ("010 2345로 시작하는", "네 6789요", 2, "네 ****요"),
        ("Is that 010-1234-5678?", "Yes, the 5,678 one", 90, "Yes, the *,*** one"),
        ("What is your account number?", "Wait, why was I charged 1,250", 5, None),
        ("Which room are you in?", "4821", 5, None),
    ],
)
def test_one_side_is_masked_by_what_the_other_said(agent, customer, at, masked):
    def track(text, start):
        words = (Word(start + n / 4, start + n / 4 + 0.2, w) for n, w in enumerate(text.split()))
        return Track(words=tuple(words))

    call, spoken = mask_call(Call("a", 100, customer=track(customer, at), agent=track(agent, 0)))
    assert " ".join(word.text for word in call.customer.words) == (masked or customer)
    # What follows a request for a number is silenced even where its words show none.
    assert any(span.start >= at for span in spoken) == bool(masked or "number" in agent)


@pytest.mark.parametrize(
    ("column", "value", "masked"),
    [
        ("account_no", "12345678", "********"),
        ("customer_phone", "1555123456", "**********"),
        ("card_last4", "4821", "****"),
        ("계좌번호", "20190304", "********"),
        ("전화번호2", "23456789", "********"),
        ("카드번호(뒤4자리)", "4821", "****"),
        ("acct_no.", "23456789", "********"),
        ("from_number", "23456789", "********"),
        ("생년월일", "900101", "******"),
        ("valid_from", "20190304", "20190304"),
        ("memo", "123-45-6789", "***-**-****"),
        ("card_issued", "2019-03-04", "2019-03-04"),
        ("hotel", "1204", "1204"),
        ("caller_id", "44", "44"),
    ],
)
def test_a_cell_is_masked_by_its_heading(column, value, masked):
    assert mask_cell(column, value) == masked
