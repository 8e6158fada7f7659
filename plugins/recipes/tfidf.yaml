description: "Control: a linear model on the participant's word counts."
transcriber: auto
model: tfidf
