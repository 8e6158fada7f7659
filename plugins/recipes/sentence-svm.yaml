description: A support vector machine on a sentence embedding of the participant's words.
suggested: true
transcriber: auto
model: {name: svm, encoder: sentence}
