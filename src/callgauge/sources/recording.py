"""Opening a call's recording as two sides."""

from collections.abc import Sequence

from callgauge.audio import AudioFile, Channel, FileAudio, open_audio
from callgauge.call import CallAudio
from callgauge.errors import InputError
from callgauge.messages import msg
from callgauge.sources.names import POSITIONS
from callgauge.sources.source import CallSource

# Two files of one call end together. A larger difference in length means that one began late,
# which would shift every latency by as much.
_PAIR_TOLERANCE_S = 0.1
# These need not record their encoder's delay, which is 20 ms or more. It cancels out only
# against a file of the same kind; beside another, it shows as a difference in length.
_MAY_HIDE_DELAY = {".mp3", ".aac", ".wma"}
_CODEC_TOLERANCE_S = 0.02


def source_audio(source: CallSource) -> CallAudio | None:
    """The sound of a call, without listening to it. A mono recording is on both sides."""
    return open_sides(source) if source.audio else None


def open_sides(source: CallSource) -> FileAudio:
    """The customer's and the agent's channel; the same one twice where the recording is mono."""
    files = [open_audio(path, source.encoding) for path in source.audio]
    customer, agent = _places(source, files)
    offset_s = source.offset_s or 0.0
    if customer == agent:
        return FileAudio(Channel(*customer), Channel(*agent))
    early = (customer if offset_s > 0 else agent)[0]
    if offset_s and early.duration_s and abs(offset_s) >= early.duration_s:
        raise InputError(
            early.path,
            msg(
                "it ends at {duration_s:.1f} s, and an offset of {offset_s:g} s has the other "
                "side begin only after that. If the offset is in milliseconds, name its column "
                "'offset_ms'",
                early.duration_s,
                offset_s,
            ),
        )
    return FileAudio(Channel(*customer, max(0.0, -offset_s)), Channel(*agent, max(0.0, offset_s)))


def check_alignment(source: CallSource, audio: FileAudio) -> None:
    """Refuse two files that may not begin together, unless an offset says how they do."""
    customer, agent = audio.customer.file, audio.agent.file
    if customer == agent or source.offset_s is not None:
        return
    late_s = customer.exact_duration_s() - agent.exact_duration_s()
    suffixes = {customer.path.suffix.lower(), agent.path.suffix.lower()}
    delayed = len(suffixes) > 1 and suffixes & _MAY_HIDE_DELAY
    if round(abs(late_s), 3) > (_CODEC_TOLERANCE_S if delayed else _PAIR_TOLERANCE_S):
        raise InputError(
            customer.path,
            msg(
                "its length differs from that of {name} by {late_s:.3f} s, so one side may have "
                "begun late. Give the offset in a manifest column 'offset_s': {offset_s:.3f} "
                "if the two files end together, 0 if they begin together",
                agent.path.name,
                abs(late_s),
                late_s,
            ),
        )


def _places(source: CallSource, files: Sequence[AudioFile]) -> list[tuple[AudioFile, int]]:
    """The file and channel of the customer, then of the agent."""
    first = files[0]
    if len(files) > 1:
        if wide := next((file for file in files if file.channels > 1), None):
            cause = msg(
                "it is given as one side of a call, but has {channels} channels", wide.channels
            )
            raise InputError(wide.path, cause)
        places = [(file, 0) for file in files]
    elif source.channels:
        if (highest := max(source.channels) + 1) > first.channels:
            raise InputError(
                first.path,
                msg("it has no channel {highest}, only {channels}", highest, first.channels),
            )
        return [(first, index) for index in source.channels]
    elif first.channels > len(POSITIONS):
        raise InputError(
            first.path,
            msg(
                "it has {channels} channels. Say which two are the sides in the manifest columns "
                "'customer_channel' and 'agent_channel', counting from 1",
                first.channels,
            ),
        )
    else:
        places = [(first, 0), (first, first.channels - 1)]
    return places[::-1] if source.customer == "right" else places
