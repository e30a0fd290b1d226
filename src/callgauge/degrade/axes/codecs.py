"""Real telephone codecs: the sound is encoded and decoded again, in frames of 20 ms."""

import io
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from callgauge.audio import g711, pcm
from callgauge.call import Samples
from callgauge.degrade.axis import FRAME_S, Effect, LineAxis, Scene, Stage
from callgauge.messages import msg

_Encoder = Callable[[Samples], bytes]

OPUS_RATE = 48_000  # As in WebRTC; the codec narrows its band to suit the bit rate.
OPUS_DELAY = 312  # Its look-ahead of 6.5 ms, in samples.
GSM_PACKET_FRAMES = 500  # Its frames can share a packet, which saves a call from Python for each.


def _g711(law: g711.Law) -> Effect:
    return lambda samples: g711.decode(g711.encode(samples, law), law)


def _encoder(name: str, rate: int, **options: str) -> _Encoder:
    import av

    context = av.CodecContext.create(name, "w")
    assert isinstance(context, av.AudioCodecContext)
    context.sample_rate, context.layout, context.format = rate, "mono", "s16"
    context.options = {**options}

    def encode(samples: Samples) -> bytes:
        frame = av.AudioFrame.from_ndarray(pcm.to_int16(samples)[None], "s16", "mono")
        frame.rate = rate
        return b"".join(map(bytes, context.encode(frame)))

    return encode


def _gsm_encoder() -> _Encoder:
    """FFmpeg as PyAV ships it only decodes GSM; libsndfile also encodes it."""
    import soundfile

    coded = io.BytesIO()
    file = soundfile.SoundFile(coded, "w", 8000, 1, "GSM610", format="RAW")

    def encode(samples: Samples) -> bytes:
        start = coded.tell()
        file.write(pcm.to_int16(samples))
        with coded.getbuffer() as written:
            return bytes(written[start:])

    return encode


def _round_trip(encode: _Encoder, decoder: str, rate: int, packet_frames: int = 1) -> Effect:
    import av

    context = av.CodecContext.create(decoder, "r")
    assert isinstance(context, av.AudioCodecContext)
    context.sample_rate, context.layout = rate, "mono"
    size = round(FRAME_S * rate)
    step = size * packet_frames

    def run(samples: Samples) -> Samples:
        whole = np.pad(samples, (0, -len(samples) % size))
        packets = (av.Packet(encode(whole[at : at + step])) for at in range(0, len(whole), step))
        heard = b"".join(
            bytes(frame.planes[0])[: 2 * frame.samples]
            for packet in packets
            for frame in context.decode(packet)
        )
        return pcm.decode(heard)[: len(samples)]

    return run


def _opus(kbit_s: float, _: Scene) -> Effect:
    bits = str(round(kbit_s * 1000))
    # Complexity 5 is what WebRTC uses on phones.
    encode = _encoder("libopus", OPUS_RATE, b=bits, application="voip", compression_level="5")
    return _round_trip(encode, "libopus", OPUS_RATE)


class _Codec(NamedTuple):
    build: Callable[[], Effect]
    rate: int
    delay: int = 0


_CODECS = {
    "g722": _Codec(lambda: _round_trip(_encoder("g722", 16_000), "g722", 16_000), 16_000, 22),
    "g711": _Codec(partial(_g711, "mulaw"), 8000),
    "g711a": _Codec(partial(_g711, "alaw"), 8000),
    "gsm": _Codec(lambda: _round_trip(_gsm_encoder(), "gsm", 8000, GSM_PACKET_FRAMES), 8000),
}

AXES = (
    LineAxis(
        "codec",
        msg("G.722, G.711 mu-law or A-law, or GSM 06.10"),
        "name",
        Stage.CODEC,
        tuple(_CODECS),
        None,
        lambda name, _: _CODECS[name].build(),
        rate=lambda name: _CODECS[name].rate,
        delay=lambda name: _CODECS[name].delay,
    ),
    LineAxis(
        "opus",
        msg("Opus at a bit rate"),
        "kbit/s",
        Stage.CODEC,
        (32, 24, 16, 12, 10, 8, 7, 6),
        (6, 128),
        _opus,
        rate=lambda _: OPUS_RATE,
        delay=lambda _: OPUS_DELAY,
    ),
)
