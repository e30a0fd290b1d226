"""Each language's catalogue is whole, and a message reaches its reader by its key."""

import ast
import ctypes
import json
import pickle
import sys
from io import BytesIO

import pytest
from babel.messages.mofile import read_mo

import callgauge
from callgauge.api.analyze import Settings
from callgauge.cli import main
from callgauge.errors import InputError
from callgauge.language import catalogue
from callgauge.language.catalogue import COMPILED, FOLDER, languages, translate
from callgauge.messages import Message, joined, msg, redacted
from callgauge.privacy.masking import mask_label
from callgauge.report.wording import Wording
from callgauge.runs.run import Run
from scripts import translate as script

EMPTY = msg("the file is empty")
CHAT = (
    "WEBVTT\n\n00:00.000 --> 00:03.000\n<v A>안녕하세요 고객님, 무엇을 도와드릴까요?\n\n"
    "00:04.000 --> 00:06.000\n<v B>카드를 잃어버렸어요\n"
)


@pytest.fixture(scope="module")
def english():
    return script.english()


def entries(found):
    return {(entry.context, script.forms(entry.id)): entry.string for entry in list(found)[1:]}


@pytest.mark.parametrize("language", languages()[1:])
def test_a_catalogue_is_whole_and_compiled(language, english):
    source, remedy = script.read(FOLDER / language), "run python scripts/translate.py"
    assert entries(source).keys() == entries(english).keys(), remedy
    assert list(script.faults(source)) == []
    stored, fresh = (FOLDER / language / COMPILED).read_bytes(), script.compiled(source)
    assert entries(read_mo(BytesIO(stored))) == entries(read_mo(BytesIO(fresh))), remedy


def said(capsys, *words):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, words)))
    return stop.value.code, "".join(capsys.readouterr())


def test_a_third_language_is_one_file(tmp_path, monkeypatch, capsys, english):
    assert len(script.update(tmp_path / "pl", english)) == len(english)
    polish = script.read(tmp_path / "pl")
    polish["no such file or folder"].string = "nie ma takiego pliku"
    polish["Show the version."].string = "Pokaż {wersję}."
    polish.get("1 call", "call_count").string = ("1 rozmowa", "{n} rozmowy", "{n} rozmów")
    assert "its blanks differ: Show the version." in script.faults(polish)
    (tmp_path / "pl" / COMPILED).write_bytes(script.compiled(polish))
    monkeypatch.setattr(catalogue, "FOLDER", tmp_path)
    monkeypatch.setenv("LC_ALL", "pl_PL.UTF-8")
    t = Wording("terminal", "pl")
    assert [t("call_count", n=n) for n in (1, 3, 5)] == ["1 rozmowa", "3 rozmowy", "5 rozmów"]
    assert t("not_measured") == "not measured"
    assert "Pokaż" in said(capsys, "--help")[1]
    assert "nie ma takiego pliku" in said(capsys, "analyze", tmp_path / "none.wav")[1]


def test_an_error_is_english_and_keeps_its_keys_between_processes():
    error = InputError("{0.x}.json", msg("not valid JSON: {cause}", cause=EMPTY), 3)
    text = str(pickle.loads(pickle.dumps(error)))
    assert text == "{0.x}.json, line 3: not valid JSON: the file is empty"
    assert translate(text, "ko") == "{0.x}.json 3번째 줄: 올바른 JSON이 아닙니다: 빈 파일입니다"


def test_text_without_a_key_stays_as_it_is():
    assert translate("the file is empty", "ko") == "the file is empty"
    both = joined("; ", ["the file is empty", EMPTY])
    assert translate(both, "ko") == "the file is empty; 빈 파일입니다"
    assert translate(joined("; ", []), "ko") == ""


def test_masking_reaches_the_values_or_else_drops_them():
    masked = mask_label(joined(": ", ["010-1234-5678.wav", EMPTY]))
    assert "5678" not in str(masked.values) and translate(masked, "ko").endswith("빈 파일입니다")
    halves = redacted(joined("", ["sec", "ret"]), lambda text: text.replace("secret", "***"))
    assert halves == "***" and not isinstance(halves, Message)


@pytest.fixture
def calls(tmp_path):
    (folder := tmp_path / "calls").mkdir()
    (folder / "a.wav").write_bytes(b"")
    for name in ("010-1234-5678", "b"):
        (folder / f"{name}.vtt").write_text(CHAT, "utf-8")
    return folder


def test_notes_are_stored_in_english_and_shown_in_korean_even_when_resumed(calls, tmp_path, capsys):
    out = tmp_path / "run"
    for _ in ("measured in workers", "resumed"):
        _, printed = said(capsys, "analyze", calls, "-o", out, "--language", "ko", "--workers", 2)
        for shown in (printed, (out / "report.html").read_text("utf-8")):
            assert "빈 파일입니다" in shown and "A 화자를 상담원으로 보았습니다" in shown
    run = Run.read(out)
    assert run.failed[0].error == "the file is empty"
    assert translate(run.failed[0].error, "ko") == "빈 파일입니다"
    assert all("does not say who is who" in call["notes"][0] for call in run.calls())
    assert "templates" not in json.dumps({**run.document(), "calls": list(run.calls())})
    for text in (
        (out / "run.json").read_text("utf-8"),
        *(out / "calls.jsonl").read_bytes().splitlines(),
    ):
        assert "5678" not in json.dumps(json.loads(text)["templates"])


@pytest.mark.parametrize(
    "templates",
    [
        *(None, 3, [1], [[["failed", 9], "x"]]),
        [[["failed", 0, "error"], ["{a.b}", {}]]],
        [[["failed", 0, "error"], ["is silent", {}]]],
    ],
)
def test_a_folder_with_no_templates_or_wrong_ones_shows_its_english(calls, tmp_path, templates):
    callgauge.analyze(calls, Settings(language="ko"), out=tmp_path / "run", report=False, workers=1)
    path = tmp_path / "run" / "run.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"templates": templates}), "utf-8")
    assert translate(Run.read(path.parent).failed[0].error, "ko") == "the file is empty"


@pytest.mark.parametrize(
    ("words", "status", "shown"),
    [
        ("--help", 0, "녹음된 통화의 대화 타이밍을 측정하고"),
        ("scenario -h", 0, "사용법: callgauge scenario"),
        ("analyze --help", 0, "[기본값: worst]"),
        ("analyze", 2, "값을 지정해야 합니다"),
        ("analyze a --worker 2", 2, "--workers의 오타인가요?"),
        ("analyze a --workers 0", 2, "1 이상의 정수 값을 적으세요"),
        ("analyze a --audio some", 2, "다음 중에서 고르세요: worst, all, none"),
        ("analyze none.wav", 2, "none.wav: 그런 파일이나 폴더가 없습니다"),
        ("analyze a --set yield=1", 2, "'yield' 임계값은 없습니다"),
    ],
)
def test_help_and_errors_are_in_the_language_asked_for(capsys, words, status, shown):
    code, printed = said(capsys, *words.split(), "--language", "ko")
    assert code == status and shown in printed


def test_the_locale_chooses_unless_a_language_is_named(capsys, monkeypatch):
    monkeypatch.setenv("LC_ALL", "ko_KR.UTF-8")
    assert "그런 파일이나" in said(capsys, "analyze", "none.wav")[1]
    assert "no such file" in said(capsys, "analyze", "none.wav", "--language=en")[1]
    assert "[default: worst]" in said(capsys, "analyze", "-h", "--language=en")[1]


@pytest.mark.skipif(sys.platform != "win32", reason="other systems name it in a variable")
def test_on_windows_the_display_language_chooses(capsys, monkeypatch):
    for name in ("LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(ctypes.windll.kernel32, "GetUserDefaultUILanguage", lambda: 0x412)
    assert "그런 파일이나" in said(capsys, "analyze", "none.wav")[1]


def test_values_given_in_order_fill_the_blanks_by_their_first_place():
    message = msg("{name} is {size:.1f}; rename {name}", "a", 2)
    assert (message, message.values) == ("a is 2.0; rename a", {"name": "a", "size": "2.0"})


def test_every_message_is_given_one_value_a_blank():
    for path in script.PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Name("msg"), [ast.Constant(template), *values]) if values:
                    assert len(script._blanks(template)) == len(values), template
                    assert not node.keywords, template
