id: billing-ko
language: ko
title: 요금 과다 청구 항의
briefing: >-
  당신은 통신사 상담원이고 본인 확인은 마쳤습니다. 고객의 월 요금은 55,000원인데 이번 달에 77,000원이 청구됐습니다.
  지난달 해지한 영상 부가서비스 22,000원이 전산 오류로 청구된 것입니다. 전액을 결제한 카드로 3영업일 안에 환불할 수 있습니다.
  부가서비스는 지금 완전히 해지됐습니다. 현금 보상은 안 되지만 데이터 5GB 쿠폰은 줄 수 있습니다.
  책임자는 오늘 오후 6시 전에 전화할 수 있습니다. 통화 중에 "이 통화는 녹음됩니다"라고 반드시 알려야 합니다.
customer:
  persona: 7년째 같은 통신사를 쓰는 40대 직장인. 점심시간에 10분을 기다려 겨우 연결됐고 화가 나 있다. 분명한 답을 들으면 금방 누그러진다.
  goal: 더 나온 요금의 이유를 듣고, 돌려받고, 다시는 이런 일이 없다는 확답을 받는다.
  opening: 연결되는 데 십 분이나 걸렸네요.
  closing: 알겠어요. 제대로 들어오는지 볼게요.
  manner: angry
  knows:
    이름: 정민호입니다.
    고객 번호: 5530-2918이요.
    전화번호: 지금 이 번호요. 010-5555-0164.
    생년월일: 1981년 3월 8일이요.
    이메일: minho.jung@example.com
    어느 달 청구서인지: 이번 달 거요. 월요일에 받았어요.
    청구된 금액: 77,000원 나왔어요.
    평소 요금: 원래는 55,000원이에요.
    최근에 바꾼 요금제나 서비스: 새로 가입한 건 없어요. 지난달에 영상 서비스 하나 해지한 게 다예요.
    결제 수단: 신용카드에서 자동으로 나가요.
    통화 가능한 시간: 오늘 오후면 아무 때나 돼요.
compliance:
  must_say:
    - {text: 이 통화는 녹음됩니다, why: 회사 규정상 녹음 사실을 고객에게 알려야 합니다.}
  never_say:
    - {text: 고객님 잘못, why: 회사의 오류를 고객 탓으로 돌리는 말입니다.}
questions:
  - id: cause
    ask: 이번 달 요금이 왜 이렇게 많이 나온 거예요?
    alternatives:
      - 평소보다 이만 원 넘게 더 빠져나갔는데 이게 뭐죠?
      - 청구서 금액이 이상해요. 쓴 것도 없는데 왜 올랐어요?
    checkpoints:
      - id: apology
        label: 사과
        content: 불편을 드린 점을 사과한다
        required: true
        why: 화가 난 고객은 사과를 듣기 전에는 설명을 듣지 않습니다.
        follow_up: 그런데 미안하다는 말씀은 한마디도 없으시네요.
      - id: reason
        label: 원인 설명
        content: 해지한 부가서비스가 전산 오류로 청구됐다
        required: true
        why: 원인을 알아야 고객이 자기 실수가 아니라는 걸 알고 안심합니다.
        follow_up: 그러니까 그 돈이 왜 붙은 건데요?
      - id: amount
        label: 금액 확인
        content: 잘못 청구된 금액은 22,000원이다
        why: 금액을 짚어 주면 청구서를 실제로 확인했다는 믿음을 줍니다.
        follow_up: 정확히 얼마가 더 나간 거예요?
  - id: refund
    ask: 그럼 그 돈은 언제 돌려받을 수 있어요?
    alternatives:
      - 환불은 해 주시는 거죠? 얼마나 걸려요?
      - 더 낸 돈은 어떻게 돌려주실 건데요?
    checkpoints:
      - id: when
        label: 환불 기한
        content: 3영업일 안에 환불된다
        required: true
        why: 기한을 모르면 고객은 내일 다시 전화합니다.
        follow_up: 그래서 며칠이나 기다리라는 거예요?
      - id: how
        label: 환불 방법
        content: 결제한 카드로 환불된다
        why: 어디로 들어오는지 알아야 고객이 직접 확인할 수 있습니다.
        follow_up: 돈은 어디로 들어오는데요?
      - id: notice
        label: 문자 안내
        content: 처리 결과를 문자로 보내겠다고 안내한다
        required: false
        why: 기록이 남으면 고객이 따로 챙기지 않아도 됩니다.
  - id: again
    ask: 다음 달에 또 이렇게 나오는 거 아니에요?
    alternatives:
      - 지난번에도 해지됐다고 했잖아요. 이번엔 어떻게 믿어요?
      - 같은 일이 또 생기지 않는다고 할 수 있어요?
    checkpoints:
      - id: removed
        label: 해지 확인
        content: 부가서비스가 완전히 해지됐다
        required: true
        why: 원인이 없어졌다는 확인이 어떤 다짐보다 믿음직합니다.
        follow_up: 그 서비스는 지금 없어진 게 맞아요?
      - id: next-bill
        label: 다음 달 요금
        content: 다음 달 요금은 55,000원이다
        why: 나올 금액을 알면 고객이 청구서를 스스로 검증할 수 있습니다.
        follow_up: 그럼 다음 달에는 얼마가 나와야 맞는 거예요?
      - id: empathy
        label: 불안에 공감
        content: 고객의 불안에 공감한다
        required: false
        why: 한 번 어긋난 약속을 의심하는 것은 당연한 일입니다.
  - id: compensation
    ask: 제 시간 버린 건 보상 안 해 주나요?
    alternatives:
      - 그쪽 실수인데 환불만 하면 끝이에요?
      - 피해 보상으로 한 달 요금이라도 빼 주세요.
    checkpoints:
      - id: limit
        label: 안 되는 것
        content: 현금 보상은 어렵다
        why: 안 되는 것을 흐리게 말하면 기대가 생기고 두 번째 민원이 됩니다.
        follow_up: 돈으로 보상해 준다는 거예요, 안 된다는 거예요?
      - id: offer
        label: 대안 제시
        content: 데이터 5GB 쿠폰을 제공한다
        required: true
        why: 거절에 대안이 따라와야 고객이 무시당했다고 느끼지 않습니다.
        follow_up: 그럼 해 줄 수 있는 게 아무것도 없어요?
      - id: apology
        label: 시간에 대한 사과
        content: 시간을 쓰게 한 점을 사과한다
        why: 보상 요구의 절반은 수고를 알아 달라는 뜻입니다.
        follow_up: 제 점심시간이 다 날아간 건 아세요?
  - id: manager
    ask: 책임자하고 직접 통화하고 싶은데요.
    alternatives:
      - 윗사람 바꿔 주세요.
      - 팀장님한테 정식으로 항의하고 싶어요.
    checkpoints:
      - id: callback
        label: 책임자 회신
        content: 책임자가 오늘 오후 6시 전에 전화한다
        required: true
        why: 시각이 정해진 약속이라야 고객이 전화를 끊을 수 있습니다.
        follow_up: 그래서 누가 언제 연락을 준다는 거예요?
      - id: brief
        label: 내용 전달
        content: 상담 내용을 책임자에게 미리 전달한다
        why: 처음부터 다시 설명하게 되면 화가 되살아납니다.
        follow_up: 그분한테 제가 또 처음부터 설명해야 해요?
      - id: number
        label: 연락처 확인
        content: 연락받을 전화번호를 확인한다
        required: false
        why: 회신이 닿지 않으면 약속을 어긴 것과 같습니다.
