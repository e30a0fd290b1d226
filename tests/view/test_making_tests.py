"""The button that saves a call as a test for `replay`."""

from tests.browser import browser, page
from tests.suites.replay.calls import voice
from tests.view.serving import running, store

__all__ = ["browser", "page", "voice"]


def test_a_call_is_saved_without_its_card_number_or_a_fault_marked_wrong(
    page, record, voice, tmp_path
):
    store(tmp_path / "r", [record])
    with running(tmp_path / "r", tests=tmp_path / "tests") as client:
        findings = client.ask("call", run="r", call="call")["findings"]
        slow = next(each for each in findings if each["value"] == "slow_response")
        client.label("r", "call", "wrong", slow).raise_for_status()
        page.goto(f"{client.url}#/call?run=r&call=call")
        page.click("#make-test")
        page.wait_for_selector("[role=status] code")
    text = (tmp_path / "tests/call/replay.yaml").read_text("utf-8")
    assert "ignored_barge_in" in text and "slow_response" not in text
    assert "card" in text and not any(secret in text for secret in ("4111", "*"))
    assert page.errors == []


def test_a_call_whose_words_are_gone_is_refused_with_the_cause(record, voice, tmp_path):
    moved = record | {"origin": record["origin"] | {"audio": [str(tmp_path / "gone.flac")]}}
    store(tmp_path / "r", [moved])
    with running(tmp_path / "r", tests=tmp_path / "tests") as client:
        reply = client.post("/api/test", json={"run": "r", "call": "call"})
    assert reply.status_code == 422 and "are gone or changed" in reply.json()["detail"]
    assert not (tmp_path / "tests").exists()
