"""The server on its own: whom it answers, its limits, and its scenarios."""

import asyncio
import base64
import json
import re
import ssl
import time
from functools import partial
from urllib.parse import urlsplit

import httpx2
import pytest
import trustme

from callgauge.api.practice import Address
from callgauge.cli import main
from callgauge.errors import InputError
from callgauge.language.catalogue import read_strings
from callgauge.practice import jobs, messages
from callgauge.practice.app import STATIC
from callgauge.practice.library import Library
from callgauge.practice.service import Service
from callgauge.speech.recognition import RATE
from callgauge.web.guard import MAX_REQUEST_BYTES, RefusalError
from tests.practice.serving import PATIENCE_S, SCENARIO, running

ATTEMPT = {"scenario": "shop", "question": "when", "answer": "It comes on Friday."}


def connect(url, **options):
    return httpx2.Client(base_url=url, timeout=PATIENCE_S, trust_env=False, **options)


@pytest.fixture
def client(url):
    with connect(url) as client:
        yield client


def test_only_its_own_names_and_pages_are_served(client, url):
    port = urlsplit(url).port
    assert url == f"http://127.0.0.1:{port}/"
    for headers, status in (
        ({}, 200),
        ({"Host": f"LocalHost:{port}", "Origin": f"http://localhost:{port}"}, 200),
        ({"Host": f"other.example:{port}"}, 403),
        ({"Host": f"localhost.other.example:{port}"}, 403),
        ({"Host": "[bad"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": f"http://127.0.0.1:{port + 1}"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": f"other://127.0.0.1:{port}"}, 403),
    ):
        assert client.get("", headers=headers).status_code == status, headers
        assert client.post("api/grade", json=ATTEMPT, headers=headers).status_code == status
    assert "default-src 'self'" in client.get("").headers["content-security-policy"]
    assert client.post("api/grade", json=ATTEMPT).headers["cache-control"] == "no-store"
    assert client.get("docs").status_code == 404


def test_what_is_too_large_or_wrong_is_refused_with_its_cause(client):
    def sound(size):
        return {"language": "en", "sound": base64.b64encode(bytes(size)).decode()}

    for route, body, status, code in (
        ("grade", ATTEMPT | {"answer": "a" * 4001}, 413, "answer_too_long"),
        ("hear", sound(2 * RATE * messages.MAX_RECORDING_S + 2), 413, "recording_too_long"),
        ("hear", sound(MAX_REQUEST_BYTES), 413, "too_large"),
        ("grade", ATTEMPT | {"earlier": ["a" * 4001]}, 413, "answer_too_long"),
        ("say", {"language": "en", "text": "a" * 4001}, 422, "invalid"),
        ("hear", sound(3), 422, "invalid"),
        ("grade", ATTEMPT | {"question": "removed"}, 404, "gone"),
        ("customer", {"scenario": "removed", "seed": 0, "history": []}, 404, "gone"),
        ("grade", {"answer": "a secret"}, 422, "invalid"),
    ):
        reply = client.post(f"api/{route}", json=body)
        assert (reply.status_code, reply.json()["code"]) == (status, code)
        assert "secret" not in reply.text
    assert client.post("api/grade", content=iter([b"{}"])).status_code == 411


def test_a_crash_is_logged_without_its_words(client, monkeypatch, capsys, caplog):
    def crash(*arguments):
        raise RuntimeError(arguments[3])

    monkeypatch.setattr(jobs, "grade", crash)
    assert client.post("api/grade", json=ATTEMPT).status_code == 500
    logged = "".join(capsys.readouterr()) + caplog.text
    assert "RuntimeError" in logged and "Friday" not in logged


def test_work_cut_short_by_a_stop_is_to_be_asked_for_again():
    async def stopped_meanwhile():
        service = Service(partial(time.sleep, PATIENCE_S), local=True)
        asyncio.get_running_loop().call_soon(service.close)
        await service.run(int)

    with pytest.raises(RefusalError) as refusal:
        asyncio.run(stopped_meanwhile())
    assert json.loads(refusal.value.response.body)["code"] == "offline"


def test_a_drill_need_not_say_what_a_whole_call_must(judge):
    with running(judge=judge) as url, connect(url) as client:
        ending = {"scenario": "billing-en", "turns": [], "said": ["Calm down."]}
        for drill, rules in ((False, ["never_say", "must_say"]), (True, ["never_say"])):
            review = client.post("api/review", json=ending | {"drill": drill}).json()
            assert [breach["rule"] for breach in review["breaches"]] == rules


def test_https_under_a_name_of_the_teams(judge, tmp_path):
    authority, trust = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trust)
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(tmp_path / "site.pem")
    issued.private_key_pem.write_to_path(tmp_path / "site.key")
    address = Address(
        "127.0.0.1",
        0,
        ("team.example", "연습.example"),
        tmp_path / "site.pem",
        tmp_path / "site.key",
    )
    with running(judge=judge, address=address) as url:
        port = urlsplit(url).port
        assert url == f"https://team.example:{port}/"
        with connect(f"https://127.0.0.1:{port}", verify=trust) as client:
            for name, scheme, status in (
                ("team.example", "https", 200),
                ("연습.example".encode("idna").decode(), "https", 200),
                ("team.example", "http", 403),
            ):
                headers = {"Host": name, "Origin": f"{scheme}://{name}"}
                assert client.get("", headers=headers).status_code == status


def test_a_wrong_start_names_its_cause(url, folder, capsys):
    for arguments, cause in (
        (["--port", urlsplit(url).port], "is in use"),
        (["--certificate", folder / "none.pem"], "none.pem: no such file"),
        (["--certificate", folder / "shop.md"], "shop.md: not a PEM certificate"),
        (["--key", folder / "shop.md"], "--key needs --certificate"),
        ([folder / "none.yaml"], "none.yaml: no such file"),
        (["--customer-model", "a"], "needs --customer-url"),
        (["--recognizer-url", "whisper"], "base URL of an API"),
        (["--allow-host", "https://team.example:8750"], "no scheme, port"),
        (["--no-builtin"], "nothing to practise"),
    ):
        with pytest.raises(SystemExit, match="2"):
            main(["practice", *map(str, arguments)])
        assert cause in capsys.readouterr().err


def test_the_library_follows_its_folder(folder):
    library = Library([folder, "delivery"], "ko", builtin=True)
    assert list(library.shelf.scenarios)[:2] == ["shop", "delivery-ko"]
    assert len(library.shelf.scenarios) == 5 and list(library.shelf.own) == ["shop"]

    (folder / "shop.md").write_text("## cost\n\n- Say it early.\n", "utf-8")
    assert library.refresh().scenarios["shop"].questions[1].hints[-1] == "Say it early."
    (folder / "twin.yaml").write_text(SCENARIO, "utf-8")
    (fault,) = library.refresh().faults
    assert fault.source.endswith("twin.yaml") and "already has the id 'shop'" in fault.cause
    (folder / "twin.yaml").unlink()

    (folder / "shop.yaml").write_text("questions: [", "utf-8")
    assert library.refresh().faults and "shop" in library.shelf.scenarios
    with pytest.raises(InputError, match=r"shop\.yaml"):
        Library([folder / "shop.yaml"], None, builtin=False)
    (folder / "shop.yaml").unlink()
    assert library.refresh().faults == () and "shop" not in library.shelf.scenarios


def test_every_string_that_the_page_uses_exists():
    strings = read_strings(STATIC.with_name("strings.toml"))
    code = "".join(path.read_text("utf-8") for path in STATIC.rglob("*.js"))
    assert set(re.findall(r'\bt\("([\w.]+)"', code)) <= strings.keys()
    assert "innerHTML" not in code
