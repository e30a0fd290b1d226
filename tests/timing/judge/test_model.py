from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.corpora import is_listed, switchboard
from callgauge.call import Call, Track, Word, spans
from callgauge.errors import InputError
from callgauge.language.phrases import load_phrases
from callgauge.timing.judge import descent
from callgauge.timing.judge.dialogue import Dialogue
from callgauge.timing.judge.examples import frame_examples, pooled
from callgauge.timing.judge.features import Timeline
from callgauge.timing.judge.metrics import VERDICT_RATES
from callgauge.timing.judge.model import SHIPPED, load_judge
from callgauge.timing.judge.review import review
from callgauge.timing.judge.scoring import outcomes, score
from callgauge.timing.measure import measure
from callgauge.timing.thresholds import Thresholds
from tests.data import dataset
from tests.timing.judge.talk import call

JUDGE = load_judge()
GREETING = (0.5, "good morning how can i help you")


def reviewed(drawn, **options):
    return review(drawn, measure(drawn), JUDGE, Thresholds(), load_phrases(), **options)


def chances(drawn):
    return {(s.start_s, s.after): s.p_turn_ended for s in reviewed(drawn).measurement.silences}


TEXTS = ["yeah", "and", "the", "do you", "what is it", "네", "so", "i think", "2024", "", "[noise]"]
TEXTS += ["물건이", "안 왔어요"]
SAID = st.lists(
    st.tuples(
        st.sampled_from([0, 50, 200, 210, 600, 2500]), st.integers(20, 1500), st.sampled_from(TEXTS)
    ),
    max_size=12,
)


def spoken(said, from_ms=0):
    words = []
    for pause, length, text in said:
        words.append(Word((from_ms + pause) / 1000, (from_ms + pause + length) / 1000, text))
        from_ms += pause + length
    return words


def of_words(sides, bridge_s=0.0):
    tracks = (
        Track(spans.merge((w[:2] for w in words), bridge_s), tuple(w for w in words if w.text))
        for words in sides
    )
    return Call("a", 100.0, *tracks)


@given(SAID, SAID, SAID, SAID, st.sampled_from([0.0, 0.2]))
@settings(derandomize=True, deadline=None, max_examples=60)
def test_nothing_after_a_silence_begins_changes_its_chance(customer, agent, more, reply, bridge_s):
    sides = [spoken(customer), spoken(agent)]
    whole = chances(of_words(sides, bridge_s))
    for (at, after), chance in list(whole.items())[:6]:
        past = [[word for word in words if word.start < at] for words in sides]
        later = [spoken(said, round(at * 1000) + 201) for said in (more, reply)]
        for future in ([[], []], later):
            changed = of_words([a + b for a, b in zip(past, future, strict=True)], bridge_s)
            assert chances(changed)[at, after] == pytest.approx(chance, abs=1e-5)


@given(SAID, SAID, SAID, st.integers(200, 9000))
@settings(derandomize=True, deadline=None, max_examples=100)
def test_nothing_after_a_frame_begins_changes_its_chances(customer, agent, more, at_ms):
    sides, at = [spoken(customer), spoken(agent)], at_ms / 1000
    # A word that is still being said is made longer, and into another word.
    changed = [
        [w if w.end <= at else Word(w.start, at + 0.7, "but") for w in words if w.start < at]
        + spoken(more, at_ms + 700)
        for words in sides
    ]
    before, after = (
        JUDGE.next_frame(Timeline(of_words(s)), np.array([at_ms])) for s in (sides, changed)
    )
    assert after == pytest.approx(before, abs=1e-6)
    assert before.sum() == pytest.approx(1)


def test_an_utterance_that_spans_a_silence_is_not_read_before_it_ends():
    speech = spans.merge([(1, 3), (3.6, 5)])
    first, second = (
        chances(Call("a", 9, Track(speech, (Word(1, 5, text),))))
        for text in ("i would like to and the", "what do you think about that")
    )
    assert first[3, "customer"] == second[3, "customer"]
    assert first[5, "customer"] < second[5, "customer"]


def test_a_word_that_a_recogniser_ends_late_is_still_read():
    drawn = call([(3.0, "what time do you open")], [GREETING])
    *early, last = drawn.customer.words
    late = replace(drawn.customer, words=(*early, last._replace(end=last.end + 0.1)))
    assert chances(replace(drawn, customer=late)) == chances(drawn)


def test_words_in_a_language_that_was_not_learnt_count_as_none():
    worded = call(
        [(3.0, "я потерял свою карту")],
        [(0.5, "чем могу помочь"), (5.0, "сейчас всё проверю")],
    )
    assert chances(worded) == chances(Dialogue(worded, {}).wordless().call)
    assert reviewed(worded).verdicts == []


@pytest.mark.parametrize(
    ("said", "wait_s", "kinds"),
    [
        ("i need to talk about the", 0.7, ["cut_unfinished"]),
        ("what time do you open tomorrow", 0.7, ["answered_finished"]),
        ("i need to talk about the", 3.0, ["wise_wait"]),
        ("what time do you open tomorrow", 3.0, ["needless_wait"]),
        ("my number is five five five", 0.7, ["unclear_reply"]),
        ("could you help me track my", 0.7, ["cut_unfinished"]),
        ("i would like to cancel the order i made", 0.7, ["unclear_reply"]),
        ("who am i speaking with", 0.7, ["unclear_reply"]),
        ("제가 지난달에 주문한 물건이", 0.7, ["cut_unfinished"]),
        ("카드를 잃어버렸으니까", 0.7, ["cut_unfinished"]),
        ("주소를 바꾸고 싶어서 그", 3.0, ["wise_wait"]),
        ("내일 몇 시에 문을 엽니까?", 0.7, ["answered_finished"]),
        ("요금이 두 번 나갔어요.", 3.0, ["needless_wait"]),
        ("카드를 잃어버렸는데요", 0.7, ["unclear_reply"]),
        ("카드 분실 신고", 0.7, ["unclear_reply"]),
        ("공일공 일이삼사 오육칠이", 0.7, ["unclear_reply"]),
        ("김지은", 0.7, ["unclear_reply"]),
        ("okay", 0.7, []),
        ("thank you very much goodbye", 3.0, []),
    ],
)
def test_words_tell_a_cut_from_an_answer_and_a_needless_wait_from_a_wise_one(said, wait_s, kinds):
    reply_s = 3.0 + 0.3 * len(said.split()) + wait_s
    found = reviewed(call([(3.0, said)], [GREETING, (reply_s, "we are open from nine to five")]))
    assert [verdict.kind for verdict in found.verdicts] == kinds
    rated = {name for name in VERDICT_RATES if found.measurement.metrics.counts.get(name) == (1, 1)}
    assert rated == {f"{kind}_rate" for kind in kinds} - {"unclear_reply_rate"}


def test_a_verdict_does_not_soften_where_the_agent_always_comes_in():
    asked = [(7 * turn + 0.5, "could you tell me your date of birth") for turn in range(9)]
    told = [(7 * turn + 4, "it is the third of may") for turn in range(8)]
    drawn = call([*told, (60, "i need to talk about the")], [*asked, (62.5, "one moment sir")], 80)
    assert reviewed(drawn).verdicts[-1][:2] == ("cut_unfinished", 61.8)


def test_every_silence_has_a_chance_and_frames_are_judged_only_when_asked():
    drawn = call([(3.0, 6.0)], [(0.5, 2.0), (7.0, 9.0)])
    plain, full = reviewed(drawn), reviewed(drawn, every_frame=True)
    first, *rest = plain.measurement.silences
    assert first.p_turn_ended == 1 and all(0 < s.p_turn_ended < 1 for s in rest)
    assert plain.measurement.metrics.counts["turns_speak_up_rate"] == (1, 1)
    assert not plain.labels and not any("agreement" in n for n in plain.measurement.metrics.counts)
    assert full.measurement.metrics.counts["turns_speak_up_did_agreement_rate"].of == 1
    assert full.labels[:3] == [(0.2, "NA"), (0.44, "T"), (0.48, "C")]


@pytest.mark.parametrize("duration_s", [0.0, 0.1, 5.0])
def test_a_silent_call_measures_nothing(duration_s):
    counts = reviewed(call([], [], duration_s), every_frame=True).measurement.metrics.counts
    assert {count for name, count in counts.items() if name.startswith("turns_")} == {(0, 0)}


def test_one_channel_gives_no_frame_rates():
    mixed = call([(3.0, 6.0)], [(7.0, 9.0)], separate_sides=False)
    assert not reviewed(mixed).measurement.metrics.counts.get("turns_interrupt_rate", (0, 0))[1]


def test_the_shipped_judge_is_small_and_meets_its_targets_on_a_part_of_the_test_split():
    assert SHIPPED.stat().st_size < 5_000_000
    dataset("swbd_timing")
    found = score(
        JUDGE, [Dialogue.of(c, is_listed).joined() for c in islice(switchboard("test"), 40)]
    )
    assert found["turn_ended"]["auc"] >= 0.8
    assert found["mean_auc"] >= 0.93


def test_auc_counts_ties_as_half_and_needs_both_outcomes():
    assert outcomes([([0, 0, 1, 1], [0.1, 0.5, 0.5, 0.9])]).auc() == 0.875
    assert outcomes([([1, 1], [0.1, 0.5])]).auc() is None


def test_the_gradient_is_that_of_the_loss():
    rng = np.random.default_rng(0)
    dialogue = Dialogue.of(call([(3.0, "i would like to change my")], [GREETING]), is_listed)
    batch = pooled([e for _ in range(9) for e in frame_examples(dialogue, JUDGE.vocabulary, rng)])
    network = descent.Network(*(part.astype(float) for part in JUDGE.frames))
    for name, slope in descent.gradient(network, batch)._asdict().items():
        moved = network._replace(**{name: getattr(network, name) + 1e-6 * slope})
        change = descent.loss(moved, batch) - descent.loss(network, batch)
        assert change == pytest.approx(1e-6 * (slope**2).sum(), rel=0.01), name


def edited(**changes):
    arrays = safetensors.numpy.load(SHIPPED.read_bytes()) | changes
    return safetensors.numpy.save({name: a for name, a in arrays.items() if a is not None})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "is not a turn judge"),
        (lambda: b"\x80\x04cos\nsystem\n.", "is not a turn judge"),
        (lambda: SHIPPED.read_bytes()[:-9], "is not a turn judge"),
        (lambda: edited(format=np.array([2])), "has format 2"),
        (lambda: edited(vocabulary=np.arange(3)), "is not a turn judge"),
        (lambda: edited(**{"frames.first": None}), "is not a turn judge"),
        (lambda: edited(**{"frames.last_bias": np.full(5, np.nan)}), "is not a turn judge"),
    ],
)
def test_a_file_that_is_no_sound_judge_is_named(tmp_path, content, cause):
    (path := tmp_path / "판정.safetensors").write_bytes(content())
    with pytest.raises(InputError, match=f"판정.safetensors: {cause}"):
        load_judge(path)
