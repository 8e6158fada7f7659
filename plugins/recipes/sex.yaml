description: "Control: sex alone."
role: cheap control
model: {name: attributes, columns: [sex]}
