import pytest

from callgauge.language.identify import language_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Thanks for calling. How can I help?", "en"),
        ("your parcel is at the depot", "en"),
        ("Your appointment is with Juan de la Cruz in Los Angeles.", "en"),
        ("The soup is à la carte, and so is the pico de gallo.", "en"),
        ("I have you down as 김민수 for the morning.", "en"),
        ("네, 확인해 드리겠습니다", "ko"),
        ("Galaxy Z Flip Premium Care 요금제입니다", "ko"),
        ("Para una entrega más rápida puede unirse a nuestro plan.", "other"),
        ("hola en qué puedo ayudarle", "other"),
        ("Bonjour, comment puis-je vous aider ?", "other"),
        ("Guten Tag, wie kann ich Ihnen helfen?", "other"),
        ("お電話ありがとうございます", "other"),
        ("Здравствуйте, чем могу помочь?", "other"),
        (
            "Kiitos soitostasi, pakettisi saapuu huomenna aamulla lähimpään noutopisteeseen, "
            "josta voit hakea sen viikon kuluessa",
            "other",
        ),
        ("", None),
        ("[noise] 4 5 1 2", None),
        ("Premium plan", None),
        ("Maria de los Santos", None),
        ("de.la@example.com", None),
    ],
)
def test_the_language_is_told_by_its_script_and_function_words(text, language):
    assert language_of(text) == language
