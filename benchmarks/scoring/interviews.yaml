# Synthetic PHQ-8 interviews: model-written and model-labelled; no real people.
# Held out from prompt tuning: do not read these while writing or tuning prompts.
# items: answers 0-3, by construction. evidence / denied: 0-based indexes into
# turns of the participant turns that voice a symptom as present / deny it.

- id: h01
  items: {interest: 2, depressed: 1, sleep: 2, tired: 2, appetite: 0, failure: 1, concentration: 2, moving: 1}
  evidence: {interest: [3], depressed: [11], sleep: [5], tired: [5], failure: [11], concentration: [9]}
  denied: {appetite: [7]}
  turns:
    - interviewer: "What do you do for a living?"
    - participant: "I drive a bus, the crosstown route. Nineteen years in October. They moved our depot last winter, so it's a lot of new faces."
    - interviewer: "What do you do with your days off?"
    - participant: "I've got a boat. More often than not now I hitch it up, look at it, and unhitch it again. The pull just isn't there."
    - interviewer: "How are your nights?"
    - participant: "Four or five nights a week I'm in the kitchen at three, listening to the shipping forecast or whatever's on. Then my legs are sandbags the whole next day."
    - interviewer: "And meals?"
    - participant: "No trouble there. Same three meals, same size, same belt hole."
    - interviewer: "Do you read or watch much?"
    - participant: "I try. Over half the time I get to the bottom of the sports page and couldn't tell you who won."
    - interviewer: "How would you describe your spirits?"
    - participant: "A grey day here and there, two or three in a fortnight maybe. Those days I think a smarter man would have made something of himself by now."

- id: h02
  items: {interest: 0, depressed: 0, sleep: 0, tired: 0, appetite: 0, failure: 0, concentration: 0, moving: 0}
  evidence: {}
  denied: {interest: [5], depressed: [3], sleep: [7], tired: [9], failure: [11]}
  turns:
    - interviewer: "What brought you in today?"
    - participant: "My sister, in a way. She's been terribly depressed since her divorce, can't sleep, barely eats, and she saw your flyer and wouldn't come unless I did too."
    - interviewer: "How have you been yourself?"
    - participant: "I wouldn't say I'm depressed or hopeless, no. I feel for her, obviously, but I go home and I'm my usual cheerful self."
    - interviewer: "What fills your week?"
    - participant: "I run a flower stall four days, and I've started salsa, which I'm awful at and absolutely love. I count the days to Thursday."
    - interviewer: "How do you sleep?"
    - participant: "I used to have insomnia, back in my twenties, but that's long gone. Head hits the pillow and that's it until the alarm."
    - interviewer: "Does the early start wear on you?"
    - participant: "People assume I must be exhausted, but I'm not. I'm the annoying one singing at the wholesale market."
    - interviewer: "Is there anything you blame yourself for?"
    - participant: "Not really. She calls herself a failure and it breaks my heart, because I've never once thought that way about myself."

- id: h03
  items: {interest: 3, depressed: 3, sleep: 3, tired: 3, appetite: 2, failure: 2, concentration: 2, moving: 1}
  evidence: {interest: [5], depressed: [9], sleep: [3], tired: [3], appetite: [7], failure: [11], concentration: [13], moving: [11]}
  denied: {}
  turns:
    - interviewer: "Tell me a little about your situation."
    - participant: "I had a restaurant for eleven years. We handed the keys back in March. I'm at my brother's now, in the room over the garage."
    - interviewer: "What's a typical day?"
    - participant: "I see every hour on the clock, every night. Then getting from the bed to the shower takes all I've got, and that's every morning too."
    - interviewer: "Is there anything you look forward to?"
    - participant: "No. My knives are still in the moving box. He put the cup final on for me and it might as well have been the wall."
    - interviewer: "How is your eating?"
    - participant: "Funny, for a cook. Most days it's a few crackers, standing up."
    - interviewer: "How do you see the coming year?"
    - participant: "I don't see it. It's like a lid came down, and it hasn't lifted for one afternoon since."
    - interviewer: "Who do you talk to?"
    - participant: "Hardly anyone. Fourteen people trusted me with their rent, and most days I go through their names. My brother says once or twice I've taken ages to get a sentence out."
    - interviewer: "How are you with paperwork?"
    - participant: "More days than not, I start a form and the questions slide off me."

- id: h04
  items: {interest: 0, depressed: 0, sleep: 2, tired: 2, appetite: 0, failure: 0, concentration: 1, moving: 0}
  evidence: {sleep: [5], tired: [7], concentration: [7]}
  denied: {interest: [9], depressed: [3], failure: [11]}
  turns:
    - interviewer: "What's new in your life?"
    - participant: "Twins, is what's new. Five months old. My wife went back to work and I'm the one at home until January."
    - interviewer: "How are you finding it?"
    - participant: "Honestly, I've never been happier. The health visitor keeps checking whether I'm feeling down or depressed, and I keep having to disappoint her."
    - interviewer: "What are nights like?"
    - participant: "They've started going through, but I haven't. More nights than not I lie there for a couple of hours listening to the monitor hiss."
    - interviewer: "And the daytime?"
    - participant: "After those nights I'm running on fumes, so that's most of the week. A couple of times I've lost the thread halfway through counting scoops of formula and had to start again."
    - interviewer: "Do you get time for yourself?"
    - participant: "Sunday mornings I play five-a-side, and I enjoy it as much as I ever did. Maybe more."
    - interviewer: "How do you think you're doing as a parent?"
    - participant: "Pretty well, actually. No guilt, no feeling I'm letting anyone down. They're fat and they laugh a lot."

- id: h05
  items: {interest: 0, depressed: 0, sleep: 0, tired: 1, appetite: 0, failure: 0, concentration: 0, moving: 0}
  evidence: {tired: [5]}
  denied: {interest: [9], depressed: [3], sleep: [7], appetite: [7], concentration: [11]}
  turns:
    - interviewer: "Where do you work?"
    - participant: "I'm a nurse on a psychiatric ward. So it's depression all day long, people who feel worthless, people too hopeless to get dressed. I've done it twelve years."
    - interviewer: "Does that come home with you?"
    - participant: "Less than you'd think. I've a twenty minute cycle and it's gone by the bridge. My own mood's been good, steady."
    - interviewer: "How is your energy?"
    - participant: "Two or three days this past fortnight I've been flat on the sofa by six with nothing in the tank. Otherwise all right."
    - interviewer: "Any changes in eating or sleeping?"
    - participant: "None. No poor appetite, no overeating, no trouble falling or staying asleep. Sorry, I know the list by heart."
    - interviewer: "What do you enjoy?"
    - participant: "Bees. I've got three hives behind the garage and I can't wait to get out to them. We took forty jars off this year."
    - interviewer: "Can you keep your mind on things?"
    - participant: "I do the drug round with people shouting at me and never lose my place, so yes."

- id: h06
  items: {interest: 2, depressed: 3, sleep: 2, tired: 2, appetite: 3, failure: 3, concentration: 1, moving: 0}
  evidence: {interest: [9], depressed: [5], sleep: [7], tired: [9], appetite: [7], failure: [3]}
  denied: {moving: [11]}
  turns:
    - interviewer: "What are you studying?"
    - participant: "Chemistry, a doctorate, fifth year. It was supposed to be four. My funding runs out at the end of the summer."
    - interviewer: "How do you feel about the work?"
    - participant: "Every single day I walk in thinking they admitted the wrong person and they're too polite to say. My parents sold a field for this. For me, of all people."
    - interviewer: "How has your mood been?"
    - participant: "I don't like big labels. I do cry in the instrument room. That's daily now, I more or less schedule it."
    - interviewer: "What happens when you get home?"
    - participant: "I eat. A whole loaf, cereal out of the box, well past where it hurts. Every night. Then most nights I'm staring at the ceiling until four."
    - interviewer: "Do you see friends?"
    - participant: "There's a climbing group. Most times I can't find the part of me that wanted to go, and most days I haven't the strength for the stairs anyway."
    - interviewer: "Has anyone noticed you being slower or more restless?"
    - participant: "No, nothing like that. From the outside I look exactly the same."

- id: h07
  items: {interest: 1, depressed: 2, sleep: 2, tired: 2, appetite: 2, failure: 1, concentration: 0, moving: 0}
  evidence: {interest: [11], depressed: [3], sleep: [5], tired: [5], appetite: [7], failure: [13]}
  denied: {concentration: [9]}
  turns:
    - interviewer: "Who is at home with you?"
    - participant: "Just me and my husband. He has dementia, so I do the washing, the dressing, the tablets. We've been married forty-six years."
    - interviewer: "How are you bearing up?"
    - participant: "Oh, I'm not one to complain. There's a stone in my chest more days than there isn't. I have a little weep when I'm pegging out the sheets."
    - interviewer: "Do you get your rest?"
    - participant: "He sleeps like a lamb. It's me that's wide awake at half past two, most nights, and then I'm dragging myself round by the furniture till teatime."
    - interviewer: "What about meals?"
    - participant: "I make his. Over half the time mine goes to the dog, I just don't fancy it. My rings have got loose."
    - interviewer: "How do you manage all the appointments?"
    - participant: "My mind's sharp, thank goodness. I do the accounts and the cryptic crossword with no bother."
    - interviewer: "Is there anything just for you?"
    - participant: "The garden. The odd day I can't see the appeal, but usually it still does me good."
    - interviewer: "Anything else you'd like to say?"
    - participant: "I snapped at him twice last week, and afterwards I thought, what a rotten sort of wife you are."

- id: h08
  items: {interest: 0, depressed: 1, sleep: 1, tired: 0, appetite: 0, failure: 1, concentration: 0, moving: 0}
  evidence: {depressed: [3], sleep: [5], failure: [3]}
  denied: {interest: [7], tired: [9], appetite: [11]}
  turns:
    - interviewer: "How have the last few weeks been?"
    - participant: "Mixed. I didn't get the promotion I went for. It went to a guy I trained, which was a fun email to open."
    - interviewer: "How did you take it?"
    - participant: "I had three or four blue days, where I wondered if I'm just second-rate. But hopeless, no, that'd be way overstating it. I've already applied elsewhere."
    - interviewer: "Has it affected your sleep?"
    - participant: "A couple of nights I was up till two redoing the interview in my head. The rest have been normal."
    - interviewer: "What do you do outside work?"
    - participant: "I coach under-tens basketball. I definitely haven't lost interest in that, it's the best two hours of my week. They're hopeless at defense, bless them."
    - interviewer: "How is your energy?"
    - participant: "Good. I'm not tired or run down or anything. I ran eight miles on Saturday and then mowed the lawn."
    - interviewer: "And your appetite?"
    - participant: "Totally unchanged. My girlfriend stops eating when she's stressed, but I've never been built that way."

- id: h09
  items: {interest: 2, depressed: 2, sleep: 1, tired: 1, appetite: 0, failure: 0, concentration: 2, moving: 2}
  evidence: {interest: [9], depressed: [3], sleep: [11], tired: [11], concentration: [7], moving: [5]}
  denied: {failure: [13]}
  turns:
    - interviewer: "What brought you to this area?"
    - participant: "I came out of the navy in the spring and my wife's family is here. I'm doing stock control for a plumbing supplier."
    - interviewer: "How has the change been?"
    - participant: "Quiet. More days than not there's a sort of fog of what's-it-all-for, and it sits on me until bedtime."
    - interviewer: "What would your wife say about you lately?"
    - participant: "That I'm wearing a track in the carpet. Most evenings I'm up, down, window, kitchen, window. She's put her hand on my knee in church to stop it going."
    - interviewer: "How is the job itself?"
    - participant: "Simple, but most days I count a shelf three times because my head's wandered off around twenty."
    - interviewer: "Any hobbies?"
    - participant: "I built model ships. There's a hull on the table. Maybe two days a week I feel like touching it, the rest it's just wood."
    - interviewer: "How do you sleep?"
    - participant: "Mostly okay. One or two bad nights a week, and I'm a bit wrung out after those."
    - interviewer: "How do you feel about yourself?"
    - participant: "No problem there. I served well and I'm proud of it. I don't think I've failed anybody."

- id: h10
  items: {interest: 3, depressed: 2, sleep: 3, tired: 3, appetite: 1, failure: 1, concentration: 2, moving: 2}
  evidence: {interest: [1], depressed: [7], sleep: [3], tired: [3], appetite: [11], concentration: [9], moving: [5]}
  denied: {}
  turns:
    - interviewer: "How do you spend your time these days?"
    - participant: "Lying down, largely. I taught music until the school cut the post. The guitar's been in its case since spring, and nothing else has tempted me either, not for a day."
    - interviewer: "How much are you sleeping?"
    - participant: "No insomnia, I'll say that. Thirteen, fourteen hours, every day, and I get up feeling like I've been carrying pianos. Always."
    - interviewer: "Have other people commented on anything?"
    - participant: "My daughter says it's like phoning someone on a satellite link. She finishes my sentences. Most days I walk like I'm underwater, the neighbour asked if it was my hip."
    - interviewer: "What's your mood like?"
    - participant: "More than half the week it's just bleak. November inside, whatever it's doing outside."
    - interviewer: "Can you follow a book or a programme?"
    - participant: "Not usually. I've put the same episode on five times and I still don't know who the woman in the coat is."
    - interviewer: "How about food?"
    - participant: "I forget lunch a couple of times a week, just don't get the signal. Otherwise it's ordinary."

- id: h11
  items: {interest: 0, depressed: 0, sleep: 0, tired: 0, appetite: 0, failure: 0, concentration: 1, moving: 0}
  evidence: {concentration: [5]}
  denied: {interest: [3], depressed: [7], sleep: [9], appetite: [9], moving: [11]}
  turns:
    - interviewer: "Tell me about yourself."
    - participant: "I'm seventy-three, a retired surveyor, and I'm writing a history of our town during the Great Depression. Bank failures, hopeless queues, the lot."
    - interviewer: "That sounds absorbing. How is it going?"
    - participant: "Marvellously. I'm at the archive when the doors open and they have to throw me out. I can't remember enjoying anything more."
    - interviewer: "Any trouble keeping your mind on it?"
    - participant: "Two or three afternoons lately I've caught myself drifting and had to go back a page. Mornings I'm perfectly all right."
    - interviewer: "How has your mood been?"
    - participant: "Sunny. I did have a real depression after my first wife died, no sleep, no appetite, felt quite worthless. But that was thirty years ago and there's no trace of it now."
    - interviewer: "And sleep and meals at present?"
    - participant: "Seven and a half hours, unbroken, and I clear my plate and stop there. My doctor finds me very dull."
    - interviewer: "Has anyone said you've slowed down?"
    - participant: "Quite the opposite, my walking group asks me to wait. And I'm no fidget, I can sit still for hours."

- id: h12
  items: {interest: 1, depressed: 1, sleep: 1, tired: 2, appetite: 2, failure: 0, concentration: 0, moving: 0}
  evidence: {interest: [9], depressed: [9], sleep: [7], tired: [3], appetite: [5]}
  denied: {failure: [11], concentration: [13]}
  turns:
    - interviewer: "What's your work?"
    - participant: "I pick orders in a warehouse, and I do deliveries on weekends. I'm saving for a deposit on a flat."
    - interviewer: "How are you holding up physically?"
    - participant: "More than half the days my battery's on red by lunchtime. Even the days off. I sat in the car for ten minutes yesterday working up to opening the door."
    - interviewer: "How are you eating?"
    - participant: "Too much. Four or five nights a week I have dinner and then basically a second dinner. I never used to do that."
    - interviewer: "And sleeping?"
    - participant: "Fine, apart from maybe two nights a week when it takes me forever to drop off."
    - interviewer: "How have your spirits been?"
    - participant: "Sundays can be a bit glum, and the odd Monday. On those days I can't be bothered with the console or my mates. Rest of the time I'm up for it."
    - interviewer: "Do you get down on yourself?"
    - participant: "No, I don't feel like a failure or anything like that. I'm twenty-four with savings. I think I'm doing all right."
    - interviewer: "Any difficulty focusing?"
    - participant: "None. I've got the lowest error rate on my shift."

- id: h13
  items: {interest: 1, depressed: 2, sleep: 1, tired: 1, appetite: 1, failure: 3, concentration: 2, moving: 0}
  evidence: {interest: [11], depressed: [5], sleep: [9], tired: [9], appetite: [9], failure: [3], concentration: [7]}
  denied: {}
  turns:
    - interviewer: "What has been on your mind lately?"
    - participant: "The custody arrangement, mostly. It was settled in June. I have the boys every other weekend and for tea on Wednesdays."
    - interviewer: "How do you feel about how it turned out?"
    - participant: "They drew the short straw, getting me. I think it every morning when I shave and every night when I pass their bunk beds. Any other man would have held it together."
    - interviewer: "How is your mood in general?"
    - participant: "I'd not use the word depressed. But it's heavy, nine or ten days out of the fourteen. I sit in the van with my eyes running."
    - interviewer: "How's work?"
    - participant: "I fit kitchens. Most days now I measure, walk to the saw, and the number's gone. I've spoiled three worktops."
    - interviewer: "Are you sleeping and eating?"
    - participant: "By and large. The night or two after they leave I don't do much of either, and I'm dead on my feet the following day."
    - interviewer: "What do you do for fun?"
    - participant: "Darts. I've skipped a couple because I didn't care to go, but I generally still like it."

- id: h14
  items: {interest: 3, depressed: 3, sleep: 2, tired: 2, appetite: 2, failure: 3, concentration: 2, moving: 0}
  evidence: {interest: [3], depressed: [5], sleep: [7], tired: [7], appetite: [11], failure: [9], concentration: [13]}
  denied: {}
  turns:
    - interviewer: "How are things at home?"
    - participant: "On paper, lovely. The baby's seven months, she's healthy, she sleeps through. Everybody tells me how lucky I am."
    - interviewer: "And off paper?"
    - participant: "She laughs and I make the face back, and there's nothing behind it. It's the same with everything, music, friends, all of it, all the time."
    - interviewer: "How would you describe your mood?"
    - participant: "Like being at the bottom of a well and hearing people have a picnic. I haven't had a day out of it since about Easter."
    - interviewer: "Do you rest when she does?"
    - participant: "Most nights I'm lying there rigid till the birds start. Most days the pram feels like it's full of bricks."
    - interviewer: "How do you see yourself as a mother?"
    - participant: "She deserved somebody better. I say sorry to her every day, out loud, while I'm changing her."
    - interviewer: "What about meals?"
    - participant: "More often than not I find my toast in the evening, where I left it, and I still don't want it."
    - interviewer: "Do you get to read or watch anything?"
    - participant: "I can't hold a paragraph, most days. Even the instructions on a jar, I go round and round."

- id: h15
  items: {interest: 2, depressed: 2, sleep: 3, tired: 3, appetite: 2, failure: 1, concentration: 1, moving: 2}
  evidence: {interest: [9], depressed: [11], sleep: [5], tired: [7], appetite: [13], failure: [11], moving: [3]}
  denied: {}
  turns:
    - interviewer: "What kind of work do you do?"
    - participant: "Dairy. Hundred and twenty head. My father had it before me. I'm only here because the vet said something to my wife."
    - interviewer: "What did the vet notice?"
    - participant: "That I'd gone slow. Stood in gateways, he said, and talking like a tape running down. She says it's most days. Milking takes me an hour longer."
    - interviewer: "How do you sleep?"
    - participant: "I don't need the alarm, put it that way. Awake from one o'clock, every night God sends."
    - interviewer: "And your strength?"
    - participant: "Gone. Every day a bucket weighs what a calf used to."
    - interviewer: "Do you get off the farm much?"
    - participant: "Used to live for the mart and the sheepdog trials. Most of the time now I'd not cross the yard for either."
    - interviewer: "How are you in yourself?"
    - participant: "We don't go in for depression in our family. I just can't see any road ahead, more days than not. Now and then I think the old man would be ashamed of me."
    - interviewer: "Are you eating?"
    - participant: "She scrapes most of it to the hens, five nights in seven. I've put two new holes in this belt."

- id: h16
  items: {interest: 0, depressed: 0, sleep: 1, tired: 0, appetite: 0, failure: 0, concentration: 0, moving: 0}
  evidence: {sleep: [7]}
  denied: {interest: [5], depressed: [3], tired: [9], failure: [3], concentration: [11]}
  turns:
    - interviewer: "What's going on for you at the moment?"
    - participant: "I'm in my first year of a psychology degree. We've just done mood disorders, so I've been writing about hopelessness, guilt and fatigue for three weeks straight."
    - interviewer: "Did you recognise yourself in any of it?"
    - participant: "Everyone says you will, but no. I'm not sad, I don't feel worthless, I'm not guilty about anything except my library fines, and that's a joke."
    - interviewer: "How is student life?"
    - participant: "So good. I joined the radio station and a dumpling society, and I want to do about six more things."
    - interviewer: "How do you sleep?"
    - participant: "Usually great. There were maybe three nights in the last two weeks where I just lay there buzzing until two for no reason."
    - interviewer: "Does that catch up with you?"
    - participant: "Weirdly, no. I've had loads of energy. My roommate's the one who's tired all the time, she can't concentrate, I'm a bit worried about her."
    - interviewer: "And your own focus?"
    - participant: "Solid. I can do three hours in the library and not look at my phone."

- id: h17
  items: {interest: 2, depressed: 1, sleep: 3, tired: 2, appetite: 1, failure: 0, concentration: 1, moving: 0}
  evidence: {interest: [7], depressed: [9], sleep: [3], tired: [5], appetite: [9], concentration: [5]}
  denied: {failure: [11]}
  turns:
    - interviewer: "What's your working pattern?"
    - participant: "I'm a dispatcher for a taxi firm. I came off nights in February, so it's been regular days for a good while now."
    - interviewer: "How has your body taken to that?"
    - participant: "It hasn't. Every night, without fail, I get two hours and then I'm counting the cars going past. I know when the baker opens."
    - interviewer: "How are you during the day?"
    - participant: "Most days it's like wading through wet cement. Once or twice a week I'll blank on an address I've only just been given."
    - interviewer: "What do you like doing after work?"
    - participant: "I used to sew, all my own dresses. More evenings than not I look at the machine and feel nothing at all. Same with the telly."
    - interviewer: "How is your mood?"
    - participant: "Up and down. A couple of days a week I'm teary and off my food, and then it passes."
    - interviewer: "Do you ever feel you've let people down?"
    - participant: "No, never that. I've always pulled my weight and I know it. It's my mother who had the guilt and the self-loathing, not me."

- id: h18
  items: {interest: 0, depressed: 1, sleep: 0, tired: 0, appetite: 1, failure: 0, concentration: 0, moving: 0}
  evidence: {depressed: [3], appetite: [3]}
  denied: {interest: [9], sleep: [7], tired: [11], failure: [5]}
  turns:
    - interviewer: "How has this month been?"
    - participant: "We had to have our old dog put to sleep three weeks ago. Fifteen, she was. So it's been a strange, quiet sort of house."
    - interviewer: "I'm sorry. How have you been since?"
    - participant: "It catches me a couple of days a week. I see the lead on the hook and I'm low for the afternoon, and I don't want my supper. Other days I'm myself."
    - interviewer: "Do you second-guess the decision?"
    - participant: "No. The vet said a lot of people feel terribly guilty, like they've failed the animal, but I don't. We did right by her."
    - interviewer: "Are you sleeping?"
    - participant: "Yes, straight through. It's my husband who's had the sleepless nights, poor man, he's exhausted."
    - interviewer: "Are you keeping up your usual activities?"
    - participant: "Oh yes. Bell ringing, the quiz, my swimming. I get just as much out of them. We won the quiz on Tuesday and I whooped."
    - interviewer: "And your energy?"
    - participant: "No different. I still do the three miles every morning, just without her."

- id: h19
  items: {interest: 0, depressed: 0, sleep: 0, tired: 0, appetite: 0, failure: 0, concentration: 0, moving: 1}
  evidence: {moving: [9]}
  denied: {interest: [5], depressed: [3], sleep: [7], tired: [7], appetite: [11], failure: [3]}
  turns:
    - interviewer: "Tell me about your work."
    - participant: "I do stand-up, and I temp to pay for it. My whole act is about being a miserable, hopeless failure who can't get out of bed."
    - interviewer: "How much of that is true?"
    - participant: "Currently, none, which is a professional crisis. I wrote it six years ago when I really was depressed. Now I'm happy and I quite like myself. It's disgusting."
    - interviewer: "What changed?"
    - participant: "Therapy, a nice boyfriend, a flat with a window. I'm working on a new hour about gardening and having a ball with it."
    - interviewer: "How do you sleep after shows?"
    - participant: "Like a log. One till nine, regular as anything, and I wake up with plenty of go."
    - interviewer: "Has anyone noticed you being restless or slowed?"
    - participant: "Restless, a few days lately, yes. He told me at dinner that I'd been round the table four times and would I please land."
    - interviewer: "How's your appetite?"
    - participant: "Normal. I do a bit about comfort eating a whole cheesecake, but it's fiction. I have a slice like a citizen."

- id: h20
  items: {interest: 3, depressed: 3, sleep: 2, tired: 3, appetite: 2, failure: 1, concentration: 2, moving: 1}
  evidence: {interest: [5], depressed: [3], sleep: [11], tired: [7], appetite: [9], concentration: [13]}
  denied: {}
  turns:
    - interviewer: "Who do you live with?"
    - participant: "Nobody, since February. My wife passed. We'd had the same house for thirty-eight years and I'm still in it."
    - interviewer: "How are the days?"
    - participant: "All one colour. I wake up and it lands on me, and it's there till I put the light out. I don't expect that to change."
    - interviewer: "What did you use to enjoy?"
    - participant: "The allotment. It's all gone to seed and I don't mind, that's the odd part. Even the grandchildren, I just wait for them to go home. Nothing reaches."
    - interviewer: "How are you managing the house?"
    - participant: "I have to sit down after making the bed. Every day. I'm sixty-six and I feel ninety."
    - interviewer: "Are you cooking?"
    - participant: "Most days I open a tin and then put a saucer over it. It all tastes like cardboard."
    - interviewer: "And at night?"
    - participant: "Four or five nights a week I'm in her chair with the radio until it gets light."
    - interviewer: "Do you keep up with the news?"
    - participant: "The paper comes. More often than not my eyes go along the lines and none of it goes in."

- id: h21
  items: {interest: 1, depressed: 1, sleep: 2, tired: 2, appetite: 0, failure: 2, concentration: 2, moving: 1}
  evidence: {interest: [11], depressed: [11], sleep: [7], tired: [7], failure: [3], concentration: [5], moving: [5]}
  denied: {appetite: [9]}
  turns:
    - interviewer: "What's keeping you busy?"
    - participant: "I'm a first-year associate at a law firm. Mergers. I'm told it gets better around year six, if you last that long."
    - interviewer: "How do you feel you're doing?"
    - participant: "My reviews are fine, but most days I'm sure I'm the hiring mistake, the dead weight everyone else is carrying."
    - interviewer: "What's it like at your desk?"
    - participant: "I read the same clause six, seven times. That's more days than not. And a couple of times my officemate's asked me to stop pacing."
    - interviewer: "How do you wind down at night?"
    - participant: "I don't, really. Four nights out of seven I'm drafting emails on the ceiling until three, and the next day I'm a phone on two percent."
    - interviewer: "How is your appetite?"
    - participant: "That's fine, actually. No change. The firm buys dinner and I eat a normal amount of it."
    - interviewer: "And your mood overall?"
    - participant: "Mostly okay. A day or two a week it all goes dark and even my pottery class sounds like a chore. Then I'm back."

- id: h22
  items: {interest: 2, depressed: 2, sleep: 0, tired: 2, appetite: 2, failure: 2, concentration: 0, moving: 0}
  evidence: {interest: [7], depressed: [3], tired: [9], appetite: [11], failure: [5]}
  denied: {sleep: [9], concentration: [13]}
  turns:
    - interviewer: "How long have you lived here?"
    - participant: "Two years. I came for my husband's job. At home I was a pharmacist, but here my licence isn't recognised, so I'm in the apartment."
    - interviewer: "How is that for you?"
    - participant: "Most days my heart is very heavy. I stand at the window and the tears come by themselves."
    - interviewer: "Do you speak with your family?"
    - participant: "Less now. They paid for all that study, and what am I? More than half the days I think I am their bad investment."
    - interviewer: "What do you like to do?"
    - participant: "Before, I painted, I went to every market. Now on most days nothing calls me. Perhaps on Saturday I feel a little wish."
    - interviewer: "How do you sleep?"
    - participant: "Sleep is good. Eight hours, no problem. But still, most days my arms are like wet clothes and I must rest after the smallest job."
    - interviewer: "And eating?"
    - participant: "Sweets, bread, sweets, without hunger, four or five days in the week. My skirts don't close."
    - interviewer: "Is it hard to concentrate?"
    - participant: "No, that is not my problem. When I do my language lessons I follow everything easily."

- id: h23
  items: {interest: 0, depressed: 0, sleep: 1, tired: 1, appetite: 1, failure: 0, concentration: 0, moving: 0}
  evidence: {sleep: [5], tired: [5], appetite: [7]}
  denied: {interest: [3], depressed: [9], concentration: [11]}
  turns:
    - interviewer: "What would you like me to know about you?"
    - participant: "I'm a long-haul flight attendant, I'm forty-one, and I have a very judgmental cat. I've been on leave this month, doing up my bathroom."
    - interviewer: "How is the project going?"
    - participant: "The tiling was a total failure and the plumber's hopeless, but I'm loving it. I wake up wanting to get at the grout."
    - interviewer: "How have you been sleeping?"
    - participant: "Mostly well. Two or three nights I've popped awake at four and that was that, and I was a bit of a rag the day after."
    - interviewer: "What about food?"
    - participant: "On those same days I didn't much want anything till evening. Otherwise I eat like I always do."
    - interviewer: "Have you felt down at all?"
    - participant: "No. I had a colleague go through a bad depression, so I do check in with myself, and there's nothing there. I'm content."
    - interviewer: "Any trouble with attention?"
    - participant: "No trouble concentrating at all. I got through a forty page boiler manual in one sitting, and I understood it."

- id: h24
  items: {interest: 2, depressed: 3, sleep: 3, tired: 2, appetite: 1, failure: 2, concentration: 3, moving: 3}
  evidence: {interest: [13], depressed: [9], sleep: [5], tired: [5], failure: [11], concentration: [7], moving: [3]}
  denied: {}
  turns:
    - interviewer: "What's been happening?"
    - participant: "I run a small building firm, and a client went bust owing us most of a year's money. Sorry, do you mind if I stand?"
    - interviewer: "Go ahead. Is that usual for you?"
    - participant: "Every day now. I can't stay in a chair. I eat walking round the kitchen, I've rubbed the skin off this thumb. The lads have all mentioned it."
    - interviewer: "How are your nights?"
    - participant: "What nights? Two hours, maybe, in bits, seven days a week. Most days I'm on empty by ten in the morning."
    - interviewer: "How is it at the office?"
    - participant: "I can't get to the end of an invoice. Any day, any invoice. Sorry, what was the question?"
    - interviewer: "How do you feel about the future?"
    - participant: "There isn't one. It's black when I get up and black when I lie down, and it's been that way for weeks."
    - interviewer: "And about yourself?"
    - participant: "I put our house up against that job. Most days I can't look at my wife. She married a fool."
    - interviewer: "Does anything give you a break?"
    - participant: "Golf used to. I mostly don't want it now, or anything else. Once in a while I get a laugh out of the dog."

- id: h25
  items: {interest: 1, depressed: 0, sleep: 0, tired: 0, appetite: 0, failure: 0, concentration: 1, moving: 0}
  evidence: {interest: [9], concentration: [9]}
  denied: {depressed: [5], sleep: [11], appetite: [11], failure: [7]}
  turns:
    - interviewer: "How are things generally?"
    - participant: "Pretty decent. I'm an accountant, year-end is over, and my son's just moved back in with us after university."
    - interviewer: "How is that going?"
    - participant: "He's the worry, to be honest. Sleeps till two, no energy, no interest in anything, says he feels like a loser. We've got him seeing someone for depression."
    - interviewer: "And how is your own mood?"
    - participant: "Mine's all right. I'm concerned, the way any parent would be, but I'm not down and I'm quite hopeful for him."
    - interviewer: "Do you feel responsible?"
    - participant: "No, I don't blame myself. I've been a good dad, I think. These things happen in the best of families."
    - interviewer: "What do you do to relax?"
    - participant: "Chess, online. There've been a few evenings I couldn't be bothered with it or with anything much, and a few where my mind kept sliding off the board. Usually it's a treat."
    - interviewer: "How are you sleeping and eating?"
    - participant: "Both fine. Eleven till seven, three meals. I'm a very regular sort of person."

- id: h26
  items: {interest: 0, depressed: 0, sleep: 2, tired: 1, appetite: 0, failure: 0, concentration: 1, moving: 1}
  evidence: {sleep: [3], tired: [5], concentration: [5], moving: [11]}
  denied: {interest: [9], depressed: [7], appetite: [13]}
  turns:
    - interviewer: "What's life like at present?"
    - participant: "Busy and nice. I manage a garden centre, I'm fifty-two, and my youngest is getting married in six weeks."
    - interviewer: "How have you been sleeping?"
    - participant: "That's my one complaint. More nights than not I'm awake at two and again at four, flinging the duvet about. The doctor thinks it's my age."
    - interviewer: "How does that affect your days?"
    - participant: "Less than you'd expect. A couple of days a week I'm wilting by three, and I'll lose track in the middle of a stock order."
    - interviewer: "Has your mood changed?"
    - participant: "The doctor asked that too, she had the antidepressant leaflet half out of the drawer. But I'm not depressed, not low, not anything. I'm thrilled, mostly."
    - interviewer: "What are you enjoying?"
    - participant: "All of it. I'm growing the wedding flowers myself and I go out with a torch to admire them."
    - interviewer: "Has anyone remarked on anything different?"
    - participant: "My assistant said on a few days I've been like a wasp in a jar, couldn't stay put through a meeting. That isn't like me."
    - interviewer: "And your appetite?"
    - participant: "Same as always, no more, no less."

- id: h27
  items: {interest: 0, depressed: 0, sleep: 0, tired: 0, appetite: 0, failure: 0, concentration: 0, moving: 0}
  evidence: {}
  denied: {interest: [7], depressed: [5], sleep: [5], tired: [7], appetite: [5], failure: [9], concentration: [11], moving: [11]}
  turns:
    - interviewer: "What made you volunteer for this?"
    - participant: "I was very ill with depression four years ago, and studies like this helped me, so I like to give something back."
    - interviewer: "What was it like then?"
    - participant: "Awful. I felt hopeless and worthless every day, I was exhausted, I couldn't concentrate, I had insomnia, I lost two stone. I moved so slowly people thought I'd had a stroke."
    - interviewer: "And the last two weeks?"
    - participant: "Not one of those. My mood's good, I sleep soundly, and I eat properly. I keep a diary to be sure, and it's been boring for two years."
    - interviewer: "How do you spend your time?"
    - participant: "I'm a postman, so eleven miles a day, and I've still got the legs for ceilidh dancing on Fridays. I love it."
    - interviewer: "How do you think of yourself now?"
    - participant: "Kindly. I came through something hard and I respect the man who did it."
    - interviewer: "Are you able to read again?"
    - participant: "A novel a week, no effort. And I'm back to my normal speed, walking and talking, my wife will vouch for that."

- id: h28
  items: {interest: 2, depressed: 2, sleep: 2, tired: 3, appetite: 1, failure: 1, concentration: 1, moving: 1}
  evidence: {interest: [5], depressed: [7], sleep: [9], tired: [3], appetite: [11], failure: [7], concentration: [13]}
  denied: {}
  turns:
    - interviewer: "What's your situation at the moment?"
    - participant: "I'm off work. I was a roofer until I came off a ladder in January. The back's healed, they tell me, but I haven't gone back."
    - interviewer: "What's a normal day?"
    - participant: "Every day I'm spent before I've started. I boil the kettle and need a sit down. It's not pain, there's just no fuel."
    - interviewer: "Do you see people?"
    - participant: "The lads ask me fishing. Most of the time I can't think why I ever liked it. I let the phone ring."
    - interviewer: "How have your spirits been?"
    - participant: "In my boots, more days than not. I get the odd good one. A couple of times a week I feel like a sponger, with her paying for everything."
    - interviewer: "How about sleep?"
    - participant: "Over half the nights I'm still watching the shopping channel at four because it won't come."
    - interviewer: "Any change in eating?"
    - participant: "Now and again I leave my dinner, which I never did. Two or three times in the fortnight."
    - interviewer: "Anything else you've noticed?"
    - participant: "The odd day I lose the plot of a film halfway through. Nothing else I can think of."

- id: h29
  items: {interest: 3, depressed: 2, sleep: 2, tired: 2, appetite: 3, failure: 3, concentration: 1, moving: 0}
  evidence: {interest: [3], depressed: [11], sleep: [9], tired: [9], appetite: [5], failure: [7]}
  denied: {moving: [13]}
  turns:
    - interviewer: "How would you say you're doing?"
    - participant: "Fine, really. I'm a head teacher, I've not missed a day. I doubt I'm the sort of person you're looking for."
    - interviewer: "What do you enjoy outside school?"
    - participant: "Enjoy is a strong word. I attend things. I stood in front of the sea last week and it was like looking at a spreadsheet. Everything has been, for months."
    - interviewer: "How is your appetite?"
    - participant: "I have coffee. Food hasn't appealed on any day I can recall, and I've had to pin this skirt."
    - interviewer: "How do you rate your work?"
    - participant: "Four hundred children are stuck with a fraud. That's simply a fact I note each morning in the car park."
    - interviewer: "Do you sleep well?"
    - participant: "Two or three nights a week, yes. The others I'm ironing at four. And most afternoons I lock the office and lie on the carpet because I can't stay upright."
    - interviewer: "Would you call yourself low?"
    - participant: "I wouldn't say depressed. I pull into a lay-by on the way home and howl, that's all. Only four days a week or so."
    - interviewer: "Have colleagues noticed you slowing or fidgeting?"
    - participant: "Not at all. I'm as brisk and composed as ever."

- id: h30
  items: {interest: 1, depressed: 1, sleep: 0, tired: 1, appetite: 0, failure: 1, concentration: 1, moving: 0}
  evidence: {interest: [5], depressed: [3], tired: [5], failure: [5], concentration: [11]}
  denied: {sleep: [9], appetite: [9]}
  turns:
    - interviewer: "What's been going on recently?"
    - participant: "I broke up with my girlfriend about two months ago. It was mutual-ish. I'm a barista and I'm doing a coding course at night."
    - interviewer: "How are you doing with it?"
    - participant: "Way better than at first. The first month I was miserable nonstop, couldn't eat, couldn't sleep. Now it's more like a rain cloud two days a week."
    - interviewer: "What are those days like?"
    - participant: "I'm kind of a slug, no juice, and I don't feel like skating or seeing anybody. And I get the whole nobody-would-pick-you thing going in my head."
    - interviewer: "And the other days?"
    - participant: "Good, genuinely. I went to a gig on Friday and lost my voice singing, and I've been planning a trip with my cousin."
    - interviewer: "How are sleep and eating now?"
    - participant: "Both totally back to normal. Eight hours, and I'm eating regular meals like a person. That part's over."
    - interviewer: "How is the course going?"
    - participant: "I'm passing. There've been a few classes lately where I zoned out and had to rewatch the whole thing."

- id: h31
  items: {interest: 3, depressed: 1, sleep: 2, tired: 2, appetite: 1, failure: 0, concentration: 1, moving: 0}
  evidence: {interest: [3], depressed: [5], sleep: [7], tired: [7], appetite: [11]}
  denied: {failure: [9], moving: [13]}
  turns:
    - interviewer: "How has retirement been?"
    - participant: "I finished at the bank last autumn. Everyone said I'd wonder how I ever found time to work. We've no money worries."
    - interviewer: "And how do you fill the time?"
    - participant: "I bought a lathe, a telescope and a season ticket, and I don't want any of them. Not one day in the last fortnight has anything seemed worth putting shoes on for."
    - interviewer: "Do you feel sad?"
    - participant: "Only now and then, a day or two a week perhaps. It's more blank than sad."
    - interviewer: "What's your sleep like?"
    - participant: "Rather too much of it. Most days I do ten hours and then go back after lunch, and I'm still like an unwound clock."
    - interviewer: "How do you look back on your career?"
    - participant: "With satisfaction. I don't feel a failure in the least, I was good at it and fair to people."
    - interviewer: "Any changes at mealtimes?"
    - participant: "A few days I've just pushed it round the plate. My wife notices before I do."
    - interviewer: "Has she noticed you moving or speaking differently?"
    - participant: "No, I asked her that before I came, and she said I'm just the same."

- id: h32
  items: {interest: 3, depressed: 3, sleep: 3, tired: 3, appetite: 2, failure: 3, concentration: 3, moving: 2}
  evidence: {interest: [5], depressed: [13], sleep: [7], tired: [7], appetite: [11], failure: [13], concentration: [9], moving: [3]}
  denied: {}
  turns:
    - interviewer: "Can you tell me about yourself?"
    - participant: "I'm twenty. I was at university. I came home at Christmas and I didn't go back. Sorry. It takes me a while."
    - interviewer: "Take your time. Do others notice that?"
    - participant: "Mum does. She says most days it's like I'm buffering. She timed me putting on a sock."
    - interviewer: "What do you do during the day?"
    - participant: "Nothing. I used to draw all the time. The tablet's been flat since January. There isn't anything I want, ever."
    - interviewer: "How is your sleep?"
    - participant: "I'm awake until it's light, every night. And every day even lifting my arms to wash my hair is too much."
    - interviewer: "Do you watch or read anything?"
    - participant: "I can't get through a thirty second video. I lose it partway. That's all the time now."
    - interviewer: "How about meals?"
    - participant: "She leaves a tray. Most days it goes back the way it came."
    - interviewer: "How do you feel about things at the moment?"
    - participant: "Like it's over before it started and it'll never be any different. Every day. I was the first of us to get in, and I'm just a waste of all their overtime. I never stop thinking that."

- id: h33
  items: {interest: 0, depressed: 0, sleep: 0, tired: 1, appetite: 2, failure: 0, concentration: 0, moving: 0}
  evidence: {tired: [9], appetite: [3]}
  denied: {interest: [11], depressed: [5], sleep: [7], failure: [5], concentration: [7]}
  turns:
    - interviewer: "What's new with you?"
    - participant: "I gave up smoking seven weeks ago, after twenty-five years. I'm a hairdresser, so I've had to find something else to do between clients."
    - interviewer: "How has that gone?"
    - participant: "I've replaced it with the biscuit tin. Most days I'm grazing from lunch to bedtime, way past full. I've gone up a size."
    - interviewer: "Has it affected your mood?"
    - participant: "The leaflet warned about depression, irritability, insomnia, poor concentration, all these horrors. I haven't been down for a minute. I'm delighted with myself."
    - interviewer: "And the sleep and concentration it mentioned?"
    - participant: "Nope. I sleep better without the cough, and I can do a full head of foils while following three conversations."
    - interviewer: "How is your energy?"
    - participant: "Mostly up. There were two or three days last week I was on my knees by closing, no idea why."
    - interviewer: "What are you looking forward to?"
    - participant: "A week in the sun next month, paid for with the cigarette money. And karaoke tonight, which I never get tired of."

- id: h34
  items: {interest: 0, depressed: 1, sleep: 1, tired: 1, appetite: 0, failure: 2, concentration: 1, moving: 1}
  evidence: {depressed: [5], sleep: [7], tired: [7], failure: [3], concentration: [7]}
  denied: {interest: [9], appetite: [11]}
  turns:
    - interviewer: "Tell me about your family."
    - participant: "Two teenagers, a husband, and my dad, who we moved into a care home in August. I work part time at the library."
    - interviewer: "How has the move been?"
    - participant: "He's settled. He's less depressed than he was, he's eating again. It's me. I promised I'd never do it, and most days I think, some daughter you turned out to be."
    - interviewer: "How is your mood otherwise?"
    - participant: "All right, on the whole. Visiting days I come home with a lump in my throat and stay that way, so twice a week."
    - interviewer: "And sleep?"
    - participant: "Those two nights I toss about, and I'm washed out and scatty the next day, shelving things and losing my place in the alphabet. The other five are fine."
    - interviewer: "Do you still enjoy things?"
    - participant: "Oh, very much. I haven't lost any pleasure in anything. Cold water swimming, book club, my daughter's terrible band."
    - interviewer: "Any change in appetite?"
    - participant: "None at all. I eat what I've always eaten, and at the same times."

- id: h35
  items: {interest: 1, depressed: 2, sleep: 1, tired: 2, appetite: 0, failure: 2, concentration: 2, moving: 2}
  evidence: {interest: [13], depressed: [5], sleep: [11], tired: [9], failure: [3], concentration: [9], moving: [7]}
  denied: {appetite: [11]}
  turns:
    - interviewer: "What do you do?"
    - participant: "I'm a paramedic, but I've been on desk duties for two months, since a job that went badly. The review cleared everyone."
    - interviewer: "How do you feel about it now?"
    - participant: "They can clear who they like. More days than not I look at the uniform and think I've no right to it."
    - interviewer: "How has your mood been?"
    - participant: "There's a weight on, most of the week. I'll get a couple of days where the sun comes through."
    - interviewer: "What have colleagues said?"
    - participant: "That I've gone to half speed. I used to rattle on, and now most days they're stood waiting for the end of my sentence."
    - interviewer: "How is the desk work?"
    - participant: "It should be easy. Over half my shifts I'm staring at one rota with nothing going in, and I'm drained to the dregs by noon."
    - interviewer: "Are you sleeping and eating?"
    - participant: "Eating's completely normal. Sleep's better than you'd guess, one or two broken nights a week."
    - interviewer: "What about time off?"
    - participant: "I still like getting out on the bike. A couple of times I've had no wish to, but mostly I go."

- id: h36
  items: {interest: 0, depressed: 0, sleep: 0, tired: 0, appetite: 0, failure: 1, concentration: 0, moving: 0}
  evidence: {failure: [3]}
  denied: {interest: [9], depressed: [5], sleep: [7], tired: [7], concentration: [11]}
  turns:
    - interviewer: "How have you been lately?"
    - participant: "Well, thanks. I'm an apprentice electrician, second year. I failed my driving test again last week, which the whole site has enjoyed."
    - interviewer: "How did that sit with you?"
    - participant: "For two or three days I did think, everybody else can do this, what's wrong with you, you plank. Then I booked another one."
    - interviewer: "Did it get you down?"
    - participant: "Not down, no. I said it was depressing, but only how you'd say the weather's depressing. I've been in a good mood, really."
    - interviewer: "How are you sleeping?"
    - participant: "No problems. My dad's the insomniac, he's up all night and shattered all day. I'm out cold by half ten and I bounce out of bed."
    - interviewer: "What do you do at weekends?"
    - participant: "Mountain biking, and I'm restoring a moped with my uncle. I think about it all week, I can't get enough."
    - interviewer: "Any trouble keeping your mind on the job?"
    - participant: "No, you can't afford it with live wires. My supervisor says I'm the most focused one he's had."

- id: h37
  items: {interest: 2, depressed: 3, sleep: 3, tired: 2, appetite: 0, failure: 2, concentration: 2, moving: 1}
  evidence: {interest: [11], depressed: [3], sleep: [5], tired: [5], failure: [13], concentration: [7]}
  denied: {appetite: [9]}
  turns:
    - interviewer: "What's your living situation?"
    - participant: "Me and my two kids are in a motel the county pays for. The landlord sold our place in April. I work the register at a pharmacy."
    - interviewer: "How are you coping?"
    - participant: "I smile till they're on the school bus, and then it caves in. Every day. I've quit believing there's a way out of that room."
    - interviewer: "How do you sleep there?"
    - participant: "I know every noise that ice machine makes. I haven't had one whole night since we came. Most days I'm holding on to the counter to stay standing."
    - interviewer: "How's work going?"
    - participant: "My drawer's come up wrong more shifts than not. A customer talks and I just watch their mouth move."
    - interviewer: "Are you eating all right?"
    - participant: "Yes, that's the one thing. I get hungry like normal and I eat like normal."
    - interviewer: "Is there anything you enjoy?"
    - participant: "I used to love doing my daughter's braids, and singing at church. Most of the time now it's only motions."
    - interviewer: "How do you feel about yourself?"
    - participant: "A mother's got one job, keep a roof on. Most days I figure they'd have done better with my sister for a mom."

- id: h38
  items: {interest: 1, depressed: 2, sleep: 2, tired: 1, appetite: 3, failure: 1, concentration: 0, moving: 1}
  evidence: {interest: [11], depressed: [3], sleep: [7], tired: [7], appetite: [5], failure: [13]}
  denied: {concentration: [9]}
  turns:
    - interviewer: "What sort of work are you in?"
    - participant: "I translate technical manuals, from home. My partner took a post overseas in the new year, so I can go a week without speaking aloud."
    - interviewer: "How does that suit you?"
    - participant: "Less well than I'd advertised. By about four o'clock on most days a kind of desolation comes in, like a tide."
    - interviewer: "How are you eating?"
    - participant: "I set an alarm to remind me, and then I turn it off. I haven't been hungry on a single day this month. Half a yoghurt is a struggle."
    - interviewer: "And sleeping?"
    - participant: "More nights than not I hear the first tram, having not yet dropped off. Surprisingly, I only feel wiped out a couple of days a week."
    - interviewer: "Is the work suffering?"
    - participant: "No, I can concentrate perfectly well. Six hours on hydraulic valves without a slip."
    - interviewer: "What do you do for pleasure?"
    - participant: "Films. Occasionally the whole idea leaves me cold, but usually they still work."
    - interviewer: "How do you feel about yourself these days?"
    - participant: "Tolerable, mainly. Once or twice a week I decide I'm a rather pathetic specimen whom anyone would move continents to avoid."

- id: h39
  items: {interest: 3, depressed: 2, sleep: 1, tired: 3, appetite: 2, failure: 2, concentration: 2, moving: 0}
  evidence: {interest: [5], depressed: [7], sleep: [11], tired: [3], appetite: [11], failure: [9], concentration: [13]}
  denied: {}
  turns:
    - interviewer: "What's been happening with work?"
    - participant: "There isn't any. I was in software sales, got let go nine months ago. Two hundred applications, give or take."
    - interviewer: "How do you spend the day?"
    - participant: "On the couch. Every day it's like somebody pulled my plug. The dishwasher's been waiting for me to empty it since Sunday."
    - interviewer: "What about things you used to like?"
    - participant: "I was the guy who organized everything, fantasy league, cookouts. I haven't opened the app all season. None of it does a thing for me, any day."
    - interviewer: "How's your mood?"
    - participant: "I tell people I'm hanging in there. Truthfully, five days out of seven, I'm in a hole and I can't see the top."
    - interviewer: "How are things with your family?"
    - participant: "My kid had to write what his dad does. Most days I feel like a piece of furniture they're still making payments on."
    - interviewer: "How are you sleeping and eating?"
    - participant: "Sleep's okay except a night or two a week. But most nights I'm at the fridge, shoveling in leftovers I don't even taste."
    - interviewer: "Can you focus on the applications?"
    - participant: "Less than half the time. Usually I'm three lines into a posting and I've got to start over."

- id: h40
  items: {interest: 1, depressed: 0, sleep: 1, tired: 1, appetite: 0, failure: 0, concentration: 0, moving: 0}
  evidence: {interest: [7], sleep: [9], tired: [5]}
  denied: {depressed: [3], appetite: [11], failure: [3]}
  turns:
    - interviewer: "Tell me what you do."
    - participant: "I'm a vicar, three rural parishes. A good part of my week is sitting with people who are lonely or depressed or feel they've failed at life."
    - interviewer: "Do you ever feel that way yourself?"
    - participant: "People rather hope I'll confess to it, but no. I'm neither downhearted nor despairing, and I'm on friendly terms with myself."
    - interviewer: "How has your energy been?"
    - participant: "After harvest festival I had three days or so of feeling like a wrung dishcloth. It's come back since."
    - interviewer: "Did you keep up your pastimes?"
    - participant: "On those days the birds could have done what they liked, I didn't care to pick up the binoculars. But I was out on Monday and saw a bittern, and was overjoyed."
    - interviewer: "How do you sleep?"
    - participant: "Soundly, except Saturdays, when I lie there rewriting the sermon until two. Both of the last two, certainly."
    - interviewer: "And your appetite?"
    - participant: "Unaltered. I'm offered a great deal of cake, and I accept the same amount I always have."
