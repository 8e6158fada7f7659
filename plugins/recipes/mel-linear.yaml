description: "Control: a linear model on the means and deviations of the participant's mel spectrum."
role: cheap control
suggested: true
model: {name: linear, encoder: {name: mel-statistics, frames: speech}}
