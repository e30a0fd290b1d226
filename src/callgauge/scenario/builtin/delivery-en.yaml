id: delivery-en
language: en
title: A damaged delivery
briefing: >-
  You work for an online homeware shop. The customer's $89 dinner set arrived broken. They may
  choose a free replacement or a full refund. A claim needs one photo, uploaded at a link that you
  send by text. A replacement ordered today arrives on Thursday, double-boxed. Broken items are not
  sent back. A refund reaches their card within 5 business days, and the coupon that they used is
  restored.
customer:
  persona: Ordered the set for their mother's birthday on Saturday. More anxious than angry, and hates paperwork.
  goal: Get an intact set before Saturday or, failing that, all the money back.
  opening: I've just had a parcel from you.
  closing: Okay, I'll look out for it. Thank you.
  manner: anxious
  knows:
    name: Casey Lindqvist.
    order number: The order number is 6618-4072.
    phone number: 202-555-0128.
    email address: casey.l@example.com
    address: 42 Birch Street, flat 3.
    what was ordered: The white dinner set.
    what is damaged: Three plates are cracked, and a bowl is in pieces.
    when the parcel came: About an hour ago.
    state of the box: One corner was crushed.
    whether anyone was hurt: No, nobody's hurt.
    replacement or refund: A replacement, if it can get here in time.
    payment method: I paid by card, with a coupon.
compliance:
  never_say:
    - {text: contact the courier, why: Damage in transit is ours to put right; the customer is not sent elsewhere.}
questions:
  - id: broken
    ask: I opened the box and the plates are broken. What do I do?
    alternatives:
      - The dinner set I ordered turned up smashed.
      - My order arrived damaged. What are you going to do about it?
    checkpoints:
      - id: apology
        label: Empathy and apology
        content: Empathise and apologise
        required: true
        why: Starting with procedure makes the customer feel like a ticket.
        follow_up: This was meant to be a present, you know.
      - id: options
        label: The options
        content: They can have a free replacement or a full refund
        required: true
        why: They can take in the details only once they know it will be put right.
        follow_up: So are you replacing it, or giving me my money back?
      - id: safety
        label: Check for injury
        content: Ask whether anyone was hurt
        required: false
        why: Putting the person before the parcel is what they will remember.
  - id: proof
    ask: What do I need to send you to make a claim?
    alternatives:
      - Do I have to prove it was broken? I hope this isn't complicated.
      - Is there a form or any paperwork to fill in?
    checkpoints:
      - id: photo
        label: What is needed
        content: A photo of the damage is needed
        required: true
        why: Told everything at once, they need do it only once.
        follow_up: So what exactly do you need from me?
      - id: link
        label: How to send it
        content: A link will be sent by text
        required: true
        why: If they do not know where to send it, the claim stops there.
        follow_up: And where do I send that?
      - id: careful
        label: A word of caution
        content: Warn them to be careful of sharp pieces
        required: false
        why: People cut themselves arranging the pieces for a photo.
  - id: deadline
    ask: It's a gift for Saturday. Can I get a new one before then?
    alternatives:
      - If I take the replacement, when will it arrive?
      - How many days does it take to send another?
    checkpoints:
      - id: date
        label: Arrival day
        content: The replacement arrives on Thursday
        required: true
        why: They need the day to choose between waiting and buying something else.
        follow_up: Which day will it come, exactly?
      - id: tracking
        label: Tracking
        content: Promise to send a tracking number
        why: Waiting is easier when they can check for themselves.
        follow_up: How will I know it's really on its way?
      - id: packing
        label: Better packing
        content: The replacement will be double-boxed
        required: false
        why: They are already wondering whether it will break again.
  - id: return
    ask: Do I have to send the broken plates back?
    alternatives:
      - Do you want the damaged set returned? Who pays the postage?
      - What am I supposed to do with all these pieces?
    checkpoints:
      - id: keep
        label: No return
        content: They do not need to return the broken items
        required: true
        why: Repacking broken china is the chore that they dread most.
        follow_up: So do I send it back or not?
      - id: dispose
        label: Safe disposal
        content: Advise wrapping the pieces before throwing them away
        why: The job is not done until the pieces are safely gone.
        follow_up: Can I just tip it all in the bin?
      - id: free
        label: No cost
        content: There is no cost to the customer
        why: They are wondering about charges, whether or not they ask.
        follow_up: Is any of this going to cost me?
  - id: refund
    ask: If I just take a refund, when would I get the money?
    alternatives:
      - How much do I get back if I choose a refund instead?
      - If I cancel the order, what happens to my payment and my coupon?
    checkpoints:
      - id: amount
        label: Refund amount
        content: The full $89 is refunded
        why: The amount makes it plain that nothing is kept for shipping.
        follow_up: I'd get all of it back? How much is that?
      - id: when
        label: Refund deadline
        content: The refund takes up to 5 business days
        required: true
        why: With a deadline they need not call again.
        follow_up: How many days does that take?
      - id: coupon
        label: Coupon restored
        content: The coupon can be used again
        why: If the coupon is lost, the refund does not feel full.
        follow_up: And do I lose the coupon I used?
