"""The importers. Documents written here are synthetic: they follow each vendor's known shape."""

import copy
import json

import pytest

from callgauge.errors import InputError
from callgauge.sources import ReadOptions, discover, load, transcripts
from tests.data import dataset

#  agent     ██████████                   0.5 - 2.5   안녕하세요
#  customer                ████           3.0 - 3.5   네
AGENT, CUSTOMER = (0.5, 2.5, "안녕하세요"), (3.0, 3.5, "네")
EPOCH = 1_700_000_000_000


def word(entry, start="start", end="end", text="word", time=float, **more):
    return {start: time(entry[0]), end: time(entry[1]), text: entry[2], **more}


def ms(seconds):
    return round(seconds * 1000)


def aws(entry, **more):
    times = {"start_time": str(entry[0]), "end_time": str(entry[1]), "type": "pronunciation"}
    return {**times, "alternatives": [{"content": entry[2]}], **more}


def lens(entry, **more):
    return word(entry, "BeginOffsetMillis", "EndOffsetMillis", "Content", ms, **more)


def google(*words, **more):
    return {"alternatives": [{"transcript": "…", "words": list(words)}], **more}


def google_word(entry, unit="Time", **more):
    return word(entry, f"start{unit}", f"end{unit}", time="{}s".format, **more)


def clova(entry, label):
    words = [[ms(entry[0]), ms(entry[1]), entry[2]]]
    return word(entry, text="text", time=ms, speaker={"label": label}, words=words)


def returnzero(entry, speaker):
    return {
        "start_at": ms(entry[0]),
        "duration": ms(entry[1] - entry[0]),
        "msg": entry[2],
        "spk": speaker,
    }


def azure(entry, unit, per_s, **more):
    start, end = entry[0] * per_s, entry[1] * per_s
    return {f"offset{unit}": start, f"duration{unit}": end - start, **more}


def vapi(entry, role, **more):
    timed = word(entry, "time", "endTime", "message", lambda s: EPOCH + ms(s))
    return {**timed, "role": role, "secondsFromStart": entry[0], "duration": 40, **more}


BOTH = ((AGENT, 0), (CUSTOMER, 1))
V2 = [google(google_word(e, "Offset"), channelTag=2 - n) for e, n in BOTH]
VAPI_WORDS = {"wordLevelConfidence": [word(CUSTOMER, time=lambda s: EPOCH + ms(s))]}
DOCUMENTS = {
    "whisperx": {
        "segments": [
            word(e, text="text", speaker=f"SPEAKER_0{n}", words=[word(e)]) for e, n in BOTH
        ]
    },
    "aws channels": {
        "results": {
            "channel_labels": {
                "channels": [{"channel_label": f"ch_{1 - n}", "items": [aws(e)]} for e, n in BOTH]
            }
        }
    },
    "aws older speakers": {
        "results": {
            "items": [aws(AGENT), aws(CUSTOMER)],
            "speaker_labels": {
                "segments": [{"items": [aws(e, speaker_label=f"spk_{n}")]} for e, n in BOTH]
            },
        }
    },
    "contact lens": {
        "Participants": [{"ParticipantId": "a1", "ParticipantRole": "AGENT"}],
        "Transcript": [lens(AGENT, ParticipantId="a1"), lens(CUSTOMER, ParticipantId="CUSTOMER")],
    },
    "call analytics": {
        "Transcript": [
            lens(e, ParticipantRole=("AGENT", "CUSTOMER")[n], Items=[lens(e)]) for e, n in BOTH
        ]
    },
    "deepgram": {
        "results": {
            "channels": [{"alternatives": [{"words": [word(e)]}]} for e in (CUSTOMER, AGENT)]
        }
    },
    "google v1 speakers": {
        "results": [
            google(google_word(AGENT)),
            google(*(google_word(e, speakerTag=n + 1) for e, n in BOTH)),
        ]
    },
    "google v2 batch": {
        "response": {"results": {"gs://b/a.wav": {"inlineResult": {"transcript": {"results": V2}}}}}
    },
    "clova": {"result": "COMPLETED", "segments": [clova(AGENT, "2"), clova(CUSTOMER, "1")]},
    "returnzero": {
        "status": "completed",
        "results": {"utterances": [returnzero(*pair) for pair in BOTH]},
    },
    "vapi": {
        "message": {
            "artifact": {
                "messages": [
                    {"role": "system"},
                    vapi(AGENT, "bot"),
                    vapi(CUSTOMER, "user", metadata=VAPI_WORDS),
                ]
            }
        }
    },
    "vapi, dumped by its SDK": {
        "artifact": {
            "messages": [
                word(e, "time", "end_time", "message", lambda s: EPOCH + ms(s))
                | {"role": role, "seconds_from_start": e[0]}
                for e, role in ((AGENT, "bot"), (CUSTOMER, "user"))
            ]
        }
    },
    "google v1 labels, dumped by its SDK": {
        "results": [
            google(*(google_word(e, "_time", speaker_tag=0, speaker_label=f"{n}") for e, n in BOTH))
        ]
    },
    "assemblyai channels": {
        "id": "1",
        "status": "completed",
        "text": "…",
        "utterances": [
            word(e, text="text", time=ms, channel=f"{2 - n}", words=[word(e, text="text", time=ms)])
            for e, n in BOTH
        ],
    },
    "azure batch channels": {
        "recognizedPhrases": [
            azure(e, "InTicks", 10**7, channel=1 - n, nBest=[{"displayWords": [spoken]}])
            for e, n in BOTH
            for spoken in [azure(e, "InTicks", 10**7, displayText=e[2])]
        ]
    },
    "azure fast": {
        "combinedPhrases": [],
        "phrases": [azure(e, "Milliseconds", 1000, speaker=n + 1, text=e[2]) for e, n in BOTH],
    },
    "speechmatics channels": {
        "results": [
            {"start_time": e[0], "end_time": e[1], "channel": f"channel_{2 - n}", "type": "word"}
            | {"alternatives": [{"content": e[2], "speaker": "UU"}]}
            for e, n in BOTH
        ]
    },
    "elevenlabs scribe": {
        "language_code": "kor",
        "words": [word(e, text="text", type="word", speaker_id=f"speaker_{n}") for e, n in BOTH]
        + [word((2.5, 3, " "), text="text", type="spacing", speaker_id="speaker_0")],
    },
    "timed turns": {
        "turns": [word(e, "start_s", "end_s", "text", role=("bot", "user")[n]) for e, n in BOTH]
    },
    "whisper.cpp": {
        "transcription": [
            {"offsets": {"from": ms(e[0]), "to": ms(e[1])}, "text": e[2], "speaker": f"{1 - n}"}
            for e, n in BOTH
        ]
    },
    "faster-whisper": [word(e, text="text", avg_logprob=-1, speaker=f"{n}") for e, n in BOTH],
    "retell, scrubbed and listed": [
        {
            "scrubbed_transcript_with_tool_calls": [
                {"role": ("agent", "user")[n], "words": [word(e)]} for e, n in BOTH
            ]
        }
    ],
    "retell": {
        "call": {
            "transcript_object": [
                {"role": ("agent", "user")[n], "words": [word(e)]} for e, n in BOTH
            ]
        }
    },
}
AWS_MONO = {
    "results": {
        "items": [aws(AGENT)],
        "channel_labels": {"channels": [{"channel_label": "ch_0", "items": [aws(AGENT)]}]},
    }
}
DEEPGRAM_TWICE = {"results": {"channels": [{"alternatives": [{"words": [word(AGENT)]}]}] * 2}}
TIER = '"IntervalTier"\n"{}"\n0\n4\n2\n0\n{}\n""\n{}\n{}\n"{}"\n'
TEXTS = {
    "a.ctm": ";; comment\ncall B 0.5 2 안녕하세요 0.9\ncall A 3 0.5 네\n",
    "b.ctm": "call 2 0.5 2 안녕하세요\ncall 1 3 0.5 네\ncall 1 3.5 0.5 <eps>\n",
    "a.vtt": "WEBVTT\n\nNOTE x\n\n1\n00:00.500 --> 00:02.500 align:left\n"
    "<v Bot>안녕하세요</v>\n\n00:00:03.000 --> 00:00:03.500\n<v.loud 김 씨><i>네</i>\n",
    "a.srt": "1\n00:00:00,500 --> 00:00:02,500\n상담사: 안녕하세요\n\n"
    "2\n00:00:03,000 --> 00:00:03,500\n[고객] 네\n",
    "b.srt": "1\n00:00:00,500 --> 00:00:02,500\n(speaker 0) 안녕하세요\n"
    "2\n00:00:03,000 --> 00:00:03,500\n(speaker 1) 네\n",
    "a.TextGrid": 'File type = "ooTextFile"\nObject class = "TextGrid"\n0\n4\n<exists>\n3\n'
    + TIER.format("상담사 - words", AGENT[0], *AGENT)
    + TIER.format("상담사 - phones", 0.5, 0.5, 0.6, "a")
    + TIER.format("고객", CUSTOMER[0], *CUSTOMER),
}


def saved(folder, content, name="a.json"):
    text = content if isinstance(content, str) else json.dumps(content)
    (folder / name).write_text(text, "utf-16" if name.endswith("TextGrid") else "utf-8")
    return folder / name


def call_of(*paths, **options):
    [source], errors = discover(paths, ReadOptions(**options))
    assert errors == []
    return load(source)


@pytest.mark.parametrize("name", [*DOCUMENTS, *TEXTS])
def test_every_format_gives_the_same_call(tmp_path, name):
    path = saved(tmp_path, TEXTS[name], name) if name in TEXTS else saved(tmp_path, DOCUMENTS[name])
    call = call_of(path)
    assert (call.agent.words, call.customer.words) == ((AGENT,), (CUSTOMER,))
    assert (call.agent.speech, call.customer.speech) == ((AGENT[:2],), (CUSTOMER[:2],))
    assert call.precision_s in (0.1, 0.5)


def places(value, path=()):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield (*path, key)
        yield from places(value[key], (*path, key))


@pytest.mark.parametrize("name", DOCUMENTS)
def test_no_wrong_value_gives_anything_but_an_input_error(tmp_path, name):
    refused = 0
    for *parents, key in places(DOCUMENTS[name]):
        for wrong in (None, "x", -1, 1e300, float("nan"), [], [1], {"a": 1}):
            document = holder = copy.deepcopy(DOCUMENTS[name])
            for parent in parents:
                holder = holder[parent]
            holder[key] = wrong
            try:
                assert 0 <= transcripts.read(saved(tmp_path, document)).end_s < 5
            except InputError:
                refused += 1
    assert refused > 20


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", {"segments": [{"start": 1, "text": "a"}]}, r"segments\[0\].end is missing"),
        ("a.json", {"segments": [word((2, 1, "a"), text="text")]}, "before it starts"),
        ("a.json", {"results": {"channels": [{}]}}, r"channels\[0\].alternatives is missing"),
        ("a.json", {"id": "1", "status": "transcribing"}, "status is 'transcribing'"),
        ("a.json", {"id": "1", "status": "failed", "error": {}}, "status is 'failed'"),
        ("a.json", AWS_MONO, "does not tell two speakers apart"),
        ("a.json", DEEPGRAM_TWICE, "does not tell two speakers apart"),
        ("a.json", {"results": [{"alternatives": [{"transcript": "a"}]}]}, "words is missing"),
        ("a.json", json.dumps(DOCUMENTS["clova"])[:90], "half-written"),
        ("a.json", {"utterances": []}, "not a transcript of a known kind.*begin utterances"),
        ("a.json", {"segments": [word(AGENT, text="text")]}, "does not tell two speakers apart"),
        ("a.ctm", "call A 0.5 2 a\ncall A 3", "line 2: duration is missing"),
        ("a.ctm", "call A 0.5 x a", "line 1: duration should be a number"),
        ("a.ctm", "one A 0 1 a\ntwo A 0 1 a", "several recordings"),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:0", "line 3: a cue's times"),
        ("a.TextGrid", TEXTS["a.TextGrid"][:-6], "text is missing"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_first_wrong_field_is_named(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        call_of(saved(tmp_path, content, name))


def rttm(*turns):
    return "".join(f"SPEAKER a 1 {a} {b - a} <NA> <NA> {who} <NA> <NA>\n" for who, a, b in turns)


def test_unnamed_speakers_get_sides_with_a_note_or_as_told(tmp_path):
    # An outbound call: a short "여보세요" from the customer, then the agent's introduction.
    path = saved(tmp_path, rttm(("s0", 0, 0.5), ("s1", 1, 4)), "a.rttm")
    call = call_of(path)
    assert (call.agent.speech, call.agent.words, call.separate_sides) == (((1, 4),), (), False)
    assert "--customer s1" in call.notes[0]
    told = call_of(path, customer="S1")
    assert (told.customer.speech, told.notes) == (((1, 4),), ())
    with pytest.raises(InputError, match="its speakers are s0, s1"):
        call_of(path, customer="s2")


def test_three_speakers_need_the_customer_named(tmp_path):
    path = saved(tmp_path, rttm(("a", 0, 1), ("b", 2, 3), ("c", 4, 5)), "a.rttm")
    with pytest.raises(InputError, match=r"3 speakers \(a, b, c\)"):
        call_of(path)
    assert call_of(path, customer="b").agent.speech == ((0, 1), (4, 5))


def test_channels_follow_the_customer_option_and_roles_do_not(tmp_path):
    by_channel = call_of(saved(tmp_path, DOCUMENTS["deepgram"]), customer="right")
    by_role = call_of(saved(tmp_path, DOCUMENTS["contact lens"]), customer="right")
    assert (by_channel.customer.words, by_role.customer.words) == ((AGENT,), (CUSTOMER,))


def test_whisper_takes_its_speakers_from_an_rttm_file(tmp_path):
    saved(tmp_path, {"words": [word(AGENT), word(CUSTOMER)], "duration": "4.0"})
    saved(tmp_path, rttm(("agent", 0.4, 2.6), ("customer", 3, 3.5)), "a.rttm")
    call = call_of(tmp_path)
    assert (call.agent.words, call.customer.words) == ((AGENT,), (CUSTOMER,))


def test_one_transcript_a_side(tmp_path):
    saved(tmp_path, {"words": [word(AGENT)]}, "a_agent.json")
    saved(tmp_path, {"words": [word(CUSTOMER)]}, "a_customer.json")
    call = call_of(tmp_path)
    assert (call.id, call.customer.words, call.separate_sides) == ("a", (CUSTOMER,), True)


def test_unaligned_digits_fill_their_gap(tmp_path):
    words = [word((1, 2, "card")), {"word": "4111"}, word((4, 5, "please"))]
    path = saved(tmp_path, {"segments": [{"start": 1, "end": 5, "words": words}]})
    assert transcripts.read(path).words[""][1] == (2, 4, "4111")


def test_the_wait_for_a_person_after_retells_transfer_is_not_the_bots(tmp_path):
    document = copy.deepcopy(DOCUMENTS["retell"])
    person = {"role": "transfer_target", "words": [word((9, 10, "네"))]}
    document["call"]["transcript_object"].append(person)
    assert call_of(saved(tmp_path, document)).transfer_s == AGENT[1]


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("aws_call_analytics/example_call.json", {"AGENT": 323, "CUSTOMER": 139}),
        ("aws_contact_lens/raw.json", {"AGENT": 5, "CUSTOMER": 5}),
        ("aws_transcribe/channel_identification.json", {"left": 149, "right": 205}),
        ("aws_transcribe/speaker_labels.json", {"spk_0": 7, "spk_1": 23}),
        ("deepgram/utterances.json", {"": 62}),
        ("google_stt/v1_diarized.json", {"2": 118}),
        ("rttm/sample.rttm", {"speaker90": 5, "speaker91": 5}),
        ("textgrid/long_form.TextGrid", {"": 4}),
        ("textgrid/short_form.TextGrid", {"": 4}),
        ("whisper/whisperx_aligned.json", {"": 13}),
    ],
)
def test_real_outputs(name, counts):
    transcript = transcripts.read(dataset("vendor_samples") / name)
    assert {label: len(words) for label, words in transcript.words.items()} == counts


def test_a_real_rttm_file_is_measured_alone():
    assert call_of(dataset("vendor_samples") / "rttm/sample.rttm").agent.speech[0] == (6.69, 7.12)


def test_real_redactions():
    call = call_of(dataset("vendor_samples") / "aws_contact_lens/redacted.json")
    assert (call.customer.sounds, call.language) == (((3.29, 3.62, "redacted"),), "en")


def said_in_subtitles(tmp_path, cues):
    blocks = (f"00:{3 * n:02}.000 --> 00:{3 * n + 2:02}.000\n{cue}" for n, cue in enumerate(cues))
    (tmp_path / "a.srt").write_text("\n\n".join(blocks), encoding="utf-8")
    call = load(discover([tmp_path])[0][0])
    return [[word.text for word in track.words] for track in (call.customer, call.agent)]


@pytest.mark.parametrize(
    ("cues", "customer", "agent"),
    [
        (["AI: Hi", "User: Now", "AI: At 3:30"], ["Now"], ["Hi", "At 3:30"]),
        (["김민수: 네", "이영희: 저기요", "3:30이요"], ["저기요", "3:30이요"], ["네"]),
        (["Agent: Hi", "Note: this", "[music]", "User: Yes"], ["Yes"], ["Hi", "Note: this"]),
    ],
)
def test_subtitles_name_speakers_in_many_ways(tmp_path, cues, customer, agent):
    assert said_in_subtitles(tmp_path, cues) == [customer, agent]


def test_words_tell_unnamed_speakers_apart_whoever_opens(tmp_path):
    customer, agent = "여보세요 제 카드를 잃어버렸어요", "네 고객님 확인해 드리겠습니다"
    cues = [f"Speaker 1: {customer}", f"Speaker 2: {agent}"]
    assert said_in_subtitles(tmp_path, cues) == [[customer], [agent]]


def test_google_speakers_on_the_one_channel_of_a_mono_recording(tmp_path):
    words = google_word(AGENT, speakerTag=1), google_word(CUSTOMER, speakerTag=2)
    document = {"results": [google(*words, channelTag=1)]}
    (tmp_path / "a.json").write_text(json.dumps(document), encoding="utf-8")
    call = load(discover([tmp_path])[0][0])
    assert (call.agent.words, call.customer.words) == ((AGENT,), (CUSTOMER,))
    assert not call.separate_sides


def test_a_turn_with_no_speaker_is_not_taken_for_a_wait(tmp_path):
    with pytest.raises(InputError, match="33% of its speech has no speaker, first at 3 s"):
        said_in_subtitles(tmp_path, ["<v customer>Hi", "One moment", "<v agent>Yes"])


def test_a_joined_vapi_message_keeps_what_its_word_list_leaves_out(tmp_path):
    #  Sure.    ███                  3.0 - 3.5, the only word listed
    #  Thanks.            ██████     5.0 - 6.0, so that the message's duration is 1.5 s
    listed = {"wordLevelConfidence": [word((3, 3.5, "sure"), punctuated_word="Sure.")]}
    joined = vapi((3, 6, "Sure. Thanks a lot."), "user", metadata=listed, duration=1500)
    call = call_of(saved(tmp_path, {"messages": [vapi(AGENT, "bot"), joined]}))
    assert call.customer.words == ((3, 3.5, "Sure."), (5, 6, "Thanks a lot."))


def test_praats_silent_intervals_are_no_speech(tmp_path):
    tiers = (TIER.format(n, e[0], *e[:2], "sounding") for n, e in (("bot", AGENT), ("u", CUSTOMER)))
    text = '"ooTextFile" "TextGrid" 0 4 <exists> 2\n' + "".join(tiers).replace('""', '"silent"')
    call = call_of(saved(tmp_path, text, "a.TextGrid"))
    assert (call.customer.speech, call.customer.words) == ((CUSTOMER[:2],), ())


def turns_of(*turns):
    """Each turn is a speaker, a length and a text, and a second lies between them."""
    segments, start = [], 0
    for speaker, length_s, text in turns:
        segments.append(word((start, start + length_s, text), text="text", speaker=speaker))
        start += length_s + 1
    return {"segments": segments}


@pytest.mark.parametrize(
    ("turns", "agent"),
    [
        ([("B", 1, "한빛은행입니다"), ("A", 4, "대출을 하려고요")], "한빛은행입니다"),
        ([("A", 1, "네"), ("B", 4, "한빛은행 김민수입니다")], "한빛은행 김민수입니다"),
        ([("A", 3, "[noise]"), ("B", 2, "Acme bank"), ("A", 3, "A loan")], "Acme bank"),
        ([("고객 1", 3, "저기요"), ("Agent_Kim", 1, "네")], "네"),
        ([("User 2", 3, "Acme bank"), ("User 1", 3, "A loan")], "Acme bank"),
        ([("A", 1, "Hello?"), ("B", 1, "Hi"), ("A", 3, "I want to pay")], "Hi"),
        ([("Customer Service", 3, "Acme bank"), ("John", 3, "A loan")], "Acme bank"),
        ([("고객 센터", 3, "한빛은행입니다"), ("김철수", 3, "대출이요")], "한빛은행입니다"),
    ],
    ids=["short", "outbound", "a tag", "labels", "users", "one phrase", "a desk", "a Korean desk"],
)
def test_who_the_agent_is(tmp_path, turns, agent):
    assert [w.text for w in call_of(saved(tmp_path, turns_of(*turns))).agent.words] == [agent]


@pytest.mark.parametrize(
    "turns",
    [
        [("A", 3, "I want to pay"), ("B", 2, "Which loan?")],
        [("A", 1, "김민수입니다"), ("B", 4, "대출 건으로 전화했습니다")],
    ],
    ids=["the opener speaks like a customer", "either may have dialled"],
)
def test_speakers_who_cannot_be_told_apart_must_be_named(tmp_path, turns):
    path = saved(tmp_path, turns_of(*turns))
    with pytest.raises(InputError, match=r"which of its speakers \(A, B\) is the agent"):
        call_of(path)
    assert call_of(path, customer="A").customer.speech[0].start == 0


def test_a_speakers_number_may_be_written_with_a_point(tmp_path):
    utterances = [returnzero(entry, float(speaker)) for entry, speaker in BOTH]
    path = saved(tmp_path, {"results": {"utterances": utterances}})
    assert call_of(path, customer="1").customer.words == (CUSTOMER,)


def test_a_broken_log_beside_a_transcript_is_reported_once(tmp_path):
    saved(tmp_path, DOCUMENTS["deepgram"])
    saved(tmp_path, "\n", "a.log.csv")
    with pytest.raises(InputError, match=r"a\.log\.csv: the file is empty"):
        call_of(tmp_path)


@pytest.mark.parametrize(
    "cue", ["Agent: Hi\nyou\nUser: Hello?", "<v Agent>Hi you, all\n<v User>Hello there"]
)
def test_two_speakers_in_one_cue_speak_in_turn(tmp_path, cue):
    call = call_of(saved(tmp_path, f"WEBVTT\n\n00:00.000 --> 00:04.000\n{cue}", "a.vtt"))
    (agent,), (customer,) = call.agent.words, call.customer.words
    assert (agent.start, customer.end, customer.text[:5]) == (0, 4, "Hello")
    assert 1.5 < agent.end == customer.start < 2.5


@pytest.mark.parametrize(
    ("mark", "aside"),
    [("{}:", "(laughs) Bye"), ("{}:", "[laughs] Bye"), ("[{}]", "(웃음) 네"), ("({})", "PS: bye")],
)
def test_a_subtitles_speakers_are_those_marked_as_most_are(tmp_path, mark, aside):
    kim, lee = mark.format("Kim"), mark.format("Lee")
    cues = [f"{kim} Acme\n{lee} Hi", f"{kim} Yes?", f"{lee} A loan", aside]
    text = "".join(f"00:0{n}.000 --> 00:0{n}.900\n{cue}\n\n" for n, cue in enumerate(cues))
    said = transcripts.read(saved(tmp_path, f"WEBVTT\n\n{text}", "a.vtt")).words
    assert {name: [word.text for word in words] for name, words in said.items()} == {
        "Kim": ["Acme", "Yes?"],
        "Lee": ["Hi", "A loan", aside],
    }


def test_only_channel_labels_leave_the_sides_to_the_channels_order(tmp_path):
    names = ("deepgram", "contact lens", "clova")
    calls = (call_of(saved(tmp_path, DOCUMENTS[name])) for name in names)
    assert [call.by_channel for call in calls] == [True, False, False]
