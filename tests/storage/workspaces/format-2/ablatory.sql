BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('2');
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
INSERT INTO "assessments" VALUES(1,'08b7358fec444dbb6fcac3e8c6edc576','p0',0.25,'{"samples": 2, "failures": 0, "spread": null, "quotations": 0, "invented": 0, "answers": {}, "summary": "I feel much as I said.", "estimates": {}, "words": 7}','{"score": 0.25, "summary": "I feel much as I said.", "failure": null, "parts": 1, "share_read": 1.0, "prompts": [[{"role": "user", "content": "<dialogue>\nParticipant: I sleep well and enjoy my garden.\n</dialogue>\n\nRate the participant''s depression, from 0 (no trouble at all) to 1 (the most severe).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}], [{"role": "user", "content": "<dialogue>\nParticipant: I sleep well and enjoy my garden.\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Inner monologue: <the sentences>"}]], "samples": [{"task": "score", "item": null, "round": "sample", "part": 0, "prompt": 0, "reply": "0.25", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": 0.25, "summary": null, "failure": null, "counted": true, "quotations": []}, {"task": "summary", "item": null, "round": "sample", "part": 0, "prompt": 1, "reply": "I feel much as I said.", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": null, "summary": "I feel much as I said.", "failure": null, "counted": true, "quotations": []}], "findings": [], "questions": [], "passages": [], "concessions": []}');
INSERT INTO "assessments" VALUES(1,'08b7358fec444dbb6fcac3e8c6edc576','p1',0.25,'{"samples": 2, "failures": 0, "spread": null, "quotations": 0, "invented": 0, "answers": {}, "summary": "I feel much as I said.", "estimates": {}, "words": 7}','{"score": 0.25, "summary": "I feel much as I said.", "failure": null, "parts": 1, "share_read": 1.0, "prompts": [[{"role": "user", "content": "<dialogue>\nParticipant: I am tired and sad every day.\n</dialogue>\n\nRate the participant''s depression, from 0 (no trouble at all) to 1 (the most severe).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}], [{"role": "user", "content": "<dialogue>\nParticipant: I am tired and sad every day.\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Inner monologue: <the sentences>"}]], "samples": [{"task": "score", "item": null, "round": "sample", "part": 0, "prompt": 0, "reply": "0.25", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": 0.25, "summary": null, "failure": null, "counted": true, "quotations": []}, {"task": "summary", "item": null, "round": "sample", "part": 0, "prompt": 1, "reply": "I feel much as I said.", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": null, "summary": "I feel much as I said.", "failure": null, "counted": true, "quotations": []}], "findings": [], "questions": [], "passages": [], "concessions": []}');
INSERT INTO "assessments" VALUES(1,'08b7358fec444dbb6fcac3e8c6edc576','p2',0.25,'{"samples": 2, "failures": 0, "spread": null, "quotations": 0, "invented": 0, "answers": {}, "summary": "I feel much as I said.", "estimates": {}, "words": 8}','{"score": 0.25, "summary": "I feel much as I said.", "failure": null, "parts": 1, "share_read": 1.0, "prompts": [[{"role": "user", "content": "<dialogue>\nParticipant: Work is fine and I see my friends.\n</dialogue>\n\nRate the participant''s depression, from 0 (no trouble at all) to 1 (the most severe).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}], [{"role": "user", "content": "<dialogue>\nParticipant: Work is fine and I see my friends.\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Inner monologue: <the sentences>"}]], "samples": [{"task": "score", "item": null, "round": "sample", "part": 0, "prompt": 0, "reply": "0.25", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": 0.25, "summary": null, "failure": null, "counted": true, "quotations": []}, {"task": "summary", "item": null, "round": "sample", "part": 0, "prompt": 1, "reply": "I feel much as I said.", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": null, "summary": "I feel much as I said.", "failure": null, "counted": true, "quotations": []}], "findings": [], "questions": [], "passages": [], "concessions": []}');
INSERT INTO "assessments" VALUES(1,'08b7358fec444dbb6fcac3e8c6edc576','p3',1.0,'{"samples": 2, "failures": 0, "spread": null, "quotations": 0, "invented": 0, "answers": {}, "summary": "I feel much as I said.", "estimates": {}, "words": 7}','{"score": 1.0, "summary": "I feel much as I said.", "failure": null, "parts": 1, "share_read": 1.0, "prompts": [[{"role": "user", "content": "<dialogue>\nParticipant: Nothing is fun and I am tired.\n</dialogue>\n\nRate the participant''s depression, from 0 (no trouble at all) to 1 (the most severe).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}], [{"role": "user", "content": "<dialogue>\nParticipant: Nothing is fun and I am tired.\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Inner monologue: <the sentences>"}]], "samples": [{"task": "score", "item": null, "round": "sample", "part": 0, "prompt": 0, "reply": "1.00", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": 1.0, "summary": null, "failure": null, "counted": true, "quotations": []}, {"task": "summary", "item": null, "round": "sample", "part": 0, "prompt": 1, "reply": "I feel much as I said.", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": null, "summary": "I feel much as I said.", "failure": null, "counted": true, "quotations": []}], "findings": [], "questions": [], "passages": [], "concessions": []}');
INSERT INTO "assessments" VALUES(1,'08b7358fec444dbb6fcac3e8c6edc576','p4',0.25,'{"samples": 2, "failures": 0, "spread": null, "quotations": 0, "invented": 0, "answers": {}, "summary": "I feel much as I said.", "estimates": {}, "words": 6}','{"score": 0.25, "summary": "I feel much as I said.", "failure": null, "parts": 1, "share_read": 1.0, "prompts": [[{"role": "user", "content": "<dialogue>\nParticipant: I enjoy cooking and sleep well.\n</dialogue>\n\nRate the participant''s depression, from 0 (no trouble at all) to 1 (the most severe).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}], [{"role": "user", "content": "<dialogue>\nParticipant: I enjoy cooking and sleep well.\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Inner monologue: <the sentences>"}]], "samples": [{"task": "score", "item": null, "round": "sample", "part": 0, "prompt": 0, "reply": "0.25", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": 0.25, "summary": null, "failure": null, "counted": true, "quotations": []}, {"task": "summary", "item": null, "round": "sample", "part": 0, "prompt": 1, "reply": "I feel much as I said.", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": null, "summary": "I feel much as I said.", "failure": null, "counted": true, "quotations": []}], "findings": [], "questions": [], "passages": [], "concessions": []}');
INSERT INTO "assessments" VALUES(1,'08b7358fec444dbb6fcac3e8c6edc576','p5',0.25,'{"samples": 2, "failures": 0, "spread": null, "quotations": 0, "invented": 0, "answers": {}, "summary": "I feel much as I said.", "estimates": {}, "words": 6}','{"score": 0.25, "summary": "I feel much as I said.", "failure": null, "parts": 1, "share_read": 1.0, "prompts": [[{"role": "user", "content": "<dialogue>\nParticipant: I am sad and cannot sleep.\n</dialogue>\n\nRate the participant''s depression, from 0 (no trouble at all) to 1 (the most severe).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}], [{"role": "user", "content": "<dialogue>\nParticipant: I am sad and cannot sleep.\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Inner monologue: <the sentences>"}]], "samples": [{"task": "score", "item": null, "round": "sample", "part": 0, "prompt": 0, "reply": "0.25", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": 0.25, "summary": null, "failure": null, "counted": true, "quotations": []}, {"task": "summary", "item": null, "round": "sample", "part": 0, "prompt": 1, "reply": "I feel much as I said.", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": null, "summary": "I feel much as I said.", "failure": null, "counted": true, "quotations": []}], "findings": [], "questions": [], "passages": [], "concessions": []}');
INSERT INTO "assessments" VALUES(1,'08b7358fec444dbb6fcac3e8c6edc576','p6',0.25,'{"samples": 2, "failures": 0, "spread": null, "quotations": 0, "invented": 0, "answers": {}, "summary": "I feel much as I said.", "estimates": {}, "words": 7}','{"score": 0.25, "summary": "I feel much as I said.", "failure": null, "parts": 1, "share_read": 1.0, "prompts": [[{"role": "user", "content": "<dialogue>\nParticipant: My friends and my work are fine.\n</dialogue>\n\nRate the participant''s depression, from 0 (no trouble at all) to 1 (the most severe).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}], [{"role": "user", "content": "<dialogue>\nParticipant: My friends and my work are fine.\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Inner monologue: <the sentences>"}]], "samples": [{"task": "score", "item": null, "round": "sample", "part": 0, "prompt": 0, "reply": "0.25", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": 0.25, "summary": null, "failure": null, "counted": true, "quotations": []}, {"task": "summary", "item": null, "round": "sample", "part": 0, "prompt": 1, "reply": "I feel much as I said.", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": null, "summary": "I feel much as I said.", "failure": null, "counted": true, "quotations": []}], "findings": [], "questions": [], "passages": [], "concessions": []}');
INSERT INTO "assessments" VALUES(1,'08b7358fec444dbb6fcac3e8c6edc576','p7',0.25,'{"samples": 2, "failures": 0, "spread": null, "quotations": 0, "invented": 0, "answers": {}, "summary": "I feel much as I said.", "estimates": {}, "words": 7}','{"score": 0.25, "summary": "I feel much as I said.", "failure": null, "parts": 1, "share_read": 1.0, "prompts": [[{"role": "user", "content": "<dialogue>\nParticipant: Every day I am tired and low.\n</dialogue>\n\nRate the participant''s depression, from 0 (no trouble at all) to 1 (the most severe).\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Depression score: <a number with two decimals>"}], [{"role": "user", "content": "<dialogue>\nParticipant: Every day I am tired and low.\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.\n\nKeep your reasoning to yourself, and reply with this line alone:\n>>> Inner monologue: <the sentences>"}]], "samples": [{"task": "score", "item": null, "round": "sample", "part": 0, "prompt": 0, "reply": "0.25", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": 0.25, "summary": null, "failure": null, "counted": true, "quotations": []}, {"task": "summary", "item": null, "round": "sample", "part": 0, "prompt": 1, "reply": "I feel much as I said.", "reasoning": "", "follow_up_prompt": null, "follow_up_reply": null, "score": null, "summary": "I feel much as I said.", "failure": null, "counted": true, "quotations": []}], "findings": [], "questions": [], "passages": [], "concessions": []}');
CREATE TABLE blindings (
	corpus VARCHAR NOT NULL, 
	reviewer VARCHAR NOT NULL, 
	blind BOOLEAN NOT NULL, 
	PRIMARY KEY (corpus, reviewer)
);
INSERT INTO "blindings" VALUES('stored','first',1);
CREATE TABLE corpora (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name VARCHAR NOT NULL, 
	format VARCHAR NOT NULL, 
	path VARCHAR NOT NULL, 
	synthetic BOOLEAN NOT NULL, 
	imported DOUBLE NOT NULL, 
	digest VARCHAR NOT NULL, 
	problems JSON NOT NULL
, options JSON);
INSERT INTO "corpora" VALUES(1,'stored','table','labels.csv',0,1.79891797032984685896e+09,'','[]','{}');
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
	seconds DOUBLE NOT NULL, rules JSON DEFAULT '{}' NOT NULL, 
	PRIMARY KEY (run_id, repeat, fold), 
	CONSTRAINT fk_folds_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
INSERT INTO "folds" VALUES(1,0,0,'["p0", "p4", "p7"]','["p1"]','["p2", "p3", "p5", "p6"]','{}','{}','[]',1,0.000358506999873498,'{}');
INSERT INTO "folds" VALUES(1,0,1,'["p2", "p5", "p6"]','["p3"]','["p0", "p1", "p4", "p7"]','{}','{}','[]',1,1.72527999893645755946e-04,'{}');
INSERT INTO "folds" VALUES(2,0,0,'["p0", "p4", "p7"]','["p1"]','["p2", "p3", "p5", "p6"]','{}','{}','[]',15,2.37669779399993785773e+00,'{}');
INSERT INTO "folds" VALUES(2,0,1,'["p2", "p5", "p6"]','["p3"]','["p0", "p1", "p4", "p7"]','{}','{}','[]',17,3.23601400009465578477e-03,'{}');
INSERT INTO "folds" VALUES(3,0,0,'["p0", "p4", "p7"]','["p1"]','["p2", "p3", "p5", "p6"]','{}','{}','[]',0,3.19859999990512733347e-04,'{}');
INSERT INTO "folds" VALUES(3,0,1,'["p2", "p5", "p6"]','["p3"]','["p0", "p1", "p4", "p7"]','{}','{}','[]',0,1.68733000009524403139e-04,'{}');
INSERT INTO "folds" VALUES(4,0,0,'["p0", "p4", "p7"]','["p1"]','["p2", "p3", "p5", "p6"]','{}','{}','[]',0,3.27269999843338155187e-04,'{}');
INSERT INTO "folds" VALUES(4,0,1,'["p2", "p5", "p6"]','["p3"]','["p0", "p1", "p4", "p7"]','{}','{}','[]',0,2.17376000136937364004e-04,'{}');
CREATE TABLE marker_names (
	run_id INTEGER NOT NULL, 
	names JSON NOT NULL, 
	PRIMARY KEY (run_id), 
	CONSTRAINT fk_marker_names_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
CREATE TABLE measurements (
	run_id INTEGER NOT NULL, 
	"values" JSON NOT NULL, 
	participant VARCHAR NOT NULL, 
	PRIMARY KEY (run_id, participant), 
	CONSTRAINT fk_measurements_run_id FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
CREATE TABLE participants (
	corpus_id INTEGER NOT NULL, 
	id VARCHAR NOT NULL, 
	split VARCHAR, 
	labels JSON NOT NULL, 
	recording_count INTEGER NOT NULL, 
	seconds DOUBLE NOT NULL, 
	recordings JSON NOT NULL, place INTEGER DEFAULT '0' NOT NULL, 
	PRIMARY KEY (corpus_id, id), 
	CONSTRAINT fk_participants_corpus_id FOREIGN KEY(corpus_id) REFERENCES corpora (id) ON DELETE CASCADE
);
INSERT INTO "participants" VALUES(1,'p0',NULL,'{"phq8": 1, "depressed": false}',1,0.0,'[{"audio": null, "turns": [[null, null, "participant", "I sleep well and enjoy my garden."]], "language": null, "image": null, "roles": "given", "precomputed": {}}]',0);
INSERT INTO "participants" VALUES(1,'p1',NULL,'{"phq8": 16, "depressed": true}',1,0.0,'[{"audio": null, "turns": [[null, null, "participant", "I am tired and sad every day."]], "language": null, "image": null, "roles": "given", "precomputed": {}}]',0);
INSERT INTO "participants" VALUES(1,'p2',NULL,'{"phq8": 3, "depressed": false}',1,0.0,'[{"audio": null, "turns": [[null, null, "participant", "Work is fine and I see my friends."]], "language": null, "image": null, "roles": "given", "precomputed": {}}]',0);
INSERT INTO "participants" VALUES(1,'p3',NULL,'{"phq8": 18, "depressed": true}',1,0.0,'[{"audio": null, "turns": [[null, null, "participant", "Nothing is fun and I am tired."]], "language": null, "image": null, "roles": "given", "precomputed": {}}]',0);
INSERT INTO "participants" VALUES(1,'p4',NULL,'{"phq8": 0, "depressed": false}',1,0.0,'[{"audio": null, "turns": [[null, null, "participant", "I enjoy cooking and sleep well."]], "language": null, "image": null, "roles": "given", "precomputed": {}}]',0);
INSERT INTO "participants" VALUES(1,'p5',NULL,'{"phq8": 15, "depressed": true}',1,0.0,'[{"audio": null, "turns": [[null, null, "participant", "I am sad and cannot sleep."]], "language": null, "image": null, "roles": "given", "precomputed": {}}]',0);
INSERT INTO "participants" VALUES(1,'p6',NULL,'{"phq8": 2, "depressed": false}',1,0.0,'[{"audio": null, "turns": [[null, null, "participant", "My friends and my work are fine."]], "language": null, "image": null, "roles": "given", "precomputed": {}}]',0);
INSERT INTO "participants" VALUES(1,'p7',NULL,'{"phq8": 14, "depressed": true}',1,0.0,'[{"audio": null, "turns": [[null, null, "participant", "Every day I am tired and low."]], "language": null, "image": null, "roles": "given", "precomputed": {}}]',0);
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
INSERT INTO "predictions" VALUES(1,0,'p2',0,3.0,'[7.75]','[7.75]');
INSERT INTO "predictions" VALUES(1,0,'p3',0,18.0,'[7.75]','[7.75]');
INSERT INTO "predictions" VALUES(1,0,'p5',0,15.0,'[7.75]','[7.75]');
INSERT INTO "predictions" VALUES(1,0,'p6',0,2.0,'[7.75]','[7.75]');
INSERT INTO "predictions" VALUES(1,0,'p0',1,1.0,'[9.5]','[9.5]');
INSERT INTO "predictions" VALUES(1,0,'p1',1,16.0,'[9.5]','[9.5]');
INSERT INTO "predictions" VALUES(1,0,'p4',1,0.0,'[9.5]','[9.5]');
INSERT INTO "predictions" VALUES(1,0,'p7',1,14.0,'[9.5]','[9.5]');
INSERT INTO "predictions" VALUES(2,0,'p2',0,3.0,'[5.959620850796869]','[7.75]');
INSERT INTO "predictions" VALUES(2,0,'p3',0,18.0,'[12.107212492976677]','[7.75]');
INSERT INTO "predictions" VALUES(2,0,'p5',0,15.0,'[10.011778746186156]','[7.75]');
INSERT INTO "predictions" VALUES(2,0,'p6',0,2.0,'[5.762202033906885]','[7.75]');
INSERT INTO "predictions" VALUES(2,0,'p0',1,1.0,'[9.474039932652994]','[9.5]');
INSERT INTO "predictions" VALUES(2,0,'p1',1,16.0,'[16.02638080696465]','[9.5]');
INSERT INTO "predictions" VALUES(2,0,'p4',1,0.0,'[12.525571115527839]','[9.5]');
INSERT INTO "predictions" VALUES(2,0,'p7',1,14.0,'[16.045605652700623]','[9.5]');
INSERT INTO "predictions" VALUES(3,0,'p2',0,3.0,'[6.0]','[7.75]');
INSERT INTO "predictions" VALUES(3,0,'p3',0,18.0,'[6.0]','[7.75]');
INSERT INTO "predictions" VALUES(3,0,'p5',0,15.0,'[6.0]','[7.75]');
INSERT INTO "predictions" VALUES(3,0,'p6',0,2.0,'[6.0]','[7.75]');
INSERT INTO "predictions" VALUES(3,0,'p0',1,1.0,'[6.0]','[9.5]');
INSERT INTO "predictions" VALUES(3,0,'p1',1,16.0,'[6.0]','[9.5]');
INSERT INTO "predictions" VALUES(3,0,'p4',1,0.0,'[6.0]','[9.5]');
INSERT INTO "predictions" VALUES(3,0,'p7',1,14.0,'[6.0]','[9.5]');
INSERT INTO "predictions" VALUES(4,0,'p2',0,3.0,'[6.0]','[7.75]');
INSERT INTO "predictions" VALUES(4,0,'p3',0,18.0,'[24.0]','[7.75]');
INSERT INTO "predictions" VALUES(4,0,'p5',0,15.0,'[6.0]','[7.75]');
INSERT INTO "predictions" VALUES(4,0,'p6',0,2.0,'[6.0]','[7.75]');
INSERT INTO "predictions" VALUES(4,0,'p0',1,1.0,'[6.0]','[9.5]');
INSERT INTO "predictions" VALUES(4,0,'p1',1,16.0,'[6.0]','[9.5]');
INSERT INTO "predictions" VALUES(4,0,'p4',1,0.0,'[6.0]','[9.5]');
INSERT INTO "predictions" VALUES(4,0,'p7',1,14.0,'[6.0]','[9.5]');
CREATE TABLE reveals (
	corpus VARCHAR NOT NULL, 
	participant VARCHAR NOT NULL, 
	reviewer VARCHAR NOT NULL, 
	what VARCHAR NOT NULL, 
	shown DOUBLE NOT NULL, 
	PRIMARY KEY (corpus, participant, reviewer, what)
);
INSERT INTO "reveals" VALUES('stored','p2','second','reviews of 08b7358fec444dbb6fcac3e8c6edc576',1.79891797498579406738e+09);
CREATE TABLE review_changes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	corpus VARCHAR NOT NULL, 
	participant VARCHAR NOT NULL, 
	scorer VARCHAR NOT NULL, 
	reviewer VARCHAR NOT NULL, 
	field VARCHAR NOT NULL, 
	"before" VARCHAR NOT NULL, 
	"after" VARCHAR NOT NULL, 
	tab VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	blind BOOLEAN NOT NULL, 
	saved DOUBLE NOT NULL, 
	undoes INTEGER, 
	CONSTRAINT fk_review_changes_scorer FOREIGN KEY(scorer) REFERENCES scorers ("key")
);
INSERT INTO "review_changes" VALUES(1,'stored','p1','08b7358fec444dbb6fcac3e8c6edc576','','verdict','','too low','',0,0,1.79891797496032428745e+09,NULL);
INSERT INTO "review_changes" VALUES(2,'stored','p1','08b7358fec444dbb6fcac3e8c6edc576','','note','','Says so plainly.','',0,0,1.79891797496190834044e+09,NULL);
INSERT INTO "review_changes" VALUES(3,'stored','p1','08b7358fec444dbb6fcac3e8c6edc576','','item tired','','3','',0,0,1.79891797496283578879e+09,NULL);
INSERT INTO "review_changes" VALUES(4,'stored','p2','08b7358fec444dbb6fcac3e8c6edc576','first','verdict','','agree','',0,1,1.79891797497255182263e+09,NULL);
INSERT INTO "review_changes" VALUES(5,'stored','p2','08b7358fec444dbb6fcac3e8c6edc576','second','verdict','','too high','',0,0,1.79891797497825217241e+09,NULL);
INSERT INTO "review_changes" VALUES(6,'stored','p2','08b7358fec444dbb6fcac3e8c6edc576','second','verdict','too high','agree','',0,0,1.79891797499008154869e+09,NULL);
INSERT INTO "review_changes" VALUES(7,'stored','p3','08b7358fec444dbb6fcac3e8c6edc576','first','verdict','','too low','',0,1,1.79891797499348545072e+09,NULL);
CREATE TABLE reviews (
	corpus VARCHAR NOT NULL, 
	participant VARCHAR NOT NULL, 
	scorer VARCHAR NOT NULL, 
	reviewer VARCHAR NOT NULL, 
	verdict VARCHAR NOT NULL, 
	note VARCHAR NOT NULL, 
	items JSON NOT NULL, 
	blind BOOLEAN NOT NULL, 
	saved DOUBLE NOT NULL, 
	score DOUBLE, 
	PRIMARY KEY (corpus, participant, scorer, reviewer), 
	CONSTRAINT fk_reviews_scorer FOREIGN KEY(scorer) REFERENCES scorers ("key")
);
INSERT INTO "reviews" VALUES('stored','p1','08b7358fec444dbb6fcac3e8c6edc576','','too low','Says so plainly.','{"tired": 3}',0,1.79891797496283578879e+09,0.25);
INSERT INTO "reviews" VALUES('stored','p2','08b7358fec444dbb6fcac3e8c6edc576','first','agree','','{}',1,1.79891797497255182263e+09,0.25);
INSERT INTO "reviews" VALUES('stored','p2','08b7358fec444dbb6fcac3e8c6edc576','second','agree','','{}',0,1.79891797499008154869e+09,0.25);
INSERT INTO "reviews" VALUES('stored','p3','08b7358fec444dbb6fcac3e8c6edc576','first','too low','','{}',1,1.79891797499348545072e+09,0.25);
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
	audit JSON, imported_from VARCHAR, visits INTEGER, between_people JSON, within_people JSON, learning JSON, base VARCHAR, changes JSON DEFAULT '{}' NOT NULL, 
	CONSTRAINT fk_runs_audited_id FOREIGN KEY(audited_id) REFERENCES runs (id) ON DELETE CASCADE, 
	CONSTRAINT fk_runs_corpus_id FOREIGN KEY(corpus_id) REFERENCES corpora (id) ON DELETE CASCADE, 
	CONSTRAINT fk_runs_test_corpus_id FOREIGN KEY(test_corpus_id) REFERENCES corpora (id) ON DELETE CASCADE
);
INSERT INTO "runs" VALUES(1,'mean',1,NULL,NULL,'43f69846dddd86ab74998f82f2e6ad9f','finished',NULL,NULL,1.79891797041382408141e+09,5.9909681699991779169e-01,'',NULL,'{"description": "Control: the training people''s mean, or their most common class.", "role": "control", "suggested": false, "target": null, "task": "auto", "protocol": "cv", "test_corpus": null, "leave_out": null, "folds": 2, "folds_file": null, "repeats": 1, "seed": 128, "exclude": [], "transcriber": null, "augment": null, "llm": null, "model": {"name": "mean"}, "covariates": [], "train": {"epochs": 500, "patience": 15, "keep": "loss", "batch_size": 64, "optimiser": "adamw", "learning_rate": 0.0001, "warmup_epochs": 10, "decay": "cosine", "weight_decay": 5e-05, "decay_biases": true, "clip_norm": null, "loss": "huber", "weigh_classes": true, "scale_target": false, "precision": "auto"}, "search": null, "execution": {"where": "here", "workers": null, "partition": null, "account": null, "qos": null, "gpus": 0, "cpus": 1, "gigabytes": null, "minutes": 240, "attempts": 3}}','{"name": "phq8", "task": "regression", "classes": [], "bands": {"0-9": 9.0, "10-14": 14.0, "15-24": 24.0}, "ends": [0.0, 24.0]}','{}','[]',NULL,'[]','{"python": "3.11.7", "platform": "Linux-7.3.0-fc-v793-x86_64-with-glibc2.36", "device": "cpu", "packages": {"ablatory": "0.1.0", "av": "18.1.1", "ctranslate2": "4.9.5", "faster-whisper": "1.2.1", "librosa": "0.11.0", "numpy": "2.4.6", "openai-whisper": "20250625", "optuna": "5.1.0", "scikit-learn": "1.9.1", "scipy": "1.17.1", "sentence-transformers": "6.3.0", "soxr": "1.2.0", "torch": "2.14.1", "torchaudio": "2.11.1", "transformers": "5.27.1"}, "models": {}, "plugins": {"model mean": "ablatory 0.1.0, stage version 1"}}',8,'{"mae": {"value": 7.125, "low": 5.8125, "high": 8.469531249999996}, "rmse": {"value": 7.401435671543731, "low": 5.978428009837982, "high": 8.668008691926302}, "ccc": {"value": -0.028755868544600938, "low": -0.14933813891604272, "high": 0.1552772808586762}, "r": {"value": -0.12077944735444443, "low": -0.794453498737455, "high": 0.6670536935901629}, "r2": {"value": -0.04376302470973514, "low": -1.625601758512545, "high": 0.09574348505617929}}','{"mae": {"value": 7.125, "low": 5.8125, "high": 8.4375}, "rmse": {"value": 7.401435671543731, "low": 5.978428009837982, "high": 8.668008691926302}, "ccc": {"value": 0.0, "low": 0.0, "high": 0.0}, "r": {"value": 0.0, "low": 0.0, "high": 0.0}, "r2": {"value": -0.04376302470973514, "low": -1.625601758512545, "high": 0.09574348505617929}}','[{"name": "guessing", "metrics": {"mae": {"value": 7.125, "low": 5.8125, "high": 8.4375}, "rmse": {"value": 7.401435671543731, "low": 5.978428009837982, "high": 8.668008691926302}, "ccc": {"value": 0.0, "low": 0.0, "high": 0.0}, "r": {"value": 0.0, "low": 0.0, "high": 0.0}, "r2": {"value": -0.04376302470973514, "low": -1.625601758512545, "high": 0.09574348505617929}}, "difference": {"metric": "mae", "value": 0.0, "low": 0.0, "high": 0.0, "p": 1.0, "reason": null, "verdict": "cannot tell"}}]','{}',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{}');
INSERT INTO "runs" VALUES(2,'words',1,NULL,NULL,'7ffeaf790dd637acc479b19dfcb1833c','finished',NULL,NULL,1.79891797041481304175e+09,2.4439989550000973395e+00,'',NULL,'{"description": "Control: a linear model on the participant''s word counts.", "role": "cheap control", "suggested": false, "target": null, "task": "auto", "protocol": "cv", "test_corpus": null, "leave_out": null, "folds": 2, "folds_file": null, "repeats": 1, "seed": 128, "exclude": [], "transcriber": {"name": "auto", "model": "openai/whisper-base", "language": null, "beams": 1}, "augment": null, "llm": null, "model": {"name": "tfidf", "speakers": "participant"}, "covariates": [], "train": {"epochs": 500, "patience": 15, "keep": "loss", "batch_size": 64, "optimiser": "adamw", "learning_rate": 0.0001, "warmup_epochs": 10, "decay": "cosine", "weight_decay": 5e-05, "decay_biases": true, "clip_norm": null, "loss": "huber", "weigh_classes": true, "scale_target": false, "precision": "auto"}, "search": null, "execution": {"where": "here", "workers": null, "partition": null, "account": null, "qos": null, "gpus": 0, "cpus": 1, "gigabytes": null, "minutes": 240, "attempts": 3}}','{"name": "phq8", "task": "regression", "classes": [], "bands": {"0-9": 9.0, "10-14": 14.0, "15-24": 24.0}, "ends": [0.0, 24.0]}','{}','[]',NULL,'[]','{"python": "3.11.7", "platform": "Linux-7.3.0-fc-v793-x86_64-with-glibc2.36", "device": "cpu", "packages": {"ablatory": "0.1.0", "av": "18.1.1", "ctranslate2": "4.9.5", "faster-whisper": "1.2.1", "librosa": "0.11.0", "numpy": "2.4.6", "openai-whisper": "20250625", "optuna": "5.1.0", "scikit-learn": "1.9.1", "scipy": "1.17.1", "sentence-transformers": "6.3.0", "soxr": "1.2.0", "torch": "2.14.1", "torchaudio": "2.11.1", "transformers": "5.27.1"}, "models": {}, "plugins": {"transcriber auto": "ablatory 0.1.0, stage version 2", "model tfidf": "ablatory 0.1.0, stage version 1"}}',8,'{"mae": {"value": 5.084303644173379, "low": 2.7056024368465, "high": 7.627912547844999}, "rmse": {"value": 6.278985771882417, "low": 3.3729642566404476, "high": 8.706492991721351}, "ccc": {"value": 0.4514737845115516, "low": 0.004227120856514085, "high": 0.8034205823266748}, "r": {"value": 0.6028234720412318, "low": 0.01062728963325239, "high": 0.9156155275509678}, "r2": {"value": 0.2488114353366725, "low": -1.2970194326726783, "high": 0.7043606493361267}}','{"mae": {"value": 7.125, "low": 5.8125, "high": 8.4375}, "rmse": {"value": 7.401435671543731, "low": 5.978428009837982, "high": 8.668008691926302}, "ccc": {"value": 0.0, "low": 0.0, "high": 0.0}, "r": {"value": 0.0, "low": 0.0, "high": 0.0}, "r2": {"value": -0.04376302470973514, "low": -1.625601758512545, "high": 0.09574348505617929}}','[{"name": "guessing", "metrics": {"mae": {"value": 7.125, "low": 5.8125, "high": 8.4375}, "rmse": {"value": 7.401435671543731, "low": 5.978428009837982, "high": 8.668008691926302}, "ccc": {"value": 0.0, "low": 0.0, "high": 0.0}, "r": {"value": 0.0, "low": 0.0, "high": 0.0}, "r2": {"value": -0.04376302470973514, "low": -1.625601758512545, "high": 0.09574348505617929}}, "difference": {"metric": "mae", "value": -2.040696355827, "low": -18.303413720311774, "high": 14.222021008658276, "p": 0.3566167870094785, "reason": null, "verdict": "cannot tell"}}]','{}',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{}');
INSERT INTO "runs" VALUES(3,'llm-score',1,NULL,NULL,NULL,'finished',NULL,NULL,1.79891797354436016077e+09,1.40443456200000582612e+00,'','08b7358fec444dbb6fcac3e8c6edc576','{"description": "The language model''s own score, with nothing trained. It fills the Review and Validity pages.", "role": "method", "suggested": false, "target": null, "task": "auto", "protocol": "cv", "test_corpus": null, "leave_out": null, "folds": 2, "folds_file": null, "repeats": 1, "seed": 128, "exclude": [], "transcriber": {"name": "auto", "model": "openai/whisper-base", "language": null, "beams": 1}, "augment": null, "llm": {"name": "server", "model": "qwen2.5:7b-instruct", "strategy": {"name": "standard", "speakers": "participant", "instrument": null, "system_prompt": "", "score_prompt": "<dialogue>\n{dialogue}\n</dialogue>\n\nRate the participant''s {measures}, from 0 (no trouble at all) to 1 (the most severe).", "summary_prompt": "<dialogue>\n{dialogue}\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.", "summary_tokens": 160}, "url": "http://127.0.0.1:34861/v1", "context": 4096, "key_variable": "ABLATORY_API_KEY", "concurrency": 4, "timeout": 300, "patience": 120, "votes": 8, "thinking_tokens": 4096}, "model": {"name": "llm-score", "bertscore_model": null, "bertscore_layer": 10}, "covariates": [], "train": {"epochs": 500, "patience": 15, "keep": "loss", "batch_size": 64, "optimiser": "adamw", "learning_rate": 0.0001, "warmup_epochs": 10, "decay": "cosine", "weight_decay": 5e-05, "decay_biases": true, "clip_norm": null, "loss": "huber", "weigh_classes": true, "scale_target": false, "precision": "auto"}, "search": null, "execution": {"where": "here", "workers": null, "partition": null, "account": null, "qos": null, "gpus": 0, "cpus": 1, "gigabytes": null, "minutes": 240, "attempts": 3}}','{"name": "phq8", "task": "regression", "classes": [], "bands": {"0-9": 9.0, "10-14": 14.0, "15-24": 24.0}, "ends": [0.0, 24.0]}','{}','["The language model gave no summary for p3; where it is used, the training mean stands in."]',NULL,'[{"name": "llm", "seconds": 1.1585020060003899, "computed": 8, "cached": 0}]','{"python": "3.11.7", "platform": "Linux-7.3.0-fc-v793-x86_64-with-glibc2.36", "device": "cpu", "packages": {"ablatory": "0.1.0", "av": "18.1.1", "ctranslate2": "4.9.5", "faster-whisper": "1.2.1", "librosa": "0.11.0", "numpy": "2.4.6", "openai-whisper": "20250625", "optuna": "5.1.0", "scikit-learn": "1.9.1", "scipy": "1.17.1", "sentence-transformers": "6.3.0", "soxr": "1.2.0", "torch": "2.14.1", "torchaudio": "2.11.1", "transformers": "5.27.1"}, "models": {}, "plugins": {"instrument phq8": "7cbe4cac7914", "transcriber auto": "ablatory 0.1.0, stage version 2", "language model server": "ablatory 0.1.0, stage version 2", "prompting strategy standard": "ablatory 0.1.0, stage version 2", "model llm-score": "ablatory 0.1.0, stage version 1"}}',8,'{"mae": {"value": 7.125, "low": 5.25, "high": 9.125}, "rmse": {"value": 7.705517503711221, "low": 5.5677643628300215, "high": 9.48024261292927}, "ccc": {"value": 0.0, "low": 0.0, "high": 0.0}, "r": {"value": null, "low": null, "high": null}, "r2": {"value": -0.1312890741292052, "low": -2.8132059800664453, "high": -0.0013457148468255307}}','{"mae": {"value": 7.125, "low": 5.8125, "high": 8.4375}, "rmse": {"value": 7.401435671543731, "low": 5.978428009837982, "high": 8.668008691926302}, "ccc": {"value": 0.0, "low": 0.0, "high": 0.0}, "r": {"value": 0.0, "low": 0.0, "high": 0.0}, "r2": {"value": -0.04376302470973514, "low": -1.625601758512545, "high": 0.09574348505617929}}','[{"name": "guessing", "metrics": {"mae": {"value": 7.125, "low": 5.8125, "high": 8.4375}, "rmse": {"value": 7.401435671543731, "low": 5.978428009837982, "high": 8.668008691926302}, "ccc": {"value": 0.0, "low": 0.0, "high": 0.0}, "r": {"value": 0.0, "low": 0.0, "high": 0.0}, "r2": {"value": -0.04376302470973514, "low": -1.625601758512545, "high": 0.09574348505617929}}, "difference": {"metric": "mae", "value": 0.0, "low": 0.0, "high": 0.0, "p": 1.0, "reason": null, "verdict": "cannot tell"}}, {"name": "length", "metrics": {"mae": {"value": 8.159193820268746, "low": 6.282431407294172, "high": 10.460801484038942}, "rmse": {"value": 8.75791619532183, "low": 6.420755559077806, "high": 11.214786065329958}, "ccc": {"value": -0.2976712935819761, "low": -0.5686182970443988, "high": 0.05751958015912534}, "r": {"value": -0.5028395134148106, "low": -0.8651562069292337, "high": 0.3379876265048609}, "r2": {"value": -0.46140820166536023, "low": -2.8700143578845436, "high": -0.007369105022195495}}, "difference": {"metric": "mae", "value": -1.034193820269, "low": -29.257401821439878, "high": 27.18901418090188, "p": 1.0, "reason": null, "verdict": "cannot tell"}}, {"name": "tfidf", "metrics": {"mae": {"value": 5.084303644173379, "low": 2.7056024368465, "high": 7.627912547844999}, "rmse": {"value": 6.278985771882417, "low": 3.3729642566404476, "high": 8.706492991721351}, "ccc": {"value": 0.4514737845115516, "low": 0.004227120856514085, "high": 0.8034205823266748}, "r": {"value": 0.6028234720412318, "low": 0.01062728963325239, "high": 0.9156155275509678}, "r2": {"value": 0.2488114353366725, "low": -1.2970194326726783, "high": 0.7043606493361267}}, "difference": {"metric": "mae", "value": 2.040696355827, "low": -46.83685071883462, "high": 50.91824343048812, "p": 1.0, "reason": null, "verdict": "cannot tell"}}]','{}',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{}');
INSERT INTO "runs" VALUES(4,'llm-score',1,NULL,NULL,'e5dd5fb4b87f7287a6c7b9e75b79b0c9','finished',NULL,NULL,1.79891797499841642376e+09,2.63334364000002096872e-01,'','08b7358fec444dbb6fcac3e8c6edc576','{"description": "The language model''s own score, with nothing trained. It fills the Review and Validity pages.", "role": "method", "suggested": false, "target": null, "task": "auto", "protocol": "cv", "test_corpus": null, "leave_out": null, "folds": 2, "folds_file": null, "repeats": 1, "seed": 128, "exclude": [], "transcriber": {"name": "auto", "model": "openai/whisper-base", "language": null, "beams": 1}, "augment": null, "llm": {"name": "server", "model": "qwen2.5:7b-instruct", "strategy": {"name": "standard", "speakers": "participant", "instrument": null, "system_prompt": "", "score_prompt": "<dialogue>\n{dialogue}\n</dialogue>\n\nRate the participant''s {measures}, from 0 (no trouble at all) to 1 (the most severe).", "summary_prompt": "<dialogue>\n{dialogue}\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.", "summary_tokens": 160}, "url": "http://127.0.0.1:34861/v1", "context": 4096, "key_variable": "ABLATORY_API_KEY", "concurrency": 4, "timeout": 300, "patience": 120, "votes": 8, "thinking_tokens": 4096}, "model": {"name": "llm-score", "bertscore_model": null, "bertscore_layer": 10}, "covariates": [], "train": {"epochs": 500, "patience": 15, "keep": "loss", "batch_size": 64, "optimiser": "adamw", "learning_rate": 0.0001, "warmup_epochs": 10, "decay": "cosine", "weight_decay": 5e-05, "decay_biases": true, "clip_norm": null, "loss": "huber", "weigh_classes": true, "scale_target": false, "precision": "auto"}, "search": null, "execution": {"where": "here", "workers": null, "partition": null, "account": null, "qos": null, "gpus": 0, "cpus": 1, "gigabytes": null, "minutes": 240, "attempts": 3}}','{"name": "phq8", "task": "regression", "classes": [], "bands": {"0-9": 9.0, "10-14": 14.0, "15-24": 24.0}, "ends": [0.0, 24.0]}','{}','[]',NULL,'[{"name": "llm", "seconds": 0.041083619999881194, "computed": 1, "cached": 7}]','{"python": "3.11.7", "platform": "Linux-7.3.0-fc-v793-x86_64-with-glibc2.36", "device": "cpu", "packages": {"ablatory": "0.1.0", "av": "18.1.1", "ctranslate2": "4.9.5", "faster-whisper": "1.2.1", "librosa": "0.11.0", "numpy": "2.4.6", "openai-whisper": "20250625", "optuna": "5.1.0", "scikit-learn": "1.9.1", "scipy": "1.17.1", "sentence-transformers": "6.3.0", "soxr": "1.2.0", "torch": "2.14.1", "torchaudio": "2.11.1", "transformers": "5.27.1"}, "models": {}, "plugins": {"instrument phq8": "7cbe4cac7914", "transcriber auto": "ablatory 0.1.0, stage version 2", "language model server": "ablatory 0.1.0, stage version 2", "prompting strategy standard": "ablatory 0.1.0, stage version 2", "model llm-score": "ablatory 0.1.0, stage version 1"}}',8,'{"mae": {"value": 6.375, "low": 4.875, "high": 8.0}, "rmse": {"value": 6.773108592072033, "low": 5.123475382979799, "high": 8.239007488716227}, "ccc": {"value": 0.47906316536550747, "low": 0.0, "high": 0.7646895046247653}, "r": {"value": 0.4891107875321603, "low": 0.3490639591572557, "high": 0.983748036436314}, "r2": {"value": 0.12593033640964568, "low": -1.685189388565754, "high": 0.44832437677265236}}','{"mae": {"value": 7.125, "low": 5.8125, "high": 8.4375}, "rmse": {"value": 7.401435671543731, "low": 5.978428009837982, "high": 8.668008691926302}, "ccc": {"value": 0.0, "low": 0.0, "high": 0.0}, "r": {"value": 0.0, "low": 0.0, "high": 0.0}, "r2": {"value": -0.04376302470973514, "low": -1.625601758512545, "high": 0.09574348505617929}}','[{"name": "guessing", "metrics": {"mae": {"value": 7.125, "low": 5.8125, "high": 8.4375}, "rmse": {"value": 7.401435671543731, "low": 5.978428009837982, "high": 8.668008691926302}, "ccc": {"value": 0.0, "low": 0.0, "high": 0.0}, "r": {"value": 0.0, "low": 0.0, "high": 0.0}, "r2": {"value": -0.04376302470973514, "low": -1.625601758512545, "high": 0.09574348505617929}}, "difference": {"metric": "mae", "value": -0.75, "low": -22.585179374672602, "high": 21.085179374672602, "p": 0.738020239131091, "reason": null, "verdict": "cannot tell"}}, {"name": "length", "metrics": {"mae": {"value": 8.159193820268746, "low": 6.282431407294172, "high": 10.460801484038942}, "rmse": {"value": 8.75791619532183, "low": 6.420755559077806, "high": 11.214786065329958}, "ccc": {"value": -0.2976712935819761, "low": -0.5686182970443988, "high": 0.05751958015912534}, "r": {"value": -0.5028395134148106, "low": -0.8651562069292337, "high": 0.3379876265048609}, "r2": {"value": -0.46140820166536023, "low": -2.8700143578845436, "high": -0.007369105022195495}}, "difference": {"metric": "mae", "value": -1.784193820269, "low": -25.136761743483596, "high": 21.568374102945597, "p": 0.6255703389953846, "reason": null, "verdict": "cannot tell"}}, {"name": "tfidf", "metrics": {"mae": {"value": 5.084303644173379, "low": 2.7056024368465, "high": 7.627912547844999}, "rmse": {"value": 6.278985771882417, "low": 3.3729642566404476, "high": 8.706492991721351}, "ccc": {"value": 0.4514737845115516, "low": 0.004227120856514085, "high": 0.8034205823266748}, "r": {"value": 0.6028234720412318, "low": 0.01062728963325239, "high": 0.9156155275509678}, "r2": {"value": 0.2488114353366725, "low": -1.2970194326726783, "high": 0.7043606493361267}}, "difference": {"metric": "mae", "value": 1.290696355827, "low": -15.457321095397594, "high": 18.038713807051092, "p": 0.6255703389953846, "reason": null, "verdict": "cannot tell"}}]','{}',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{}');
CREATE TABLE scorers (
	"key" VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	settings JSON NOT NULL, 
	transcriber VARCHAR NOT NULL, 
	created DOUBLE NOT NULL, instrument JSON DEFAULT '{}' NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "scorers" VALUES('08b7358fec444dbb6fcac3e8c6edc576','PHQ-8: standard on qwen2.5:7b-instruct','{"name": "server", "model": "qwen2.5:7b-instruct", "strategy": {"name": "standard", "speakers": "participant", "instrument": null, "system_prompt": "", "score_prompt": "<dialogue>\n{dialogue}\n</dialogue>\n\nRate the participant''s {measures}, from 0 (no trouble at all) to 1 (the most severe).", "summary_prompt": "<dialogue>\n{dialogue}\n</dialogue>\n\nWrite three or four sentences in the first person, as the participant, about what is on their mind and how they feel.", "summary_tokens": 160}, "url": "http://127.0.0.1:34861/v1", "context": 4096, "key_variable": "ABLATORY_API_KEY", "concurrency": 4, "timeout": 300.0, "patience": 120.0, "votes": 8, "thinking_tokens": 4096}','',1.79891797355928611751e+09,'{"name": "phq8", "title": "PHQ-8", "measures": "depression", "range": [0.0, 24.0], "worse": "higher", "time_frame": "the last two weeks", "answers": ["Not at all", "Several days", "More than half the days", "Nearly every day"], "first_answer": 0, "items": [{"key": "interest", "title": "Loss of interest", "asks": "loss of interest or pleasure", "cues": ["I have lost interest in my hobbies.", "I don''t enjoy the things I used to love any more.", "I can''t be bothered to go out or see friends, nothing is fun.", "I gave up my pastime, and the gear is gathering dust.", "I cancel plans and turn down invitations.", "Music, games and sport do nothing for me now.", "What do you do for fun?", "I go through the motions without caring."], "denials": ["I enjoy my hobbies as much as ever.", "I love my pastime and look forward to it all week.", "I have great fun doing things with friends.", "I have taken up something new and I am really into it.", "I still get a lot of pleasure from music, sport and going out.", "I am keen on my projects."], "reversed": false}, {"key": "depressed", "title": "Low mood", "asks": "low mood or hopelessness", "cues": ["I feel sad, low and down.", "I feel hopeless about the future.", "My mood is dark and empty, and I cry.", "There is a heavy cloud over me.", "I can''t see things ever getting better.", "I well up with tears for no reason.", "How has your mood been?", "Everything seems bleak and pointless."], "denials": ["My mood is good.", "I am not depressed or down.", "I feel happy and cheerful, and I smile a lot.", "I am in good spirits.", "I feel hopeful about the future.", "I am content with life."], "reversed": false}, {"key": "sleep", "title": "Sleep problems", "asks": "sleep problems", "cues": ["I can''t fall asleep at night.", "I wake up in the night and lie awake.", "I sleep far too much.", "I stare at the ceiling until the early hours.", "I toss and turn and watch the clock.", "I stay in bed until the afternoon.", "How are you sleeping?", "I only get a few hours a night."], "denials": ["I sleep well.", "I drop off at once and sleep right through.", "I get a solid eight hours.", "I have no trouble at night.", "I wake up rested."], "reversed": false}, {"key": "tired", "title": "Tiredness", "asks": "tiredness or low energy", "cues": ["I am tired and exhausted all day.", "I have no energy, everything is an effort.", "I feel drained and worn out.", "My limbs are like lead and I have to sit down.", "I am running on empty by the middle of the day.", "Small chores wipe me out.", "How are your energy levels?", "I collapse on the sofa as soon as I get home."], "denials": ["I have plenty of energy.", "I am not tired during the day.", "I am on the go all day without flagging.", "I still have some left in the evening.", "I feel fresh and full of beans."], "reversed": false}, {"key": "appetite", "title": "Appetite problems", "asks": "poor appetite or overeating", "cues": ["I have no appetite and skip meals.", "I eat too much food.", "My weight has changed and my clothes don''t fit.", "Food tastes of nothing and I leave half the plate.", "I raid the fridge and snack without being hungry.", "I forget to have lunch or dinner.", "How is your appetite?", "I live on toast, and my belt is looser."], "denials": ["My appetite is normal.", "I eat three good meals a day.", "I enjoy my food and cooking.", "My weight is steady.", "I am eating the same as always."], "reversed": false}, {"key": "failure", "title": "Feeling a failure", "asks": "guilt or feeling like a failure", "cues": ["I feel like a failure.", "I have let my family down and I am a burden.", "I blame myself and feel guilty and worthless.", "Everyone would do better with someone else in my place.", "It is all my fault, and I am ashamed.", "I am not good enough, and I call myself stupid.", "How do you feel about yourself?", "I am a disappointment to my parents."], "denials": ["I feel good about myself.", "I am proud of what I have done.", "I don''t blame myself or feel guilty.", "I have never thought of myself as a failure.", "I know that I do my best and that I am valued."], "reversed": false}, {"key": "concentration", "title": "Poor concentration", "asks": "trouble concentrating", "cues": ["I can''t concentrate or focus.", "My mind wanders and I lose track when reading or watching television.", "I forget things and make mistakes.", "I read the same page again and again and nothing goes in.", "I lose the thread of conversations and meetings.", "My head is foggy and I can''t make simple decisions.", "How is your concentration?", "I can''t follow the plot of a film."], "denials": ["My concentration is fine.", "My mind is sharp and I can focus for hours.", "I can keep my mind on detailed work.", "I read long books and follow them easily.", "My memory is good and I don''t lose track."], "reversed": false}, {"key": "moving", "title": "Slowed or restless", "asks": "being slowed down or restless", "cues": ["I move and speak slowly, and people notice.", "I am restless and can''t sit still.", "I keep fidgeting and pacing.", "People say that I walk and talk in slow motion.", "There are long pauses before my words come out.", "My leg jiggles and my fingers drum all the time.", "Has anyone noticed a change in how you move or speak?", "I keep getting up and wandering around the room."], "denials": ["I move and speak at my usual pace.", "I can sit still without any trouble.", "Nobody has said that I seem slow or fidgety.", "I am calm and steady, not restless.", "I am as quick on my feet as ever."], "reversed": false}], "bands": {"none or minimal": 0.0, "mild": 5.0, "moderate": 10.0, "moderately severe": 15.0, "severe": 20.0}, "cut_offs": [10.0, 15.0], "case_label": "depressed", "total_overrules": true, "related": ["phq9"], "columns": [], "source": "Kroenke et al. (2009), Journal of Affective Disorders 114, 163-173"}');
CREATE TABLE studies (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name VARCHAR NOT NULL, 
	corpus_id INTEGER NOT NULL, 
	created DOUBLE NOT NULL, 
	refused JSON NOT NULL, changes JSON DEFAULT '{}' NOT NULL, arms JSON DEFAULT '{}' NOT NULL, grid JSON DEFAULT '{}' NOT NULL, 
	CONSTRAINT fk_studies_corpus_id FOREIGN KEY(corpus_id) REFERENCES corpora (id) ON DELETE CASCADE
);
INSERT INTO "studies" VALUES(1,'controls',1,1.79891797353546333305e+09,'{}','{}','{"mean": 1, "words": 2}','{}');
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
CREATE TABLE withdrawals (
	mark VARCHAR NOT NULL, 
	person VARCHAR NOT NULL, 
	PRIMARY KEY (mark)
);
INSERT INTO "withdrawals" VALUES('e29e7e87bd7bba520355e4eb1bcbf7e5','3e27709e2f65504e7f35002ed838f1b7');
INSERT INTO "withdrawals" VALUES('3e27709e2f65504e7f35002ed838f1b7','3e27709e2f65504e7f35002ed838f1b7');
CREATE INDEX ix_corpora_name ON corpora (name);
CREATE INDEX ix_runs_audited_id ON runs (audited_id);
CREATE INDEX ix_runs_corpus_id ON runs (corpus_id);
CREATE INDEX ix_runs_fingerprint ON runs (fingerprint);
CREATE INDEX ix_runs_status ON runs (status);
CREATE INDEX ix_predictions_participant ON predictions (participant);
CREATE INDEX ix_review_changes_participant ON review_changes (participant);
CREATE INDEX ix_measurements_participant ON measurements (participant);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('corpora',1);
INSERT INTO "sqlite_sequence" VALUES('runs',4);
INSERT INTO "sqlite_sequence" VALUES('studies',1);
INSERT INTO "sqlite_sequence" VALUES('review_changes',7);
COMMIT;
