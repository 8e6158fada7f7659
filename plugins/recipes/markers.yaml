description: "A linear model on markers that a clinician can read: pauses, rates, pitch, voice quality and word counts."
suggested: true
model: {name: linear, encoder: markers}
