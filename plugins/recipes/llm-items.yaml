description: The language model's item scores, calibrated by ridge regression inside each fold.
transcriber: auto
llm:
  name: transformers
  model: HuggingFaceTB/SmolLM2-1.7B-Instruct
  strategy: {name: phq8-items}
model: llm-items
