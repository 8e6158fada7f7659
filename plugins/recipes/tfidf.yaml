description: "Control: a linear model on the participant's word counts."
role: cheap control
transcriber: auto
model: tfidf
