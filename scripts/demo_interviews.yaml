# Synthetic interviews, model-written and model-labelled: no real person is described.
- id: d01
  sex: female
  age: 34
  items: {interest: 0, depressed: 0, sleep: 2, tired: 2, appetite: 0, failure: 0, concentration: 1, moving: 0}
  evidence: {sleep: [3], tired: [3, 5], concentration: [5]}
  denied: {depressed: [7], interest: [9]}
  turns:
    - interviewer: "How have things been lately?"
    - participant: "Busy, mostly. We had our second baby in the spring, so the house is all laundry and tiny socks at the moment."
    - interviewer: "How are you sleeping?"
    - participant: "In pieces. Even when he settles, I lie there listening for him, and by lunchtime I could drop off standing up."
    - interviewer: "What is a typical day like?"
    - participant: "Feeding, nursery run, more feeding. I'm worn out by five, and now and then I lose the thread halfway through a sentence."
    - interviewer: "How has your mood been?"
    - participant: "Good, actually. I was warned I might feel low afterwards, but I haven't. We laugh a lot in our house."
    - interviewer: "What do you do for fun?"
    - participant: "I sing with a choir on Thursdays. I love it as much as ever, and I'm always the last one to leave."
- id: d02
  sex: male
  age: 52
  items: {interest: 3, depressed: 3, sleep: 2, tired: 3, appetite: 1, failure: 3, concentration: 2, moving: 1}
  evidence: {depressed: [1, 9], interest: [3], sleep: [5], tired: [5], failure: [7]}
  denied: {}
  turns:
    - interviewer: "How are you doing today?"
    - participant: "Not great, to be honest. The plant closed in January, and I've been down pretty much every day since then."
    - interviewer: "What do you do for fun?"
    - participant: "I used to fish. The rods are in the garage. My brother keeps asking me along, and I just can't make myself care."
    - interviewer: "How are you sleeping?"
    - participant: "I'm awake at four, staring at the ceiling. Then I drag myself around all day like I'm carrying wet sand."
    - interviewer: "Tell me about the people close to you."
    - participant: "My wife took extra shifts to cover the mortgage. I can hardly look at her. I had one job, and I let them all down."
    - interviewer: "What are you looking forward to?"
    - participant: "I don't really think that way now. People tell me something will turn up, but I can't see it getting better."
- id: d03
  sex: male
  age: 23
  items: {interest: 0, depressed: 0, sleep: 0, tired: 0, appetite: 0, failure: 0, concentration: 0, moving: 0}
  evidence: {}
  denied: {sleep: [5], appetite: [7], tired: [9]}
  turns:
    - interviewer: "What is a typical day like?"
    - participant: "I'm an apprentice electrician, so I'm on site by seven. We're wiring a new school right now, which is pretty interesting work."
    - interviewer: "Tell me about the people close to you."
    - participant: "I share a place with two friends from school. We argue about the dishes, but they're basically brothers to me."
    - interviewer: "What are your nights like?"
    - participant: "Oh, I sleep fine. Head hits the pillow and that's it. I slept through a thunderstorm last week, apparently a big one."
    - interviewer: "How is your appetite?"
    - participant: "Same as always, no trouble there. I've been learning to make curry from scratch, and the last one was nearly decent."
    - interviewer: "How is your energy?"
    - participant: "Plenty of it. I play soccer twice a week after work, and I still ride my bike home afterwards, uphill all the way."
- id: d04
  sex: female
  age: 58
  items: {interest: 1, depressed: 2, sleep: 2, tired: 3, appetite: 0, failure: 2, concentration: 1, moving: 0}
  evidence: {tired: [1], sleep: [3], failure: [5], depressed: [9]}
  denied: {appetite: [7]}
  turns:
    - interviewer: "What is a typical day like?"
    - participant: "I look after my mother, so it's pills, meals and appointments. I'm running on empty before I've even got her dressed."
    - interviewer: "How are you sleeping?"
    - participant: "Lightly. Most nights I wake three or four times, whether she calls or not, and it takes ages to go back."
    - interviewer: "How do you feel about yourself these days?"
    - participant: "Guilty, a lot of the time. I snap at her over nothing, and then I think, what kind of daughter does that?"
    - interviewer: "How is your appetite?"
    - participant: "That's all right. I cook properly for her, so I sit down and eat a normal dinner too. No change there."
    - interviewer: "Is there anything you would like to add?"
    - participant: "Only that I cry in the car quite often. It's the one place I'm alone. Then I wipe my face and carry the shopping in."
- id: d05
  sex: female
  age: 69
  items: {interest: 0, depressed: 0, sleep: 1, tired: 0, appetite: 0, failure: 0, concentration: 0, moving: 0}
  evidence: {sleep: [5]}
  denied: {interest: [3], concentration: [7]}
  turns:
    - interviewer: "How have things been lately?"
    - participant: "Very pleasant, thank you. I retired from the post office a few years ago, and I can't think how I ever had time to work."
    - interviewer: "What do you do for fun?"
    - participant: "The garden, above all. I enjoy it more every year. I'm out there at breakfast time, checking on the tomatoes."
    - interviewer: "What are your nights like?"
    - participant: "Once or twice a week I wake too early and can't get back off. I put the radio on and wait for the birds."
    - interviewer: "How is your concentration?"
    - participant: "Sharp enough. I do the crossword in one sitting, and I've just finished an enormous book about the history of canals."
    - interviewer: "What are you looking forward to?"
    - participant: "My granddaughter is coming for a week in August. We're going to make jam and stay up later than her mother allows."
- id: d06
  sex: male
  age: 41
  items: {interest: 1, depressed: 1, sleep: 1, tired: 1, appetite: 1, failure: 1, concentration: 1, moving: 0}
  evidence: {depressed: [3], appetite: [5], failure: [7], tired: [9]}
  denied: {}
  turns:
    - interviewer: "How are you doing today?"
    - participant: "Okay, I think. The divorce came through last month. It was friendly, as these things go, and I've found an apartment nearby."
    - interviewer: "How has your mood been?"
    - participant: "Mixed. Sunday evenings get me down, after I drop the kids back. By Tuesday I'm usually more or less myself again."
    - interviewer: "What are mealtimes like?"
    - participant: "When the kids are over, we cook. On my own, some nights I'll go through a whole box of cookies without being hungry."
    - interviewer: "How do you feel about yourself these days?"
    - participant: "Once in a while I feel I failed them, you know, not holding it together. But I'm a decent dad, on the whole."
    - interviewer: "How is your energy?"
    - participant: "A bit flat some days. I've started swimming before work, though, and that does seem to be helping a little."
- id: d07
  sex: female
  age: 21
  items: {interest: 2, depressed: 2, sleep: 3, tired: 3, appetite: 2, failure: 2, concentration: 3, moving: 0}
  evidence: {sleep: [1], tired: [1], concentration: [3], appetite: [5], failure: [7], interest: [9]}
  denied: {}
  turns:
    - interviewer: "What is a typical day like?"
    - participant: "I'm meant to be at lectures. Really I sleep thirteen hours, get up in the afternoon, and I'm still completely exhausted."
    - interviewer: "How is your concentration?"
    - participant: "Gone. I read the same paragraph six times and nothing goes in. I have an essay open that's been one line for weeks."
    - interviewer: "What are mealtimes like?"
    - participant: "There aren't any, really. Maybe some dry cereal at night. I don't get hungry, and my jeans have started falling down."
    - interviewer: "Tell me about the people close to you."
    - participant: "My parents saved for years to send me here. I don't pick up when they call, because I'm ashamed of what I've turned into."
    - interviewer: "What do you do for fun?"
    - participant: "I was in the drama society. I went once this term and felt nothing at all, so I stopped going after that."
- id: d08
  sex: male
  age: 67
  items: {interest: 3, depressed: 3, sleep: 2, tired: 2, appetite: 3, failure: 1, concentration: 2, moving: 3}
  evidence: {depressed: [1], appetite: [3], moving: [5], interest: [7], concentration: [7], sleep: [9]}
  denied: {}
  turns:
    - interviewer: "How have things been lately?"
    - participant: "Quiet. My wife passed last winter. There's a weight on my chest from morning on, a sadness, and it doesn't lift."
    - interviewer: "How is your appetite?"
    - participant: "Everything tastes like cardboard. The neighbor brings casseroles, and I scrape them out and give her back the dish, washed."
    - interviewer: "Has anyone noticed a change in you?"
    - participant: "My son says I've slowed right down. He asks me something and has to wait for the answer. Buttoning a shirt takes forever."
    - interviewer: "How do you spend your free time?"
    - participant: "The baseball is on, but I can't follow it. Forty years I never missed a game, and now I don't care who wins."
    - interviewer: "What are your nights like?"
    - participant: "Long. I doze an hour or two in the chair, and then I'm awake until the paper lands on the porch."
- id: d09
  sex: female
  age: 45
  items: {interest: 0, depressed: 0, sleep: 0, tired: 1, appetite: 0, failure: 0, concentration: 1, moving: 0}
  evidence: {tired: [3]}
  denied: {depressed: [5], sleep: [7], failure: [9]}
  turns:
    - interviewer: "How are you doing today?"
    - participant: "Annoyed, since you ask. The bus was late, it poured, and our kitchen has been a building site for two awful months."
    - interviewer: "How is your energy?"
    - participant: "I teach eight year olds, so by Friday I'm fairly tired. A slow Saturday morning generally puts me right again, though."
    - interviewer: "Have you been feeling down?"
    - participant: "No, not depressed at all. I like a good moan, that's just my personality. Underneath it I'm a pretty happy person."
    - interviewer: "How are you sleeping?"
    - participant: "No problems. My husband is the one with insomnia, poor man. I get a solid eight hours right next to him."
    - interviewer: "How do you feel about yourself these days?"
    - participant: "Fine. I'm good at what I do, and I'm proud of that. I stopped being hard on myself somewhere around forty."
- id: d10
  sex: male
  age: 60
  items: {interest: 0, depressed: 0, sleep: 2, tired: 1, appetite: 0, failure: 0, concentration: 0, moving: 1}
  evidence: {sleep: [3], tired: [3]}
  denied: {interest: [5], depressed: [7]}
  turns:
    - interviewer: "How have things been lately?"
    - participant: "Well, I had my knee replaced six weeks ago, so it's been exercises and ice packs. The surgeon seems pleased with it."
    - interviewer: "What are your nights like?"
    - participant: "That's the hard part. I can't get comfortable, so I'm up more nights than not, and a little weary the next day."
    - interviewer: "Do you still enjoy your usual things?"
    - participant: "Oh, sure. I've been building a model ship at the kitchen table, and I can't wait to get back to it each morning."
    - interviewer: "How has your mood been?"
    - participant: "Cheerful, for the most part. I haven't felt blue about it. You can see the progress week by week, which helps."
    - interviewer: "What are you looking forward to?"
    - participant: "Walking the dog myself. My daughter has been doing it, and I suspect he's starting to prefer her to me."
- id: d11
  sex: male
  age: 31
  items: {interest: 2, depressed: 1, sleep: 2, tired: 2, appetite: 1, failure: 1, concentration: 2, moving: 2}
  evidence: {concentration: [1], moving: [3], sleep: [5], tired: [5], interest: [7]}
  denied: {}
  turns:
    - interviewer: "What is a typical day like?"
    - participant: "I write software from home. Lately I open a file, forget why, open another one, and suddenly it's noon and nothing's done."
    - interviewer: "Has anyone noticed a change in you?"
    - participant: "My girlfriend says I never sit still anymore. I pace up and down the hall, and my leg shakes the table at dinner."
    - interviewer: "How are you sleeping?"
    - participant: "It takes two or three hours to switch off. So I'm wired at night and then drained for most of the day."
    - interviewer: "What do you do for fun?"
    - participant: "Board games, supposedly. I still turn up, but it feels like another meeting. I'm mostly waiting until I can go home."
    - interviewer: "What are you looking forward to?"
    - participant: "The project ships in November. I'm hoping things will ease off after that, and maybe we'll get away somewhere for a week."
- id: d12
  sex: female
  age: 27
  items: {interest: 1, depressed: 1, sleep: 1, tired: 1, appetite: 0, failure: 2, concentration: 1, moving: 0}
  evidence: {depressed: [1, 9], failure: [3], tired: [5], sleep: [5]}
  denied: {appetite: [7]}
  turns:
    - interviewer: "How are you doing today?"
    - participant: "Honestly, miserable. You've caught me on a terrible day. I got another rejection this morning and cried the whole way here."
    - interviewer: "How do you feel about yourself these days?"
    - participant: "Like a loser, quite often. All my friends have real careers, and I'm still making coffee and going to auditions that lead nowhere."
    - interviewer: "How is your energy?"
    - participant: "Today I'm wrecked. Before an audition I barely sleep, I just run lines in my head until the alarm goes off."
    - interviewer: "How is your appetite?"
    - participant: "Oh, that's normal. Nothing has ever put me off my food. My roommate and I are making dumplings tonight, actually."
    - interviewer: "Is there anything you would like to add?"
    - participant: "Just that it feels hopeless right now. Ask me next week and I might well say something different, I usually bounce back."
- id: d13
  sex: female
  age: 39
  items: {interest: 2, depressed: 2, sleep: 1, tired: 2, appetite: 3, failure: 2, concentration: 0, moving: 0}
  evidence: {depressed: [1], appetite: [3], failure: [3], interest: [7], tired: [9]}
  denied: {concentration: [5]}
  turns:
    - interviewer: "How has your mood been?"
    - participant: "Sort of gray, more days than not. We moved here for my partner's job, and it's like the color got left behind."
    - interviewer: "What are mealtimes like?"
    - participant: "I eat all evening, every evening, long after I'm full. Then I hide the wrappers and feel disgusted with myself."
    - interviewer: "How is your concentration?"
    - participant: "That's fine, oddly. I do bookkeeping, and I can focus on a spreadsheet for hours. It's the easiest part of the day."
    - interviewer: "How do you spend your free time?"
    - participant: "Scrolling, mainly. My sewing machine is still in its moving box. I used to make all my own clothes, and it just doesn't appeal."
    - interviewer: "Tell me about the people close to you."
    - participant: "My sister calls on Sundays, which is nice. She says to go out and meet people, but I haven't got the energy."
- id: d14
  sex: male
  age: 48
  items: {interest: 0, depressed: 0, sleep: 0, tired: 0, appetite: 1, failure: 0, concentration: 0, moving: 0}
  evidence: {}
  denied: {moving: [3], depressed: [5], tired: [7]}
  turns:
    - interviewer: "What is a typical day like?"
    - participant: "I drive a city bus, the early route. Same faces every morning. I know who's going to be running for it before they do."
    - interviewer: "Have you felt slowed down or restless?"
    - participant: "No, neither one. I go along at the same steady speed I always have. You need to be calm in my job."
    - interviewer: "Have you been feeling down?"
    - participant: "Not these days. I had a bad stretch about ten years back, really hopeless, so I know what it's like. This isn't that."
    - interviewer: "How is your energy?"
    - participant: "Good. I'm done by two, and I've got enough left in the tank to coach my son's basketball team after school."
    - interviewer: "Is there anything you would like to add?"
    - participant: "I don't think so. Life is fairly ordinary, and I've come to think that ordinary is a good thing to have."
- id: d15
  sex: female
  age: 47
  items: {interest: 3, depressed: 3, sleep: 3, tired: 3, appetite: 2, failure: 3, concentration: 3, moving: 2}
  evidence: {tired: [1], depressed: [3], interest: [5], failure: [5], moving: [7], concentration: [7], sleep: [9]}
  denied: {}
  turns:
    - interviewer: "How are you doing today?"
    - participant: "I nearly didn't come. Taking a shower used up everything I had. I sat on the edge of the bath for half an hour."
    - interviewer: "How has your mood been?"
    - participant: "Black. All day, every day. It's like being at the bottom of a well, and I've stopped expecting it to change."
    - interviewer: "Tell me about the people close to you."
    - participant: "I have two boys. I watched the younger one win a race and felt no pleasure at all. I'm a useless mother."
    - interviewer: "Has anyone noticed a change in you?"
    - participant: "My manager did, before I was signed off. She said I was moving like I was underwater, and I couldn't follow simple instructions."
    - interviewer: "How are you sleeping?"
    - participant: "Three hours, maybe. It's the same every night. I watch the clock go round and listen to everybody else breathing."
- id: d16
  sex: male
  age: 19
  items: {interest: 0, depressed: 1, sleep: 1, tired: 1, appetite: 0, failure: 0, concentration: 2, moving: 1}
  evidence: {concentration: [3], moving: [3], depressed: [5], sleep: [9]}
  denied: {interest: [7]}
  turns:
    - interviewer: "How have things been lately?"
    - participant: "Pretty good, kind of a lot. It's my first semester, so I'm still figuring out where everything is and how laundry works."
    - interviewer: "How is your concentration?"
    - participant: "Yeah, not amazing. I zone out in most of my classes, and sometimes I get so fidgety the guy next to me moves."
    - interviewer: "Have you been feeling down?"
    - participant: "A couple of days, maybe. My mom sent a picture of our dog waiting by my door, and I was sad all weekend."
    - interviewer: "Do you still enjoy your usual things?"
    - participant: "Oh, totally. I play bass, and I already found some people to jam with. That's the best part of my week."
    - interviewer: "What are your nights like?"
    - participant: "Mostly okay. Before a test I have trouble falling asleep, but otherwise I'm out, even with the noise in the dorm."
- id: d17
  sex: female
  age: 55
  items: {interest: 0, depressed: 0, sleep: 0, tired: 0, appetite: 0, failure: 0, concentration: 0, moving: 0}
  evidence: {}
  denied: {tired: [3], failure: [5], appetite: [7]}
  turns:
    - interviewer: "What is a typical day like?"
    - participant: "I run a small flower shop. Market first thing, then arrangements, then chatting to customers far longer than is good for business."
    - interviewer: "How is your energy?"
    - participant: "Better than at thirty, I think. I'm never really tired until bedtime. The girl who helps me says she can't keep up."
    - interviewer: "How do you feel about yourself these days?"
    - participant: "Quite content. I've made my mistakes, but I don't feel like a failure. I built that place from nothing, after all."
    - interviewer: "What are mealtimes like?"
    - participant: "Lovely. My appetite is healthy, and my partner is a wonderful cook. We eat out on the balcony whenever it's warm enough."
    - interviewer: "What are you looking forward to?"
    - participant: "We have a huge wedding order next month, all peonies. After that we're shutting for a week to walk along the coast."
- id: d18
  sex: male
  age: 56
  items: {interest: 2, depressed: 2, sleep: 2, tired: 2, appetite: 1, failure: 2, concentration: 1, moving: 1}
  evidence: {sleep: [5], interest: [7], tired: [9]}
  denied: {depressed: [3]}
  turns:
    - interviewer: "How are you doing today?"
    - participant: "Can't complain. It's been a dry year on the farm, and prices are what they are, but everybody's in the same boat."
    - interviewer: "Have you been feeling down?"
    - participant: "No, I wouldn't say that. We don't go in for that sort of thing in my family. You get up and feed the cattle."
    - interviewer: "How are you sleeping?"
    - participant: "I get some. I see a fair bit of three o'clock in the morning, I suppose. Gives me time to go over the accounts."
    - interviewer: "What do you do for fun?"
    - participant: "There's a card game in town on Fridays. Haven't been since spring. No particular reason, I just don't see the attraction anymore."
    - interviewer: "Is there anything you would like to add?"
    - participant: "Not really. My wife made this appointment. I told her I'm just a bit worn down, same as anybody my age."
- id: d19
  sex: female
  age: 30
  items: {interest: 0, depressed: 0, sleep: 1, tired: 2, appetite: 1, failure: 0, concentration: 0, moving: 0}
  evidence: {tired: [1], sleep: [3], appetite: [5]}
  denied: {concentration: [7], depressed: [9]}
  turns:
    - interviewer: "How have things been lately?"
    - participant: "I'm a nurse, and I've been on nights, so I'm tired more often than not. It's a great ward, though, with a great team."
    - interviewer: "How are you sleeping?"
    - participant: "The first couple of days after a changeover, I keep waking up. Then my body catches on and it settles down."
    - interviewer: "How is your appetite?"
    - participant: "A bit off on some shifts. I can't face a meal at that hour, so I bring it home again in the box."
    - interviewer: "How is your concentration?"
    - participant: "No trouble with that. I'm studying for a specialist certificate, and I can sit with the textbook for a whole afternoon."
    - interviewer: "How has your mood been?"
    - participant: "Really good. I got engaged three weeks ago, so I keep catching myself grinning at my own hand like an idiot."
- id: d20
  sex: male
  age: 72
  items: {interest: 1, depressed: 1, sleep: 0, tired: 1, appetite: 0, failure: 0, concentration: 0, moving: 0}
  evidence: {depressed: [3], interest: [5]}
  denied: {sleep: [7], moving: [9]}
  turns:
    - interviewer: "Tell me about the people close to you."
    - participant: "There's my wife, and a daughter overseas. My oldest friend moved away in June, to be nearer to his children, which is sensible."
    - interviewer: "How has your mood been?"
    - participant: "A touch melancholy on Wednesdays, which was our day for lunch. It passes. The rest of the week I'm in reasonable spirits."
    - interviewer: "How do you spend your free time?"
    - participant: "Chess at the library. Some weeks I'm less keen than I was, without him there, but I generally go along anyway."
    - interviewer: "What are your nights like?"
    - participant: "I sleep like a stone, ten until six. Thirty years in the merchant navy teaches you to do that anywhere."
    - interviewer: "Have you felt slowed down or restless?"
    - participant: "Not that I've noticed, and my wife would certainly have told me. I still take the stairs at a good clip."
- id: d21
  sex: female
  age: 62
  items: {interest: 2, depressed: 2, sleep: 3, tired: 3, appetite: 0, failure: 2, concentration: 2, moving: 1}
  evidence: {depressed: [1], sleep: [3], tired: [3], concentration: [5], interest: [5], failure: [9]}
  denied: {appetite: [7]}
  turns:
    - interviewer: "How have things been lately?"
    - participant: "Hard. My back has been bad for two years, and it's ground me down. Most days I'm close to tears by the afternoon."
    - interviewer: "What are your nights like?"
    - participant: "Broken, every single one. I get up feeling as if I never went to bed, and even folding towels wipes me out."
    - interviewer: "How do you spend your free time?"
    - participant: "I was always a reader. Now I can't keep the characters straight, and frankly I've no wish to find out what happens to them."
    - interviewer: "How is your appetite?"
    - participant: "That's the one thing that hasn't changed. I have my three meals, the same as I always did, and they go down fine."
    - interviewer: "Tell me about the people close to you."
    - participant: "My daughter is very kind. I promised I'd mind her children when she went back to work, and I feel I'm nothing but a disappointment."
- id: d22
  sex: female
  age: 24
  items: {interest: 0, depressed: 0, sleep: 0, tired: 0, appetite: 0, failure: 1, concentration: 0, moving: 0}
  evidence: {failure: [3]}
  denied: {interest: [5], sleep: [7]}
  turns:
    - interviewer: "How are you doing today?"
    - participant: "Great, thanks. I came straight from work. I started at an architecture firm in the summer, my first proper job after college."
    - interviewer: "How do you feel about yourself these days?"
    - participant: "Mostly confident. There's the odd day when a drawing comes back covered in red and I think I'm just not good enough."
    - interviewer: "What do you do for fun?"
    - participant: "Climbing. I'm a bit obsessed, honestly. I'd go every day if my fingers let me, and I watch videos about it at lunch."
    - interviewer: "How are you sleeping?"
    - participant: "Really well. I thought the trains behind my building would keep me awake, but I don't even hear them now."
    - interviewer: "Tell me about the people close to you."
    - participant: "I talk to my dad most days. He's been a bit low since he retired, so I'm trying to find him a hobby."
- id: d23
  sex: male
  age: 26
  items: {interest: 2, depressed: 2, sleep: 2, tired: 1, appetite: 2, failure: 1, concentration: 1, moving: 0}
  evidence: {depressed: [1], appetite: [3], interest: [5], sleep: [9]}
  denied: {moving: [7]}
  turns:
    - interviewer: "How has your mood been?"
    - participant: "Pretty low. My boyfriend moved out two months ago. I thought it would be easing by now, but most days still hurt."
    - interviewer: "What are mealtimes like?"
    - participant: "It's funny, I'm a cook. I'm around food for ten hours and don't want any of it. I've tightened my belt two holes."
    - interviewer: "Do you still enjoy your usual things?"
    - participant: "Not much. Friends took me to see a band I've loved for years, and I stood there like I was waiting for a bus."
    - interviewer: "Have you felt slowed down or restless?"
    - participant: "No, I don't think so. I'm as quick on the line as ever. Nobody at the restaurant would know anything was wrong."
    - interviewer: "What are your nights like?"
    - participant: "I get home at midnight and lie awake reading old messages. Often it's getting light before I finally drift off."
- id: d24
  sex: female
  age: 66
  items: {interest: 2, depressed: 1, sleep: 2, tired: 2, appetite: 1, failure: 0, concentration: 1, moving: 1}
  evidence: {interest: [1], sleep: [3], tired: [3], moving: [5], depressed: [9]}
  denied: {failure: [7]}
  turns:
    - interviewer: "How do you spend your free time?"
    - participant: "It's all free time since I left the pharmacy. I had a list, watercolors, Italian. None of it tempts me now that I can."
    - interviewer: "How are you sleeping?"
    - participant: "Far too much. Ten hours, and then a nap after lunch, and I still feel as though my batteries need changing."
    - interviewer: "Has anyone noticed a change in you?"
    - participant: "My friend remarked that I've been dawdling on our walks, and speaking rather slowly. She used to have to trot after me."
    - interviewer: "How do you feel about yourself these days?"
    - participant: "Oh, I've no quarrel with myself. I did useful work for forty years and raised good children. I don't feel I've failed anybody."
    - interviewer: "Is there anything you would like to add?"
    - participant: "I do get gloomy some evenings, when it's dark early. I expect I need a reason to put my shoes on."
- id: d25
  sex: male
  age: 37
  items: {interest: 0, depressed: 1, sleep: 2, tired: 2, appetite: 1, failure: 1, concentration: 1, moving: 1}
  evidence: {sleep: [3], tired: [3], concentration: [5], failure: [7]}
  denied: {interest: [9]}
  turns:
    - interviewer: "How have things been lately?"
    - participant: "Stressful. I opened a bike repair shop last year, and the rent just went up. We're getting by, but only just."
    - interviewer: "How are you sleeping?"
    - participant: "Badly, about half the week. I wake up doing sums, and then it takes three coffees to get me through the morning."
    - interviewer: "How is your concentration?"
    - participant: "It slips now and then. I ordered the same parts twice last week, because my mind wandered while I was doing the form."
    - interviewer: "Tell me about the people close to you."
    - participant: "My wife's been great. Some days I feel bad about myself for gambling our savings, but she says she'd do it again."
    - interviewer: "Do you still enjoy your usual things?"
    - participant: "Yes, thank goodness. Put me on a trail on Sunday morning and I'm twelve years old again. That hasn't faded a bit."
- id: d26
  sex: male
  age: 35
  items: {interest: 2, depressed: 3, sleep: 3, tired: 2, appetite: 1, failure: 2, concentration: 3, moving: 3}
  evidence: {moving: [1], sleep: [3], concentration: [5], depressed: [7], failure: [7], interest: [9]}
  denied: {}
  turns:
    - interviewer: "How are you doing today?"
    - participant: "On edge. Sorry, I can't stay in this chair. I'm like this all the time, wringing my hands, walking circles around the kitchen."
    - interviewer: "What are your nights like?"
    - participant: "I haven't had a full night since I left the army. I drop off, jolt awake, and that's it until morning."
    - interviewer: "What is a typical day like?"
    - participant: "I work in a warehouse. They tell me an aisle number and it's gone before I turn around. I can't hold a thought."
    - interviewer: "How has your mood been?"
    - participant: "Bleak, every day. I used to be responsible for thirty people, and now I look in the mirror and see a nobody."
    - interviewer: "What are you looking forward to?"
    - participant: "Nothing comes to mind. The guys have a camping trip planned. I used to organize those, and now I can't be bothered to reply."
- id: d27
  sex: female
  age: 50
  items: {interest: 0, depressed: 1, sleep: 2, tired: 1, appetite: 0, failure: 0, concentration: 1, moving: 0}
  evidence: {sleep: [3], concentration: [5], depressed: [7]}
  denied: {interest: [9]}
  turns:
    - interviewer: "What is a typical day like?"
    - participant: "I manage a dental office, so phones and schedules. Home is quieter now that our youngest has gone off to college."
    - interviewer: "How are you sleeping?"
    - participant: "Hot flashes, so not well. Four nights out of seven I'm standing at the open window at two, fanning myself with a magazine."
    - interviewer: "How is your concentration?"
    - participant: "A little foggy on some days. I drift off in meetings and have to ask people to repeat things. Sticky notes help."
    - interviewer: "Have you been feeling down?"
    - participant: "Occasionally. I walked past her empty room on Monday and had a little cry. But it doesn't hang around for long."
    - interviewer: "What do you do for fun?"
    - participant: "We've taken up salsa, if you can believe it. We're both terrible, and I haven't enjoyed anything so much in years."
- id: d28
  sex: male
  age: 29
  items: {interest: 1, depressed: 1, sleep: 1, tired: 1, appetite: 1, failure: 0, concentration: 1, moving: 0}
  evidence: {}
  denied: {tired: [3], appetite: [7]}
  turns:
    - interviewer: "How are you doing today?"
    - participant: "Fine, yeah. I wasn't sure what to expect from this. I saw the poster at the gym and had the afternoon off."
    - interviewer: "How is your energy?"
    - participant: "Normal, I'd say. I deliver parcels, so I'm in and out of the van all day, and I get through it without any trouble."
    - interviewer: "Tell me about the people close to you."
    - participant: "My mom lives about twenty minutes away, and I've got a cousin I see on weekends. It's a small circle, but it works."
    - interviewer: "How is your appetite?"
    - participant: "No issues. Sandwich on the road, something with rice when I get in. I'm not a complicated guy when it comes to food."
    - interviewer: "What are you looking forward to?"
    - participant: "I'm saving up for a motorcycle. Should have enough by spring, if the van doesn't need anything else done to it."
- id: d29
  sex: male
  age: 44
  items: {interest: 1, depressed: 2, sleep: 0, tired: 2, appetite: 2, failure: 3, concentration: 2, moving: 0}
  evidence: {failure: [1, 9], depressed: [3], tired: [5], concentration: [7]}
  denied: {sleep: [5]}
  turns:
    - interviewer: "How have things been lately?"
    - participant: "I was passed over for partner, for the second time. Every day since, there's a voice telling me I'm a fraud and they noticed."
    - interviewer: "Have you been feeling down?"
    - participant: "Yes, I suppose I have. Most mornings I sit in the parking garage for twenty minutes with this heavy, sinking feeling."
    - interviewer: "How are you sleeping?"
    - participant: "Sleep is fine, seven or eight hours straight through. It just doesn't recharge me. I'm spent by the middle of the morning."
    - interviewer: "What is a typical day like?"
    - participant: "Contracts, mostly. One that used to take an hour now takes three, because I reach the bottom of a page and haven't absorbed it."
    - interviewer: "Tell me about the people close to you."
    - participant: "My daughters are wonderful, and they can still make me laugh. I just wish they had a father they could be proud of."
- id: d30
  sex: female
  age: 33
  items: {interest: 2, depressed: 2, sleep: 2, tired: 3, appetite: 2, failure: 2, concentration: 2, moving: 1}
  evidence: {tired: [3], interest: [5], appetite: [7], depressed: [9]}
  denied: {}
  turns:
    - interviewer: "How are you doing today?"
    - participant: "Oh, fine, you know. Keeping all the plates spinning. It's just me and my son, and two jobs, so there's always something."
    - interviewer: "What is a typical day like?"
    - participant: "Cleaning offices, then the supermarket. When I get home I sometimes lie on the hall floor in my coat, because the stairs are too much."
    - interviewer: "What do you do for fun?"
    - participant: "Fun, there's a word. My mother took him last Saturday so I could do anything I liked, and there wasn't anything I liked."
    - interviewer: "What are mealtimes like?"
    - participant: "He eats well, I make sure of that. I tend to just have tea. I don't seem to want food much lately."
    - interviewer: "Has anyone noticed a change in you?"
    - participant: "He drew the family at school and gave me a sad face. I had thought I was hiding it better than that."
- id: d31
  sex: male
  age: 64
  items: {interest: 0, depressed: 0, sleep: 0, tired: 1, appetite: 0, failure: 0, concentration: 0, moving: 0}
  evidence: {tired: [5]}
  denied: {depressed: [3], concentration: [7], appetite: [9]}
  turns:
    - interviewer: "How have things been lately?"
    - participant: "Much better than last year. I had a heart scare, which was frightening for everybody, but I've been given the all clear."
    - interviewer: "How has your mood been?"
    - participant: "Grateful, mainly. I'm not sad or worried. I notice small things now, like the smell of the bakery on the corner."
    - interviewer: "How is your energy?"
    - participant: "Coming back nicely. A couple of afternoons a week I run out of steam and have to put my feet up."
    - interviewer: "How is your concentration?"
    - participant: "Perfectly good. I still tune pianos three days a week, and you can't do that unless you can keep your mind on it."
    - interviewer: "What are mealtimes like?"
    - participant: "More fish and less butter, on doctor's orders. My appetite is just as it should be, and I've even made peace with lentils."
- id: d32
  sex: female
  age: 42
  items: {interest: 1, depressed: 1, sleep: 0, tired: 2, appetite: 2, failure: 1, concentration: 1, moving: 0}
  evidence: {depressed: [1], tired: [3], appetite: [5], interest: [9]}
  denied: {sleep: [7]}
  turns:
    - interviewer: "How has your mood been?"
    - participant: "It always dips a bit in the winter. I get two or three glum days, then the sun comes out and I'm all right."
    - interviewer: "How is your energy?"
    - participant: "Low, a good half of the time. I work in a call center with no windows, and I come out feeling like a dishrag."
    - interviewer: "How is your appetite?"
    - participant: "Too big. Most evenings it's toast, then pasta, then more toast. I think my body is getting ready to hibernate."
    - interviewer: "What are your nights like?"
    - participant: "No complaints there. I go off at eleven with the cat on my feet and wake up just before the alarm."
    - interviewer: "Do you still enjoy your usual things?"
    - participant: "Some of them. Knitting has lost its shine a little, but I wouldn't miss quiz night. We came second last week."
- id: d33
  sex: female
  age: 28
  items: {interest: 1, depressed: 2, sleep: 2, tired: 2, appetite: 0, failure: 3, concentration: 3, moving: 1}
  evidence: {concentration: [1], failure: [3], sleep: [5], tired: [5], depressed: [9]}
  denied: {appetite: [7]}
  turns:
    - interviewer: "What is a typical day like?"
    - participant: "I go to the lab and try to write my thesis. My attention lasts about two minutes. I can't even get through a sitcom."
    - interviewer: "How do you feel about yourself these days?"
    - participant: "Stupid, constantly. Everyone I started with has graduated. I keep thinking they gave my place to the wrong person by mistake."
    - interviewer: "How are you sleeping?"
    - participant: "I toss and turn most nights, rehearsing what I'll tell my supervisor. Then I'm a zombie until well after lunch."
    - interviewer: "What are mealtimes like?"
    - participant: "Those are okay. My housemates and I take turns cooking, and I eat about what I always have. It's nice having the company."
    - interviewer: "Is there anything you would like to add?"
    - participant: "I've been unhappy for quite a while, I think. I hadn't said it out loud before. I've booked to see the campus counselor."
- id: d34
  sex: male
  age: 46
  items: {interest: 0, depressed: 0, sleep: 1, tired: 1, appetite: 0, failure: 0, concentration: 0, moving: 1}
  evidence: {sleep: [3], tired: [3], moving: [5]}
  denied: {failure: [7], interest: [9]}
  turns:
    - interviewer: "How are you doing today?"
    - participant: "Not bad. I gave up smoking nineteen days ago, not that I'm counting. The crew at the fire station have a bet going."
    - interviewer: "What are your nights like?"
    - participant: "A few rough ones, with strange dreams that wake me up. I'm dragging a bit the day after, but it's improving."
    - interviewer: "Have you felt slowed down or restless?"
    - participant: "Restless, some days. I don't know what to do with my hands. My wife took a pen off me because I wouldn't stop clicking it."
    - interviewer: "How do you feel about yourself these days?"
    - participant: "Pretty proud, actually. I promised my kids I'd quit, and for once I'm doing it. I feel good about who I am."
    - interviewer: "How do you spend your free time?"
    - participant: "I'm restoring an old pickup with my eldest. I get a real kick out of it, even when nothing fits."
- id: d35
  sex: male
  age: 40
  items: {interest: 3, depressed: 2, sleep: 3, tired: 3, appetite: 2, failure: 1, concentration: 1, moving: 2}
  evidence: {interest: [1], sleep: [3], tired: [3], appetite: [5], moving: [7], depressed: [9]}
  denied: {}
  turns:
    - interviewer: "What do you do for fun?"
    - participant: "Nothing, now. I teach music, and I haven't opened the piano at home in months. It's all just noise to me."
    - interviewer: "How is your energy?"
    - participant: "There isn't any. I get in from school and go straight to bed. On weekends I sleep right around the clock."
    - interviewer: "What are mealtimes like?"
    - participant: "Takeout, enough for two or three people, and I finish it without tasting it. I've put on twenty pounds since the fall."
    - interviewer: "Has anyone noticed a change in you?"
    - participant: "The students do an impression of me, talking very slowly, with long gaps. I overheard it in the corridor. It was accurate."
    - interviewer: "Is there anything you would like to add?"
    - participant: "Just that nothing happened. Good job, nice home, no tragedy. And I still feel empty and sad nearly all the time."
- id: d36
  sex: female
  age: 61
  items: {interest: 0, depressed: 1, sleep: 0, tired: 0, appetite: 1, failure: 0, concentration: 0, moving: 0}
  evidence: {depressed: [1], appetite: [3]}
  denied: {sleep: [5], tired: [7]}
  turns:
    - interviewer: "How have things been lately?"
    - participant: "Well, we lost our old spaniel ten days ago, so I've had some sad days. She was fifteen and had a marvelous life."
    - interviewer: "How is your appetite?"
    - participant: "I was off my food for a day or two, right afterwards. It came back when my neighbor turned up with a lemon cake."
    - interviewer: "How are you sleeping?"
    - participant: "Soundly, I'm glad to say. I thought I might lie awake without her snoring, but I go straight through until seven."
    - interviewer: "What is a typical day like?"
    - participant: "Mornings at the library desk, and then I walk five miles with friends. I've got bags of energy, I always have had."
    - interviewer: "What are you looking forward to?"
    - participant: "My nephew's wedding, for one. And I shouldn't say it yet, but I have been peeking at the rescue center's website."
