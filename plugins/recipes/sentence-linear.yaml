description: "Control: a linear model on a sentence embedding of the participant's words."
role: control
transcriber: auto
model: {name: linear, encoder: sentence}
