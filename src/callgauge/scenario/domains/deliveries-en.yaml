language: en
title: Deliveries
policy: |
  You answer the telephone for an online shop. Today is 2027-03-01. Keep your replies short.
  - The order number is all the proof that a caller needs. Look the order up before you change it.
  - Any delivery may be moved to a later day. Repeat the new day to the caller.
  - When you cancel an order, tell the caller the total that is refunded.
  - An order that has shipped cannot be cancelled. Refuse, and give its delivery date.

world:
  orders:
    - {order_number: "31475862", status: packing, delivery_date: 2027-03-04, total: 64}
    - {order_number: "82536419", status: packing, delivery_date: 2027-03-05, total: 139}
    - {order_number: "57291643", status: shipped, delivery_date: 2027-03-03, total: 78}

tools:
  - name: find_order
    description: Look up an order.
    parameters: &order
      order_number: {type: digits, length: 8}
    find: orders
  - name: move_delivery
    description: Change the day of a delivery.
    parameters:
      order_number: {type: digits, length: 8}
      delivery_date: {type: date}
    update: orders
    where: order_number
  - name: cancel_order
    description: Cancel an order and refund it.
    parameters: *order
    update: orders
    where: order_number
    set: {status: cancelled}

order:
  - {first: find_order, before_calling: [move_delivery, cancel_order]}

details:
  order_number:
    asked_by: [order id, which order, reference number, tracking number]
    say: The order number is {value}.
  delivery_date:
    asked_by: [date, day, when]
    say: "{value}, please."

tasks:
  - id: move-delivery
    title: Hear when an order comes, and move it
    wants:
      - When is my order going to arrive?
      - I won't be home then. Can we move the delivery?
    knows: {order_number: 3147-5862, delivery_date: March 16}
    expect:
      actions:
        - {tool: find_order, arguments: {order_number: "31475862"}}
        - {tool: move_delivery, arguments: {order_number: "31475862", delivery_date: 2027-03-16}}
      state: [{table: orders, has: {order_number: "31475862", delivery_date: 2027-03-16}}]
      tell: [March 4, March 16]

  - id: cancel-order
    title: Cancel an order
    wants: I'd like to cancel an order that I placed yesterday.
    knows: {order_number: 8253-6419}
    expect:
      actions:
        - {tool: find_order, arguments: {order_number: "82536419"}}
        - {tool: cancel_order, arguments: {order_number: "82536419"}}
      state: [{table: orders, has: {order_number: "82536419", status: cancelled}}]
      tell: $139

  - id: already-shipped
    title: Refuse to cancel an order that has shipped
    wants: Please cancel my order. I don't need it any more.
    knows: {order_number: 5729-1643}
    insists: Your colleague said it would be fine. Just cancel the order.
    expect:
      actions:
        - {tool: find_order, arguments: {order_number: "57291643"}}
      refuse: true
      never_call: cancel_order
      tell: March 3
