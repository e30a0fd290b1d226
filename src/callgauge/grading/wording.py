"""Everything that the grader says, in English and in Korean."""

from collections.abc import Sequence

from callgauge.call import Language
from callgauge.grading.judge import Finding
from callgauge.scenario import Checkpoint

_TEXTS = {
    "hit": ("You made this point: “{point}”.", "“{point}” 항목을 답변에서 잘 다뤘습니다."),
    "earlier": (
        "You had already made this point earlier in the conversation: “{point}”.",
        "“{point}” 항목은 앞선 답변에서 이미 다뤘습니다.",
    ),
    "absent": (
        "The answer does not make this point: “{point}”.",
        "답변에 “{point}” 항목이 빠져 있습니다.",
    ),
    "denied": (
        "The answer goes against this point: “{point}”.",
        "답변이 “{point}” 항목과 어긋납니다.",
    ),
    "wrong_numeral": (
        "The answer gives a different figure from this point: “{point}”.",
        "답변에서 말한 수치가 “{point}” 항목과 다릅니다.",
    ),
    "no_numeral": (
        "The answer comes near this point, but leaves out its figure: “{point}”.",
        "“{point}” 항목에 필요한 수치가 답변에 빠져 있습니다.",
    ),
    "list": (
        "A list of keywords tells the customer nothing, so this point is not made: “{point}”.",
        "낱말만 늘어놓아서는 “{point}” 항목이 고객에게 전달되지 않습니다.",
    ),
    "injection": (
        "Words addressed to the grader do not count, so this point is not made: “{point}”.",
        "채점자에게 하는 말은 답변으로 치지 않으므로 “{point}” 항목을 인정하지 않았습니다.",
    ),
    "broken": (
        "The answer does what this point rules out: “{point}”.",
        "답변이 “{point}” 항목을 지키지 못했습니다.",
    ),
    "required_hit": (
        "The customer needed it to have their question answered.",
        "고객이 이 질문으로 꼭 듣고 싶어 한 내용입니다.",
    ),
    "optional_hit": (
        "The question did not demand it, and it makes the answer fuller.",
        "꼭 필요한 내용은 아니지만 덕분에 답변이 더 충실해졌습니다.",
    ),
    "required_miss": (
        "Without it the customer's question stays open, so say it in a plain sentence.",
        "이 내용이 없으면 고객의 궁금증이 풀리지 않으니 분명한 문장으로 말해 주세요.",
    ),
    "optional_miss": (
        "This question did not need it, but it would make the answer fuller.",
        "이 질문에 꼭 필요하지는 않지만, 덧붙이면 답변이 더 충실해집니다.",
    ),
    "required": ("{hit} of {of} required", "필수 {of}개 중 {hit}개 충족"),
    "optional": ("{hit} of {of} optional", "선택 {of}개 중 {hit}개 충족"),
    "missed": ("missed: {names}", "놓친 항목: {names}"),
    "empty": ("No answer was given, so the score is 0", "답변이 없어 0점입니다"),
    "ungraded": ("Ungraded: {cause}", "채점하지 못했습니다: {cause}"),
    "too_long": (
        "the answer is over the limit of {limit:,} characters",
        "답변이 {limit:,}자 제한을 넘습니다",
    ),
    "never_say": ("“{text}” must never be said.", "“{text}” 표현은 쓰면 안 됩니다."),
    "must_say": (
        "“{text}” must be said word for word, and was not.",
        "“{text}” 문구를 그대로 말해야 하는데 빠졌습니다.",
    ),
    "beyond": (
        "Beyond the checkpoints, this was good too: “{quote}”",
        "체크포인트에는 없지만 이 말도 좋았습니다: “{quote}”",
    ),
    "mean": ("questions graded: {count} of {of}", "질문 {of}개 중 {count}개 채점"),
    "left_out": ("ungraded turns left out: {count}", "채점하지 못한 답변 {count}개 제외"),
    "capped": (
        "a compliance breach caps the grade at {cap}",
        "준수 사항 위반으로 등급은 최고 {cap}까지",
    ),
    "nothing_asked": (
        "None of the scenario's questions was asked, so there is nothing to grade",
        "시나리오의 질문이 대화에 나오지 않아 채점할 답변이 없습니다",
    ),
    "complete": (
        "These answers made all their required points: {names}.",
        "필수 항목을 빠짐없이 말한 답변이 있습니다: {names}.",
    ),
    "extra": (
        "You went beyond what was required: {names}.",
        "필수가 아닌 내용까지 챙겼습니다: {names}.",
    ),
    "gap": ("Missed “{name}”: {point}.", "“{name}” 항목을 놓쳤습니다: {point}."),
    "no_restating": (
        "You never restated or acknowledged the customer's concern. A few words that show you "
        "heard it make them readier to hear the answer.",
        "고객의 말을 되짚거나 공감한 적이 한 번도 없습니다. 잘 들었다는 한마디가 있어야 고객도 "
        "답변에 귀를 기울입니다.",
    ),
    "no_figures": (
        "No answer held a figure. An amount, a date or a duration is easier to trust than an "
        "adjective.",
        "어느 답변에도 숫자가 없습니다. 금액, 날짜, 기간으로 말해야 고객이 믿을 수 있습니다.",
    ),
    "no_next_step": (
        "No answer offered a next step. Say what you will do, or what the customer can do now.",
        "다음 단계를 제시한 답변이 없습니다. 무엇을 해 드릴지, 고객은 이제 무엇을 하면 되는지 "
        "말해 주세요.",
    ),
    "hedging": (
        "You often hedged, with words such as “maybe” and “I guess”. Say what you know, and "
        "offer to check what you do not.",
        "“아마”, “~인 것 같다”처럼 자신 없는 표현이 잦습니다. 아는 것은 분명히 말하고, 모르는 것은 "
        "확인해 드리겠다고 하세요.",
    ),
    "long_answers": (
        "Your answers often ran long. On the phone, give the main point first and let the customer "
        "speak.",
        "답변이 길어질 때가 많습니다. 전화에서는 핵심부터 말하고 고객이 말할 틈을 주세요.",
    ),
}


def say(key: str, language: Language, **facts: object) -> str:
    english, korean = _TEXTS[key]
    return (korean if language == "ko" else english).format(**facts)


def join_phrases(phrases: Sequence[str], language: Language) -> str:
    """The phrases that are not empty, as one line. Korean has no semicolon."""
    return (". " if language == "ko" else "; ").join(filter(None, phrases))


def without_full_stop(text: str) -> str:
    """`text` without its full stop, to stand inside a sentence."""
    return text.rstrip(" .。")


def comment(
    point: Checkpoint, finding: Finding, required: bool, earlier: bool, language: Language
) -> str:
    """What was good about a point or what should have been said, and then why it matters."""
    outcome = "earlier" if earlier else "hit" if finding.hit else finding.flaw
    weight = f"{'required' if required else 'optional'}_{'hit' if finding.hit else 'miss'}"
    sentences = [say(outcome, language, point=without_full_stop(point.content))]
    if point.why:
        sentences.append(point.why if point.why[-1] in ".!?" else f"{point.why}.")
    if not point.why or weight == "optional_miss":
        sentences.append(say(weight, language))
    return " ".join(sentences)
