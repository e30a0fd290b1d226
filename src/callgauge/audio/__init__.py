"""Reading, writing and resampling sound. Samples are float32, full scale being 1."""

from callgauge.audio.encode import write, write_blocks
from callgauge.audio.files import AudioFile, open_audio, read
from callgauge.audio.resampling import resample, resample_blocks
from callgauge.audio.sides import ArrayAudio, Channel, FileAudio, clips

__all__ = [
    "ArrayAudio",
    "AudioFile",
    "Channel",
    "FileAudio",
    "clips",
    "open_audio",
    "read",
    "resample",
    "resample_blocks",
    "write",
    "write_blocks",
]
