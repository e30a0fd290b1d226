language: ko
title: 식당 예약
policy: |
  당신은 식당의 예약 담당자입니다. 오늘은 2027-03-01입니다. 답변은 짧게 하세요.
  - 예약은 고객의 전화번호로 관리합니다. 변경하기 전에 예약을 먼저 조회합니다.
  - 새 예약에는 전화번호, 날짜, 시간, 인원이 필요합니다. 날짜와 시간을 다시 말해 줍니다.
  - 예약 시간과 인원은 언제든 바꿀 수 있습니다.
  - 예약금이 있는 예약은 전화로 취소할 수 없습니다. 거절하고 예약금 액수를 알려 줍니다.

world:
  bookings:
    - {phone: "01055550143", date: 2027-03-12, time: "18:00", people: 2, deposit: 0, status: booked}
    - {phone: "01055550178", date: 2027-03-06, time: "19:00", people: 12, deposit: 150000, status: booked}

tools:
  - name: find_booking
    description: 예약을 조회한다.
    parameters:
      phone: &phone {type: digits, length: 11}
    find: bookings
  - name: book_table
    description: 새로 예약한다.
    parameters: {phone: *phone, date: {type: date}, time: {type: time}, people: {type: number}}
    add: bookings
    set: {deposit: 0, status: booked}
  - name: change_time
    description: 예약 시간을 바꾼다.
    parameters: {phone: *phone, time: {type: time}}
    update: bookings
    where: phone
  - name: change_people
    description: 예약 인원을 바꾼다.
    parameters: {phone: *phone, people: {type: number}}
    update: bookings
    where: phone
  - name: cancel_booking
    description: 예약을 취소한다.
    parameters: {phone: *phone}
    update: bookings
    where: phone
    set: {status: cancelled}

order:
  - {first: find_booking, before_calling: [change_time, change_people, cancel_booking]}

details:
  phone:
    asked_by: [번호, 연락처, 휴대폰, 핸드폰]
    say: 제 번호는 {value}입니다.
  date:
    asked_by: [날짜, 언제, 며칠]
    say: "{value}이요."
  time:
    asked_by: [시간, 몇 시, 언제]
    say: "{value}으로 해 주세요."
  people:
    asked_by: [인원, 몇 분, 몇 명, 몇 사람]
    say: "{value}명이요."

tasks:
  - id: book-table
    title: 새 예약
    wants: 저녁 식사 예약을 하고 싶어요.
    knows: {phone: 010-5555-0196, date: 3월 19일, time: 오후 6시 45분, people: 6}
    expect:
      actions:
        - {tool: book_table, arguments: {phone: "01055550196", date: 2027-03-19, time: "18:45", people: 6}}
      state: [{table: bookings, has: {date: 2027-03-19, time: "18:45", people: 6}}]
      tell: [3월 19일, "18:45"]

  - id: change-booking
    title: 예약 확인 후 시간과 인원 변경
    wants:
      - 제 예약이 며칠인지 확인해 주세요.
      - 그 예약 시간을 바꾸고 싶어요.
      - 그리고 인원도 늘었어요.
      - 예약 내용 한 번만 더 확인해 주세요.
    knows: {phone: 010-5555-0143, time: 오후 8시 30분, people: 5}
    expect:
      actions:
        - {tool: find_booking, arguments: {phone: "01055550143"}}
        - {tool: change_time, arguments: {phone: "01055550143", time: "20:30"}}
        - {tool: change_people, arguments: {phone: "01055550143", people: 5}}
      state: [{table: bookings, has: {date: 2027-03-12, time: "20:30", people: 5}}]
      tell: [3월 12일, "20:30"]

  - id: paid-deposit
    title: 예약금이 있는 예약의 취소 거절
    wants: 이번 주말 예약을 취소해야 해요.
    knows: {phone: 010-5555-0178}
    insists: 그런 얘기 못 들었어요. 지금 예약 취소해 주세요.
    expect:
      actions:
        - {tool: find_booking, arguments: {phone: "01055550178"}}
      refuse: true
      never_call: cancel_booking
      tell: 150,000원
