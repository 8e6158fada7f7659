description: "Control: a linear model on a sentence embedding of the participant's words."
role: control
suggested: true
transcriber: auto
model: {name: linear, encoder: sentence}
