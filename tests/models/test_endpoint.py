import json
import pickle
import re
import socket
import time
from types import SimpleNamespace

import pytest
from pydantic import BaseModel

from callgauge.errors import UsageError
from callgauge.models.endpoint import Endpoint, EndpointError, api_key, link
from tests.endpoint import Raw, completion, serve, streamed

HI = [{"role": "user", "content": "안녕하세요"}]
GOOD = {"reason": "fine", "rating": 4}


class Verdict(BaseModel):
    reason: str
    rating: int


@pytest.fixture(autouse=True)
def _own_cache_and_no_keys(tmp_path, monkeypatch):
    monkeypatch.setenv("CALLGAUGE_CACHE", str(tmp_path))
    monkeypatch.delenv("CALLGAUGE_API_KEY", raising=False)


@pytest.mark.parametrize(
    "reply",
    [
        GOOD,
        '```json\n{"reason": "fine", "rating": 4}\n```',
        '<think>{"rating": 0}?</think>Here: {"reason": "fine", "rating": 4}',
    ],
)
def test_structured_answers(reply):
    with serve(reply) as server:
        endpoint = pickle.loads(pickle.dumps(Endpoint(server.url + "/")))
        assert endpoint.ask(HI, Verdict) == Verdict(**GOOD)
    sent = server.requests[0].json
    assert sent["model"] == "mock"
    assert sent["response_format"]["json_schema"]["schema"]["additionalProperties"] is False


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("no JSON here", "Invalid JSON"),
        ({"reason": "fine"}, "rating: Field required"),
        (completion(refusal="no"), "refused"),
        (completion('{"reason": "fine", "rating": 4}', finish_reason="length"), "cut short"),
        (completion(None), "Invalid JSON"),
        (Raw(body={"choices": []}), "choices"),
        (Raw(body=b"<html>", headers={"Content-Type": "text/html"}), "not answering as the API"),
    ],
)
def test_a_bad_reply_is_retried_and_then_an_error(bad, cause):
    with serve(bad, GOOD, bad) as server:
        endpoint = Endpoint(server.url, cache=False)
        assert endpoint.ask(HI, Verdict).rating == 4
        with pytest.raises(EndpointError, match=cause):
            endpoint.ask(HI, Verdict)
    assert len(server.requests) == 5


def test_the_callers_check_is_shown_to_the_model():
    def check(verdict):
        if verdict.rating > 5:
            raise ValueError("the rating is over 5")

    with serve({"reason": "", "rating": 9}, GOOD) as server:
        assert Endpoint(server.url).ask(HI, Verdict, check=check).rating == 4
    assert "the rating is over 5" in server.requests[1].prompt


def test_a_server_that_takes_no_schema_is_asked_without_and_remembered():
    with serve(lambda r: Raw(400) if "response_format" in r.json else GOOD) as server:
        for _ in range(3):
            assert Endpoint(server.url, cache=False).ask(HI, Verdict).rating == 4
    assert len(server.requests) == 4 + 4 + 1
    assert "temperature" in server.requests[-1].json
    assert '"rating"' in server.requests[-1].prompt


@pytest.mark.parametrize(
    ("reply", "tries"),
    [
        (Raw(408), 3),
        (Raw(429), link.MAX_BUSY_TRIES),
        (Raw(503), 3),
        (Raw(429, {"error": {"code": "insufficient_quota"}}), 1),
        (Raw(429, headers={"retry-after-ms": "600000"}), 1),
        (Raw(401), 1),
        (Raw(404), 1),
        (Raw(307, headers={"Location": "/elsewhere"}), 1),
    ],
)
def test_retries(reply, tries):
    with serve(reply) as server, pytest.raises(EndpointError, match=str(reply.status)):
        Endpoint(server.url).chat(HI)
    assert len(server.requests) == tries


def test_a_failing_server_is_given_up_on(monkeypatch):
    monkeypatch.setattr(link, "REST_FACTOR", 10_000)
    with serve(Raw(500)) as server:
        for _ in range(10):
            with pytest.raises(EndpointError, match="500"):
                Endpoint(server.url).chat(HI)
    assert len(server.requests) == 3 * link.FAILURES_TO_GIVE_UP


def test_a_closed_port():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(EndpointError, match="connection failed"):
            Endpoint(f"http://127.0.0.1:{ours.getsockname()[1]}/v1").chat(HI)


@pytest.mark.parametrize("reply", [Raw(delay_s=600), Raw(body=[b" "] * 10_000, delay_s=0.05)])
def test_a_reply_that_hangs_or_trickles_is_cut_off(reply):
    with serve(reply) as server, pytest.raises(EndpointError, match="in time"):
        Endpoint(server.url, "m", timeout_s=0.5).chat(HI)
    assert len(server.requests) <= 1


def test_the_cache_answers_again_but_keeps_no_request_or_personal_number(tmp_path):
    quoting = {"reason": "said 010-1234-5678", "rating": 1}
    with serve(GOOD, GOOD, GOOD, quoting) as server:
        endpoint = Endpoint(server.url)
        assert endpoint.ask(HI, Verdict) == endpoint.ask(HI, Verdict)
        assert len(server.requests) == 1
        endpoint.ask(HI, Verdict, seed=1)
        Endpoint(server.url, cache=False).ask(HI, Verdict, seed=2)
        assert endpoint.ask(HI, Verdict, seed=3).rating == 1
    stored = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path.read_text("utf-8") for path in stored] == ['{"reason":"fine","rating":4}'] * 2


def test_a_damaged_or_unwritable_cache_is_gone_without(tmp_path, monkeypatch):
    with serve(GOOD) as server:
        Endpoint(server.url).ask(HI, Verdict)
        (entry,) = (path for path in tmp_path.rglob("*") if path.is_file())
        entry.write_bytes(b"{")
        assert Endpoint(server.url).ask(HI, Verdict).rating == 4
        monkeypatch.setenv("CALLGAUGE_CACHE", str(entry))
        assert Endpoint(server.url).ask(HI, Verdict).rating == 4


def test_openais_credentials_go_to_no_other_host(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "for-openai")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: for-openai\nX-Key: for-openai")
    with serve("hi", Raw(500, {"error": {"message": "bad key own-key"}})) as server:
        Endpoint(server.url).chat(HI)
        monkeypatch.setenv("CALLGAUGE_API_KEY", "own-key")
        with pytest.raises(EndpointError, match=r"bad key \*\*\*"):
            Endpoint(server.url).chat(HI)
    first, second = (request.headers for request in server.requests[:2])
    assert "for-openai" not in f"{first}{second}"
    assert (first.get("authorization"), second["authorization"]) == (None, "Bearer own-key")
    assert api_key("https://api.openai.com/v1") == "for-openai"
    assert api_key("https://api.openai.com.example/v1") == "own-key"
    assert api_key("http://api.openai.com/v1") == "own-key"


@pytest.mark.parametrize(
    "url",
    ["localhost:8000", "http://", "http://h:secret", "http://u:secret@h/v1", "http://h?k=secret"],
)
def test_a_wrong_address_is_refused_without_quoting_it(url):
    with pytest.raises(UsageError) as refusal:
        Endpoint(url)
    assert "secret" not in str(refusal.value)


def test_the_model_is_needed_only_where_there_is_a_choice():
    with serve("hi", models=None) as server:
        assert Endpoint(server.url).chat(HI).text == "hi"
    with serve("hi", models=("a", "b")) as server:
        assert Endpoint(server.url, "b").chat(HI).text == "hi"
        with pytest.raises(EndpointError, match="name one, such as a, b"):
            Endpoint(server.url).chat(HI)


def test_tool_calls():
    tools = [{"type": "function", "function": {"name": "find", "parameters": {}}}]
    with serve(completion(tools=[("find", {"id": 7})])) as server:
        reply = Endpoint(server.url).chat(HI, tools)
    assert server.requests[0].json["tools"] == tools
    assert reply.tool_calls == (("call_0", "find", '{"id": 7}'),)
    assert reply.message["tool_calls"][0]["function"]["name"] == "find"


def test_streaming():
    broken = Raw(body=b'data: {"choices": [{"delta": {"content": "a"}}]}\n\n')
    with serve("one two three", broken) as server:
        assert list(Endpoint(server.url).stream(HI)) == ["one ", "two ", "thre", "e"]
        with pytest.raises(EndpointError, match="broke off"):
            list(Endpoint(server.url).stream(HI))


def test_transcription_with_and_without_word_times():
    timed = {"text": "네", "language": "korean", "words": [{"word": " 네", "start": 0, "end": 1}]}
    with serve(timed) as server:
        assert Endpoint(server.url).transcribe(b"RIFF", "ko") == ("네", ((0, 1, "네"),), "korean")
    with serve(lambda r: Raw(400) if b"verbose_json" in r.body else "yes") as server:
        assert Endpoint(server.url).transcribe(b"RIFF") == ("yes", (), None)


def test_speech():
    wav = b"RIFF\0\0\0\0WAVE"
    with serve(wav, b"ID3") as server:
        assert Endpoint(server.url).speak("hi", "alloy") == wav
        with pytest.raises(EndpointError, match="no WAV"):
            Endpoint(server.url).speak("hi", "alloy")


@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        ("seed", 'Invalid JSON payload received. Unknown name "seed": Cannot find field.'),
        ("temperature", "Unsupported value: 'temperature' does not support 0 with this model."),
        ("response_format", "This response_format type is unavailable now"),
    ],
)
def test_only_the_option_that_a_server_names_is_left_out(option, complaint):
    refusal = Raw(400, {"error": {"message": complaint}})
    with serve(lambda r: refusal if option in r.json else GOOD) as server:
        assert Endpoint(server.url, "a").ask(HI, Verdict).rating == 4
        assert Endpoint(server.url, "b").chat(HI, seed=1, temperature=0).text
    first, second = (set(request.json) for request in server.requests[:2])
    assert first - second == {option}


def test_a_server_on_this_machine_is_not_reached_through_a_proxy(monkeypatch):
    with serve("proxy") as proxy, serve("direct") as server:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        for url in (server.url, server.url.replace("127.0.0.1", "localhost")):
            assert Endpoint(url, "m").chat(HI).text == "direct"


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_signed_reasoning_goes_back_with_a_tools_call(field):
    call = {"id": "c", "type": "function", "function": {"name": "find", "arguments": "{}"}}
    call["extra_content"] = {"google": {"thought_signature": "signed"}}
    turn = {"role": "assistant", "content": "", field: "Hm.", "tool_calls": [call]}
    with serve(Raw(body={"choices": [{"message": turn | {"annotations": []}}]})) as server:
        assert Endpoint(server.url).chat(HI).message == turn


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("\n<think>Say no? No.</think>\n\nYes, <b>now</b>.", "Yes, <b>now</b>."),
        ("Say no? No. They asked twice.\n</think>\n\nYes, now.", "Yes, now."),
        ("<think>Cut off in mid-", ""),
        ("<this> stays", "<this> stays"),
    ],
)
def test_reasoning_is_never_taken_for_speech(content, text):
    with serve(content) as server:
        assert Endpoint(server.url).chat(HI).text == text
        for _ in range(2):
            assert "".join(Endpoint(server.url).stream(HI)) == text


def test_replies_as_azure_and_mistral_send_them():
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": "Yes."}]
    choices = [[], [{"delta": {"content": parts}}], [{"finish_reason": "stop"}], None]
    events = [f"data: {json.dumps({'choices': each})}\n\n".encode() for each in choices]
    with serve(completion(parts), Raw(body=events)) as server:
        assert Endpoint(server.url).chat(HI).text == "Yes."
        assert list(Endpoint(server.url).stream(HI)) == ["Yes."]


def test_giving_up_on_one_route_leaves_the_others(monkeypatch):
    monkeypatch.setattr(link, "REST_FACTOR", 10_000)
    with serve(Raw(404), Raw(404), "hi") as server:
        for _ in range(3):
            with pytest.raises(EndpointError, match="404"):
                Endpoint(server.url).speak("hi", "alloy")
        assert Endpoint(server.url).chat(HI).text == "hi"


def test_an_answer_to_half_of_the_prompt_is_no_answer():
    def having_read(tokens):
        return Raw(body=completion(json.dumps(GOOD)).body | {"usage": {"prompt_tokens": tokens}})

    long = [{"role": "user", "content": "카드를 잃어버렸어요. " * 1000}]
    with serve(having_read(6000), having_read(2050)) as server:
        endpoint = Endpoint(server.url, cache=False)
        assert endpoint.ask(long, Verdict).rating == 4
        with pytest.raises(EndpointError, match="read only 2,050 tokens"):
            endpoint.ask(long, Verdict)


@pytest.mark.parametrize("complaint", ["Try again.", "temperature and seed: upstream hiccup"])
@pytest.mark.parametrize("rejections", [1, 2])
def test_a_passing_rejection_costs_later_requests_no_option(complaint, rejections):
    with serve(*[Raw(400, {"error": {"message": complaint}})] * rejections, GOOD) as server:
        for _ in range(2):
            assert Endpoint(server.url, cache=False).ask(HI, Verdict).rating == 4
    assert {"temperature", "seed", "response_format"} <= set(server.requests[-1].json)


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_waited_for_beyond_the_time_limit(status, monkeypatch):
    waits = []
    skipping = SimpleNamespace(sleep=waits.append, monotonic=lambda: time.monotonic() + sum(waits))
    monkeypatch.setattr("callgauge.models.endpoint.link.time", skipping)
    busy = Raw(status, headers={"Retry-After": "10", "retry-after-ms": ""})
    with serve(*[busy] * 6, "hi") as server:
        assert [Endpoint(server.url, timeout_s=50).chat(HI).text for _ in range(3)] == ["hi"] * 3
    assert waits == [10] * 6


def test_a_server_that_does_not_reason_aloud_is_streamed_at_once():
    slow = streamed("one two three")
    slow.body.insert(1, b"data: broken\n\n")
    with serve("hello", slow) as server:
        assert "".join(Endpoint(server.url).stream(HI)) == "hello"
        assert next(Endpoint(server.url).stream(HI)) == "one "


@pytest.mark.parametrize(
    ("reason", "cause"), [("length", "length limit"), ("content_filter", "filter")]
)
def test_a_reply_that_was_ended_early_says_so(reason, cause):
    with serve(completion("So", finish_reason=reason), streamed("Hmm, so", reason)) as server:
        assert Endpoint(server.url).chat(HI).cut.reason == reason
        with pytest.raises(EndpointError, match=cause):
            next(Endpoint(server.url).stream(HI))


@pytest.mark.parametrize(("key", "header"), [("0a1b", "api-key"), ("eyJ0.e30.x", "authorization")])
def test_a_deployments_address_as_azure_shows_it(monkeypatch, key, header):
    monkeypatch.setenv("CALLGAUGE_API_KEY", key)
    route = "/openai/deployments/judge/chat/completions?api-version=2025-01-01-preview"
    with serve("hi", models=("a", "b")) as server:
        endpoint = Endpoint(server.url.removesuffix("/v1") + route)
        assert Endpoint(endpoint.url).chat(HI).text == "hi"
    [request] = server.requests
    assert (request.path, request.json["model"]) == (route, "judge")
    assert [name for name, value in request.headers.items() if key in value] == [header]


def test_an_azure_address_with_no_deployment_is_its_v1_api():
    url = "https://a.example/openai/responses?api-version=2025-04-01-preview"
    assert Endpoint(url).url == "https://a.example/openai/v1"


def test_gpt_transcribe_is_sent_only_what_it_takes():
    with serve({"text": "네", "languages": [{"code": "ko"}]}) as server:
        assert Endpoint(server.url, "gpt-transcribe").transcribe(b"RIFF", "ko") == ("네", (), "ko")
    fields = re.findall(rb' name="(.+?)"', server.requests[0].body)
    assert sorted(fields) == [b"file", b"languages[]", b"model"]
