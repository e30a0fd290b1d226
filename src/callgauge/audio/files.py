"""Audio files, read block by block.

16-bit PCM and G.711, which is what telephone systems write, are read with NumPy alone, since
loading FFmpeg takes longer than reading an hour of them. Everything else goes to FFmpeg.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

import numpy as np

from callgauge.addresses import RemotePath, as_path
from callgauge.audio import g711, pcm, wav
from callgauge.audio.resampling import resample_blocks
from callgauge.call import Samples
from callgauge.errors import InputError, UsageError
from callgauge.messages import msg

# Longer than any call; such a file is a recorder that was left running.
MAX_DURATION_S = 6 * 3600
# From half of the telephone's rate to the highest in studio use. Beyond is a damaged header.
RATES_HZ = range(4000, 384_001)
# Per channel: few enough to stay in the processor's cache, enough to make Python's share small.
BLOCK_SAMPLES = 1 << 17

# Of a file in a store, no more is fetched to read its header.
_HEADER_BYTES = 1 << 13
_SAMPLE_BYTES = {"pcm_s16le": 2, "pcm_mulaw": 1, "pcm_alaw": 1}
_VOX = "adpcm_ima_oki"
_ENCODINGS = {
    "s16le": "pcm_s16le",
    **dict.fromkeys(("mulaw", "ulaw"), "pcm_mulaw"),
    "alaw": "pcm_alaw",
    "vox": _VOX,
}
_HEADERLESS = {
    **dict.fromkeys((".ul", ".ulaw", ".mu", ".ulw"), "mulaw"),
    **dict.fromkeys((".al", ".alaw", ".alw"), "alaw"),
    **dict.fromkeys((".sln", ".slin"), "s16le"),
    **{f".sln{khz}": f"s16le:{khz}000" for khz in (12, 16, 24, 32, 48, 96, 192)},
    ".sln44": "s16le:44100",
}
_AMBIGUOUS = (".raw", ".pcm")
_CONTAINERS = (
    ".wav .wave .bwf .wav16 .wav49 .w64 .rf64 .flac .mp3 .mp2 .mpga .ogg .oga .opus .spx .m4a .m4b "
    ".mp4 .m4v .mov .qt .3gp .3gpp .3g2 .3ga .aac .ac3 .webm .weba .mka .mkv .avi .flv .mpg .mpeg "
    ".aif .aiff .aifc .au .snd .caf .amr .awb .wma .wmv .asf .wv .voc .sph .nist .gsm .g722 .g723 "
    ".g729 .lbc .vox"
)
SUFFIXES = frozenset((*_CONTAINERS.split(), *_HEADERLESS, *_AMBIGUOUS))


@dataclass(frozen=True)
class AudioFile:
    """An audio file whose header has been read. It holds no open handle, so it can be pickled.

    Attributes:
        duration_s: Its length, if its header tells. Only that of PCM and G.711 is exact.
        notes: What had to be repaired.
        codec: Set where the sound is the bytes in `extent`, with no container to open.
        smear_s: How far its codec spreads a sound in time.
    """

    path: Path
    rate: int
    channels: int
    duration_s: float | None
    notes: tuple[str, ...] = ()
    codec: str | None = None
    extent: tuple[int, int] = (0, 0)
    smear_s: float = 0.0
    # How many samples it gave, once it has been read to its end.
    _length: list[int] = field(default_factory=list, compare=False, repr=False)

    def blocks(self, rate: int | None = None) -> Iterator[Samples]:
        """Yield the sound in blocks of shape (channels, n), at `rate` Hz or the file's own."""
        return resample_blocks(self._decoded(), self.rate, rate or self.rate)

    def read(self, rate: int | None = None) -> Samples:
        """All of its `blocks` as one."""
        nothing = np.zeros((self.channels, 0), np.float32)
        return np.concatenate([nothing, *self.blocks(rate)], axis=1)

    def exact_duration_s(self) -> float:
        """Its true length, for which a compressed file has to be decoded, unless it has been."""
        if self.codec and self.duration_s:
            return self.duration_s
        return sum(self._length or (int(block.shape[1]) for block in self.blocks())) / self.rate

    def _decoded(self) -> Iterator[Samples]:
        count = 0
        try:
            codec = self.codec or ""
            for block in self._plain(codec) if codec in _SAMPLE_BYTES else self._compressed():
                count += block.shape[1]
                _check_duration(self.path, count / self.rate)
                yield block
        except OSError as error:
            raise InputError.unreadable(self.path, error) from error
        if not count:
            raise InputError(self.path, msg("holds no sound: there is nothing after its header"))
        self._length[:] = [count]

    def _plain(self, codec: str) -> Iterator[Samples]:
        frame = _SAMPLE_BYTES[codec] * self.channels
        start, end = self.extent
        with self.path.open("rb") as file:
            file.seek(start)
            while len(data := file.read(min(BLOCK_SAMPLES * frame, end - file.tell()))) >= frame:
                if codec == "pcm_s16le":
                    yield pcm.decode_channels(data, self.channels)
                else:
                    count = len(data) // frame * self.channels
                    codes = np.frombuffer(data, np.uint8, count).reshape(-1, self.channels).T
                    levels = g711.levels("mulaw" if codec == "pcm_mulaw" else "alaw")
                    yield levels.take(codes, mode="wrap")

    def _compressed(self) -> Iterator[Samples]:
        from callgauge.audio import ffmpeg

        if self.codec == _VOX:
            return ffmpeg.decode_vox(self.path, self.rate, BLOCK_SAMPLES)
        return ffmpeg.decode(self.path, BLOCK_SAMPLES, past_stated_length=bool(self.notes))


def open_audio(path: str | PathLike[str], encoding: str | None = None) -> AudioFile:
    """Read an audio file's header.

    Args:
        path: The file.
        encoding: How a file with no header is coded, as `CODING[:RATE[:CHANNELS]]`.

    Raises:
        InputError: The file is unreadable, empty, not audio, or over six hours long.
    """
    path = as_path(path)
    try:
        audio = _open(path, encoding)
    except OSError as error:
        raise InputError.unreadable(path, error) from error
    if audio.rate not in RATES_HZ:
        raise InputError(
            path, msg("its header is damaged: it gives a sample rate of {rate} Hz", audio.rate)
        )
    _check_duration(path, audio.duration_s or 0)
    return audio


def is_plain(path: Path) -> bool:
    """Whether a local file is read by NumPy alone, so that it cannot crash a decoder."""
    if isinstance(path, RemotePath):
        return False
    try:
        with path.open("rb") as file:
            header = wav.read_header(file, path.stat().st_size)
    except (OSError, ValueError):
        return True
    return bool(header.codec) if header else path.suffix.lower() in (*_HEADERLESS, *_AMBIGUOUS)


def read(path: str | PathLike[str], rate: int | None = None) -> tuple[Samples, int]:
    """A whole file as samples of shape (channels, n), and their rate: `rate`, or the file's own."""
    audio = open_audio(path)
    return audio.read(rate), rate or audio.rate


def parse_encoding(encoding: str) -> tuple[str, int, int]:
    """The codec, rate and channels in `CODING[:RATE[:CHANNELS]]`; 8 kHz mono unless it says."""
    name, *numbers = encoding.lower().replace("-", "").split(":")
    whole = all(n.isdecimal() and len(n) <= len(str(RATES_HZ.stop)) and int(n) for n in numbers)
    if name in _ENCODINGS and len(numbers) <= 2 and whole:
        rate, channels = (*map(int, numbers), *(8000, 1)[len(numbers) :])
        if rate in RATES_HZ and (name != "vox" or channels == 1):
            return _ENCODINGS[name], rate, channels
    raise UsageError(
        msg(
            "the encoding {encoding!r} is not CODING[:RATE[:CHANNELS]] with s16le, mulaw, alaw or "
            "(mono) vox as its coding, such as s16le:8000:2",
            encoding,
        )
    )


def _open(path: Path, encoding: str | None) -> AudioFile:
    size = path.stat().st_size
    if not size:
        raise InputError(path, msg("the file is empty"))
    with path.open("rb", _HEADER_BYTES) as file:
        try:
            header = wav.read_header(file, size)
        except ValueError as error:
            raise InputError(path, str(error)) from error
    if header:
        return _from_header(path, header)
    suffix = path.suffix.lower()
    if suffix == ".vox":
        # Dialogic boards also write it at 6 kHz, and with G.711 in place of ADPCM.
        note = msg("{name} was read as ADPCM at 8 kHz. If it is not, give --encoding.", path.name)
        audio = _headerless(path, size, encoding or "vox")
        return audio if encoding else replace(audio, notes=(note,))
    if suffix in _HEADERLESS or suffix in _AMBIGUOUS:
        return _headerless(path, size, _HEADERLESS.get(suffix, encoding))
    from callgauge.audio import ffmpeg

    rate, channels, duration_s, smear_s = ffmpeg.describe(path)
    return AudioFile(path, rate, channels, duration_s, smear_s=smear_s)


def _from_header(path: Path, header: wav.Header) -> AudioFile:
    duration_s = header.size / header.bytes_per_s
    notes: tuple[str, ...] = ()
    if header.size != header.stated_size:
        notes = (
            msg(
                "The header of {name} gives a wrong length, as when a recording is cut short or "
                "never closed. All that the file holds was read.",
                path.name,
            ),
        )
    extent = (header.start, header.start + header.size)
    return AudioFile(path, header.rate, header.channels, duration_s, notes, header.codec, extent)


def _headerless(path: Path, size: int, encoding: str | None) -> AudioFile:
    if not encoding:
        raise InputError(
            path,
            msg(
                "a {suffix} file does not say how it is coded. Give --encoding, or a manifest "
                "column 'encoding': s16le, mulaw or alaw, then any rate and channels "
                "(s16le:8000:2)",
                path.suffix,
            ),
        )
    codec, rate, channels = parse_encoding(encoding)
    duration_s = size / (_SAMPLE_BYTES.get(codec, 0.5) * channels * rate)
    return AudioFile(path, rate, channels, duration_s, (), codec, (0, size))


def _check_duration(path: Path, duration_s: float) -> None:
    if duration_s > MAX_DURATION_S:
        raise InputError(
            path,
            msg(
                "it is over {most} hours long. Split it into one file a call",
                MAX_DURATION_S // 3600,
            ),
        )
