description: "Control: age alone."
role: cheap control
model: {name: attributes, columns: [age]}
