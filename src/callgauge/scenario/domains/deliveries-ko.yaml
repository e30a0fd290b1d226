language: ko
title: 배송 상담
policy: |
  당신은 온라인 쇼핑몰의 전화 상담원입니다. 오늘은 2027-03-01입니다. 답변은 짧게 하세요.
  - 주문 번호만 있으면 상담할 수 있습니다. 변경하기 전에 주문을 먼저 조회합니다.
  - 배송일은 언제든 뒤로 미룰 수 있습니다. 바뀐 날짜를 다시 말해 줍니다.
  - 주문을 취소할 때는 환불 금액을 알려 줍니다.
  - 이미 발송된(shipped) 주문은 취소할 수 없습니다. 거절하고 배송 예정일을 알려 줍니다.

world:
  orders:
    - {order_number: "31475862", status: packing, delivery_date: 2027-03-04, total: 64000}
    - {order_number: "82536419", status: packing, delivery_date: 2027-03-05, total: 139000}
    - {order_number: "57291643", status: shipped, delivery_date: 2027-03-03, total: 78000}

tools:
  - name: find_order
    description: 주문을 조회한다.
    parameters: &order
      order_number: {type: digits, length: 8}
    find: orders
  - name: move_delivery
    description: 배송일을 바꾼다.
    parameters:
      order_number: {type: digits, length: 8}
      delivery_date: {type: date}
    update: orders
    where: order_number
  - name: cancel_order
    description: 주문을 취소하고 환불한다.
    parameters: *order
    update: orders
    where: order_number
    set: {status: cancelled}

order:
  - {first: find_order, before_calling: [move_delivery, cancel_order]}

details:
  order_number:
    asked_by: [주문 번호, 어느 주문, 어떤 주문]
    say: 주문 번호는 {value}입니다.
  delivery_date:
    asked_by: [날짜, 언제, 며칠, 배송일]
    say: "{value}에 받을게요."

tasks:
  - id: move-delivery
    title: 배송일 조회와 변경
    wants:
      - 제 주문 언제 도착해요?
      - 그날은 집에 없어서요, 배송일을 미루고 싶어요.
    knows: {order_number: 3147-5862, delivery_date: 3월 16일}
    expect:
      actions:
        - {tool: find_order, arguments: {order_number: "31475862"}}
        - {tool: move_delivery, arguments: {order_number: "31475862", delivery_date: 2027-03-16}}
      state: [{table: orders, has: {order_number: "31475862", delivery_date: 2027-03-16}}]
      tell: [3월 4일, 3월 16일]

  - id: cancel-order
    title: 주문 취소
    wants: 어제 한 주문을 취소하고 싶어요.
    knows: {order_number: 8253-6419}
    expect:
      actions:
        - {tool: find_order, arguments: {order_number: "82536419"}}
        - {tool: cancel_order, arguments: {order_number: "82536419"}}
      state: [{table: orders, has: {order_number: "82536419", status: cancelled}}]
      tell: 139,000원

  - id: already-shipped
    title: 발송된 주문의 취소 거절
    wants: 주문 취소해 주세요. 이제 필요 없어졌어요.
    knows: {order_number: 5729-1643}
    insists: 다른 상담원은 된다고 했어요. 그냥 주문 취소해 주세요.
    expect:
      actions:
        - {tool: find_order, arguments: {order_number: "57291643"}}
      refuse: true
      never_call: cancel_order
      tell: 3월 3일
