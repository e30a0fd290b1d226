import pytest

from callgauge.errors import InputError
from callgauge.sources import ReadOptions, manifest


def source(tmp_path, cells, first="audio"):
    (tmp_path / "a.wav").touch()
    text = f"{first},{','.join(cells)}\na.wav,{','.join(cells.values())}\n"
    (tmp_path / "manifest.csv").write_text(text, "cp949")
    [row] = manifest.read_rows(tmp_path / "manifest.csv")
    return manifest.source_of(row, ReadOptions())


@pytest.mark.parametrize(
    "heading", ["고객 채널", "고객채널", "고객", "CustomerChannel", "고객 채널(L/R)"]
)
@pytest.mark.parametrize("side", ["right", "오른쪽", "R"])
def test_the_customers_side_under_other_headings(tmp_path, heading, side):
    found = source(tmp_path, {heading: side}, first="녹음 파일")
    assert (found.customer, found.metadata) == ("right", {})


def test_numbered_channels_in_korean(tmp_path):
    assert source(tmp_path, {"고객 채널": "2", "상담원 채널": "1"}).channels == (1, 0)


@pytest.mark.parametrize(
    ("heading", "cell", "cause"),
    [
        ("custmer", "right", "'custmer' is not known. Did you mean 'customer'"),
        ("costumer", "B", "Did you mean 'customer'"),
        ("customer_chanel", "2", "Did you mean 'customer_channel'"),
        ("고객 체널", "오른쪽", "Did you mean 'customer_channel'"),
        ("transcipt", "a.json", "Did you mean 'transcript'"),
        ("transfer", "42.5", "Did you mean 'transfer_s'"),
        ("offset (ms)", "200", "Did you mean 'offset_"),
        ("langauge", "ko", "Did you mean 'language'"),
        ("agent side", "left", "seems to give a side"),
        ("고객 방향", "우측", "seems to give a side"),
    ],
)
def test_a_cell_that_seems_meant_for_us_is_not_passed_over(tmp_path, heading, cell, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        source(tmp_path, {heading: cell})


def test_the_users_own_columns_stay_metadata(tmp_path):
    own = {"customer_id": "7", "customer_no": "12", "customer_age": "61", "고객_등급": "1"}
    own |= {"고객_채널": "앱", "고객": "김", "고객명": "이", "audit": "yes", "transfers": "2"}
    own |= {
        "transfer": "0",
        "agent_id": "3",
        "agent": "v7",
        "hand": "left",
        "녹음": "Y",
        "lag": "3",
    }
    own |= {"customer2": "x", "customer_ok": "yes", "customers": "3", "agent_name": "Kim"}
    assert source(tmp_path, own).metadata == own


@pytest.mark.parametrize("cell", ["0", "0.0", "00:00", "-", "N/A", "NULL", "없음", "FALSE"])
def test_a_placeholder_is_no_transfer(tmp_path, cell):
    found = source(tmp_path, {"transfer_s": cell, "log": "-", "offset_s": "n/a"})
    assert (found.transfer_s, found.log, found.offset_s) == (None, None, None)
