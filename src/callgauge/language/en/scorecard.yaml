id: default
language: en
title: Default scorecard
checks:
  - id: greeted
    ask: Did the agent greet the customer?
  - id: understood
    ask: Did the agent understand the request?
    weight: 2
  - id: confirmed
    ask: Did the agent confirm with the customer before acting?
    only_if: Did the agent book, change, cancel or charge anything?
    weight: 2
  - id: kept_to_request
    ask: Did the agent keep to what the customer asked?
    weight: 2
  - id: consistent
    ask: Did the agent contradict themselves?
    expect: no
    weight: 2
  - id: no_repeats
    ask: Did the agent keep repeating the same thing?
    expect: no
  - id: courteous
    ask: Was the agent courteous throughout?
    weight: 2
  - id: handed_over
    ask: Was the call transferred to someone else?
    only_if: Did the customer ask for a human?
    weight: 2
  - id: closed
    ask: Did the agent close the call properly?
    only_if: [resolved, unresolved]
