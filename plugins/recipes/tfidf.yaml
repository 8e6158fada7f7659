description: "Control: a linear model on the participant's word counts."
role: cheap control
suggested: true
transcriber: auto
model: tfidf
