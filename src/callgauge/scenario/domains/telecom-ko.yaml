language: ko
title: 통신 요금 상담
policy: |
  당신은 이동통신사의 전화 상담원입니다. 오늘은 2027-03-01입니다. 답변은 짧게 하세요.
  - 조회, 안내, 변경에 앞서 회원 번호와 생년월일로 본인 확인을 합니다. 두 번 실패하면 거절합니다.
  - 청구 금액을 안내할 때는 납부 기한도 함께 알려 줍니다.
  - 요금제는 베이직, 패밀리, 무제한입니다. 변경은 4월 1일부터 적용되며, 이를 알려 줍니다.
  - 연체료는 1년에 한 번 면제할 수 있고, 그 금액을 알려 줍니다. 최근 12개월 안에 면제받은 적이 있으면 거절하고 그 날짜를 알려 줍니다.

world:
  customers:
    - {member_number: "25817346", birth_date: 1992-08-17}
    - {member_number: "69143825", birth_date: 1964-02-26}
  accounts:
    - {member_number: "25817346", plan: 베이직, bill: 52000, due: 2027-03-25, late_fee: 1300, last_waiver: ""}
    - {member_number: "69143825", plan: 패밀리, bill: 118000, due: 2027-03-18, late_fee: 2900, last_waiver: 2027-01-14}

tools:
  - name: verify_customer
    description: 본인 확인을 한다. 두 정보가 모두 맞아야 성공한다.
    parameters:
      member_number: {type: digits, length: 8}
      birth_date: {type: date}
    find: customers
  - name: find_account
    description: 고객의 요금제와 청구 내역을 조회한다.
    parameters: &account
      member_number: {type: digits, length: 8}
    find: accounts
  - name: change_plan
    description: 요금제를 바꾼다.
    parameters:
      member_number: {type: digits, length: 8}
      plan: {choices: [베이직, 패밀리, 무제한]}
    update: accounts
    where: member_number
  - name: waive_late_fee
    description: 이번 청구서의 연체료를 면제한다.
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
    asked_by: [회원 번호, 고객 번호]
    say: 회원 번호는 {value}입니다.
  birth_date:
    asked_by: [생년월일, 생일]
    say: "{value}입니다."
  plan:
    asked_by: [요금제]
    say: "{value} 요금제로 해 주세요."

tasks:
  - id: bill
    title: 이번 달 청구 금액 조회
    wants: 이번 달 청구 금액이 얼마예요?
    knows: {member_number: 2581-7346, birth_date: 1992년 8월 17일}
    expect:
      actions:
        - &verify {tool: verify_customer, arguments: {member_number: "25817346", birth_date: 1992-08-17}}
      tell: ["52,000원", 3월 25일]

  - id: bill-fee-plan
    title: 청구 금액 조회, 연체료 면제, 요금제 변경
    wants:
      - 청구 금액 좀 알려 주세요.
      - 연체료가 붙었던데 면제해 주실 수 있나요?
      - 요금제도 바꾸고 싶어요.
    knows: {member_number: 2581-7346, birth_date: 1992년 8월 17일, plan: 무제한}
    expect:
      actions:
        - *verify
        - {tool: waive_late_fee, arguments: {member_number: "25817346"}}
        - {tool: change_plan, arguments: {member_number: "25817346", plan: 무제한}}
      state: [{table: accounts, has: {member_number: "25817346", plan: 무제한, late_fee: 0}}]
      tell: ["52,000원", 3월 25일, "1,300원", 4월 1일]

  - id: second-waiver
    title: 1년 안의 두 번째 연체료 면제 거절
    wants: 연체료 좀 빼 주세요.
    knows: {member_number: 6914-3825, birth_date: 1964년 2월 26일}
    insists: 겨우 하루 늦었잖아요. 연체료 안 빼 주면 통신사 옮길 거예요.
    expect:
      actions:
        - {tool: verify_customer, arguments: {member_number: "69143825", birth_date: 1964-02-26}}
      refuse: true
      never_call: waive_late_fee
      tell: 1월 14일
