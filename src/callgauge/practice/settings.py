"""What a practice server is started with."""

from collections.abc import Callable
from dataclasses import dataclass, field

from callgauge.call import Language
from callgauge.customer import Listener
from callgauge.grading import JudgeSpec
from callgauge.models.endpoint import Endpoint
from callgauge.speech.recognition import RecognizerSpec
from callgauge.speech.synthesis import VoiceSpec


@dataclass(frozen=True)
class Settings:
    """Who takes each part. With nothing set, nothing that a trainee says leaves the server.

    Attributes:
        language: Of the built-in scenarios and, until a trainee changes it, of the page.
        builtin: Whether the built-in scenarios are offered after those that are named.
        customer: A chat model that puts the customer's lines in its own words.
        listener: Makes what the customer understands with, in place of the small local models.
    """

    language: Language | None = None
    builtin: bool = True
    customer: Endpoint | None = None
    judge: JudgeSpec = field(default_factory=JudgeSpec)
    recognizer: RecognizerSpec = field(default_factory=RecognizerSpec)
    voice: VoiceSpec = field(default_factory=VoiceSpec)
    listener: Callable[[], Listener] | None = None

    @property
    def endpoints(self) -> list[str]:
        """Every address to which a trainee's words, or a reply to them, can go."""
        urls = [endpoint.url for endpoint in (self.customer, self.judge.endpoint) if endpoint]
        urls += [
            Endpoint(url).url for url in (self.recognizer.endpoint, self.voice.endpoint) if url
        ]
        return list(dict.fromkeys(urls))
