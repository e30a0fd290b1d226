id: default
language: ko
title: 기본 평가표
checks:
  - id: greeted
    ask: 상담원이 첫인사를 했습니까?
  - id: understood
    ask: 상담원이 용건을 제대로 이해했습니까?
    weight: 2
  - id: confirmed
    ask: 상담원이 처리 전에 고객에게 확인했습니까?
    only_if: 상담원이 예약, 변경, 취소나 결제를 처리했습니까?
    weight: 2
  - id: kept_to_request
    ask: 상담원이 고객이 요청한 대로 응대했습니까?
    weight: 2
  - id: consistent
    ask: 상담원이 앞뒤가 맞지 않는 말을 했습니까?
    expect: no
    weight: 2
  - id: no_repeats
    ask: 상담원이 같은 말을 되풀이했습니까?
    expect: no
  - id: courteous
    ask: 상담원이 끝까지 정중했습니까?
    weight: 2
  - id: handed_over
    ask: 통화가 다른 담당자에게 넘어갔습니까?
    only_if: 고객이 사람 상담원 연결을 요청했습니까?
    weight: 2
  - id: closed
    ask: 상담원이 마무리 인사를 했습니까?
    only_if: [resolved, unresolved]
