description: "Control: duration, and counts of words and turns."
role: cheap control
model: length
