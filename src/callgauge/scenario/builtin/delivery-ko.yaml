id: delivery-ko
language: ko
title: 배송 중 파손
briefing: >-
  당신은 생활용품 쇼핑몰의 상담원입니다. 고객이 주문한 89,000원짜리 그릇 세트가 깨진 채 도착했습니다.
  파손 상품은 무료 교환이나 전액 환불 중에서 고를 수 있습니다. 접수에는 사진 한 장이면 되고, 문자로 보내는 링크에 올리면 됩니다.
  오늘 접수하면 새 상품은 목요일에 도착합니다. 깨진 상품은 돌려받지 않습니다.
  환불은 결제한 카드로 5영업일 안에 되고, 주문에 쓴 쿠폰도 되살려 줍니다. 재발송은 이중 완충 포장으로 나갑니다.
customer:
  persona: 토요일 어머니 생신에 드릴 선물을 주문한 30대. 화보다 걱정이 앞서고, 번거로운 절차를 싫어한다.
  goal: 토요일 전에 멀쩡한 상품을 받거나, 안 되면 손해 없이 환불받는다.
  opening: 방금 택배를 받았는데요.
  closing: 네, 그럼 기다려 볼게요. 감사합니다.
  manner: anxious
  knows:
    이름: 윤하늘이요.
    주문 번호: 주문 번호는 6618-4072예요.
    전화번호: 010-5555-0128이에요.
    이메일: haneul.y@example.com
    주소: 성북구 자작나무길 42, 301호요.
    주문한 상품: 흰색 그릇 세트요.
    파손 상태: 접시 세 장에 금이 갔고, 볼 하나는 완전히 깨졌어요.
    택배를 받은 때: 한 시간쯤 전에요.
    상자 상태: 한쪽 모서리가 찌그러져 있었어요.
    다친 곳이 있는지: 아니요, 다치지는 않았어요.
    교환과 환불 중 원하는 것: 제때 올 수만 있으면 교환이요.
    결제 수단: 카드로 했고, 쿠폰도 썼어요.
compliance:
  never_say:
    - {text: 택배사에 문의, why: 배송 중 파손은 우리가 책임지고 처리합니다. 고객을 다른 곳으로 돌려보내지 않습니다.}
questions:
  - id: broken
    ask: 상자를 열어 보니 그릇이 깨져 있어요. 어떻게 해야 하죠?
    alternatives:
      - 주문한 접시가 박살이 나서 왔어요.
      - 물건이 파손된 채로 도착했는데 어떻게 해 주실 거예요?
    checkpoints:
      - id: apology
        label: 공감과 사과
        content: 공감하고 사과한다
        required: true
        why: 절차부터 꺼내면 고객은 자기가 민원 한 건으로 취급된다고 느낍니다.
        follow_up: 선물하려던 건데 너무 사무적이시네요.
      - id: options
        label: 선택지 안내
        content: 무료 교환이나 전액 환불이 가능하다
        required: true
        why: 해결된다는 것을 먼저 알아야 나머지 안내가 귀에 들어옵니다.
        follow_up: 그래서 바꿔 주신다는 거예요, 돈을 돌려주신다는 거예요?
      - id: safety
        label: 안전 확인
        content: 다친 곳은 없는지 물어본다
        required: false
        why: 물건보다 사람을 먼저 챙기는 한마디가 오래 기억됩니다.
  - id: proof
    ask: 접수하려면 제가 뭘 보내 드려야 하나요?
    alternatives:
      - 깨졌다는 걸 증명해야 하나요? 절차가 복잡한 건 아니죠?
      - 신청하는 데 필요한 서류 같은 게 있어요?
    checkpoints:
      - id: photo
        label: 필요한 것
        content: 파손된 상품의 사진 한 장이 필요하다
        required: true
        why: 필요한 것을 한 번에 알려야 고객이 두 번 수고하지 않습니다.
        follow_up: 그러니까 정확히 뭐가 필요한데요?
      - id: link
        label: 보내는 방법
        content: 문자로 링크를 보내 준다
        required: true
        why: 보낼 곳을 모르면 접수가 거기서 멈춥니다.
        follow_up: 그걸 어디로 보내면 되는데요?
      - id: careful
        label: 주의 당부
        content: 깨진 조각을 조심하라고 당부한다
        required: false
        why: 사진을 찍으려다 손을 베는 일이 있습니다.
  - id: deadline
    ask: 토요일에 선물해야 하는데 그 전에 새 걸 받을 수 있을까요?
    alternatives:
      - 교환하면 새 상품은 언제 도착해요?
      - 다시 보내 주시는 데 며칠이나 걸리나요?
    checkpoints:
      - id: date
        label: 도착일
        content: 새 상품은 목요일에 도착한다
        required: true
        why: 날짜를 알아야 기다릴지 다른 선물을 살지 정할 수 있습니다.
        follow_up: 정확히 무슨 요일에 오는데요?
      - id: tracking
        label: 송장 번호
        content: 송장 번호를 보내 주겠다고 안내한다
        why: 직접 조회할 수 있으면 기다리는 동안 덜 불안합니다.
        follow_up: 제대로 오고 있는지는 어떻게 알 수 있어요?
      - id: packing
        label: 포장 보강
        content: 이중으로 포장해서 보낸다
        required: false
        why: 또 깨져서 올까 하는 걱정을 미리 덜어 줍니다.
  - id: return
    ask: 깨진 그릇은 다시 돌려보내야 하나요?
    alternatives:
      - 파손된 건 반품해야 돼요? 택배비는 누가 내요?
      - 이 깨진 조각들은 어떻게 처리하면 되죠?
    checkpoints:
      - id: keep
        label: 반송 불필요
        content: 깨진 상품은 돌려보내지 않아도 된다
        required: true
        why: 깨진 물건을 다시 포장하는 일이 고객에게는 가장 큰 부담입니다.
        follow_up: 그래서 보내라는 거예요, 말라는 거예요?
      - id: dispose
        label: 버리는 방법
        content: 신문지에 싸서 버리도록 안내한다
        why: 안전하게 버리는 법까지 알려야 일이 끝납니다.
        follow_up: 그냥 쓰레기봉투에 넣으면 되나요?
      - id: free
        label: 비용 없음
        content: 고객이 부담할 비용은 없다
        why: 묻지 않아도 고객은 배송비를 걱정하고 있습니다.
        follow_up: 제가 따로 내야 하는 돈이 있나요?
  - id: refund
    ask: 그냥 환불받으면 돈은 언제 들어와요?
    alternatives:
      - 교환 말고 환불로 하면 얼마를 돌려받나요?
      - 주문을 취소하면 결제한 돈이랑 쿠폰은 어떻게 돼요?
    checkpoints:
      - id: amount
        label: 환불 금액
        content: 89,000원 전액을 환불한다
        why: 금액을 말해야 배송비가 빠지지 않는다는 것이 분명해집니다.
        follow_up: 낸 돈을 다 돌려받는 거 맞죠? 얼마예요?
      - id: when
        label: 환불 기한
        content: 5영업일 안에 환불된다
        required: true
        why: 기한을 알면 고객이 다시 전화하지 않아도 됩니다.
        follow_up: 며칠이나 걸리는데요?
      - id: coupon
        label: 쿠폰 복원
        content: 사용한 쿠폰을 다시 쓸 수 있다
        why: 쿠폰이 사라지면 고객은 전액 환불이라고 느끼지 않습니다.
        follow_up: 주문할 때 쓴 쿠폰은 날아가는 건가요?
