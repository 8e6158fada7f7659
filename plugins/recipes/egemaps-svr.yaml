description: "Control: a support vector machine on eGeMAPS. It needs the egemaps extra."
role: control
model: {name: svm, encoder: egemaps}
