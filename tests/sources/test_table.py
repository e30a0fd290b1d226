from datetime import datetime, timedelta

import openpyxl
import pytest

from callgauge.errors import InputError
from callgauge.sources.table import Row, read_table

CLEAN = "file,age_band\n통화.wav,60대\n"


def table(tmp_path, content, expect=("file",)):
    path = tmp_path / "calls.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(path, expect)


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (CLEAN, 2),
        (CLEAN.replace("\n", "\r\n").encode("utf-8-sig"), 2),
        (CLEAN.replace("\n", "\r"), 2),
        (CLEAN.replace(",", "\t").encode("utf-16"), 2),
        (CLEAN.encode("cp949"), 2),
        ("sep=;\n" + CLEAN.replace(",", ";"), 3),
        ("3월 통화, 전체,\n,,\n File ,Age Band,\n\n 통화.wav , 60대,\n,,\n", 5),
        ('"file","age-band"\n"통화.wav", "60대"\nfile,age_band\n', 2),
        ('\n{"File": "통화.wav", "age band": "60대", "note": null}\n', 2),
        ('[{"file": "통화.wav", "age_band": "60대"}]', 1),
    ],
)
def test_tables_as_people_save_them(tmp_path, content, line):
    [row] = table(tmp_path, content)
    assert (row.line, row.cells) == (line, {"file": "통화.wav", "age_band": "60대"})


def test_a_cell_may_span_lines(tmp_path):
    rows = table(tmp_path, 'file,note\na,"one;\ntwo"\nb\n', expect=())
    assert [(row.line, row.text("note")) for row in rows] == [(2, "one;\ntwo"), (4, "")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.encode()[:-2], "line 2: not UTF-8 text, or damaged"),
        (b"PK\x03\x04...", "not a workbook that can be opened"),
        ("\n", "empty"),
        ("a,b\n1,2\n", "no header row with one of the columns file"),
        ("file,File\n", "two columns are named 'file'"),
        ("file,note\na,b,c\n", "line 2: more cells"),
        ('file,note\na,"b\nc,d\n', "line 2: a quotation mark"),
        ('{"file": "a"}\n{"file": "b', "line 2: .*half-written"),
        ('{"file": "a"}\n[1]', "line 2: each row must be a JSON object"),
    ],
)
def test_faults_are_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        table(tmp_path, content)


@pytest.mark.parametrize(("text", "number"), [("2.05", 2.05), ("2,05", 2.05), ("−１", -1), (0, 0)])
def test_numbers(text, number):
    assert Row("a.csv", 2, {"n": text}).number("n") == number


@pytest.mark.parametrize("text", ["2,051", "nan", "1e999", "1_0", "2 s", True])
def test_doubtful_numbers_are_refused(text):
    with pytest.raises(InputError, match="line 2: n is"):
        Row("a.csv", 2, {"n": text}).number("n")


def test_a_point_may_group_thousands_only_where_semicolons_separate(tmp_path):
    (tmp_path / "a.csv").write_text("llm_ms,time\n1.600,1.600\n", "utf-8")
    (tmp_path / "b.csv").write_text("llm_ms;time\n1.600;1.600\n", "utf-8")
    [commas], [semicolons] = read_table(tmp_path / "a.csv"), read_table(tmp_path / "b.csv")
    assert commas.number("llm_ms") == semicolons.number("time") == 1.6
    with pytest.raises(InputError, match="ambiguous"):
        semicolons.number("llm_ms")


def test_a_comment_above_json_lines_is_named(tmp_path):
    (tmp_path / "a.jsonl").write_text('# calls\n{"audio": "a.wav"}\n', "utf-8")
    with pytest.raises(InputError, match="line 1: not valid JSON"):
        read_table(tmp_path / "a.jsonl", ["audio"])


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp949", "남 여 서울 60대 인사 소방 정밀 꾸려진다 똠방각하 ① ㈜한국"),
        ("cp1252", "Müller Größe ação naïve it’s “hi” 25°C £5 €20 a–b µs é"),
        ("utf-16", "설득해 선생님입니다 가짜의 é 😀"),
        ("utf-8", "남 설득해 £5 ação 😀"),
    ],
)
@pytest.mark.parametrize("plain_rows", [0, 300])
def test_one_word_is_enough_to_tell_the_encoding(tmp_path, encoding, words, plain_rows):
    for word in words.split():
        text = "file,note\r\n" + "call.wav,billing question\r\n" * plain_rows + f"b.wav,{word}\r\n"
        assert table(tmp_path, text.encode(encoding))[-1].text("note") == word


def workbook(tmp_path, change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(tmp_path / "calls.xlsx")
    return read_table(tmp_path / "calls.xlsx", ["file"])


def test_a_workbook_gives_the_text_that_its_cells_show(tmp_path):
    values = [" 통화.wav", 2, 0.1 + 0.2, 1772411401.25, True, "010", "#NAME?", "a\nb"]
    values += [datetime(2026, 3, 2, 9, 30, 1, 250000), timedelta(seconds=61.5)]
    header = [None, "File", *"abcdefghi"]
    [row] = workbook(tmp_path, calls=[[], ["3월 통화"], header, [], [None, *values]])
    assert row.line == 5
    assert list(row.cells.values()) == [
        *("통화.wav", "2", "0.3", "1772411401.25", "TRUE", "010", "#NAME?", "a\nb"),
        *("2026-03-02T09:30:01.250000", "0:01:01.500"),
    ]


def test_each_visible_sheet_with_a_header_is_read(tmp_path):
    def hide(book):
        book["old"].sheet_state = "hidden"

    sheets = {name: [["file"], [name]] for name in ("march", "old", "april")}
    rows = workbook(tmp_path, hide, notes=[["Read me"]], **sheets)
    assert [row.text("file") for row in rows] == ["march", "april"]
    assert "line 2: on the sheet 'april': wrong" in str(rows[1].error("wrong"))


def test_a_merged_cell_counts_for_each_of_its_rows(tmp_path):
    cells = [["file", "customer"], ["a", "right"], ["b"], ["c"]]
    rows = workbook(tmp_path, lambda book: book["calls"].merge_cells("B2:B3"), calls=cells)
    assert [row.text("customer") for row in rows] == ["right", "right", ""]


def test_a_workbook_with_no_table_or_a_vast_one_is_refused(tmp_path):
    with pytest.raises(InputError, match="no header row"):
        workbook(tmp_path, calls=[])
    with pytest.raises(InputError, match="Cell limit"):
        workbook(
            tmp_path, lambda book: book["calls"].cell(1_000_000, 16_000, "x"), calls=[["file"]]
        )
