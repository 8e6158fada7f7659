description: "Control: a linear model on the means and deviations of the participant's mel spectrum."
model: {name: linear, encoder: mel-statistics}
