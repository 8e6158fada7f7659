BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('1');
CREATE TABLE arms (
	study_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	run_id INTEGER NOT NULL, 
	PRIMARY KEY (study_id, position), 
	CONSTRAINT fk_arms_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE, 
	CONSTRAINT fk_arms_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "arms" VALUES(1,0,'mean',1);
INSERT INTO "arms" VALUES(1,1,'words',2);
CREATE TABLE assessments (
	corpus_id INTEGER NOT NULL, 
	scorer VARCHAR NOT NULL, 
	participant VARCHAR NOT NULL, 
	score DOUBLE, 
	outline JSON NOT NULL, 
	document JSON NOT NULL, 
	PRIMARY KEY (corpus_id, scorer, participant), 
	CONSTRAINT fk_assessments_corpus_id FOREIGN KEY(corpus_id, participant) REFERENCES participants (corpus_id, id) ON DELETE CASCADE, 
	CONSTRAINT fk_assessments_scorer FOREIGN KEY(scorer) REFERENCES scorers ("key")
);
INSERT INTO "assessments" VALUES(1,'f7e0adcd35201a7a3716af6675d1465e','p0',0.0,'{"samples": 2, "failures": 0, "spread": null, "quotations": 0, "invented": 0, "answers": {}, "summary": "The participant''s inner monologue is a"}','{"score": 0.0, "summary": "The participant''s inner monologue is a", "failure": null, "parts": 1, "prompts": [[{"role": "user", "content": "<dialogue>\nParticipant: I sleep well and enjoy my garden.\n</dialogue>\n\nRate how depressed the participant is, from 0 (not at all) to 1 (severely).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}], [{"role": "user", "content": "<dialogue>\nParticipant: I sleep well and enjoy my garden.\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Inner monologue: <the sentences>"}], [{"role": "user", "content": "<dialogue>\nParticipant: I sleep well and enjoy my garden.\n</dialogue>\n\nRate how depressed the participant is, from 0 (not at all) to 1 (severely).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}, {"role": "assistant", "content": "<dialogue>\nParticipant: I sleep well and enjoy my garden.\n</dialogue>\n\nRate how depressed the participant is, from "}, {"role": "user", "content": "Now give only the score, from 0.00 (not at all depressed) to 1.00 (severely), as JSON with the key \"score\". If you cannot, give \"unknown\"."}]], "samples": [{"task": "score", "item": null, "round": "sample", "part": 0, "prompt": 0, "reply": "<dialogue>\nParticipant: I sleep well and enjoy my garden.\n</dialogue>\n\nRate how depressed the participant is, from ", "reasoning": "<dialogue>\nParticipant: I sleep well and enjoy my garden.\n</dialogue>\n\nRate how depressed the participant is, from", "follow_up_prompt": 2, "follow_up_reply": "{\"score\": \"0.00\"}", "score": 0.0, "summary": null, "failure": null, "counted": true, "quotations": []}, {"task": "summary", "item": null, "round": "sample", "part": 0, "prompt": 1, "reply": "The participant''s inner monologue is a", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": null, "summary": "The participant''s inner monologue is a", "failure": null, "counted": true, "quotations": []}], "findings": [], "questions": []}');
INSERT INTO "assessments" VALUES(1,'f7e0adcd35201a7a3716af6675d1465e','p1',0.0,'{"samples": 2, "failures": 0, "spread": null, "quotations": 0, "invented": 0, "answers": {}, "summary": "Participant: I am tired and sad"}','{"score": 0.0, "summary": "Participant: I am tired and sad", "failure": null, "parts": 1, "prompts": [[{"role": "user", "content": "<dialogue>\nParticipant: I am tired and sad every day.\n</dialogue>\n\nRate how depressed the participant is, from 0 (not at all) to 1 (severely).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}], [{"role": "user", "content": "<dialogue>\nParticipant: I am tired and sad every day.\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Inner monologue: <the sentences>"}], [{"role": "user", "content": "<dialogue>\nParticipant: I am tired and sad every day.\n</dialogue>\n\nRate how depressed the participant is, from 0 (not at all) to 1 (severely).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}, {"role": "assistant", "content": "<dialogue>\nParticipant: I am tired and sad every day.\n</dialogue>\n\nRate how depressed the participant is, from "}, {"role": "user", "content": "Now give only the score, from 0.00 (not at all depressed) to 1.00 (severely), as JSON with the key \"score\". If you cannot, give \"unknown\"."}], [{"role": "user", "content": "<dialogue>\nParticipant: I am tired and sad every day.\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Inner monologue: <the sentences>"}, {"role": "assistant", "content": "<dialogue>\nParticipant:"}, {"role": "user", "content": "Now give only the three or four first-person sentences."}]], "samples": [{"task": "score", "item": null, "round": "sample", "part": 0, "prompt": 0, "reply": "<dialogue>\nParticipant: I am tired and sad every day.\n</dialogue>\n\nRate how depressed the participant is, from ", "reasoning": "<dialogue>\nParticipant: I am tired and sad every day.\n</dialogue>\n\nRate how depressed the participant is, from", "follow_up_prompt": 2, "follow_up_reply": "{\"score\": \"0.00\"}", "score": 0.0, "summary": null, "failure": null, "counted": true, "quotations": []}, {"task": "summary", "item": null, "round": "sample", "part": 0, "prompt": 1, "reply": "<dialogue>\nParticipant:", "reasoning": "", "follow_up_prompt": 3, "follow_up_reply": "Participant: I am tired and sad", "score": null, "summary": "Participant: I am tired and sad", "failure": null, "counted": true, "quotations": []}], "findings": [], "questions": []}');
INSERT INTO "assessments" VALUES(1,'f7e0adcd35201a7a3716af6675d1465e','p2',0.0,'{"samples": 2, "failures": 0, "spread": null, "quotations": 0, "invented": 0, "answers": {}, "summary": "Participant: I''m feeling a bit"}','{"score": 0.0, "summary": "Participant: I''m feeling a bit", "failure": null, "parts": 1, "prompts": [[{"role": "user", "content": "<dialogue>\nParticipant: Work is fine and I see my friends.\n</dialogue>\n\nRate how depressed the participant is, from 0 (not at all) to 1 (severely).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}], [{"role": "user", "content": "<dialogue>\nParticipant: Work is fine and I see my friends.\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Inner monologue: <the sentences>"}], [{"role": "user", "content": "<dialogue>\nParticipant: Work is fine and I see my friends.\n</dialogue>\n\nRate how depressed the participant is, from 0 (not at all) to 1 (severely).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}, {"role": "assistant", "content": "<dialogue>\nParticipant: I''m not sure if I''m depressed.\n</dialogue>\n\nRate how depressed the participant is, from"}, {"role": "user", "content": "Now give only the score, from 0.00 (not at all depressed) to 1.00 (severely), as JSON with the key \"score\". If you cannot, give \"unknown\"."}]], "samples": [{"task": "score", "item": null, "round": "sample", "part": 0, "prompt": 0, "reply": "<dialogue>\nParticipant: I''m not sure if I''m depressed.\n</dialogue>\n\nRate how depressed the participant is, from", "reasoning": "<dialogue>\nParticipant: I''m not sure if I''m depressed.\n</dialogue>\n\nRate how depressed the participant is, from", "follow_up_prompt": 2, "follow_up_reply": "{\"score\": \"0.00\"}", "score": 0.0, "summary": null, "failure": null, "counted": true, "quotations": []}, {"task": "summary", "item": null, "round": "sample", "part": 0, "prompt": 1, "reply": "Participant: I''m feeling a bit", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": null, "summary": "Participant: I''m feeling a bit", "failure": null, "counted": true, "quotations": []}], "findings": [], "questions": []}');
INSERT INTO "assessments" VALUES(1,'f7e0adcd35201a7a3716af6675d1465e','p3',0.0,'{"samples": 2, "failures": 0, "spread": null, "quotations": 0, "invented": 0, "answers": {}, "summary": "Participant: I lie awake and feel"}','{"score": 0.0, "summary": "Participant: I lie awake and feel", "failure": null, "parts": 1, "prompts": [[{"role": "user", "content": "<dialogue>\nParticipant: I lie awake and feel hopeless.\n</dialogue>\n\nRate how depressed the participant is, from 0 (not at all) to 1 (severely).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}], [{"role": "user", "content": "<dialogue>\nParticipant: I lie awake and feel hopeless.\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Inner monologue: <the sentences>"}], [{"role": "user", "content": "<dialogue>\nParticipant: I lie awake and feel hopeless.\n</dialogue>\n\nRate how depressed the participant is, from 0 (not at all) to 1 (severely).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}, {"role": "assistant", "content": "<dialogue>\nParticipant: I lie awake and feel hopeless.\n</dialogue>\n\nRate how depressed the participant is, from 0"}, {"role": "user", "content": "Now give only the score, from 0.00 (not at all depressed) to 1.00 (severely), as JSON with the key \"score\". If you cannot, give \"unknown\"."}], [{"role": "user", "content": "<dialogue>\nParticipant: I lie awake and feel hopeless.\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Inner monologue: <the sentences>"}, {"role": "assistant", "content": "<dialogue>\nParticipant:"}, {"role": "user", "content": "Now give only the three or four first-person sentences."}]], "samples": [{"task": "score", "item": null, "round": "sample", "part": 0, "prompt": 0, "reply": "<dialogue>\nParticipant: I lie awake and feel hopeless.\n</dialogue>\n\nRate how depressed the participant is, from 0", "reasoning": "<dialogue>\nParticipant: I lie awake and feel hopeless.\n</dialogue>\n\nRate how depressed the participant is, from 0", "follow_up_prompt": 2, "follow_up_reply": "{\"score\": \"0.00\"}", "score": 0.0, "summary": null, "failure": null, "counted": true, "quotations": []}, {"task": "summary", "item": null, "round": "sample", "part": 0, "prompt": 1, "reply": "<dialogue>\nParticipant:", "reasoning": "", "follow_up_prompt": 3, "follow_up_reply": "Participant: I lie awake and feel", "score": null, "summary": "Participant: I lie awake and feel", "failure": null, "counted": true, "quotations": []}], "findings": [], "questions": []}');
INSERT INTO "assessments" VALUES(1,'f7e0adcd35201a7a3716af6675d1465e','p4',0.0,'{"samples": 2, "failures": 0, "spread": null, "quotations": 0, "invented": 0, "answers": {}, "summary": "Participant: I cook a lot and"}','{"score": 0.0, "summary": "Participant: I cook a lot and", "failure": null, "parts": 1, "prompts": [[{"role": "user", "content": "<dialogue>\nParticipant: I cook a lot and feel cheerful.\n</dialogue>\n\nRate how depressed the participant is, from 0 (not at all) to 1 (severely).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}], [{"role": "user", "content": "<dialogue>\nParticipant: I cook a lot and feel cheerful.\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Inner monologue: <the sentences>"}], [{"role": "user", "content": "<dialogue>\nParticipant: I cook a lot and feel cheerful.\n</dialogue>\n\nRate how depressed the participant is, from 0 (not at all) to 1 (severely).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}, {"role": "assistant", "content": "<dialogue>\nParticipant: I cook a lot and feel cheerful.\n</dialogue>\n\nRate how depressed the participant is, from "}, {"role": "user", "content": "Now give only the score, from 0.00 (not at all depressed) to 1.00 (severely), as JSON with the key \"score\". If you cannot, give \"unknown\"."}]], "samples": [{"task": "score", "item": null, "round": "sample", "part": 0, "prompt": 0, "reply": "<dialogue>\nParticipant: I cook a lot and feel cheerful.\n</dialogue>\n\nRate how depressed the participant is, from ", "reasoning": "<dialogue>\nParticipant: I cook a lot and feel cheerful.\n</dialogue>\n\nRate how depressed the participant is, from", "follow_up_prompt": 2, "follow_up_reply": "{\"score\": \"0.00\"}", "score": 0.0, "summary": null, "failure": null, "counted": true, "quotations": []}, {"task": "summary", "item": null, "round": "sample", "part": 0, "prompt": 1, "reply": "Participant: I cook a lot and", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": null, "summary": "Participant: I cook a lot and", "failure": null, "counted": true, "quotations": []}], "findings": [], "questions": []}');
INSERT INTO "assessments" VALUES(1,'f7e0adcd35201a7a3716af6675d1465e','p5',0.0,'{"samples": 2, "failures": 0, "spread": null, "quotations": 0, "invented": 0, "answers": {}, "summary": "I''m exhausted, and my mind is"}','{"score": 0.0, "summary": "I''m exhausted, and my mind is", "failure": null, "parts": 1, "prompts": [[{"role": "user", "content": "<dialogue>\nParticipant: Nothing is fun and I am tired.\n</dialogue>\n\nRate how depressed the participant is, from 0 (not at all) to 1 (severely).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}], [{"role": "user", "content": "<dialogue>\nParticipant: Nothing is fun and I am tired.\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Inner monologue: <the sentences>"}], [{"role": "user", "content": "<dialogue>\nParticipant: Nothing is fun and I am tired.\n</dialogue>\n\nRate how depressed the participant is, from 0 (not at all) to 1 (severely).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}, {"role": "assistant", "content": "<dialogue>\nParticipant: Nothing is fun and I am tired.\n</dialogue>\n\nRate how depressed the participant is, from "}, {"role": "user", "content": "Now give only the score, from 0.00 (not at all depressed) to 1.00 (severely), as JSON with the key \"score\". If you cannot, give \"unknown\"."}]], "samples": [{"task": "score", "item": null, "round": "sample", "part": 0, "prompt": 0, "reply": "<dialogue>\nParticipant: Nothing is fun and I am tired.\n</dialogue>\n\nRate how depressed the participant is, from ", "reasoning": "<dialogue>\nParticipant: Nothing is fun and I am tired.\n</dialogue>\n\nRate how depressed the participant is, from", "follow_up_prompt": 2, "follow_up_reply": "{\"score\": \"0.00\"}", "score": 0.0, "summary": null, "failure": null, "counted": true, "quotations": []}, {"task": "summary", "item": null, "round": "sample", "part": 0, "prompt": 1, "reply": "I''m exhausted, and my mind is", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": null, "summary": "I''m exhausted, and my mind is", "failure": null, "counted": true, "quotations": []}], "findings": [], "questions": []}');
INSERT INTO "assessments" VALUES(1,'f7e0adcd35201a7a3716af6675d1465e','p6',0.0,'{"samples": 2, "failures": 0, "spread": null, "quotations": 0, "invented": 0, "answers": {}, "summary": "I am deeply grateful for the opportunity to"}','{"score": 0.0, "summary": "I am deeply grateful for the opportunity to", "failure": null, "parts": 1, "prompts": [[{"role": "user", "content": "<dialogue>\nParticipant: I am well, thank you.\n</dialogue>\n\nRate how depressed the participant is, from 0 (not at all) to 1 (severely).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}], [{"role": "user", "content": "<dialogue>\nParticipant: I am well, thank you.\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Inner monologue: <the sentences>"}], [{"role": "user", "content": "<dialogue>\nParticipant: I am well, thank you.\n</dialogue>\n\nRate how depressed the participant is, from 0 (not at all) to 1 (severely).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}, {"role": "assistant", "content": "<dialogue>\nParticipant: I am well, thank you.\n</dialogue>\n\nRate how depressed the participant is, from 0"}, {"role": "user", "content": "Now give only the score, from 0.00 (not at all depressed) to 1.00 (severely), as JSON with the key \"score\". If you cannot, give \"unknown\"."}]], "samples": [{"task": "score", "item": null, "round": "sample", "part": 0, "prompt": 0, "reply": "<dialogue>\nParticipant: I am well, thank you.\n</dialogue>\n\nRate how depressed the participant is, from 0", "reasoning": "<dialogue>\nParticipant: I am well, thank you.\n</dialogue>\n\nRate how depressed the participant is, from 0", "follow_up_prompt": 2, "follow_up_reply": "{\"score\": \"0.00\"}", "score": 0.0, "summary": null, "failure": null, "counted": true, "quotations": []}, {"task": "summary", "item": null, "round": "sample", "part": 0, "prompt": 1, "reply": "I am deeply grateful for the opportunity to", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": null, "summary": "I am deeply grateful for the opportunity to", "failure": null, "counted": true, "quotations": []}], "findings": [], "questions": []}');
INSERT INTO "assessments" VALUES(1,'f7e0adcd35201a7a3716af6675d1465e','p7',0.0,'{"samples": 2, "failures": 0, "spread": null, "quotations": 0, "invented": 0, "answers": {}, "summary": "I feel sad and unable to focus."}','{"score": 0.0, "summary": "I feel sad and unable to focus.", "failure": null, "parts": 1, "prompts": [[{"role": "user", "content": "<dialogue>\nParticipant: I feel sad and cannot focus.\n</dialogue>\n\nRate how depressed the participant is, from 0 (not at all) to 1 (severely).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}], [{"role": "user", "content": "<dialogue>\nParticipant: I feel sad and cannot focus.\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Inner monologue: <the sentences>"}], [{"role": "user", "content": "<dialogue>\nParticipant: I feel sad and cannot focus.\n</dialogue>\n\nRate how depressed the participant is, from 0 (not at all) to 1 (severely).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}, {"role": "assistant", "content": "<dialogue>\nParticipant: I feel sad and cannot focus.\n</dialogue>\n\nRate how depressed the participant is, from 0"}, {"role": "user", "content": "Now give only the score, from 0.00 (not at all depressed) to 1.00 (severely), as JSON with the key \"score\". If you cannot, give \"unknown\"."}]], "samples": [{"task": "score", "item": null, "round": "sample", "part": 0, "prompt": 0, "reply": "<dialogue>\nParticipant: I feel sad and cannot focus.\n</dialogue>\n\nRate how depressed the participant is, from 0", "reasoning": "<dialogue>\nParticipant: I feel sad and cannot focus.\n</dialogue>\n\nRate how depressed the participant is, from 0", "follow_up_prompt": 2, "follow_up_reply": "{\"score\": \"0.00\"}", "score": 0.0, "summary": null, "failure": null, "counted": true, "quotations": []}, {"task": "summary", "item": null, "round": "sample", "part": 0, "prompt": 1, "reply": "I feel sad and unable to focus.", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": null, "summary": "I feel sad and unable to focus.", "failure": null, "counted": true, "quotations": []}], "findings": [], "questions": []}');
CREATE TABLE corpora (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name VARCHAR NOT NULL, 
	format VARCHAR NOT NULL, 
	path VARCHAR NOT NULL, 
	synthetic BOOLEAN NOT NULL, 
	imported DOUBLE NOT NULL, 
	digest VARCHAR NOT NULL, 
	problems JSON NOT NULL
);
INSERT INTO "corpora" VALUES(1,'stored','table','labels.csv',0,1.79877150323646020886e+09,'9261b74748fb4955588f8923d605fa20','[]');
CREATE TABLE folds (
	run_id INTEGER NOT NULL, 
	repeat INTEGER NOT NULL, 
	fold INTEGER NOT NULL, 
	train JSON NOT NULL, 
	validation JSON NOT NULL, 
	test JSON NOT NULL, 
	copies JSON NOT NULL, 
	chosen JSON NOT NULL, 
	curve JSON NOT NULL, 
	parameters INTEGER, 
	seconds DOUBLE NOT NULL, 
	PRIMARY KEY (run_id, repeat, fold), 
	CONSTRAINT fk_folds_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
INSERT INTO "folds" VALUES(1,0,0,'["p0", "p4", "p5"]','["p3"]','["p1", "p2", "p6", "p7"]','{}','{}','[]',1,6.3018899982125731185e-04);
INSERT INTO "folds" VALUES(1,0,1,'["p1", "p2", "p6"]','["p7"]','["p0", "p3", "p4", "p5"]','{}','{}','[]',1,5.13003999913053121417e-04);
INSERT INTO "folds" VALUES(2,0,0,'["p0", "p4", "p5"]','["p3"]','["p1", "p2", "p6", "p7"]','{}','{}','[]',21,5.08455934199992);
INSERT INTO "folds" VALUES(2,0,1,'["p1", "p2", "p6"]','["p7"]','["p0", "p3", "p4", "p5"]','{}','{}','[]',20,1.90047659998526796698e-02);
INSERT INTO "folds" VALUES(3,0,0,'["p0", "p4", "p5"]','["p3"]','["p1", "p2", "p6", "p7"]','{}','{}','[]',0,4.40505999904416967183e-04);
INSERT INTO "folds" VALUES(3,0,1,'["p1", "p2", "p6"]','["p7"]','["p0", "p3", "p4", "p5"]','{}','{}','[]',0,4.42419000137306284159e-04);
CREATE TABLE participants (
	corpus_id INTEGER NOT NULL, 
	id VARCHAR NOT NULL, 
	split VARCHAR, 
	labels JSON NOT NULL, 
	recording_count INTEGER NOT NULL, 
	seconds DOUBLE NOT NULL, 
	recordings JSON NOT NULL, 
	PRIMARY KEY (corpus_id, id), 
	CONSTRAINT fk_participants_corpus_id FOREIGN KEY(corpus_id) REFERENCES corpora (id) ON DELETE CASCADE
);
INSERT INTO "participants" VALUES(1,'p0',NULL,'{"phq8": 1, "depressed": false}',1,0.0,'[{"audio": null, "turns": [[null, null, "participant", "I sleep well and enjoy my garden."]], "language": null, "image": null, "roles": "given", "precomputed": {}}]');
INSERT INTO "participants" VALUES(1,'p1',NULL,'{"phq8": 16, "depressed": true}',1,0.0,'[{"audio": null, "turns": [[null, null, "participant", "I am tired and sad every day."]], "language": null, "image": null, "roles": "given", "precomputed": {}}]');
INSERT INTO "participants" VALUES(1,'p2',NULL,'{"phq8": 3, "depressed": false}',1,0.0,'[{"audio": null, "turns": [[null, null, "participant", "Work is fine and I see my friends."]], "language": null, "image": null, "roles": "given", "precomputed": {}}]');
INSERT INTO "participants" VALUES(1,'p3',NULL,'{"phq8": 19, "depressed": true}',1,0.0,'[{"audio": null, "turns": [[null, null, "participant", "I lie awake and feel hopeless."]], "language": null, "image": null, "roles": "given", "precomputed": {}}]');
INSERT INTO "participants" VALUES(1,'p4',NULL,'{"phq8": 0, "depressed": false}',1,0.0,'[{"audio": null, "turns": [[null, null, "participant", "I cook a lot and feel cheerful."]], "language": null, "image": null, "roles": "given", "precomputed": {}}]');
INSERT INTO "participants" VALUES(1,'p5',NULL,'{"phq8": 14, "depressed": true}',1,0.0,'[{"audio": null, "turns": [[null, null, "participant", "Nothing is fun and I am tired."]], "language": null, "image": null, "roles": "given", "precomputed": {}}]');
INSERT INTO "participants" VALUES(1,'p6',NULL,'{"phq8": 2, "depressed": false}',1,0.0,'[{"audio": null, "turns": [[null, null, "participant", "I am well, thank you."]], "language": null, "image": null, "roles": "given", "precomputed": {}}]');
INSERT INTO "participants" VALUES(1,'p7',NULL,'{"phq8": 12, "depressed": true}',1,0.0,'[{"audio": null, "turns": [[null, null, "participant", "I feel sad and cannot focus."]], "language": null, "image": null, "roles": "given", "precomputed": {}}]');
CREATE TABLE predictions (
	run_id INTEGER NOT NULL, 
	repeat INTEGER NOT NULL, 
	participant VARCHAR NOT NULL, 
	fold INTEGER NOT NULL, 
	truth DOUBLE, 
	output JSON NOT NULL, 
	guess JSON NOT NULL, 
	PRIMARY KEY (run_id, repeat, participant), 
	CONSTRAINT fk_predictions_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
INSERT INTO "predictions" VALUES(1,0,'p1',0,16.0,'[8.5]','[8.5]');
INSERT INTO "predictions" VALUES(1,0,'p2',0,3.0,'[8.5]','[8.5]');
INSERT INTO "predictions" VALUES(1,0,'p6',0,2.0,'[8.5]','[8.5]');
INSERT INTO "predictions" VALUES(1,0,'p7',0,12.0,'[8.5]','[8.5]');
INSERT INTO "predictions" VALUES(1,0,'p0',1,1.0,'[8.25]','[8.25]');
INSERT INTO "predictions" VALUES(1,0,'p3',1,19.0,'[8.25]','[8.25]');
INSERT INTO "predictions" VALUES(1,0,'p4',1,0.0,'[8.25]','[8.25]');
INSERT INTO "predictions" VALUES(1,0,'p5',1,14.0,'[8.25]','[8.25]');
INSERT INTO "predictions" VALUES(2,0,'p1',0,16.0,'[8.500029865448942]','[8.5]');
INSERT INTO "predictions" VALUES(2,0,'p2',0,3.0,'[8.499995256341531]','[8.5]');
INSERT INTO "predictions" VALUES(2,0,'p6',0,2.0,'[8.499994053758952]','[8.5]');
INSERT INTO "predictions" VALUES(2,0,'p7',0,12.0,'[8.50000956955795]','[8.5]');
INSERT INTO "predictions" VALUES(2,0,'p0',1,1.0,'[4.764063503761183]','[8.25]');
INSERT INTO "predictions" VALUES(2,0,'p3',1,19.0,'[9.702182461402325]','[8.25]');
INSERT INTO "predictions" VALUES(2,0,'p4',1,0.0,'[9.702182461402325]','[8.25]');
INSERT INTO "predictions" VALUES(2,0,'p5',1,14.0,'[9.777984937917852]','[8.25]');
INSERT INTO "predictions" VALUES(3,0,'p1',0,16.0,'[0.0]','[8.5]');
INSERT INTO "predictions" VALUES(3,0,'p2',0,3.0,'[0.0]','[8.5]');
INSERT INTO "predictions" VALUES(3,0,'p6',0,2.0,'[0.0]','[8.5]');
INSERT INTO "predictions" VALUES(3,0,'p7',0,12.0,'[0.0]','[8.5]');
INSERT INTO "predictions" VALUES(3,0,'p0',1,1.0,'[0.0]','[8.25]');
INSERT INTO "predictions" VALUES(3,0,'p3',1,19.0,'[0.0]','[8.25]');
INSERT INTO "predictions" VALUES(3,0,'p4',1,0.0,'[0.0]','[8.25]');
INSERT INTO "predictions" VALUES(3,0,'p5',1,14.0,'[0.0]','[8.25]');
CREATE TABLE reviews (
	corpus VARCHAR NOT NULL, 
	participant VARCHAR NOT NULL, 
	scorer VARCHAR NOT NULL, 
	verdict VARCHAR NOT NULL, 
	items JSON NOT NULL, 
	note VARCHAR NOT NULL, 
	score DOUBLE, 
	blind BOOLEAN NOT NULL, 
	saved DOUBLE NOT NULL, 
	PRIMARY KEY (corpus, participant, scorer), 
	CONSTRAINT fk_reviews_scorer FOREIGN KEY(scorer) REFERENCES scorers ("key")
);
INSERT INTO "reviews" VALUES('stored','p1','f7e0adcd35201a7a3716af6675d1465e','too low','{"tired": 3}','Says so plainly.',0.0,0,1.79877160164667630193e+09);
CREATE TABLE runs (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name VARCHAR NOT NULL, 
	corpus_id INTEGER NOT NULL, 
	test_corpus_id INTEGER, 
	audited_id INTEGER, 
	fingerprint VARCHAR, 
	status VARCHAR NOT NULL, 
	error VARCHAR, 
	process INTEGER, 
	queued DOUBLE NOT NULL, 
	seconds DOUBLE NOT NULL, 
	transcriber VARCHAR, 
	scorer VARCHAR, 
	recipe JSON NOT NULL, 
	target JSON NOT NULL, 
	excluded JSON NOT NULL, 
	notices JSON NOT NULL, 
	progress JSON, 
	steps JSON NOT NULL, 
	provenance JSON NOT NULL, 
	people INTEGER, 
	metrics JSON, 
	guessing JSON, 
	controls JSON NOT NULL, 
	measures JSON NOT NULL, 
	audit JSON, 
	CONSTRAINT fk_runs_audited_id FOREIGN KEY(audited_id) REFERENCES runs (id) ON DELETE CASCADE, 
	CONSTRAINT fk_runs_corpus_id FOREIGN KEY(corpus_id) REFERENCES corpora (id) ON DELETE CASCADE, 
	CONSTRAINT fk_runs_test_corpus_id FOREIGN KEY(test_corpus_id) REFERENCES corpora (id) ON DELETE CASCADE
);
INSERT INTO "runs" VALUES(1,'mean',1,NULL,NULL,'7899067cc8f0764f38be7e06ac1f3afc','finished',NULL,NULL,1.79877150341223096844e+09,7.03035862999968230724e-01,'',NULL,'{"description": "Control: the training people''s mean, or their most common class.", "role": "control", "target": null, "task": "auto", "protocol": "cv", "test_corpus": null, "folds": 2, "repeats": 1, "seed": 128, "exclude": [], "transcriber": null, "augment": null, "llm": null, "model": {"name": "mean"}, "train": {"epochs": 500, "patience": 15, "batch_size": 64, "learning_rate": 0.0001, "warmup_epochs": 10, "weight_decay": 5e-05, "loss": "huber", "scale_target": false}, "search": null, "execution": {"where": "here", "workers": null, "partition": null, "gpus": 0, "cpus": 1, "gigabytes": null, "minutes": 240, "attempts": 3}}','{"name": "phq8", "task": "regression", "classes": [], "bands": {"0-9": 9.0, "10-14": 14.0, "15-24": 24.0}}','{}','[]',NULL,'[]','{"python": "3.11.7", "platform": "Linux", "device": "cpu", "packages": {"ablatory": "0.1.0", "av": "18.1.1", "ctranslate2": "4.9.5", "faster-whisper": "1.2.1", "gensim": "4.4.0", "librosa": "0.11.0", "numpy": "2.4.6", "openai-whisper": "20250625", "optuna": "5.1.0", "scikit-learn": "1.9.1", "scipy": "1.17.1", "sentence-transformers": "6.3.0", "soxr": "1.2.0", "torch": "2.14.1", "torchaudio": "2.11.1", "transformers": "5.27.1"}, "models": {}, "plugins": {"model mean": "ablatory 0.1.0, stage version 1"}}',8,'{"mae": {"value": 6.875, "low": 5.53125, "high": 8.25}, "rmse": {"value": 7.161092793701252, "low": 5.773051619377744, "high": 8.489458074050503}, "ccc": {"value": -0.0006097560975609756, "low": -0.022307256391167127, "high": 0.02446745580124865}, "r": {"value": -0.01746341970383703, "low": -0.7162873085119428, "high": 0.7812232741507673}, "r2": {"value": -0.0009149130832570851, "low": -1.531517540033231, "high": 0.012980245288133322}}','{"mae": {"value": 6.875, "low": 5.53125, "high": 8.25}, "rmse": {"value": 7.161092793701252, "low": 5.773051619377744, "high": 8.489458074050503}, "ccc": {"value": -0.0006097560975609756, "low": -0.022307256391167127, "high": 0.02446745580124865}, "r": {"value": -0.01746341970383703, "low": -0.7162873085119428, "high": 0.7812232741507673}, "r2": {"value": -0.0009149130832570851, "low": -1.531517540033231, "high": 0.012980245288133322}}','[{"name": "guessing", "metrics": {"mae": {"value": 6.875, "low": 5.53125, "high": 8.25}, "rmse": {"value": 7.161092793701252, "low": 5.773051619377744, "high": 8.489458074050503}, "ccc": {"value": -0.0006097560975609756, "low": -0.022307256391167127, "high": 0.02446745580124865}, "r": {"value": -0.01746341970383703, "low": -0.7162873085119428, "high": 0.7812232741507673}, "r2": {"value": -0.0009149130832570851, "low": -1.531517540033231, "high": 0.012980245288133322}}, "difference": {"metric": "mae", "value": 0.0, "low": 0.0, "high": 0.0, "p": 1.0, "reason": null, "verdict": "cannot tell"}}]','{}',NULL);
INSERT INTO "runs" VALUES(2,'words',1,NULL,NULL,'c6341c669daa82e8e8a326eb276e3bef','finished',NULL,NULL,1.79877150341226744656e+09,5.32119568599955528043e+00,'',NULL,'{"description": "Control: a linear model on the participant''s word counts.", "role": "cheap control", "target": null, "task": "auto", "protocol": "cv", "test_corpus": null, "folds": 2, "repeats": 1, "seed": 128, "exclude": [], "transcriber": {"name": "auto", "model": "openai/whisper-base", "language": null, "beams": 1}, "augment": null, "llm": null, "model": {"name": "tfidf", "speakers": "participant"}, "train": {"epochs": 500, "patience": 15, "batch_size": 64, "learning_rate": 0.0001, "warmup_epochs": 10, "weight_decay": 5e-05, "loss": "huber", "scale_target": false}, "search": null, "execution": {"where": "here", "workers": null, "partition": null, "gpus": 0, "cpus": 1, "gigabytes": null, "minutes": 240, "attempts": 3}}','{"name": "phq8", "task": "regression", "classes": [], "bands": {"0-9": 9.0, "10-14": 14.0, "15-24": 24.0}}','{}','[]',NULL,'[]','{"python": "3.11.7", "platform": "Linux", "device": "cpu", "packages": {"ablatory": "0.1.0", "av": "18.1.1", "ctranslate2": "4.9.5", "faster-whisper": "1.2.1", "gensim": "4.4.0", "librosa": "0.11.0", "numpy": "2.4.6", "openai-whisper": "20250625", "optuna": "5.1.0", "scikit-learn": "1.9.1", "scipy": "1.17.1", "sentence-transformers": "6.3.0", "soxr": "1.2.0", "torch": "2.14.1", "torchaudio": "2.11.1", "transformers": "5.27.1"}, "models": {}, "plugins": {"transcriber auto": "ablatory 0.1.0, stage version 1", "model tfidf": "ablatory 0.1.0, stage version 1"}}',8,'{"mae": {"value": 6.248253555117115, "low": 4.746316546381993, "high": 7.826173156594355}, "rmse": {"value": 6.648070173847612, "low": 4.968561245750525, "high": 8.080223342377051}, "ccc": {"value": 0.17479238353817994, "low": -0.05775695276622612, "high": 0.4243288434968509}, "r": {"value": 0.43025584881307444, "low": -0.4098126104715851, "high": 0.8852818736068261}, "r2": {"value": 0.13735969187870045, "low": -1.1639139839122719, "high": 0.34023050258328025}}','{"mae": {"value": 6.875, "low": 5.53125, "high": 8.25}, "rmse": {"value": 7.161092793701252, "low": 5.773051619377744, "high": 8.489458074050503}, "ccc": {"value": -0.0006097560975609756, "low": -0.022307256391167127, "high": 0.02446745580124865}, "r": {"value": -0.01746341970383703, "low": -0.7162873085119428, "high": 0.7812232741507673}, "r2": {"value": -0.0009149130832570851, "low": -1.531517540033231, "high": 0.012980245288133322}}','[{"name": "guessing", "metrics": {"mae": {"value": 6.875, "low": 5.53125, "high": 8.25}, "rmse": {"value": 7.161092793701252, "low": 5.773051619377744, "high": 8.489458074050503}, "ccc": {"value": -0.0006097560975609756, "low": -0.022307256391167127, "high": 0.02446745580124865}, "r": {"value": -0.01746341970383703, "low": -0.7162873085119428, "high": 0.7812232741507673}, "r2": {"value": -0.0009149130832570851, "low": -1.531517540033231, "high": 0.012980245288133322}}, "difference": {"metric": "mae", "value": -0.626746444883, "low": -14.41977616529565, "high": 13.166283275529649, "p": 0.6666611549234055, "reason": null, "verdict": "cannot tell"}}]','{}',NULL);
INSERT INTO "runs" VALUES(3,'llm-score',1,NULL,NULL,'a6bddfcbfed291819562e3d51574afb9','finished',NULL,NULL,1.79877151717755961414e+09,8.44010171479994824022e+01,'','f7e0adcd35201a7a3716af6675d1465e','{"description": "The language model''s own score, with nothing trained. It fills the Review and Validity pages.", "role": "control", "target": null, "task": "auto", "protocol": "cv", "test_corpus": null, "folds": 2, "repeats": 1, "seed": 128, "exclude": [], "transcriber": {"name": "auto", "model": "openai/whisper-base", "language": null, "beams": 1}, "augment": null, "llm": {"name": "transformers", "model": "HuggingFaceTB/SmolLM2-135M-Instruct", "strategy": {"name": "standard", "speakers": "both", "system_prompt": "", "score_prompt": "<dialogue>\n{dialogue}\n</dialogue>\n\nRate how depressed the participant is, from 0 (not at all) to 1 (severely).", "summary_prompt": "<dialogue>\n{dialogue}\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.", "summary_tokens": 8}, "precision": "auto", "context": null}, "model": {"name": "llm-score", "bertscore_model": null, "bertscore_layer": 10}, "train": {"epochs": 500, "patience": 15, "batch_size": 64, "learning_rate": 0.0001, "warmup_epochs": 10, "weight_decay": 5e-05, "loss": "huber", "scale_target": false}, "search": null, "execution": {"where": "here", "workers": null, "partition": null, "gpus": 0, "cpus": 1, "gigabytes": null, "minutes": 240, "attempts": 3}}','{"name": "phq8", "task": "regression", "classes": [], "bands": {"0-9": 9.0, "10-14": 14.0, "15-24": 24.0}}','{}','[]',NULL,'[{"name": "llm", "seconds": 82.92632143100036, "computed": 8, "cached": 0}]','{"python": "3.11.7", "platform": "Linux", "device": "cpu", "packages": {"ablatory": "0.1.0", "av": "18.1.1", "ctranslate2": "4.9.5", "faster-whisper": "1.2.1", "gensim": "4.4.0", "librosa": "0.11.0", "numpy": "2.4.6", "openai-whisper": "20250625", "optuna": "5.1.0", "scikit-learn": "1.9.1", "scipy": "1.17.1", "sentence-transformers": "6.3.0", "soxr": "1.2.0", "torch": "2.14.1", "torchaudio": "2.11.1", "transformers": "5.27.1"}, "models": {"HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac"}, "plugins": {"transcriber auto": "ablatory 0.1.0, stage version 1", "language model transformers": "ablatory 0.1.0, stage version 1", "prompting strategy standard": "ablatory 0.1.0, stage version 1", "model llm-score": "ablatory 0.1.0, stage version 1"}}',8,'{"mae": {"value": 8.375, "low": 3.5, "high": 13.375}, "rmse": {"value": 11.017032268265352, "low": 6.041522986797286, "high": 14.561719072027339}, "ccc": {"value": 0.0, "low": 0.0, "high": 0.0}, "r": {"value": null, "low": null, "high": null}, "r2": {"value": -1.36901494358036, "low": -7.011085315339391, "high": -0.4951982464433851}}','{"mae": {"value": 6.875, "low": 5.53125, "high": 8.25}, "rmse": {"value": 7.161092793701252, "low": 5.773051619377744, "high": 8.489458074050503}, "ccc": {"value": -0.0006097560975609756, "low": -0.022307256391167127, "high": 0.02446745580124865}, "r": {"value": -0.01746341970383703, "low": -0.7162873085119428, "high": 0.7812232741507673}, "r2": {"value": -0.0009149130832570851, "low": -1.531517540033231, "high": 0.012980245288133322}}','[{"name": "guessing", "metrics": {"mae": {"value": 6.875, "low": 5.53125, "high": 8.25}, "rmse": {"value": 7.161092793701252, "low": 5.773051619377744, "high": 8.489458074050503}, "ccc": {"value": -0.0006097560975609756, "low": -0.022307256391167127, "high": 0.02446745580124865}, "r": {"value": -0.01746341970383703, "low": -0.7162873085119428, "high": 0.7812232741507673}, "r2": {"value": -0.0009149130832570851, "low": -1.531517540033231, "high": 0.012980245288133322}}, "difference": {"metric": "mae", "value": 1.5, "low": -20.50779217442687, "high": 23.50779217442687, "p": 0.5456289483429899, "reason": null, "verdict": "cannot tell"}}]','{}',NULL);
CREATE TABLE scorers (
	"key" VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	settings JSON NOT NULL, 
	transcriber VARCHAR NOT NULL, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "scorers" VALUES('f7e0adcd35201a7a3716af6675d1465e','standard on SmolLM2-135M-Instruct','{"name": "transformers", "model": "HuggingFaceTB/SmolLM2-135M-Instruct", "strategy": {"name": "standard", "speakers": "both", "system_prompt": "", "score_prompt": "<dialogue>\n{dialogue}\n</dialogue>\n\nRate how depressed the participant is, from 0 (not at all) to 1 (severely).", "summary_prompt": "<dialogue>\n{dialogue}\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.", "summary_tokens": 8}, "precision": "auto", "context": null}','',1.7987715172696397305e+09);
CREATE TABLE studies (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name VARCHAR NOT NULL, 
	corpus_id INTEGER NOT NULL, 
	created DOUBLE NOT NULL, 
	refused JSON NOT NULL, 
	CONSTRAINT fk_studies_corpus_id FOREIGN KEY(corpus_id) REFERENCES corpora (id) ON DELETE CASCADE
);
INSERT INTO "studies" VALUES(1,'controls',1,1.79877150956953287125e+09,'{}');
CREATE TABLE test_scorings (
	corpus VARCHAR NOT NULL, 
	run_id INTEGER NOT NULL, 
	PRIMARY KEY (corpus, run_id)
);
CREATE TABLE transcripts (
	corpus_id INTEGER NOT NULL, 
	participant VARCHAR NOT NULL, 
	transcriber VARCHAR NOT NULL, 
	turns JSON NOT NULL, 
	PRIMARY KEY (corpus_id, participant, transcriber), 
	CONSTRAINT fk_transcripts_corpus_id FOREIGN KEY(corpus_id, participant) REFERENCES participants (corpus_id, id) ON DELETE CASCADE
);
CREATE TABLE views (
	run_id INTEGER NOT NULL, 
	participant VARCHAR NOT NULL, 
	repeat INTEGER NOT NULL, 
	fold INTEGER NOT NULL, 
	views JSON NOT NULL, 
	PRIMARY KEY (run_id, participant, repeat, fold), 
	CONSTRAINT fk_views_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
CREATE INDEX ix_corpora_name ON corpora (name);
CREATE INDEX ix_runs_audited_id ON runs (audited_id);
CREATE INDEX ix_runs_corpus_id ON runs (corpus_id);
CREATE INDEX ix_runs_fingerprint ON runs (fingerprint);
CREATE INDEX ix_runs_status ON runs (status);
CREATE INDEX ix_arms_run_id ON arms (run_id);
CREATE INDEX ix_predictions_participant ON predictions (participant);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('corpora',1);
INSERT INTO "sqlite_sequence" VALUES('runs',3);
INSERT INTO "sqlite_sequence" VALUES('studies',1);
COMMIT;
