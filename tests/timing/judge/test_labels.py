from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.corpora import is_listed
from benchmarks.turn_judge import frame_rates, reference_sample
from callgauge.call import SIDES, Call, Track, spans
from callgauge.language.phrases import load_phrases
from callgauge.timing.judge.dialogue import Dialogue
from callgauge.timing.judge.labels import LABELS, label_frames, measures, word_by_word
from callgauge.timing.judge.metrics import PEOPLE
from tests.data import dataset
from tests.timing.judge.talk import call

ACK = load_phrases().is_backchannel


def runs(drawn):
    labels = label_frames(*Dialogue.of(drawn, ACK)).labels
    return [(LABELS[label], len(list(run))) for label, run in groupby(labels)]


def test_speech_marks_the_frame_before_it_and_a_turn_change_lasts_one_frame():
    drawn = call([(1.0, 2.2)], [(2.6, 4.0)], duration_s=4.2)
    assert runs(drawn) == [
        ("NA", 18),
        ("T", 1),
        ("C", 30),
        ("NA", 9),
        ("T", 1),
        ("C", 35),
        ("NA", 6),
    ]


@pytest.mark.parametrize(
    ("said", "label"), [("uh-huh", "BC"), ("네", "BC"), ("wait", "I"), (3.3, "BC"), (4.5, "I")]
)
def test_words_or_else_length_tell_a_backchannel(said, label):
    assert [name for name, _ in runs(call([(1.0, 6.0)], [(3.0, said)]))][3] == label


def test_each_measure_counts_its_own_chances():
    # customer  ======  =====        ====  =====
    # agent               ==   === =====
    drawn = call([(1, 3), (3.5, 6), (10, 12), (12.5, 14)], [(4, 5.5), (6.5, 8), (8.5, 11)])
    frames = label_frames(*Dialogue.of(drawn, ACK))
    found = {name: measure.happened(frames).tolist() for name, measure in measures(frames).items()}
    assert found["speak_up"] == [False, True, False]
    assert found["hand_over"] == [False]
    assert found["give_way"] == [True]
    assert (sum(found["interrupt"]), sum(found["backchannel"])) == (1, 0)


def test_a_transcripts_short_breaks_are_kept_and_so_is_its_wordless_speech():
    words = call([(1.0, "well"), (1.45, "then")], []).customer.words
    joined = Track(spans.merge([(1.0, 1.75), (3.0, 4.0)]), words)
    assert word_by_word(Call("a", 5, joined)).customer.speech == ((1, 1.3), (1.45, 1.75), (3, 4))


def one_at_a_time(drawn, backchannels):
    """The paper's table, as a state machine."""
    state, found = "", []
    for end in range(240, round(drawn.duration_s * 1000) + 1, 40):

        def on(own, end=end):
            return any(round(a * 1000) - 40 <= end < round(b * 1000) for a, b in own)

        voiced = "".join(side[0] for side in SIDES if on(drawn.track(side).speech))
        acks = "".join(side[0] for side in SIDES if on(backchannels[side]))
        if acks:
            found.append("BC_2" if len(acks) == 2 else "BC" if state[:1] not in acks else "BC_1")
        elif len(voiced) == 2:
            found.append("I")
            state = {"a": "ac", "c": "ca", "": "ca"}.get(state, state)
        elif voiced:
            found.append("C" if state[:1] == voiced else "T")
            state = voiced
        else:
            found.append("NA")
    return found


SPEECH = st.lists(st.tuples(st.integers(0, 8000), st.integers(10, 2000)), max_size=5).map(
    lambda found: [(start / 1000, (start + length) / 1000) for start, length in found]
)


@given(SPEECH, SPEECH, st.sampled_from([0.0, 0.23, 8.0]))
@settings(derandomize=True, deadline=None, max_examples=80)
def test_labels_follow_the_state_machine(customer, agent, duration_s):
    dialogue = Dialogue.of(call(customer, agent, duration_s), ACK)
    assert [LABELS[label] for label in label_frames(*dialogue).labels] == one_at_a_time(*dialogue)


def test_switchboards_rates_match_the_reference_and_those_shown_for_people():
    dataset("swbd_timing")
    calls = reference_sample()
    found = frame_rates(Dialogue.of(one, is_listed) for one in calls)
    expected = {"C": 76.13, "NA": 16.94, "I": 3.81, "BC": 2.55, "T": 0.54, "speak_up": 16.33}
    expected |= {"backchannel": 0.24, "interrupt": 0.43, "hand_over": 16.33, "give_way": 68.80}
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=0.015)
    ours = frame_rates(Dialogue.of(one, ACK) for one in calls)
    for name, people in PEOPLE.items():
        assert ours[name] == pytest.approx(100 * people.rate, rel=0.002)
