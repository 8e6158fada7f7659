description: "Control: language alone."
role: cheap control
model: {name: attributes, columns: [language]}
