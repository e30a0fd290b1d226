"""What the caller says, and the sound of it."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from callgauge.audio import resample
from callgauge.call import Language, Samples
from callgauge.degrade import Degradation, respeak
from callgauge.errors import InputError
from callgauge.language.text import compose
from callgauge.live.clip import Clip
from callgauge.messages import msg
from callgauge.privacy.conversation import mask_lines
from callgauge.sources.text import parse_toml, read_text
from callgauge.speech.synthesis import Voice, VoiceSpec, open_voice
from callgauge.speech.synthesis.recordings import recorded

DATA = Path(__file__).parent / "data"
READY_MADE = DATA / "en"
# No line of a probe takes more than a few breaths.
_LONGEST_LINE = 400
# A voice from across the room: deeper than the caller's, muffled, and well under it.
_BACKGROUND_PITCH = 0.85
_BACKGROUND_SMOOTHING_S = 0.0005
_BACKGROUND_DB = -14.0
# One cough, or one syllable: too little to be a turn.
_BRIEF_S = 0.34


def line_texts(language: Language, changes: Path | None = None) -> dict[str, str]:
    """Each line's name and text, with those of the user's TOML file in place of our own."""
    texts: dict[str, str] = tomllib.loads((DATA / f"{language}.toml").read_text("utf-8"))
    if changes is None:
        return texts
    own = parse_toml(read_text(changes), changes, 'question_1 = "…"')
    if not own:
        raise InputError(changes, msg('holds no lines. A line reads: question_1 = "…"'))
    for name, text in own.items():
        if name not in texts:
            raise InputError(
                changes, msg("unknown line {name!r}; the lines are {names}", name, ", ".join(texts))
            )
        if not isinstance(text, str) or not 0 < len(text.strip()) <= _LONGEST_LINE:
            raise InputError(
                changes, msg("{name} must be text of 1 to {most} characters", name, _LONGEST_LINE)
            )
    return texts | own


def has_details(texts: Mapping[str, str], language: Language) -> bool:
    """Whether a line of the user's own holds a personal detail, or a part of one."""
    built_in = line_texts(language)
    if texts.items() <= built_in.items():
        return False
    masked = mask_lines([("customer", text) for text in texts.values()])
    return any(
        text != built_in.get(name) and compose(text) != shown
        for (name, text), shown in zip(texts.items(), masked, strict=True)
    )


class Speaker:
    """Turns lines into clips. English lines come ready-made, unless a voice is named."""

    def __init__(self, texts: Mapping[str, str], spec: VoiceSpec, language: Language, rate: int):
        self._texts, self._spec, self._language, self._rate = texts, spec, language, rate
        self._ready = line_texts("en") if (language, spec) == ("en", VoiceSpec()) else {}
        self._voice: Voice | None = None

    @property
    def name(self) -> str:
        """What spoke the lines so far."""
        names = ["ready-made"] * bool(self._ready) + ([self._voice.name] if self._voice else [])
        return ", ".join(names)

    def clips(self, degradation: Degradation) -> dict[str, Clip]:
        """Every line, under the axes on the speaker, and the sounds that are no speech."""
        rate = self._rate
        lines = {name: self._line(name, text) for name, text in self._texts.items()}
        sounds = {"cough": cough(rate), "background": across_the_room(lines["background"], rate)}
        brief = round(_BRIEF_S * rate)
        fade = np.minimum(np.linspace(4, 0, brief, dtype=np.float32), 1)
        for name, sound in (("cough", sounds["cough"]), ("voice", lines["story_1"])):
            sounds[f"brief_{name}"] = np.resize(sound, brief) * fade
        return {
            name: Clip.of(respeak(line, rate, degradation), rate, self._texts[name], fluent=True)
            for name, line in lines.items()
        } | {name: Clip.of(sound, rate, kind="noise") for name, sound in sounds.items()}

    def _line(self, name: str, text: str) -> Samples:
        if self._ready.get(name) == text:
            return recorded(READY_MADE / f"{name}.opus", self._rate)
        if self._voice is None:
            # The voice's cache cannot tell that a few digits are part of a personal number.
            cache = not has_details(self._texts, self._language)
            self._voice = open_voice(self._spec, self._language, self._texts, cache)
        return self._voice.say(text, self._rate)


def across_the_room(samples: Samples, rate: int) -> Samples:
    """The same words from somebody else, further from the phone."""
    deeper = resample(samples, round(rate * _BACKGROUND_PITCH), rate)
    window = np.hanning(round(_BACKGROUND_SMOOTHING_S * rate) + 2)
    muffled = np.convolve(deeper, window / window.sum(), "same")
    return (muffled * 10 ** (_BACKGROUND_DB / 20)).astype(np.float32)


def cough(rate: int) -> Samples:
    """Two bursts of breath, each closing on a falling voiced tail, through an open throat."""
    noise = np.random.default_rng(0)
    bursts = []
    for length_s, gain in ((0.26, 1.0), (0.22, 0.7)):
        t = np.arange(round(length_s * rate)) / rate
        pulses = np.diff(np.floor(260 * t - 220 * t**2), prepend=0)
        source = noise.standard_normal(len(t)) + pulses * np.sqrt(rate / 200) * t / length_s * 2
        hz = np.fft.rfftfreq(len(t), 1 / rate)
        formants = ((450, 180, 1.0), (1400, 300, 0.6), (2500, 450, 0.3))
        throat = sum(level / (1 + ((hz - at) / width) ** 2) for at, width, level in formants)
        voiced = np.fft.irfft(np.fft.rfft(source) * throat, len(t))
        bursts.append(gain * voiced * np.minimum(t / 0.008, 1) * np.exp(-t / 0.09))
    sound = np.concatenate(bursts)
    return np.asarray(0.6 * sound / np.abs(sound).max(), np.float32)
