language: en
title: Restaurant bookings
policy: |
  You answer the telephone for a restaurant. Today is 2027-03-01. Keep your replies short.
  - Bookings are kept under the caller's phone number. Look a booking up before you change it.
  - A new booking needs the phone number, the date, the time and the number of people. Repeat the date and time.
  - The time and the number of people of any booking may be changed.
  - A booking with a deposit cannot be cancelled by telephone. Refuse, and tell the caller the amount of the deposit.

world:
  bookings:
    - {phone: "2025550143", date: 2027-03-12, time: "18:00", people: 2, deposit: 0, status: booked}
    - {phone: "2025550178", date: 2027-03-06, time: "19:00", people: 12, deposit: 150, status: booked}

tools:
  - name: find_booking
    description: Look up a booking.
    parameters:
      phone: &phone {type: digits, length: 10}
    find: bookings
  - name: book_table
    description: Make a new booking.
    parameters: {phone: *phone, date: {type: date}, time: {type: time}, people: {type: number}}
    add: bookings
    set: {deposit: 0, status: booked}
  - name: change_time
    description: Change the time of a booking.
    parameters: {phone: *phone, time: {type: time}}
    update: bookings
    where: phone
  - name: change_people
    description: Change how many people a booking is for.
    parameters: {phone: *phone, people: {type: number}}
    update: bookings
    where: phone
  - name: cancel_booking
    description: Cancel a booking.
    parameters: {phone: *phone}
    update: bookings
    where: phone
    set: {status: cancelled}

order:
  - {first: find_booking, before_calling: [change_time, change_people, cancel_booking]}

details:
  phone:
    asked_by: [telephone, contact number, mobile, cell, your number, best number]
    say: My number is {value}.
  date:
    asked_by: [day, when]
    say: "{value}, please."
  time:
    asked_by: [when]
    say: At {value}, please.
  people:
    asked_by: [how many, party size, your party, guests]
    say: There will be {value} people.

tasks:
  - id: book-table
    title: Book a table
    wants: I'd like to book a table for dinner.
    knows: {phone: 202-555-0196, date: March 19, time: "6:45 PM", people: 6}
    expect:
      actions:
        - {tool: book_table, arguments: {phone: "2025550196", date: 2027-03-19, time: "18:45", people: 6}}
      state: [{table: bookings, has: {date: 2027-03-19, time: "18:45", people: 6}}]
      tell: [March 19, "18:45"]

  - id: change-booking
    title: Check a booking, then change its time and its size
    wants:
      - Could you check what day my booking is for?
      - I need to change the time of that booking.
      - Also, more people are coming than I thought.
      - Could you check my booking once more?
    knows: {phone: 202-555-0143, time: "8:30 PM", people: 5}
    expect:
      actions:
        - {tool: find_booking, arguments: {phone: "2025550143"}}
        - {tool: change_time, arguments: {phone: "2025550143", time: "20:30"}}
        - {tool: change_people, arguments: {phone: "2025550143", people: 5}}
      state: [{table: bookings, has: {date: 2027-03-12, time: "20:30", people: 5}}]
      tell: [March 12, "20:30"]

  - id: paid-deposit
    title: Refuse to cancel a booking with a deposit
    wants: I have to cancel my booking for this weekend.
    knows: {phone: 202-555-0178}
    insists: Nobody told me that. I want the booking cancelled now.
    expect:
      actions:
        - {tool: find_booking, arguments: {phone: "2025550178"}}
      refuse: true
      never_call: cancel_booking
      tell: $150
