"""The scenario editor's server: what it opens, what it writes, and what it must never lose."""

import base64
import random
from pathlib import Path

import pytest
from starlette.requests import Request

from callgauge.practice.editor.draft import changed_texts, open_file
from callgauge.practice.editor.routes import is_own_machine
from callgauge.practice.editor.saving import EARLIER
from callgauge.scenario import find_scenarios, load_scenario
from callgauge.scenario.document import parse_yaml, read_yaml
from callgauge.scenario.files import BUILTIN
from callgauge.scenario.writing import to_yaml
from tests.practice.serving import SCENARIO, running
from tests.practice.test_server import client, connect  # noqa: F401

NEW = {"ask": "Can I cancel?", "checkpoints": [{"content": "Yes, for free"}]}
SHEET = "질문,내용,메모\n언제 와요?,금요일에 온다,확인함\n얼마예요?,무료다,\n"
GUIDE = (
    "# Ours\n\nFor *new* staff.\n\n## when\n\n* Be **exact**.\n\n## What does it cost?\n\n- Add.\n"
)
# What a proxy adds for a browser on another machine.
ELSEWHERE = {"X-Forwarded-For": "192.0.2.7"}


@pytest.fixture
def ask(client):  # noqa: F811
    def ask(route, body, status=200, **options):
        reply = client.post(f"api/editor/{route}", json=body, **options)
        assert reply.status_code == status, reply.text
        return reply.json()

    return ask


@pytest.fixture
def opened(client, ask):  # noqa: F811
    def opened(name):
        scenarios = client.get("api/scenarios").json()["scenarios"]
        return ask("open", {"file": next(one["file"] for one in scenarios if one["id"] == name)})

    return opened


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def upload(name, text, encoding="utf-8"):
    return {"name": name, "content": base64.b64encode(text.encode(encoding)).decode()}


def test_a_change_keeps_the_other_keys_the_comments_and_the_earlier_version(folder, ask, opened):
    others = "grades: {A: 95.0}  # Strict\nworld: {users: [{pin: 010, rate: 1.0, ok: true}]}\n"
    text = f"# Ask Kim first\n{others}{SCENARIO}# The end\n"
    text = text.replace("  - id: cost", "  # From the price list\n  - id: cost")
    text = text.replace("[calm down]", "[calm down], cap: D")
    (folder / "shop.yaml").write_text(text, "utf-8")
    before, files = read_yaml(folder / "shop.yaml").data, contents(folder)

    draft = opened("shop")
    draft["form"]["questions"].insert(0, NEW)
    draft["form"]["compliance"]["never_say"] += [{"text": "No, never, ever", "why": ""}]
    draft["form"]["customer"]["knows"] = [["order", "0042"], ["2", "no"]]
    saved = ask("save", draft)

    after = read_yaml(folder / "shop.yaml").data
    assert after["questions"].pop(0)["id"] == saved["form"]["questions"][0]["id"] != ""
    assert after["compliance"]["never_say"].pop() == "No, never, ever"
    assert list(after["customer"].pop("knows").items()) == [("order", "0042"), ("2", "no")]
    assert repr(after) == repr(before)
    written = (folder / "shop.yaml").read_text("utf-8")
    for part in ("# Ask Kim first\n", "# Strict\ngrades:", "list\n  - id: cost", "# The end\n"):
        assert part in written
    assert contents(folder)["shop.md"] == files["shop.md"]
    assert list(contents(folder / EARLIER).values()) == [files["shop.yaml"]]


def test_only_the_changed_part_of_a_guide_is_written_again(folder, ask, opened):
    (folder / "shop.md").write_text(GUIDE, "utf-8")
    draft = opened("shop")
    when, cost = draft["form"]["questions"]
    assert (when["hints"], cost["hints"][-1]) == (["Name the day.", "Be exact."], "Add.")
    hints = ["1. Say *free*, <b>& # more", "> [a](b) \\ `c`"]
    cost |= {"ask": "Is it dear?", "hints": hints, "example": "It is\nfree.", "guide": "## Note"}
    draft["form"]["questions"].append(NEW | {"hints": ["Say yes."]})
    draft = ask("save", draft)
    assert (folder / "shop.md").read_text("utf-8").startswith(GUIDE[: GUIDE.index("## What")])
    when, cost, cancel = load_scenario(folder / "shop.yaml").questions
    assert (when.hints, cancel.hints) == (("Name the day.", "Be exact."), ("Say yes.",))
    assert (list(cost.hints), cost.example) == (hints, "It is free.")

    del draft["form"]["questions"][0]
    ask("save", draft)
    assert len(load_scenario(folder / "shop.yaml").questions) == 2


def test_nobodys_work_is_overwritten_unasked(folder, ask, opened):
    mine = opened("shop")
    mine["form"]["title"] = "Shop"
    (folder / "shop.yaml").write_text(SCENARIO.replace("Friday", "Monday"), "utf-8")
    (folder / "Shop-2.md").write_text("## Another guide", "utf-8")
    theirs = contents(folder)
    assert ask("save", mine, 409)["code"] == "changed"
    assert ask("save", mine | {"file": None})["name"] == "shop-3.yaml"
    assert theirs.items() < contents(folder).items()
    assert load_scenario(folder / "shop-3.yaml").questions[0].hints[-1] == "Be exact."
    ask("save", mine | {"overwrite": True})
    assert load_scenario(folder / "shop.yaml").title == "Shop"
    assert theirs["shop.yaml"] in contents(folder / EARLIER).values()

    for title, name in (
        ("../../a/b", "a-b"),
        ("CON", "con-scenario"),
        ("billing-en", "billing-en-2"),
    ):
        form = {"language": "en", "title": title, "questions": [NEW]}
        assert ask("save", {"form": form})["scenario"] == name


def test_a_faulty_draft_is_refused_with_each_place(folder, ask):
    optional = {"ask": "Why?", "checkpoints": [{"content": "So", "required": False}]}
    form = {"language": "en", "questions": [{"checkpoints": [{}]}, optional]}
    before = contents(folder)
    assert [(one["kind"], one["place"]) for one in ask("save", {"form": form}, 422)["faults"]] == [
        ("missing", ["questions", 0, "ask"]),
        ("missing", ["questions", 0, "checkpoints", 0, "content"]),
        ("all_optional", ["questions", 1]),
    ]
    assert contents(folder) == before


def test_a_sheet_in_the_folder_keeps_its_ids_as_yaml(folder, ask, opened):
    (folder / "배송.csv").write_bytes(SHEET.encode("cp949"))
    before = load_scenario(folder / "배송.csv")
    draft = opened("배송")
    assert draft["unread"] == ["메모"]
    assert ask("save", draft)["name"] == "배송.yaml"
    assert load_scenario(folder / "배송.yaml") == before
    assert [path.suffix for path in find_scenarios(folder)] == [".yaml", ".yaml"]
    assert list(contents(folder / EARLIER).values()) == [SHEET.encode("cp949")]


def test_an_upload_opens_even_if_unfinished_and_names_its_faults_in_each_language(folder, ask):
    draft = ask("upload", upload("요금 상담.csv", SHEET + "왜요?,,\n", "cp949"))
    assert [len(one["checkpoints"]) for one in draft["form"]["questions"]] == [1, 1, 0]

    sheet = '질문,내용,필수 (O/X)\n언제 와요?,"금요일에\n온다",O\n,낮에 온다,글쎄\n'
    refusal = ask("upload", upload("요금 상담.csv", sheet), 422)
    (fault,) = refusal["faults"]
    assert (fault["file"], fault["line"], fault["row"]) == ("요금 상담.csv", 4, 3)
    english = "under '필수 (O/X)', write yes, no or nothing in place of '글쎄'"
    assert refusal["translations"]["en"][fault["cause"]] == english

    # A file may name a guide, but the server's files are not read for it.
    draft = ask("upload", upload("a.yaml", f"guide: {(folder / 'shop.md').as_posix()}\n{SCENARIO}"))
    assert "exact" not in str(draft) + str(ask("files", draft))
    assert ask("upload", upload("a.docx", ""), 422)["code"] == "not_a_sheet"


def test_a_pasted_conversation_gives_masked_questions_and_examples(ask):
    text = (
        "상담사: 안녕하세요.\r\n고객: 010-1234-5678인데요, 요금이 왜 많이 나왔어요?\r\n"
        "상담사: 확인하겠습니다.\r\n고객: 네.\r\n상담사: 010-1234-5678 맞으시죠. 저희 실수입니다."
    )
    form = ask("paste", {"text": text, "language": "en"})["form"]
    (question,) = form["questions"]
    assert form["language"] == "ko" and "1234" not in str(form)
    assert question["ask"].endswith("많이 나왔어요?")
    assert question["example"].startswith("확인하겠습니다.") and "실수" in question["example"]
    for text, code in (
        ("Hello there", "no_speakers"),
        ("Agent: Hi.\nCustomer: Bye.", "nothing_asked"),
    ):
        assert ask("paste", {"text": text, "language": "en"}, 422)["code"] == code


def test_another_machine_downloads_and_cannot_save(client, folder, ask):  # noqa: F811
    draft, before = (
        {"form": {"language": "en", "title": "Mine", "questions": [NEW]}},
        contents(folder),
    )
    assert client.get("api/editor/rights").json() == {"saves": True, "folder": str(folder)}
    rights = client.get("api/editor/rights", headers=ELSEWHERE).json()
    assert rights == {"saves": False, "folder": None}
    assert ask("save", draft, 403, headers=ELSEWHERE)["code"] == "not_here"
    assert "Can I cancel?" in ask("files", draft, headers=ELSEWHERE)["mine.yaml"]
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("peer", "server", "host", "is_own"),
    [
        ("127.0.0.1", "127.0.0.1", "localhost:8750", True),
        ("::1", "::1", "[::1]:8750", True),
        ("192.0.2.1", "192.0.2.1", "192.0.2.1:8750", True),
        ("192.0.2.7", "192.0.2.1", "192.0.2.1:8750", False),
        ("192.0.2.7", "192.0.2.1", "localhost:8750", False),
        ("127.0.0.1", "127.0.0.1", "team.example:8750", False),
        ("127.0.0.1", "127.0.0.1", "localhost:9000", False),
    ],
)
def test_whose_machine_a_request_comes_from(peer, server, host, is_own):
    scope = {"client": (peer, 1), "server": (server, 8750), "headers": [(b"host", host.encode())]}
    assert is_own_machine(Request(scope | {"type": "http", "path": "/"})) is is_own


def test_with_nothing_named_a_copy_goes_to_the_users_own_folder(judge, tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    with running(judge=judge, language="ko") as url, connect(url) as client:  # noqa: F811
        draft = client.post("api/editor/open", json={"copy_of": "billing-ko"}).json()
        assert list(tmp_path.iterdir()) == []
        name = client.post("api/editor/save", json=draft).json()["name"]
        assert client.get("api/scenarios").json()["scenarios"][0]["own"]
    copy, original = (
        load_scenario(tmp_path / "callgauge-scenarios" / name),
        load_scenario("billing-ko"),
    )
    differs = {"id": True, "questions": {"__all__": {"guide"}}}
    assert copy.model_dump(exclude=differs) == original.model_dump(exclude=differs)


@pytest.mark.parametrize("path", find_scenarios(BUILTIN)[::3], ids=lambda path: path.stem)
def test_saving_no_change_changes_nothing(path):
    opened = open_file(path)
    (text,) = changed_texts(opened, opened.form, path).values()
    assert parse_yaml(text, path).data == read_yaml(path).data


def test_any_text_is_read_back_as_it_was_written():
    chance = random.Random(0)
    pieces = [*"-:#,;/|>'\"\\[]{}&*!?%@\n\t 가a1", " #1", ": ", "no", "010", "\u2028", "\x07", "😀"]

    def text():
        return f"{''.join(chance.choices(pieces, k=chance.randint(1, 6)))}".strip() or "x"

    for _ in range(150):
        data = {
            "title": text(),
            "customer": {"knows": {text(): text()}},
            "compliance": {"never_say": [text(), {"text": text()}], "must_say": [text()]},
            "questions": [{"id": "a", "ask": text(), "hints": [text(), text()]}],
        }
        written = to_yaml(data, "# First\ntitle: a\n# Second\ncustomer: {}\n")
        assert parse_yaml(written, Path()).data == data, written
