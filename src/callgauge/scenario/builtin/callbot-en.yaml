id: callbot-en
language: en
title: Selling a call bot to a sceptical buyer
briefing: >-
  You sell a call bot. Its first reply takes 0.8 seconds on average, and it stops when the caller
  interrupts. It recognises 94% of words on real phone calls; after two failed attempts it
  transfers the caller to a person, with the transcript. It costs 9 cents a minute and $4,000 to
  set up. Recordings are encrypted, deleted after 90 days and never used for training. You may
  offer a free two-week pilot.
customer:
  persona: Head of a 40-seat support centre at an online shop. A voice menu bought two years ago brought nothing but complaints. Terse, and wants numbers.
  goal: Find out whether this bot is any better, and whether it can be tried without risk.
  opening: I've read your brochure. We were burned once before, so I have a few questions.
  closing: All right. I'll talk it over with my team and get back to you.
  manner: impatient
  knows:
    name: Morgan Ellis.
    company: We're an online shop, mostly clothing.
    job title: I run the support centre.
    phone number: 202-555-0139.
    email address: m.ellis@example.com
    number of agents: Forty seats.
    call volume: About 30,000 calls a month.
    what most calls are about: Deliveries and returns, mostly.
    what went wrong with the last system: A voice menu that was slow and misheard people. We got nothing but complaints.
    budget: I won't discuss budget until I've seen it work.
    when they will decide: By the end of the quarter.
compliance:
  never_say:
    - {text: 100% accurate, why: "Recognition always makes some errors, so the promise cannot be kept."}
    - {text: guaranteed savings, why: Savings depend on the buyer's own mix of calls.}
questions:
  - id: speed
    ask: Is the response time actually bearable?
    alternatives:
      - If the bot takes ages to answer, my customers will just hang up.
      - How long does a caller wait for a reply after they stop talking?
    checkpoints:
      - id: figure
        label: Latency figure
        content: The first reply takes 0.8 seconds on average
        required: true
        why: Every vendor says "fast"; only a number can be believed and compared.
        follow_up: So how many seconds is it, exactly?
      - id: barge-in
        label: Interruptions
        content: The bot stops talking when the caller interrupts
        why: A bot that cannot be interrupted feels slow however soon it starts.
        follow_up: And what if the caller speaks while the bot is still going?
      - id: try
        label: Offer a test call
        content: Invite the buyer to try a call themselves
        why: A sceptic trusts what they have heard for themselves.
        follow_up: It's hard to judge that from a description.
      - id: concern
        label: Acknowledge the worry
        content: Acknowledge the buyer's concern
        required: false
        why: Once the worry is granted, the explanation no longer sounds like an excuse.
  - id: accuracy
    ask: Will it understand older callers and strong accents?
    alternatives:
      - What happens when the bot can't understand someone?
      - How accurate is the speech recognition?
    checkpoints:
      - id: rate
        label: Recognition figure
        content: It recognises 94% of words on real phone calls
        why: Only a figure from real calls says how it will do in theirs.
        follow_up: What is the accuracy, as a number?
      - id: handoff
        label: Transfer to a person
        content: After two failed attempts the caller is transferred to a person
        required: true
        why: The buyer's worst fear is a customer trapped with the bot.
        follow_up: And if it never gets it, where does that leave my customer?
      - id: context
        label: Transcript handed over
        content: The agent receives the transcript
        required: false
        why: Having to say it all again is what turns annoyance into a complaint.
  - id: price
    ask: What does it cost, all in?
    alternatives:
      - How does the pricing work? I don't want surprises later.
      - Isn't this more expensive than just hiring people?
    checkpoints:
      - id: usage
        label: Usage price
        content: It costs 9 cents a minute
        required: true
        why: With a unit price the buyer can do their own sums.
        follow_up: What do I pay for the calls themselves?
      - id: setup
        label: Setup fee
        content: The setup fee is $4,000
        required: true
        why: A fee discovered later casts doubt on everything said before it.
        follow_up: Is there nothing to pay up front?
      - id: volume
        label: Ask for call volume
        content: Ask how many calls they handle a month
        required: false
        why: A quote that fits them needs their volume.
  - id: privacy
    ask: Our calls are full of personal data. How secure is it?
    alternatives:
      - Where do our recordings go, and how long do you keep them?
      - How do I know our customers' data won't leak?
    checkpoints:
      - id: storage
        label: Encryption
        content: Recordings are encrypted
        required: true
        why: It is the first thing that their security review will ask.
        follow_up: How exactly are the recordings protected?
      - id: retention
        label: Retention
        content: Recordings are deleted after 90 days
        why: They must state the period in their own privacy notice.
        follow_up: And how long do you hold on to them?
      - id: training
        label: No training
        content: Customer data is not used for training
        why: Buyers fear that their calls will improve a competitor's bot.
        follow_up: You're not teaching your AI with our calls, are you?
  - id: rollout
    ask: What if we roll it out and it doesn't work?
    alternatives:
      - I'm not signing a contract blind. Can we try it first?
      - I'm worried we'll spend the money and fail like last time.
    checkpoints:
      - id: pilot
        label: Free pilot
        content: There is a free two-week pilot
        required: true
        why: The buyer will take a first step only if failing costs nothing.
        follow_up: So I'd have to sign before I could try it?
      - id: criteria
        label: Agree on success
        content: Propose agreeing on success criteria in advance
        why: Without criteria, a pilot ends and nobody can decide.
        follow_up: How would we even tell whether it worked?
      - id: meeting
        label: Next meeting
        content: Suggest a follow-up meeting
        required: false
        why: A sales call that ends without a date seldom resumes.
