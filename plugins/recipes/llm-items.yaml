description: A language model rates each item, and its score and its hidden state are calibrated inside each fold.
suggested: true
transcriber: auto
llm:
  name: transformers
  model: ibm-granite/granite-3.3-2b-instruct
  strategy: {name: items}
model: llm-items
