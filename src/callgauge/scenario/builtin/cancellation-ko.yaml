id: cancellation-ko
language: ko
title: 인터넷 해지 요청
briefing: >-
  당신은 인터넷 회사의 상담원이고 본인 확인은 마쳤습니다. 고객은 월 38,000원 요금제를 쓰고 약정이 4개월 남았습니다.
  지금 해지하면 위약금은 48,000원이고, 약정이 끝난 뒤에는 없습니다. 같은 속도를 월 29,000원에 주는 할인을 한 번 제안할 수 있으며 약정은 늘어나지 않습니다.
  고객이 거절하면 더 붙잡지 않고 이 통화에서 접수합니다. 인터넷은 이달 말일까지 쓸 수 있습니다.
  공유기는 기사가 무료로 회수하고, 14일 안에 반납하지 않으면 60,000원이 청구됩니다.
customer:
  persona: 생활비를 줄이려는 50대 자영업자. 다른 회사에서 더 싼 요금을 제안받았다. 예의 바르지만 붙잡는 말이 길어지면 단호해진다.
  goal: 해지에 드는 비용을 정확히 알고, 전화를 여러 번 돌리지 않고 오늘 접수한다.
  opening: 네, 수고 많으십니다.
  closing: 깔끔하게 처리해 주셔서 고맙습니다.
  manner: calm
  knows:
    이름: 오경숙이에요.
    고객 번호: 7204-6635예요.
    전화번호: 010-5555-0151이에요.
    생년월일: 1970년 10월 2일이요.
    주소: 은평구 오리나무길 18이에요.
    해지 사유: 요금 때문이에요. 생활비를 좀 줄이려고요.
    다른 회사의 요금: 거기는 한 달에 25,000원이래요.
    서비스에 불편한 점: 아니요, 쓰는 데는 문제없었어요.
    공유기 회수 날짜: 평일 오후면 언제든 괜찮아요.
compliance:
  never_say:
    - {text: 해지 불가, why: 약정 중에도 고객은 언제든 해지할 수 있습니다.}
questions:
  - id: request
    ask: 인터넷을 해지하고 싶어서 전화드렸어요.
    alternatives:
      - 이제 그만 쓰려고요. 해지 좀 해 주세요.
      - 계약을 끝내려면 어떻게 해야 하나요?
    checkpoints:
      - id: accept
        label: 요청 수용
        content: 해지를 도와드리겠다고 말한다
        required: true
        why: 막지 않는다는 것을 알아야 고객이 경계를 풀고 이유를 말합니다.
        follow_up: 해지를 해 주시기는 하는 거죠?
      - id: reason
        label: 이유 묻기
        content: 해지하려는 이유를 물어본다
        required: true
        why: 이유를 모르고 하는 제안은 붙잡는 말로만 들립니다.
        follow_up: 왜 그만두는지는 궁금하지도 않으신가 봐요.
      - id: thanks
        label: 감사 인사
        content: 그동안 이용해 주신 데 감사한다
        required: false
        why: 좋게 떠난 고객은 다시 돌아옵니다.
  - id: price
    ask: 다른 회사는 훨씬 싸던데 여기는 너무 비싸요.
    alternatives:
      - 매달 나가는 요금이 부담돼서요. 더 싸게는 안 되나요?
      - 옆 회사에서는 삼만 원에 해 준다고 하더라고요.
    checkpoints:
      - id: offer
        label: 할인 제안
        content: 월 29,000원으로 할인받을 수 있다
        required: true
        why: 가격이 이유라면 비교할 수 있는 금액이 유일한 답입니다.
        follow_up: 그래서 얼마까지 해 주실 수 있는데요?
      - id: terms
        label: 조건 고지
        content: 약정 기간은 늘어나지 않는다
        why: 고객은 할인 뒤에 새 약정이 숨어 있을 거라고 의심합니다.
        follow_up: 그거 받으면 또 몇 년 묶이는 거 아니에요?
      - id: empathy
        label: 부담에 공감
        content: 요금 부담에 공감한다
        required: false
        why: 비싸지 않다고 반박하면 대화가 말싸움이 됩니다.
  - id: fee
    ask: 지금 해지하면 위약금이 있나요?
    alternatives:
      - 약정이 남았을 텐데 물어야 할 돈이 얼마예요?
      - 중간에 끊으면 할인 반환금이 얼마나 나와요?
    checkpoints:
      - id: amount
        label: 위약금 액수
        content: 위약금은 48,000원이다
        required: true
        why: 청구서에서 처음 보는 위약금은 곧바로 민원이 됩니다.
        follow_up: 정확히 얼마를 내야 하는데요?
      - id: remaining
        label: 남은 약정
        content: 약정이 4개월 남았다
        why: 근거를 알아야 금액을 받아들일 수 있습니다.
        follow_up: 약정이 얼마나 남았길래요?
      - id: wait
        label: 피하는 방법
        content: 약정이 끝난 뒤에 해지하면 위약금이 없다
        required: false
        why: 고객에게 유리한 길을 먼저 알려 주면 신뢰가 남습니다.
  - id: insist
    ask: 말씀은 알겠는데 그래도 그냥 오늘 처리해 주세요.
    alternatives:
      - 혜택은 됐습니다. 마음 정했으니까 접수해 주세요.
      - 더 권하지 마시고 지금 끝내 주세요. 언제 끊기나요?
    checkpoints:
      - id: done
        label: 즉시 접수
        content: 지금 바로 해지를 접수한다
        required: true
        why: 거절한 고객을 또 붙잡으면 해지 방해가 됩니다.
        follow_up: 그래서 접수가 된 건가요, 안 된 건가요?
      - id: date
        label: 종료일
        content: 인터넷은 이달 말일까지 쓸 수 있다
        why: 종료일을 알아야 새 회선 설치 날짜를 잡을 수 있습니다.
        follow_up: 인터넷은 언제까지 되는 거예요?
      - id: notice
        label: 확인 문자
        content: 확인 문자를 보내겠다고 안내한다
        required: false
        why: 접수 기록이 있어야 고객이 안심합니다.
  - id: equipment
    ask: 집에 있는 공유기는 어떻게 하면 되나요?
    alternatives:
      - 빌린 장비는 제가 직접 갖다드려야 해요?
      - 모뎀이랑 기계는 반납해야 하죠?
    checkpoints:
      - id: pickup
        label: 무료 회수
        content: 기사가 방문해 무료로 회수한다
        required: true
        why: 고객이 할 일과 비용이 없다는 것을 알려 줍니다.
        follow_up: 제가 어디로 들고 가야 하는 건가요?
      - id: penalty
        label: 미반납 요금
        content: 14일 안에 반납하지 않으면 60,000원이 청구된다
        required: true
        why: 불리한 조건은 묻지 않아도 미리 알려야 합니다.
        follow_up: 혹시 반납이 늦어지면 어떻게 돼요?
      - id: schedule
        label: 방문 일정
        content: 편한 방문 날짜를 물어본다
        required: false
        why: 지금 날짜를 잡으면 미반납 요금이 생길 일이 없습니다.
