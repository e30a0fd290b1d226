"""Names, dates of birth, addresses and codes. Lines take turns, the agent's first."""

import pytest

from callgauge.call import Call, Span, Track, Word
from callgauge.language.words import QuickPattern
from callgauge.privacy.conversation import mask_fault, mask_lines, masker
from callgauge.privacy.masking import (
    mask_call,
    mask_cell,
    mask_label,
    mask_words,
    names_in,
    screen,
)


def lines(talk):
    said = enumerate(talk.split("|"))
    return [(("agent", "customer")[n % 2], text) for n, text in said if text]


PERSONAL = [
    "Who am I speaking with?|Uh, {Priya Raman}.|Thanks {Priya}, is that {R-A-M-A-N}?",
    "Can I take your surname?|{O'Brien-Smith}|Could you spell that?|{o b r i e n}",
    "May I have your name?|{Will Turner}|I will check, {Will}.",
    "and your name|yeah it's {bill okafor} calling about the bill",
    "|hi this is {tom baker} from acme",
    "Hello Mrs. {Okafor}, how are you?|It's for my sister, {Ada Okafor}.",
    "성함이 어떻게 되세요?|{김민지}요|네 {김민지} 고객님, {민지} 님 맞으시죠",
    "성함이요?|{최 하 늘} 이요",
    "|저 {한도윤}인데요 배송 때문에요",
    "date of birth?|{march fourteenth nineteen eighty seven}|so {3/14/87}; you fly on June 2nd",
    "date of birth?|hang on|Take your time.|{oh three fourteen eighty seven}",
    "생년월일이요?|{팔십칠 년 삼월 십사 일}이요|{1987년 3월 14일} 맞으세요?",
    "|my birthday is {March 14}",
    "|{87년}생이에요",
    "expiry?|{oh eight twenty seven}",
    "|exp {08/27} cvv {382}",
    "read me the code we sent|{738 291}",
    "문자로 받으신 번호 불러 주세요|{칠삼팔 이구일이}요",
    "|I live at {42 Elm Street, apartment 3B, Springfield, IL 62704} and I need help",
    "|{forty two elm street apartment three b}",
    "what's your postcode?|{S W one A one A A}",
    "|{서울시 마포구 월드컵북로 396 누리꿈스퀘어 12층}이요",
    "주소가 어떻게 되세요?|{대전 유성구 대학로 구십구 한빛빌라 이백일 호}요",
    "|my email is {m a r l a underscore q eighty seven at gmail dot com} thanks",
    "|메일 주소는 {엠아이엔 골뱅이 네이버 닷컴}이요",
    "|my password is {hunter2}",
    "|{Marla Quintrell} speaking",
    "|that's {Quintrell, Q-U-I-N-T-R-E-L-L}",
    "|{팔십칠년 삼월 십사일}생이요",
    "|reach me at {415 555 2019} days or evenings",
    "|신한 {110,482,739,158}로 보내 주세요",
    "주민번호 앞자리 말씀해 주세요|{87년 3월 14일}이요",
    "|{홍길동} 고객님 맞으세요?",
    "your address?|it's {one two main} that's {m a i n street} and that's in {forest ranch}",
    "|the text says {738291}",
    "|my NI number is {QQ 12 34 56 C}",
    "|{apartment 4B, 220 Birchwood}",
    "your user ID, please|{ada_ok_77}|Found {ada_ok_77}.",
    "who placed the order|{sandra bell}",
    "what name is it in|{peter okonkwo}",
    "|you're speaking to {karen holt}",
    "|i'm {john smith} and i have a problem",
    "|{홍길동} 이름으로 예약했어요",
    "|its {blue sky at outlook dot com}",
    "whats the end date on the card|{may twenty seven}",
    "받으실 주소요|{부산시 수영구 광안해변로 이백십구고요 삼 층}이에요",
    "first name|{amara}|and last|{diallo}",
    "비밀번호 두 자리요|{일구}요",
    "who's the appointment for|{lucy chen}",
    "the cardholder's name?|mr {a b cole}",
    "|its {maria gonzalez} from next door",
    "what's your d o b|{five five fifty five}",
    "month and year on the card|{04 26}",
    "and the c v c|{812}",
    "member id|{w two two nine four eight b}",
    "여권 번호요|{엠 일이삼사오육칠팔}",
    "카드 뒷면 숫자 세 자리요|{칠일구}요",
    "|철자는 {피 에이 알 케이}요",
    "댁이 어디세요|{부산 해운대 좌동 대림 이차}요",
    "|{마포구 월드컵북로 사십오 길 십이}로 바꿔 주세요",
    "이메일이요|{민지 공삼일사 네이버}요",
    "|메일은 {다은 구이 골뱅이 네이버 닷컴}이요",
    # No rule knows these questions: the answer's shape decides.
    "and you are|{zofia wrobel} the tenant",
    "What is printed in the little white box?|{915}|{915}, thank you",
    "Just for our records?|{4 July 68}",
    "Is the card still valid?|{oh six thirty}",
    "And the property?|It's on {Tulare Street}.",
    "어떻게 적어 드릴까요|{송예빈}으로 해 주세요",
    "거기 적힌 것 좀 봐 주세요|{826}이요",
    "|try {4827} instead",
    "|The driver will be {Kwame Boateng}, from San Diego.",
    "|아까 전화한 {임수빈}입니다",
    "|it's good till {09/29}",
    "|it was {kevin brooks} who rang",
    "|어제 {박지훈}한테 들었어요",
]


@pytest.mark.parametrize("talk", PERSONAL)
def test_what_is_in_braces_is_masked_and_nothing_else(talk):
    plain = lines(talk.replace("{", "").replace("}", ""))
    for (_, marked), masked in zip(lines(talk), mask_lines(plain), strict=True):
        outside = "".join(part.rpartition("}")[2] for part in marked.split("{"))
        assert [*filter(str.isalnum, masked)] == [*filter(str.isalnum, outside)], masked


HARMLESS = [
    "May I have your name?|why do you need that",
    "May I have your name?|I'd like to speak to a human",
    "What's the name of the restaurant?|Golden Dragon",
    "성함이요?|잠시만요 왜 필요해요?",
    "|this is ridiculous, I'm Korean",
    "|정수기인데요 이용권이에요",
    "date of birth?|I already told you 2 times",
    "When would you like to come?|March 14, 2027",
    "|my plan expires on March 3",
    "|it's a 5 minute drive, one way ticket, 2 blocks down the road",
    "what's your address?|same as before",
    "|카드로 3000 결제했고 새로 2개 보내 주세요",
    "|have a look at example.com",
    "|my password is not working",
    "hello this is harper valley national bank|I've been with you since March 3, 2005",
    "|목요일 고객들에게는 유일한 선택지입니다",
    "|총 12,345,678,901원이요",
    "|the price went from 1299 to 1499",
    "|flight UA 1234, order 112-4827391-5550173, room 1204, error code 5003",
    "|1588-0000에서 1번 2번 3번 4번 다 눌렀어요",
    "배송지는요?|기존이랑 동일하게요",
    "주소가 어떻게 되세요?|회사로요",
    "이메일 주소 알려 주세요|안 써요",
    "성함이요?|그건 왜요",
    "who is your provider|verizon",
    "메일로 보내 드릴까요|팩스요",
    "성함이요|환불 문의요",
    "How many were in the box?|250",
    "And your order number?|48273",
    "Which city?|Fresno",
    "네 고객님|이상해요 최대한 빨리요",
    "Which account is it?|savings",
    "뭐라고 적혀 있나요|배송비요",
]


@pytest.mark.parametrize("talk", HARMLESS)
def test_other_talk_stays(talk):
    assert mask_lines(lines(talk)) == [text for _, text in lines(talk)]


@pytest.mark.parametrize(
    "text",
    ["order 4111111111111111", "about my order, 415-555-0173", "주문번호 01048273915"],
)
def test_a_personal_number_is_not_kept_for_following_an_order(text):
    assert not any(map(str.isdigit, mask_lines([("customer", text)])[0]))


def spoken(talk):
    """A word each half second, and a turn every ten."""
    words = {"agent": [], "customer": []}
    for n, (side, text) in enumerate(lines(talk)):
        times = ((10 * n + place / 2, word) for place, word in enumerate(text.split()))
        words[side] += [Word(at, at + 0.5, word) for at, word in times]
    return Call("a", 100, *(Track(words=tuple(words[side])) for side in ("customer", "agent")))


@pytest.mark.parametrize(
    ("talk", "silenced"),
    [
        ("Hi.|so it is 4111 1111 1111 I think|Thanks.", [(10, 14)]),
        ("Your card number?|let me see then|Thanks.", [(10, 12)]),
        ("Hi.|so it is [CREDIT_CARD_1] I think", [(10, 13)]),
        ("Hi.|so it is **** #### I think", [(10, 13.5)]),
        ("Hi.|so it is [person name 1]", [(10, 13)]),
        ("Hi.|[noise] so **this** is f*** bad <unk>", []),
        ("Thank you so much, Mr. Okafor, that is all done", [(2, 3.5)]),
    ],
)
def test_the_whole_answer_is_silenced(talk, silenced):
    assert mask_call(spoken(talk))[1] == tuple(Span(*span) for span in silenced)


def test_a_bots_own_name_stays():
    words = (Word(0, 3, "Hi, this is Ava. Am I speaking with Marla Quintrell?"),)
    assert mask_words(words)[0][0].text == "Hi, this is Ava. Am I speaking with * *?"


def test_a_name_is_masked_wherever_its_call_holds_it():
    call = spoken("Is that Quintrell?|Yes. My name is Marla.")
    metadata = {"customer_name": "M. Quintrell", "memo": "marla rang", "bot_name": "Ava"}
    stored, _, label = screen(Call("a", 100, call.customer, call.agent, metadata=metadata))
    assert stored.agent.words[-1].text == "*?"
    assert stored.metadata == {"customer_name": "*. *", "memo": "* rang", "bot_name": "Ava"}
    assert label("confirm_marla_quintrell") == "confirm_*_*"
    assert label("confirmMarlaQuintrell") == "confirm**"
    assert label("ask_name") == "ask_name"
    assert label("collect_date_of_birth") == "collect_date_of_birth"


def test_calls_can_be_grouped_by_an_agent_who_gives_their_name():
    call = spoken("Hello, my name is Jennifer.|Thanks Jennifer, my name is Bo Quimby")
    metadata = {"agent_name": "Jennifer", "memo": "Quimby"}
    stored = screen(Call("a", 100, call.customer, call.agent, metadata=metadata)).call
    assert stored.metadata == {"agent_name": "Jennifer", "memo": "*"}


def test_a_text_about_a_conversation_loses_its_names():
    mask = masker(lines("Your name?|Ali Okafor"))
    assert mask("Okafor was told. Alias kept.") == "* was told. Alias kept."


@pytest.mark.parametrize(
    ("column", "value", "masked"),
    [
        ("고객명", "김민지", "***"),
        ("email", "a.b@example.com", "*.*@*.*"),
        ("date_of_birth", "1987-03-14", "****-**-**"),
        ("shipping_address", "Elm House", "* *"),
        ("memo", "김민지 고객님 재통화", "*** 고객님 재통화"),
        ("memo", "moved to 42 Elm Street", "moved to ** * *"),
        ("caller", "Thaddeus Vole", "* *"),
        ("caller", "new customer", "new customer"),
        ("고객", "탁재훈", "***"),
        ("받는분", "박말순", "***"),
        ("고객", "정회원", "정회원"),
        ("고객", "신규", "신규"),
        ("homeaddress", "Elm House", "* *"),
        ("verification_code", "738291", "******"),
        ("campaign_name", "Spring Sale", "Spring Sale"),
        ("started", "2027-01-02 15:30", "2027-01-02 15:30"),
    ],
)
def test_cells(column, value, masked):
    assert mask_cell(column, value) == masked


def test_a_file_name_loses_an_address():
    assert mask_label("calls/marla@example.com 2027-01-02.wav") == "calls/*@*.* 2027-01-02.wav"


@pytest.mark.parametrize(
    ("file", "shown"),
    [("in/Quimby_0412.wav", "in/*_0412.wav"), ("통화 홍길순님_0412.m4a", "통화 ***님_0412.m4a")],
)
def test_a_file_name_loses_the_names_of_its_call(file, shown):
    label = screen(Call("a", 1, metadata={"name": "Zelda Quimby", "고객명": "홍길순"})).label
    assert mask_label(file, names_in(file, label)) == shown


def test_key_words_only_save_time(monkeypatch):
    """A pattern is skipped on a text without its key words, so each must list all of its own."""
    talks = [lines(talk.replace("{", "").replace("}", "")) for talk in (*PERSONAL, *HARMLESS)]
    quick = list(map(mask_lines, talks))
    monkeypatch.setattr(QuickPattern, "may_be_in", lambda sign, _: bool(sign._source))
    assert list(map(mask_lines, talks)) == quick


def test_a_name_is_hidden_however_it_is_quoted():
    assert masker(lines("성함이요?|탁보람입니다"))('{"key": "탁보람"}') == '{"key": "***"}'
    assert masker(lines("Your name?|Ali Okafor"))("no OKAFOR, no okafor") == "no *, no *"


def test_a_fault_loses_the_details_and_keeps_what_explains_it():
    cause = "ws://127.0.0.1:8765 answered 404: no Okafor, no 4155550142"
    assert mask_fault(cause, lines("Your name?|Ali Okafor")) == (
        "ws://127.0.0.1:8765 answered 404: no *, no **********"
    )
    assert mask_fault(cause, lines("Hello.|Where is my parcel?")) == cause
