id: callbot-ko
language: ko
title: 콜봇 도입 상담
briefing: >-
  당신은 콜봇 회사의 영업 담당자입니다. 첫 응답은 평균 0.8초이고, 고객이 말을 끊으면 봇이 바로 멈춥니다.
  전화 음성 인식률은 94%이며, 두 번 못 알아들으면 대화 내용과 함께 상담원에게 넘깁니다.
  요금은 통화 1분에 120원, 구축비는 500만 원이고 구축에는 6주가 걸립니다. 녹취는 암호화해 국내 서버에 두고
  90일 뒤 삭제하며, 학습에는 쓰지 않습니다. 2주 무료 시범 운영을 제안할 수 있습니다.
customer:
  persona: 상담원 40명을 둔 온라인 쇼핑몰의 고객센터장. 재작년에 들인 음성 ARS로 민원만 늘어 영업 담당자의 말을 쉽게 믿지 않는다. 말이 짧고 숫자를 따진다.
  goal: 이번 콜봇은 정말 쓸 만한지, 위험 부담 없이 확인할 방법이 있는지 알아낸다.
  opening: 자료는 봤습니다. 예전에 한 번 크게 데어서 몇 가지만 확인할게요.
  closing: 알겠습니다. 내부에서 검토해 보고 연락드리죠.
  manner: impatient
  knows:
    이름: 한지원입니다.
    회사: 의류를 파는 온라인 쇼핑몰입니다.
    직책: 고객센터장입니다.
    전화번호: 010-5555-0139입니다.
    이메일: jw.han@example.com
    상담원 수: 40명입니다.
    통화량: 한 달에 3만 건쯤 됩니다.
    주된 문의 유형: 대부분 배송하고 반품 문의입니다.
    예전 시스템의 문제: 음성 ARS였는데 느리고 말을 못 알아들어서 민원만 늘었습니다.
    예산: 예산은 되는 걸 보고 나서 얘기하죠.
    도입 시기: 이번 분기 안에 정할 겁니다.
compliance:
  never_say:
    - {text: 100% 정확, why: 음성 인식에는 언제나 오류가 있어 지킬 수 없는 약속입니다.}
    - {text: 절감 보장, why: 절감 폭은 고객사의 통화 구성에 따라 달라집니다.}
questions:
  - id: speed
    ask: 응답 속도가 실제로 견딜 만한가요?
    alternatives:
      - 봇이 대답하는 데 한참 걸리면 고객이 그냥 끊어 버릴 텐데요.
      - 말 끝나고 몇 초나 기다려야 답이 나옵니까?
    checkpoints:
      - id: figure
        label: 체감 지연 수치
        content: 첫 응답은 평균 0.8초다
        required: true
        why: 빠르다는 말은 누구나 하므로 숫자가 있어야 믿고 비교할 수 있습니다.
        follow_up: 그래서 정확히 몇 초라는 건가요?
      - id: barge-in
        label: 끼어들기 처리
        content: 고객이 말을 끊으면 봇이 바로 멈춘다
        why: 말을 끊을 수 없는 봇은 아무리 빨라도 답답하게 느껴집니다.
        follow_up: 봇이 안내하는 도중에 고객이 말을 하면 어떻게 되죠?
      - id: try
        label: 직접 확인 제안
        content: 직접 전화해서 확인해 보도록 제안한다
        why: 의심이 많은 고객은 설명보다 직접 겪은 것을 믿습니다.
        follow_up: 말씀만 들어서는 감이 안 오는데요.
      - id: concern
        label: 우려에 공감
        content: 고객의 걱정에 공감한다
        required: false
        why: 걱정을 먼저 인정하면 뒤에 오는 설명이 변명으로 들리지 않습니다.
  - id: accuracy
    ask: 어르신이나 사투리 쓰는 고객 말도 제대로 알아듣나요?
    alternatives:
      - 봇이 고객 말을 못 알아들으면 어떻게 됩니까?
      - 음성 인식은 얼마나 정확한가요?
    checkpoints:
      - id: rate
        label: 인식률 수치
        content: 전화 음성 인식률은 94%다
        why: 실제 전화에서 잰 숫자라야 현장에서의 성능을 가늠할 수 있습니다.
        follow_up: 인식률이 숫자로 얼마나 나옵니까?
      - id: handoff
        label: 상담원 연결
        content: 두 번 못 알아들으면 상담원에게 연결한다
        required: true
        why: 센터장이 가장 두려워하는 것은 고객이 봇에 갇히는 일입니다.
        follow_up: 끝까지 못 알아들으면 고객은 어떻게 되는데요?
      - id: context
        label: 대화 내용 전달
        content: 대화 내용이 상담원에게 전달된다
        required: false
        why: 같은 말을 두 번 하게 만드는 순간 불만이 커집니다.
  - id: price
    ask: 비용은 전부 해서 얼마나 듭니까?
    alternatives:
      - 요금 체계가 어떻게 되나요? 나중에 딴소리 나오는 건 싫습니다.
      - 가격이 상담원 쓰는 것보다 비싼 거 아닌가요?
    checkpoints:
      - id: usage
        label: 통화 요금
        content: 요금은 통화 1분에 120원이다
        required: true
        why: 단가를 알아야 고객이 자기 통화량으로 계산해 볼 수 있습니다.
        follow_up: 쓰는 만큼 내는 요금은 얼마인데요?
      - id: setup
        label: 구축비
        content: 구축비는 500만 원이다
        required: true
        why: 초기 비용을 나중에 알게 되면 앞서 한 말까지 의심받습니다.
        follow_up: 처음에 따로 드는 돈은 없습니까?
      - id: volume
        label: 통화량 확인
        content: 한 달 통화량을 물어본다
        required: false
        why: 통화량을 알아야 그 회사에 맞는 견적을 낼 수 있습니다.
  - id: privacy
    ask: 통화 녹음에 개인정보가 다 들어 있는데 보안은 괜찮은가요?
    alternatives:
      - 우리 고객 녹취는 어디에 얼마나 보관됩니까?
      - 고객 데이터가 밖으로 새지 않는다고 어떻게 믿죠?
    checkpoints:
      - id: storage
        label: 보관 방식
        content: 녹취는 암호화해서 국내 서버에 보관한다
        required: true
        why: 보안 심사에서 가장 먼저 묻는 것이 보관 장소와 암호화입니다.
        follow_up: 녹음 파일이 정확히 어디에 어떻게 저장되는데요?
      - id: retention
        label: 보관 기간
        content: 녹취는 90일 뒤에 삭제한다
        why: 파기 시점은 고객사의 개인정보 처리방침에 그대로 들어갑니다.
        follow_up: 그걸 언제까지 갖고 계시는 겁니까?
      - id: training
        label: 학습 미사용
        content: 고객 데이터를 학습에 쓰지 않는다
        why: 우리 데이터가 남의 봇을 키운다는 걱정을 덜어 줍니다.
        follow_up: 우리 통화로 인공지능을 훈련시키는 건 아니고요?
  - id: rollout
    ask: 도입했다가 효과가 없으면 어떡합니까?
    alternatives:
      - 계약부터 하기는 부담스러운데 먼저 써 볼 수는 없나요?
      - 지난번처럼 돈만 쓰고 실패할까 봐 걱정입니다.
    checkpoints:
      - id: pilot
        label: 무료 시범 운영
        content: 2주 동안 무료로 시범 운영할 수 있다
        required: true
        why: 실패해도 잃을 것이 없어야 고객이 첫걸음을 뗍니다.
        follow_up: 결국 계약을 해야 써 볼 수 있다는 말씀인가요?
      - id: criteria
        label: 성공 기준 합의
        content: 성공 기준을 미리 함께 정하자고 제안한다
        why: 기준이 없으면 시범 운영이 끝나도 결정을 내릴 수 없습니다.
        follow_up: 효과가 있는지 없는지는 뭘 보고 판단하죠?
      - id: meeting
        label: 다음 약속
        content: 다음 미팅 일정을 제안한다
        required: false
        why: 날짜 없이 끝난 상담은 대개 다시 이어지지 않습니다.
