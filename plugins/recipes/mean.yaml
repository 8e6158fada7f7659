description: "Control: the training people's mean, or their most common class."
role: control
model: mean
