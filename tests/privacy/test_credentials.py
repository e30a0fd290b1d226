import pytest

from callgauge.privacy.credentials import address_secrets, public_address, scrub


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("twilio+ws://localhost:7860/ws", "twilio+ws://localhost:7860/ws"),
        ("twilio+wss://me:hunter2@bot.example/ws", "twilio+wss://***@bot.example/ws"),
        ("twilio+wss://me:hun/t@er2@bot.example/ws", "twilio+wss://***@bot.example/ws"),
        ("twilio+wss://me:hunter2?x@bot.example/ws", "twilio+wss://***"),
        ("openai+wss://a.example/v1?model=m&k=hunter2", "openai+wss://a.example/v1?model=m&k=***"),
        ("pipecat+ws://a.example/?hunter2", "pipecat+ws://a.example/?***"),
        ("pipecat+ws://a.example/hunter2hunter2hunter2/ws", "pipecat+ws://a.example/***/ws"),
        ("sip:bot@127.0.0.1:5060;transport=udp", "sip:bot@127.0.0.1:5060;transport=udp"),
        ("sip:me:hunter2@pbx.example", "sip:***@pbx.example"),
        ("tel:+1 (415) 555-0123", "tel:***23"),
        ("tel:+14155550123;ext=hunter2", "tel:***23;ext=***"),
        ("sips:+14155550123@192.168.100.200", "sips:***23@192.168.100.200"),
        ("sip:2001@pbx.example", "sip:2001@pbx.example"),
        ("python:bots:Bot?mode=fast&api_key=hunter2", "python:bots:Bot?mode=fast&api_key=***"),
    ],
)
def test_an_address_is_shown_without_its_credentials(address, shown):
    assert public_address(address) == shown
    assert "hunter2" not in scrub(f"cannot reach {address}", address_secrets(address))


def test_a_password_is_struck_out_as_a_library_would_quote_it():
    secrets = address_secrets("twilio+wss://me:p%40ssword@bot.example/ws")
    assert scrub("wrong password p@ssword", secrets) == "wrong password ***"
