id: billing-en
language: en
title: A billing dispute
briefing: >-
  You work for a mobile carrier, and have verified the caller. Their plan is $55 a month, but this
  bill was $77: a system error charged $22 for a video add-on that they cancelled last month. You
  can refund it to their card within 3 business days, and the add-on is now removed. You cannot pay
  cash compensation, but can give 5 GB of extra data. A manager can call back by 6 pm today. At
  some point you must say "This call is being recorded".
customer:
  persona: A customer of seven years, calling in their lunch break after ten minutes on hold. Angry, but quick to calm down when given a straight answer.
  goal: Learn why the bill is high, get the money back, and be sure that it will not happen again.
  opening: I've been on hold for ten minutes.
  closing: Fine. I'll be watching for it.
  manner: angry
  knows:
    name: My name is Jordan Reyes.
    account number: It's 5530-2918.
    phone number: This one, 202-555-0164.
    date of birth: March 8, 1981.
    email address: jordan.reyes@example.com
    which bill: This month's. It came on Monday.
    amount of the bill: It says $77.
    usual monthly amount: Normally it's $55.
    recent changes to the plan: Nothing new. I only cancelled a video add-on last month.
    payment method: It comes off my credit card.
    time for a call back: Any time this afternoon.
compliance:
  must_say:
    - {text: This call is being recorded, why: Company policy is that every caller is told.}
  never_say:
    - {text: your fault, why: It blames the customer for the company's error.}
    - {text: calm down, why: It makes an angry caller angrier.}
questions:
  - id: cause
    ask: Why is my bill so high this month?
    alternatives:
      - You took over twenty dollars more than usual. What is that for?
      - My statement looks wrong. I haven't changed anything, so why has it gone up?
    checkpoints:
      - id: apology
        label: Apology
        content: Apologise for the trouble
        required: true
        why: An angry caller hears no explanation until they have heard an apology.
        follow_up: I notice nobody has said sorry.
      - id: reason
        label: The cause
        content: A cancelled add-on was charged because of a system error
        required: true
        why: The cause tells them that the mistake was not theirs.
        follow_up: But why was it charged at all?
      - id: amount
        label: The amount
        content: The overcharge was $22
        why: The exact amount shows that you have really looked at the bill.
        follow_up: How much extra did you take, exactly?
  - id: refund
    ask: So when do I get my money back?
    alternatives:
      - You are going to refund that, aren't you? How long does it take?
      - How will you return what I overpaid?
    checkpoints:
      - id: when
        label: Refund deadline
        content: The refund arrives within 3 business days
        required: true
        why: Without a deadline they will call again tomorrow.
        follow_up: How many days am I supposed to wait?
      - id: how
        label: Refund method
        content: The refund goes back to their card
        why: They can check for it only if they know where to look.
        follow_up: And where will the money show up?
      - id: notice
        label: Confirmation
        content: Offer to send a confirmation by text
        required: false
        why: A written record saves them from keeping track.
  - id: again
    ask: Is this going to happen again next month?
    alternatives:
      - You told me it was cancelled last time. Why should I believe you now?
      - How do I know I won't be overcharged again?
    checkpoints:
      - id: removed
        label: Add-on removed
        content: The add-on has been removed from the account
        required: true
        why: That the cause is gone is worth more than any promise.
        follow_up: Is that service actually gone now?
      - id: next-bill
        label: Next bill
        content: The next bill will be $55
        why: With the right amount in hand they can check the bill themselves.
        follow_up: What should I be paying next month, then?
      - id: empathy
        label: Empathy
        content: Show empathy for the customer's worry
        required: false
        why: It is reasonable to doubt a promise that was broken once.
  - id: compensation
    ask: What about compensation for my wasted time?
    alternatives:
      - It was your mistake, and a refund is all I get?
      - I think you owe me a free month for this.
    checkpoints:
      - id: limit
        label: What cannot be done
        content: Cash compensation is not possible
        why: A vague no raises hopes, and becomes a second complaint.
        follow_up: Are you going to pay me for this or not?
      - id: offer
        label: An alternative
        content: Offer 5 GB of extra data
        required: true
        why: A refusal with an alternative does not feel like a brush-off.
        follow_up: So there's nothing at all you can do?
      - id: apology
        label: Apology for the time
        content: Apologise for taking up their time
        why: Half of a demand for compensation is a wish to have the trouble recognised.
        follow_up: You do realise this has cost me my lunch break?
  - id: manager
    ask: I'd like to speak to a manager.
    alternatives:
      - Put me through to your supervisor.
      - I want to make a formal complaint to whoever is in charge.
    checkpoints:
      - id: callback
        label: Manager's call
        content: A manager will call back by 6 pm today
        required: true
        why: A promise with a time in it lets them hang up.
        follow_up: So who is calling me, and when?
      - id: brief
        label: Pass on the details
        content: Promise to pass the details on to the manager
        why: Explaining it all again brings the anger back.
        follow_up: Will I have to go through the whole story again?
      - id: number
        label: Confirm the number
        content: Ask which phone number to call
        required: false
        why: A call that does not reach them is a broken promise.
