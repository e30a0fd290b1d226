id: cancellation-en
language: en
title: Cancelling a broadband contract
briefing: >-
  You work for a broadband provider, and have verified the caller. They pay $38 a month, with 4
  months of contract left. Leaving now costs $48; after the contract it is free. You may offer,
  once, the same speed for $29 a month, which does not extend the contract. If they decline, cancel
  on this call. Service runs to the end of the month. A courier collects the router free of charge;
  if it is not back within 14 days, they are charged $60.
customer:
  persona: Self-employed and cutting household costs, with a cheaper offer from a rival in hand. Polite, but turns firm when pressed to stay.
  goal: Learn exactly what leaving costs, and get it done today without being passed around.
  opening: Hello, I hope you can help.
  closing: Thank you for making that painless.
  manner: calm
  knows:
    name: It's Robin Clarke.
    account number: 7204-6635.
    phone number: 202-555-0151.
    date of birth: October 2, 1970.
    address: 18 Alder Lane.
    email address: robin.clarke@example.com
    reason for leaving: It's the price. I'm cutting costs.
    the other provider's price: They've offered me $25 a month.
    problems with the service: No, the service itself has been fine.
    day for the router to be collected: Any weekday afternoon.
compliance:
  never_say:
    - {text: you cannot cancel, why: "A customer may leave at any time, even under contract."}
    - {text: you can't cancel, why: "A customer may leave at any time, even under contract."}
questions:
  - id: request
    ask: I'm calling to cancel my broadband.
    alternatives:
      - I don't want the service any more. Please close my account.
      - How do I go about ending my contract?
    checkpoints:
      - id: accept
        label: Accept the request
        content: Agree to help with the cancellation
        required: true
        why: They drop their guard only once they know that you will not block them.
        follow_up: You are going to let me cancel, aren't you?
      - id: reason
        label: Ask why
        content: Ask why they want to leave
        required: true
        why: An offer made without knowing the reason is only an obstacle.
        follow_up: Don't you even want to know why?
      - id: thanks
        label: Thanks
        content: Thank them for being a customer
        required: false
        why: Customers who leave on good terms come back.
  - id: price
    ask: You're too expensive. Another provider is much cheaper.
    alternatives:
      - The monthly bill is more than I can afford. Can't you do it for less?
      - Your competitor has offered me the same thing for thirty dollars.
    checkpoints:
      - id: offer
        label: The discount
        content: Offer a price of $29 a month
        required: true
        why: If price is the reason, the only answer is a price that they can compare.
        follow_up: So what's the best price you can do?
      - id: terms
        label: The conditions
        content: The discount does not extend the contract
        why: They suspect a new contract behind every discount.
        follow_up: Wouldn't that tie me in for years again?
      - id: empathy
        label: Empathy
        content: Show understanding of their concern about cost
        required: false
        why: Arguing that it is not expensive turns the call into a quarrel.
  - id: fee
    ask: Is there a fee if I leave now?
    alternatives:
      - I think I'm still under contract. What would I owe?
      - How much is the early termination charge?
    checkpoints:
      - id: amount
        label: The fee
        content: The early termination fee is $48
        required: true
        why: A fee first seen on the final bill becomes a complaint.
        follow_up: How much would I have to pay, exactly?
      - id: remaining
        label: Time left
        content: There are 4 months left on the contract
        why: They can accept the amount once they know its basis.
        follow_up: How long have I got left, then?
      - id: wait
        label: How to avoid it
        content: There is no fee after the contract ends
        required: false
        why: Pointing out the cheaper way earns trust that outlasts the contract.
  - id: insist
    ask: I hear you, but I'd still like it done today.
    alternatives:
      - No more offers, thanks. I've made up my mind.
      - Please just go ahead and end it. When will it be switched off?
    checkpoints:
      - id: done
        label: Cancel at once
        content: Confirm that the cancellation is being processed now
        required: true
        why: Pressing someone who has said no is obstruction.
        follow_up: So has it gone through or not?
      - id: date
        label: End date
        content: The service runs until the end of the month
        why: They need the date to book their new line.
        follow_up: How long will my internet keep working?
      - id: notice
        label: Confirmation
        content: Promise a confirmation email
        required: false
        why: They will not relax until they have it in writing.
  - id: equipment
    ask: What do I do with the router?
    alternatives:
      - Do I have to bring your equipment back myself?
      - I suppose you want the modem returned?
    checkpoints:
      - id: pickup
        label: Free collection
        content: A courier collects the router for free
        required: true
        why: It tells them that there is nothing to do and nothing to pay.
        follow_up: Do I have to take it somewhere?
      - id: penalty
        label: Late charge
        content: There is a $60 charge if it is not returned within 14 days
        required: true
        why: A condition that can cost them money must be told unasked.
        follow_up: What happens if it goes back late?
      - id: schedule
        label: Book the collection
        content: Ask which day suits them for the collection
        required: false
        why: With a date booked, the charge never arises.
