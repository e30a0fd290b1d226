import pickle

import pytest

from callgauge.errors import InputError
from callgauge.language.phrases import load_phrases
from callgauge.sources.phrase_files import read_phrases


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_a_users_file_extends_the_lists_and_stays_text(tmp_path, encoding):
    path = tmp_path / "사투리.toml"
    path.write_text('backchannel = ["하모", "Righto!"]\nbid = ["a.*(b"]\n', encoding)
    phrases = pickle.loads(pickle.dumps(read_phrases([path])))
    assert phrases.is_backchannel("네 하모 하모")
    assert phrases.is_backchannel("righto")
    assert not phrases.is_bid("a long b")
    assert not load_phrases().is_backchannel("하모")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"backchanel = []", "unknown list 'backchanel'"),
        (b'bid = "wait"', "must be a list"),
        (b"bid = [1]", "not words"),
        (b'bid = ["?"]', "not words"),
        (b"wait\nstop", "line 1"),
        (None, "no such file"),
    ],
)
def test_a_faulty_file_is_named_with_the_cause(tmp_path, content, cause):
    path = tmp_path / "mine.toml"
    if content:
        path.write_bytes(content)
    with pytest.raises(InputError, match=rf"mine\.toml.*{cause}"):
        read_phrases([path])
