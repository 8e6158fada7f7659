# The items of TRIPOD+AI (Collins et al., BMJ 2024;385:e078378), under their own numbers and in our words.
# `in` names the topics of the paper that answer an item. `yours` is what they leave to the author.
- {item: "1", topic: Title, asks: "Whether a model is developed or evaluated, for whom, and for which outcome."}
- item: "2"
  topic: Abstract
  asks: A summary that follows the statement's own list for abstracts.
  in: [summary]
  yours: the background, the setting and the conclusion
- {item: 3a, topic: Background, asks: "The clinical problem, why a model is wanted, and which models exist."}
- {item: 3b, topic: Background, asks: "Who the model is for, who would use it, and at which point in their care."}
- {item: 3c, topic: Background, asks: "What is known of unequal health among social and demographic groups."}
- {item: "4", topic: Objectives, asks: "The aims, and whether they are to develop, to validate, or both."}
- item: 5a
  topic: Data
  asks: Where the data came from, why they were chosen, and whom they represent.
  in: [data]
  yours: how they were collected, and whom they represent
- {item: 5b, topic: Data, asks: "When recruitment began and ended, and when any follow-up ended."}
- {item: 6a, topic: Participants, asks: "The kind of setting, and how many centres there were and where."}
- {item: 6b, topic: Participants, asks: "Who could take part.", in: [flow], yours: the criteria at recruitment}
- {item: 6c, topic: Participants, asks: "Any treatment that people had, and how the analysis dealt with it."}
- item: "7"
  topic: Data preparation
  asks: How the data were cleaned and checked, and whether alike for all groups.
  in: [data, stages]
  yours: whatever was done before the import
- item: 8a
  topic: Outcome
  asks: What is predicted and how far ahead, why, and how and when it was measured in each group.
  in: [outcome]
  yours: why it was chosen, and how and when it was measured
- {item: 8b, topic: Outcome, asks: "Who judged the outcome, if it takes judgement, and their training."}
- {item: 8c, topic: Outcome, asks: "How those who measured the outcome were kept blind."}
- {item: 9a, topic: Predictors, asks: "How the candidate predictors were picked and narrowed down."}
- item: 9b
  topic: Predictors
  asks: What each predictor is, how and when it was measured, and with what blinding.
  in: [models, stages, settings]
  yours: how and when the recordings or answers were taken
- item: 9c
  topic: Predictors
  asks: Who judged any predictor that takes judgement, and their training.
  in: [raters]
  yours: who the raters were
- item: "10"
  topic: Sample size
  asks: Why this many people, and whether they are enough.
  in: [flow, sample size]
  yours: how the number was decided
- item: "11"
  topic: Missing data
  asks: What was done about missing values, and why anything was left out.
  in: [missing data, flow]
- {item: 12a, topic: Analysis, asks: "How the data were divided between fitting and testing.", in: [evaluation]}
- item: 12b
  topic: Analysis
  asks: How predictors were scaled or transformed.
  in: [models, stages, settings]
  yours: any detail that the stages' descriptions lack
- item: 12c
  topic: Analysis
  asks: The kind of model and why, how it was built and tuned, and how it was validated internally.
  in: [models, stages, evaluation, settings]
  yours: why this kind was chosen
- {item: 12d, topic: Analysis, asks: "How differences among centres were handled and measured.", in: [sites]}
- item: 12e
  topic: Analysis
  asks: The measures and plots by which models were judged and compared, and why.
  in: [statistical analysis, measures]
  yours: why they suit the question
- {item: 12f, topic: Analysis, asks: "Any recalibration or other update after the evaluation.", in: [updating]}
- {item: 12g, topic: Analysis, asks: "How the evaluated predictions were computed.", in: [evaluation, software]}
- item: "13"
  topic: Class imbalance
  asks: Anything done about unequal classes, why, and any recalibration after it.
  in: [class imbalance]
  yours: why
- item: "14"
  topic: Fairness
  asks: What was done to make the model fair, and why.
  in: [subgroups]
  yours: anything beyond measuring each group
- {item: "15", topic: Model output, asks: "What the model gives, and how any threshold was set.", in: [output]}
- item: "16"
  topic: Training and evaluation
  asks: How the people who were tested differ from those who were trained on.
  in: [evaluation, sides]
  yours: any difference in setting, criteria or measurement
- {item: "17", topic: Ethics, asks: "The committee that approved the study, and the consent or its waiver."}
- {item: 18a, topic: Funding, asks: "Who paid, and what part they took."}
- {item: 18b, topic: Conflicts of interest, asks: "Each author's competing interests."}
- {item: 18c, topic: Protocol, asks: "Where the protocol is, or that there was none."}
- {item: 18d, topic: Registration, asks: "The register and the number, or that there is none."}
- {item: 18e, topic: Data sharing, asks: "Whether and how the data can be had."}
- item: 18f
  topic: Code sharing
  asks: Whether and how the code of the analysis can be had.
  in: [software]
  yours: where the recipes and any plugins are deposited
- {item: "19", topic: Patient involvement, asks: "What part patients or the public took, or that they took none."}
- item: 20a
  topic: Participants
  asks: How many people passed through each step, and how many had the outcome.
  in: [flow, characteristics]
- item: 20b
  topic: Participants
  asks: What the people were like, in all and at each source, and what was missing.
  in: [characteristics]
  yours: dates, treatments, and whatever the corpus does not record
- {item: 20c, topic: Participants, asks: "The test people beside the training people.", in: [sides]}
- item: "21"
  topic: Model development
  asks: How many people and cases each part of the analysis had.
  in: [folds, characteristics]
  yours: the cases in each fold, which the exported predictions give
- item: "22"
  topic: Model specification
  asks: The whole model, in a form that others can apply, and the terms of its use.
  in: [settings]
  yours: where the exported models can be had, and on what terms
- item: 23a
  topic: Model performance
  asks: How well the model did, with intervals, also in the main subgroups.
  in: [performance, subgroups]
- {item: 23b, topic: Model performance, asks: "How performance differed among centres, if examined.", in: [sites]}
- {item: "24", topic: Model updating, asks: "Any updated model, and how well it did.", in: [updating]}
- {item: "25", topic: Interpretation, asks: "What the results mean, also for fairness, beside earlier work."}
- {item: "26", topic: Limitations, asks: "The study's weaknesses, and what they do to bias, certainty and reach."}
- {item: 27a, topic: Usability, asks: "What a user should do when an input is poor or absent."}
- {item: 27b, topic: Usability, asks: "What users must do to the input or the model, and the skill that it takes."}
- {item: 27c, topic: Usability, asks: "What should be studied next, so that the model can be used more widely."}
