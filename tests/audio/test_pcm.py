import numpy as np
import pytest

from callgauge.audio import pcm


@pytest.mark.parametrize("channels", [1, 2, 3])
def test_channels_are_parted_at_every_level_and_an_unfinished_frame_is_left(channels):
    rng = np.random.default_rng(0)
    rows = np.array([rng.permutation(1 << 16) - pcm.FULL_SCALE for _ in range(channels)], "<i2")
    data = rows.T.tobytes() + b"\x7f" * (2 * channels - 1)
    np.testing.assert_array_equal(pcm.decode_channels(data, channels), rows / pcm.FULL_SCALE)
