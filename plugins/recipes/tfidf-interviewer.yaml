description: "Control: the interviewer's words alone. A high score means that the questions give the label away."
role: cheap control
transcriber: auto
model: {name: tfidf, speakers: interviewer}
