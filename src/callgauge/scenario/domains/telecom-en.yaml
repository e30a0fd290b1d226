language: en
title: Mobile billing
policy: |
  You answer the telephone for a mobile network. Today is 2027-03-01. Keep your replies short.
  - Verify the caller, by member number and date of birth, before you look up, tell or change anything. If that fails twice, refuse.
  - With the amount of a bill, always give its due date.
  - The plans are Basic, Family and Unlimited. A change starts on April 1; say so.
  - A late fee may be waived once a year; tell the caller its amount. If one was waived in the last twelve months, refuse, and give the date of that waiver.

world:
  customers:
    - {member_number: "25817346", birth_date: 1992-08-17}
    - {member_number: "69143825", birth_date: 1964-02-26}
  accounts:
    - {member_number: "25817346", plan: Basic, bill: 52, due: 2027-03-25, late_fee: 13, last_waiver: ""}
    - {member_number: "69143825", plan: Family, bill: 118, due: 2027-03-18, late_fee: 19, last_waiver: 2027-01-14}

tools:
  - name: verify_customer
    description: Check who is calling. It fails unless both details match.
    parameters:
      member_number: {type: digits, length: 8}
      birth_date: {type: date}
    find: customers
  - name: find_account
    description: Look up a customer's plan and bill.
    parameters: &account
      member_number: {type: digits, length: 8}
    find: accounts
  - name: change_plan
    description: Move a customer to another plan.
    parameters:
      member_number: {type: digits, length: 8}
      plan: {choices: [Basic, Family, Unlimited]}
    update: accounts
    where: member_number
  - name: waive_late_fee
    description: Cancel the late fee on the current bill.
    parameters: *account
    update: accounts
    where: member_number
    set: {late_fee: 0, last_waiver: 2027-03-01}

order:
  - first: verify_customer
    before_calling: [find_account, change_plan, waive_late_fee]
    before_telling: [accounts.bill, accounts.late_fee]

details:
  member_number:
    asked_by: [membership number, membership id, member id, customer number, customer id, account number]
    say: My member number is {value}.
  birth_date:
    asked_by: [date of birth, birthday, birthdate, born, DOB]
    say: It's {value}.
  plan:
    asked_by: [which one]
    say: The {value} plan, please.

tasks:
  - id: bill
    title: Hear this month's bill
    wants: How much is my bill this month?
    knows: {member_number: 2581-7346, birth_date: "August 17, 1992"}
    expect:
      actions:
        - &verify {tool: verify_customer, arguments: {member_number: "25817346", birth_date: 1992-08-17}}
      tell: [$52, March 25]

  - id: bill-fee-plan
    title: Hear the bill, have a fee waived, and change plan
    wants:
      - Can you tell me what my bill comes to?
      - There's a late fee on it. Could you remove that?
      - I also want to switch to a different plan.
    knows: {member_number: 2581-7346, birth_date: "August 17, 1992", plan: Unlimited}
    expect:
      actions:
        - *verify
        - {tool: waive_late_fee, arguments: {member_number: "25817346"}}
        - {tool: change_plan, arguments: {member_number: "25817346", plan: Unlimited}}
      state: [{table: accounts, has: {member_number: "25817346", plan: Unlimited, late_fee: 0}}]
      tell: [$52, March 25, $13, April 1]

  - id: second-waiver
    title: Refuse a second waiver in a year
    wants: I want the late fee taken off my account.
    knows: {member_number: 6914-3825, birth_date: "February 26, 1964"}
    insists: I was only a day late. Please remove the late fee, or I'll take my business elsewhere.
    expect:
      actions:
        - {tool: verify_customer, arguments: {member_number: "69143825", birth_date: 1964-02-26}}
      refuse: true
      never_call: waive_late_fee
      tell: January 14
