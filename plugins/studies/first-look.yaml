description: For the corpus feelings. Do people's words predict their PHQ-9 better than their age and sex do, and which answer tells more?
recipe: tfidf
set: {repeats: 5}
arms:
  - {name: Age and sex, recipe: covariates}
  - {name: Words on mood, set: {tasks: mood}}
  - {name: Words on worry, set: {tasks: worry}}
  - {name: Words on both}
