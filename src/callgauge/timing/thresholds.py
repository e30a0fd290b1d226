"""Every threshold of event detection, once, with its unit and its reason."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Thresholds:
    """The times, in seconds, that separate one kind of event from another. Saved with each run.

    Attributes:
        silence_s: A longer silence splits a side's speech into units, as in Talking Turns.
        phrase_gap_s: Units this close are one stretch of speech: "yes, yes" or "wait, stop".
        backchannel_s: Without words, the most speech that an acknowledgement holds. Nine in ten
            Korean backchannels are shorter.
        worded_backchannel_s: The same where the words are all acknowledgements. Anything longer
            holds speech that the transcript missed.
        hold_s: The longest pause through which a speaker keeps the floor. Hosted bots pause for
            up to 1.3 s between their own sentences.
        breath_s: Any speaker pauses this long between sentences, whatever its other pauses are.
        reaction_s: Nothing that an agent starts sooner than this after a sound is a reply to it.
        stop_reaction_s: Nor did it stop for a sound that began less than this before, unless it
            broke off.
        resume_s: A customer who resumes this soon after the agent starts had not finished.
        yield_s: An agent that stops within this of a barge-in has yielded.
        false_barge_in_s: An agent that gives up its turn within this of a sound stopped for it.
        late_s: After a wait this long, a collision is a late reply and not a cut-in: few pauses
            inside a turn last so long.
        no_response_s: An unanswered silence this long is a missing response.
        goodbye_s: The same after a call's last words, where they are brief and not known. Whoever
            has said goodbye hangs up sooner.
        filler_s: Without words, the longest speech that may be "one moment" or "thanks, bye".
        stall_s: A silence this long in the middle of the agent's sentence is a stall.
        hold_music_s: Ringing or music this long, in mid-call, may mark a transfer.
    """

    silence_s: float = 0.2
    phrase_gap_s: float = 0.5
    backchannel_s: float = 1.0
    worded_backchannel_s: float = 2.5
    hold_s: float = 1.4
    breath_s: float = 0.8
    reaction_s: float = 0.25
    stop_reaction_s: float = 0.08
    resume_s: float = 0.6
    yield_s: float = 2.0
    false_barge_in_s: float = 1.0
    late_s: float = 2.0
    no_response_s: float = 3.0
    goodbye_s: float = 5.0
    filler_s: float = 1.5
    stall_s: float = 1.5
    hold_music_s: float = 4.0
