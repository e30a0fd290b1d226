"""Small calls and agents for tests of `replay`. None needs a model."""

from functools import partial

import pytest

from benchmarks.flawed_bots import Flawed, spoken
from benchmarks.replay import record
from callgauge.api.replay import Settings, replay
from callgauge.live.reference.agent import READY_MADE
from callgauge.speech.synthesis import VoiceSpec

QUICK = Settings(customer="left", clock="virtual", recognizer=None)


class Agent(Flawed):
    """Always gives the same replies."""

    def __init__(self, endpoint_s=0.9, flaw="", replies="address billing"):
        super().__init__(flaw)
        self.endpoint_s, self.think_s, self.greet_s, self.gain = float(endpoint_s), 0.1, 0.2, 1.0
        self.replies = iter(replies.split() * 20)


HASTY = partial(Agent, 0.3)


class FakeVoice:
    """Real speech, whatever the words. `said` holds them."""

    name = "fake"

    def __init__(self):
        self.said = []

    def say(self, text, rate):
        from callgauge.audio import resample

        self.said.append(text)
        sound = resample(spoken(VoiceSpec(READY_MADE), "menu"), 8000, rate)
        return sound[: round(min(0.2 + 0.06 * len(text), 2.9) * rate)]


@pytest.fixture
def voice(monkeypatch):
    fake = FakeVoice()
    monkeypatch.setattr("callgauge.suites.replay.saving.open_voice", lambda *_, **__: fake)
    return fake


@pytest.fixture(scope="session")
def cut_in(tmp_path_factory):
    """A recording and its transcript, in which the agent cuts into a card number."""
    return record(HASTY, "pause", 1, tmp_path_factory.mktemp("calls") / "cut-in.wav")


def replayed(call, agent, folder, settings=QUICK, **options):
    """The record of the one replay."""
    run = replay(call, agent, settings, out=folder / "run", report=False, **options)
    assert not run.failed
    return next(run.calls())


def states(record):
    return {(change["kind"], change["state"]) for change in record["replay"]["changes"]}
