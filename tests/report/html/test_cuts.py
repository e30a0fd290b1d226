import pytest

from callgauge.call import Call, Span, Track, Word
from callgauge.live.recording import Cut, Note, Recording
from callgauge.report.html.timeline import timeline

GREETING = {"en": "Thank you for calling Acme Bank.", "ko": "안녕하세요, 한빛은행입니다."}
REPLY = {
    "en": "Your card was posted on Monday. It should reach you by Friday at the latest.",
    "ko": "카드는 월요일에 발송되었습니다. 늦어도 금요일까지는 받아 보실 수 있습니다.",
}
YIELDED = [{"kind": "barge_in", "start_s": 6.5, "end_s": 7, "yielded": True}]


def reply(words, speech, events=(), duration_s=20, language="en", live=False):
    """The agent's lines after a greeting of 2 s, each with what was never spoken of it."""
    agent = Track((Span(0, 2), *speech), (Word(0, 2, GREETING[language]), *words))
    call = Call("a", duration_s, Track(), agent)
    _, *lines = timeline(call, [], events=events, live=live).lines
    return [(line.text, line.cut and line.cut.unspoken) for line in lines]


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("cause", [{"events": YIELDED}, {"live": True}, {"duration_s": 7}])
def test_a_reply_is_parted_where_it_was_stopped_or_the_call_ended(language, cause):
    text = REPLY[language]
    ((spoken, unspoken),) = reply([Word(5, 7, text)], [Span(5, 7)], language=language, **cause)
    assert f"{spoken} {unspoken}" == text
    assert len(spoken.split()) == pytest.approx(len(text.split(".")[0].split()), abs=1)


@pytest.mark.parametrize("timed_by", [Span(5, 7), Span(7.5, 10)])
def test_a_reply_that_was_heard_out_is_whole(timed_by):
    lines = reply([Word(*timed_by, REPLY["en"])], [Span(5, 7), Span(7.5, 10)], live=True)
    assert lines == [(REPLY["en"], None)]


def test_a_person_who_speaks_quickly_was_not_cut_off():
    assert reply([Word(5, 7, REPLY["en"])], [Span(5, 7)]) == [(REPLY["en"], None)]


def test_a_transcript_that_ends_at_the_stop_loses_no_word():
    said = "Your card was posted on Monday and it"
    assert reply([Word(5, 7, said)], [Span(5, 7)], events=YIELDED) == [(said, "")]


def test_words_with_their_own_times_were_all_spoken():
    words = [Word(5, 6, "Your"), Word(6, 6.9, "card"), Word(6.9, 7, "was"), Word(7.5, 8, "Yes?")]
    lines = reply(words, [Span(5, 7), Span(7.5, 8)], events=YIELDED)
    assert lines == [("Your card was", ""), ("Yes?", None)]


def test_a_dropped_sentence_is_no_part_of_the_next_reply():
    said = [Note(5, "First."), Note(9, "Dropped."), Note(9.2, "Next.")]
    recording = Recording("en", said=said, cuts=[Cut(Span(7, 12), 2)])
    words = recording._agent_words((Span(5, 7), Span(9.2, 11)))
    assert [word.text for word in words] == ["First.", "Next."]
