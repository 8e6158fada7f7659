description: "A linear model on features of your own, such as openSMILE's: those of the corpus, or those in a file."
suggested: true
model: {name: linear, encoder: feature-table}
