"""A voice behind an OpenAI-compatible speech endpoint."""

import io

import numpy as np

from callgauge.call import Samples
from callgauge.messages import msg
from callgauge.models.endpoint import BadReplyError, Endpoint, is_openai

# Every model of OpenAI's speech API ends on 2027-01-06, and its SDK names this one in their place.
_OPENAI_MODEL = "gpt-realtime-2.1-mini"


class RemoteEngine:
    def __init__(self, url: str, model: str | None, voice: str | None) -> None:
        self._endpoint = Endpoint(url, model or (_OPENAI_MODEL if is_openai(url) else None))
        self._voice = voice or "alloy"
        self.name = self.key = " ".join(
            filter(None, (self._endpoint.url, self._endpoint.model, self._voice))
        )

    def render(self, text: str) -> tuple[Samples, int]:
        import av

        from callgauge.audio.ffmpeg import ANY_TAGS

        wav = io.BytesIO(self._endpoint.speak(text, self._voice))
        try:
            with av.open(wav, "r", format="wav", **ANY_TAGS) as container:
                rate = container.streams.audio[0].codec_context.sample_rate
                mono = av.AudioResampler("flt", "mono")
                frames = [
                    out for frame in container.decode(audio=0) for out in mono.resample(frame)
                ]
            return np.concatenate([f.to_ndarray()[0] for f in frames], dtype=np.float32), rate
        except (av.FFmpegError, ValueError) as error:
            raise BadReplyError(
                self._endpoint.url, msg("sent an empty or damaged WAV file")
            ) from error
