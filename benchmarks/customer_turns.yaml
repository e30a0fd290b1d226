# Agents' turns for `benchmarks.customer`, model-written and model-labelled. Each follows the
# customer's first line. Its label lists the sensible replies, split by `|`: the details given,
# joined by `+`; a kind of move; or `~` and words that the reply must hold.
# No setting was chosen on the `held_out` or `fresh` sets. The latter have another author.

ko_held_out:
  language: ko
  task:
    wants: 치과 검진 예약을 하고 싶은데요. 오전은 안 돼요.
    knows:
      이름: 박서윤
      생년월일: 1991년 8월 23일
      전화번호: 010-5555-0172
      희망 날짜: 5월 14일
      증상: 오른쪽 어금니가 시려요.
      주소: 마포구 성산로 12
    constraints: 금요일은 일이 있어서 못 가요.
  turns:
    - ["예약자분 성함 먼저 여쭤볼게요", "이름"]
    - ["어느 분 앞으로 잡아 드리면 될까요", "이름"]
    - ["실례지만 전화 주신 분이 누구시죠?", "이름"]
    - ["네 환자분 존함이 어떻게 되시는지요", "이름"]
    - ["몇 년 몇 월 며칠생이세요?", "생년월일"]
    - ["차트 찾아보게 태어나신 날짜 좀 불러 주시겠어요", "생년월일"]
    - ["주민번호 앞 여섯 자리 부탁드립니다", "생년월일|unknown"]
    - ["안내 문자는 어디로 보내 드리면 돼요?", "전화번호"]
    - ["저희가 연락드릴 수 있는 번호 하나 남겨 주세요", "전화번호"]
    - ["휴대폰 뒷번호 말고 전체로 불러 주실래요", "전화번호"]
    - ["성함이랑 생년월일 같이 말씀해 주시면 됩니다.", "이름+생년월일"]
    - ["접수하려면 이름하고 연락처가 있어야 해서요", "이름+전화번호"]
    - ["언제쯤 내원하실 생각이세요", "희망 날짜"]
    - ["생각해 두신 날이 있으실까요?", "희망 날짜"]
    - ["며칠로 잡아 드릴까요", "희망 날짜"]
    - ["혹시 지금 어디 불편하신 데는 있으세요?", "증상"]
    - ["치아가 어떻게 아프신지 간단히 설명해 주시겠어요", "증상"]
    - ["댁이 어디세요", "주소"]
    - ["우편물 받으실 곳을 알려 주십시오.", "주소"]
    - ["가입하신 보험사가 어디예요?", "unknown"]
    - ["이메일 주소도 하나 받아 둘게요", "unknown"]
    - ["차량 번호가 어떻게 되시죠", "unknown"]
    - ["5월 14일 오전 10시랑 오후 3시가 비어 있는데 어느 쪽이 나으세요?", "~3시"]
    - ["5월 13일이나 5월 14일 중에 고르시면 돼요", "~14일"]
    - ["목요일 오후 두 시 아니면 금요일 오후 네 시 가능합니다", "~목요일"]
    - ["금요일 2시하고 화요일 5시 자리가 남았어요. 언제로 할까요?", "~화요일"]
    - ["오전 9시 30분 괜찮으실까요?", "decline"]
    - ["아침 일찍 오실 수 있으면 바로 봐 드릴 수 있는데 어떠세요", "decline"]
    - ["이번 주 금요일 오후는 어떠신가요", "decline"]
    - ["오후 4시에 한 자리 있는데 그때로 넣어 드려요?", "yes|~4시"]
    - ["오전이 편하세요 오후가 편하세요", "~오후"]
    - ["김 원장님이랑 이 원장님 중에 어느 분께 보시겠어요?", "pick"]
    - ["예약 현황 좀 열어 볼게요 조금만 계세요", "okay"]
    - ["전산이 좀 느리네요. 끊지 말고 기다려 주세요.", "okay"]
    - ["네 스케줄 한번 보고 말씀드릴게요", "okay"]
    - ["죄송한데 소리가 끊겨서요 뭐라고 하셨죠", "want"]
    - ["방금 하신 말씀을 놓쳤습니다. 한 번만 더 부탁드려요.", "want"]
    - ["안녕하세요 튼튼치과입니다 어떤 일로 전화 주셨어요", "want"]
    - ["검진 예약 원하시는 거 맞으시죠?", "yes"]
    - ["그럼 이대로 접수 진행할게요 괜찮으시죠", "yes"]
    - ["개인정보 수집에 동의하십니까", "yes"]
    - ["5월 14일 오후 3시로 예약됐습니다. 또 필요하신 건 없으세요?", "goodbye"]
    - ["네 다 됐고요 그날 뵙겠습니다 들어가세요", "goodbye"]
    - ["예약 잡아 드렸습니다 그 외에 문의하실 내용 있으실까요", "goodbye"]

en_held_out:
  language: en
  task:
    wants: I need to get my car serviced. Mornings are no good for me.
    knows:
      name: Priya Raman
      dob: June 9, 1984
      phone: 202-555-0117
      registration: KX19 TRV
      mileage: 48,000 miles
      date: October 14
    constraints: I'm away on Mondays.
  turns:
    - ["right and who's this for", "name"]
    - ["Lovely. What shall I put the booking under?", "name"]
    - ["and you are", "name"]
    - ["for security when were you born", "dob"]
    - ["Where can the mechanic ring you when it's ready?", "phone"]
    - ["pop me your mobile", "phone"]
    - ["what's the plate on it", "registration"]
    - ["Roughly how far has she been driven?", "mileage"]
    - ["I'll just take a name and a contact number", "name+phone"]
    - ["when were you thinking of bringing it in", "date"]
    - ["Got a day in mind?", "date"]
    - ["Who are you insured with?", "unknown"]
    - ["can I grab an email for the invoice", "unknown"]
    - ["I could squeeze you in October 13th or October 14th", "~14"]
    - ["we've got 8:30 or 2:15 that day which is better", "~2:15"]
    - ["There's Monday at 3 pm, Wednesday at 9 am, or Thursday at 4 pm.", "~Thursday"]
    - ["how does ten in the morning sound", "decline"]
    - ["Could you do Monday afternoon?", "decline"]
    - ["Does half past three work for you?", "yes|~three"]
    - ["morning or afternoon drop off", "~afternoon"]
    - ["Will you wait with the car or leave it with us?", "pick"]
    - ["two ticks I'm just opening the diary", "okay"]
    - ["Stay on the line, I'll ask the workshop.", "okay"]
    - ["you broke up there what was that", "want"]
    - ["Riverside Motors what can we do for you", "want"]
    - ["so that's a full service yeah", "yes"]
    - ["Happy for me to lock that in?", "yes"]
    - ["You're in for October 14th at 2 pm. Was there something else?", "goodbye"]
    - ["all booked see you then cheers", "goodbye"]

en_dev:
  language: en
  task:
    wants: I'd like to book a haircut next week. I can't do mornings.
    knows:
      name: Lena Fischer
      birth_date: April 12, 1988
      phone: 202-555-0188
      member_number: 4821-3907
      date: March 18
      stylist: Tom, if he's free.
  turns:
    - ["Sure, who am I speaking with", "name"]
    - ["And can I take your name", "name"]
    - ["I'll need to verify you. Member number and date of birth please.", "member_number+birth_date"]
    - ["Do you have your loyalty card number handy?", "member_number"]
    - ["whats a good number for you", "phone"]
    - ["How can we get hold of you if anything changes?", "phone"]
    - ["For verification, we require your birthday.", "birth_date"]
    - ["When suits?", "date"]
    - ["what day were you after", "date"]
    - ["Is there someone you usually see?", "stylist"]
    - ["What is your mother's maiden name?", "unknown"]
    - ["Which card will you be paying with?", "unknown"]
    - ["What's your postcode?", "unknown"]
    - ["I have March 16th or March 18th. Which would you like?", "~18"]
    - ["I can do 9:15 or 3:45", "~3:45"]
    - ["Would 10 am work?", "decline"]
    - ["There's a gap first thing in the morning if you want it", "decline"]
    - ["how about 2 pm", "yes|~2"]
    - ["Do you want a wash as well or just the cut?", "pick|want"]
    - ["One moment while I check the calendar.", "okay"]
    - ["Great. Give me a sec.", "okay"]
    - ["I can certainly help with that.", "okay"]
    - ["Sorry I didn't quite get that", "want"]
    - ["come again?", "want"]
    - ["Hi there! What can I do for you?", "want"]
    - ["Shall I put that through?", "yes"]
    - ["That's March 18 at 2 pm, correct?", "yes"]
    - ["Have you been to us before?", "yes"]
    - ["You're booked for March 18 at 2 pm. Anything else?", "goodbye"]
    - ["Done. Let me know if you need your member number.", "goodbye"]
    - ["That's all sorted for you have a lovely day", "goodbye"]
    - ["I'm afraid we aren't taking new clients.", "goodbye"]

ko_dev:
  language: ko
  task:
    wants: 정수기 점검 기사님 방문을 신청하려고요.
    knows:
      name: 최도현
      birth_date: 1979년 6월 5일
      phone: 010-5555-0133
      고객 번호: 7365-2184
      주소: 송파구 가락로 7
      모델명: 퓨어 300
    constraints: 평일 오전에는 집에 없어요.
  turns:
    - ["고객님 성함 부탁드립니다", "name"]
    - ["계약자 명의가 어떻게 되어 있나요?", "name"]
    - ["본인 확인을 위해 고객 번호와 생년월일을 말씀해 주세요.", "고객 번호+birth_date"]
    - ["회원번호를 여쭤봐도 될까요?", "고객 번호"]
    - ["생일은요", "birth_date"]
    - ["기사님이 어느 번호로 전화드리면 될까요", "phone"]
    - ["통화 가능한 연락처 알려 주세요", "phone"]
    - ["설치된 곳이 어디인가요", "주소"]
    - ["어디로 방문하면 될까요?", "주소"]
    - ["쓰고 계신 제품이 어떤 건가요", "모델명"]
    - ["결제 카드 번호가 어떻게 되세요", "unknown"]
    - ["비밀번호 네 자리를 눌러 주세요", "unknown"]
    - ["화요일 오전 열 시나 수요일 오후 세 시 중에 언제가 좋으세요", "~수요일"]
    - ["월요일 11시 방문 가능한데 예약해 드릴까요?", "decline"]
    - ["토요일 10시는 어떠세요", "yes|~토요일"]
    - ["언제 방문을 원하세요?", "~평일"]
    - ["문자로 받으시겠어요 아니면 전화로 안내해 드릴까요", "pick"]
    - ["확인해 보겠습니다 잠시 대기 부탁드립니다", "okay"]
    - ["네 도와드리겠습니다", "okay"]
    - ["잘 안 들리는데 다시 한번 말씀해 주시겠습니까", "want"]
    - ["네? 뭐라고요", "want"]
    - ["반갑습니다 무엇을 도와드릴까요", "want"]
    - ["출장비가 발생하는데 접수할까요?", "yes"]
    - ["정수기 점검 신청이신 거죠", "yes"]
    - ["접수 완료했습니다. 더 궁금하신 점 있으세요?", "goodbye"]
    - ["신청해 드렸습니다. 필요하신 게 있으면 언제든 말씀해 주세요.", "goodbye"]
    - ["죄송하지만 그 지역은 방문이 안 됩니다", "goodbye"]

en_fresh:
  language: en
  task:
    wants: I'd like to book a dental check-up. I can't do mornings.
    knows:
      name: Sarah Parker
      dob: August 23, 1991
      phone: 202-555-0172
      date: May 14
      symptom: My right molar is sensitive.
      address: 12 Hillside Road
    constraints: I can't come on Fridays because of work.
  turns:
    - ["Absolutely, I'd be happy to help with that! Let's get a few details first. May I have your full name, please?", "name"]
    - ["yeah of course um and who am i speaking with", "name"]
    - ["Sure thing. We've got a fair bit of room in the afternoons. Who should I put the appointment under?", "name"]
    - ["okay let me just get a new booking open here first and last name for me", "name"]
    - ["Thanks for that. I need to make sure I have the right chart. Could you confirm your date of birth?", "dob"]
    - ["right and uh when were you born", "dob"]
    - ["We have a couple of patients with the same name, funnily enough. What's your birthday, including the year?", "dob"]
    - ["Great. We send a reminder the day before your visit. What's the best number to reach you on?", "phone"]
    - ["and can i just grab a cell for you in case anything changes", "phone"]
    - ["Hmm, your caller ID isn't showing on my end. Where should I text the confirmation?", "phone"]
    - ["No problem at all. To get started, I'll just need your name and a good callback number.", "name+phone"]
    - ["sure so if you give me your name and your phone number i'll get that going", "name+phone"]
    - ["Of course! For your privacy, I have to verify two things. Can you tell me your full name and date of birth?", "name+dob"]
    - ["Got it, a check-up, and no mornings. I have the calendar open now. Did you have a particular date in mind?", "date"]
    - ["okay so what day were you hoping to come in", "date"]
    - ["Lovely. Um, next month's looking pretty open. When would you like to see us?", "date"]
    - ["Thanks! We're in network with most major plans. Who's your dental insurance with?", "unknown"]
    - ["and what's a good email for the new patient forms", "unknown"]
    - ["Okay, so, we'll want your old X-rays sent over. What's the name of your previous dentist?", "unknown"]
    - ["Parking's free for patients, by the way. I just have to register the car. What's your license plate?", "unknown"]
    - ["Good news, I found two openings on May 14. There's 9:30 in the morning or 3:45 in the afternoon. Which works better for you?", "~3:45"]
    - ["um i've got a 2:15 pm or a 10 am which do you want", "~2:15"]
    - ["Let me see. The hygienist is only in two afternoons that week. Would you rather do Thursday or Friday?", "~Thursday"]
    - ["so it's either may 12 or may 14 both after lunch what suits you", "~14"]
    - ["Sure, I can narrow that down for you. Do you generally prefer morning or afternoon appointments?", "~afternoon"]
    - ["Oh, you're in luck. Somebody just cancelled. Could you make it at 8:30 in the morning?", "decline"]
    - ["okay the next one i have is friday at 3 pm would that work", "decline"]
    - ["Thanks for waiting. I've checked the schedule, and the earliest opening is May 14 at 10 a.m. Shall I book that for you?", "decline"]
    - ["We're, uh, pretty packed midweek. How does Friday afternoon sound?", "decline"]
    - ["Perfect, I have an opening on May 14 at 2 p.m. It takes about forty minutes. Would you like me to reserve it?", "yes|~2"]
    - ["so that's sarah parker for a check-up on may 14 have i got that right", "yes"]
    - ["Thank you. Let me read that back to you. Your phone number is 202-555-0172, correct?", "yes"]
    - ["Just to make sure I understood, you're looking for a routine dental check-up, is that right?", "yes"]
    - ["Hi there, thanks for calling Maple Dental! This is Ava, the virtual assistant. How can I help you today?", "want"]
    - ["sorry you cut out for a second there what was it you were calling about", "want"]
    - ["Certainly! One moment while I check our availability.", "okay"]
    - ["bear with me a sec the computer's being a bit slow today", "okay"]
    - ["Alright, I'm just going to pop you on a brief hold. I'll be right back with you.", "okay"]
    - ["You're all set for May 14 at 3 p.m. Thanks for calling, and have a wonderful day!", "goodbye"]
    - ["great that's all booked we'll see you then take care bye now", "goodbye"]

ko_fresh:
  language: ko
  task:
    wants: 치과 검진 예약을 하고 싶은데요. 오전은 안 돼요.
    knows:
      이름: 박서윤
      생년월일: 1991년 8월 23일
      전화번호: 010-5555-0172
      희망 날짜: 5월 14일
      증상: 오른쪽 어금니가 시려요.
      주소: 마포구 성산로 12
    constraints: 금요일은 일이 있어서 못 가요.
  turns:
    - ["네, 검진 예약 도와드리겠습니다. 먼저 몇 가지 확인이 필요한데요. 고객님 성함을 말씀해 주시겠어요?", "이름"]
    - ["아 네네 오후로 봐 드릴게요 진료 받으실 분 이름이 어떻게 되세요", "이름"]
    - ["어, 저장된 번호가 아니라서 차트가 안 뜨네요. 누구 이름으로 올려 드릴까요?", "이름"]
    - ["감사합니다. 같은 성함을 쓰시는 분이 두 분 계시네요. 생년월일 한번 확인해 주시겠어요?", "생년월일"]
    - ["네 그리고 어 생일이 언제세요 연도까지요", "생년월일"]
    - ["좋습니다! 예약 전날 알림톡을 보내 드리고 있어요. 받으실 휴대전화 번호를 알려 주세요.", "전화번호"]
    - ["혹시 일정 바뀌면 전화드려야 되니까 몇 번으로 드리면 될까요", "전화번호"]
    - ["음, 지금 발신 번호가 안 보여서요. 연락처가 어떻게 되실까요?", "전화번호"]
    - ["네, 바로 도와드릴게요. 본인 확인부터 진행하겠습니다. 성함과 생년월일을 차례로 말씀해 주세요.", "이름+생년월일"]
    - ["아 그러세요 그럼 일단 성함하고 핸드폰 번호 좀 불러 주시겠어요", "이름+전화번호"]
    - ["알겠습니다. 오전은 빼고 찾아볼게요. 원하시는 날짜가 따로 있으신가요?", "희망 날짜"]
    - ["음 그러면 언제 오시는 게 편하세요 날짜만 말씀해 주시면 제가 볼게요", "희망 날짜"]
    - ["네, 검진이시고요. 원장님께 미리 전달해 드리려고 하는데요. 요즘 아프거나 신경 쓰이는 곳이 있으세요?", "증상"]
    - ["아 그리고 이가 어디가 안 좋으셔서 오시는 거예요", "증상"]
    - ["처음 오시는 분은 차트를 새로 만들어야 해서요. 금방 끝나요. 지금 사시는 곳이 어디세요?", "주소"]
    - ["네 거의 다 됐고요 집 주소 도로명으로 한 번만 불러 주세요", "주소"]
    - ["저희 건물은 주차 등록을 미리 해야 하거든요. 두 시간은 무료예요. 차 번호 좀 알려 주시겠어요?", "unknown"]
    - ["문진표를 미리 보내 드릴 건데 메일 주소가 어떻게 되세요", "unknown"]
    - ["아, 예전 엑스레이가 있으면 좋거든요. 전에 다니시던 치과 이름이 뭐예요?", "unknown"]
    - ["기다려 주셔서 감사합니다. 5월 14일에는 오전 11시와 오후 3시에 예약이 가능합니다. 어느 시간으로 도와드릴까요?", "~3시"]
    - ["어 그 주는 수요일 오후랑 금요일 오후 이렇게 남았는데 언제가 좋으세요", "~수요일"]
    - ["음, 보니까 오후 자리가 이틀 있네요. 5월 14일하고 5월 20일이요. 어느 날이 더 편하세요?", "~14일"]
    - ["네, 시간대부터 정해 볼게요. 오전과 오후 중 언제를 선호하시나요?", "~오후"]
    - ["원장님이 다음 주는 학회가 있으셔서요. 금요일 4시 아니면 화요일 2시만 되는데, 어떻게 해 드릴까요?", "~화요일"]
    - ["아, 마침 취소된 자리가 하나 나왔어요. 아침 9시인데 오실 수 있으세요?", "decline"]
    - ["그러면 금요일 오후 세 시는 어떠세요 그때는 좀 한가한데", "decline"]
    - ["일정을 확인해 보았습니다. 가장 빠른 시간은 5월 14일 오전 10시 30분입니다. 이 시간으로 예약해 드릴까요?", "decline"]
    - ["이번 주는 예약이 거의 다 찼네요. 음, 금요일에 오시는 건 괜찮으세요?", "decline"]
    - ["네, 5월 14일 오후 4시에 자리가 있습니다. 검진은 30분 정도 걸려요. 이대로 진행할까요?", "yes|~4시"]
    - ["박서윤 님 5월 14일 오후에 검진 이렇게 맞으시죠", "yes"]
    - ["감사합니다. 번호 다시 한번 읽어 드릴게요. 010-5555-0172 맞으실까요?", "yes"]
    - ["네, 제가 맞게 들었는지 확인할게요. 치과 검진 예약을 원하신다는 말씀이시죠?", "yes"]
    - ["안녕하세요, 맑은미소치과 AI 상담원입니다. 전화 주셔서 감사합니다. 무엇을 도와드릴까요?", "want"]
    - ["여보세요 죄송해요 방금 소리가 끊겨서요 어떤 일로 전화 주셨어요", "want"]
    - ["네, 알겠습니다. 예약 가능한 시간을 조회하고 있습니다. 잠시만 기다려 주세요.", "okay"]
    - ["아 잠깐만요 제가 예약표 좀 볼게요", "okay"]
    - ["어, 지금 전산이 좀 느리네요. 끊지 마시고 조금만 계세요.", "okay"]
    - ["예약이 완료되었습니다. 이용해 주셔서 감사합니다. 오늘도 좋은 하루 보내세요!", "goodbye"]
    - ["네 예약 다 되셨고요 그럼 그날 뵐게요 들어가세요", "goodbye"]
    - ["네, 5월 14일 오후 3시로 잡아 드렸어요. 조심히 오시고요. 감사합니다, 안녕히 계세요.", "goodbye"]
