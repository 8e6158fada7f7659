description: The language model's own score, with nothing trained. It fills the Review and Validity pages.
transcriber: auto
llm:
  name: transformers
  model: HuggingFaceTB/SmolLM2-1.7B-Instruct
  strategy: {name: phq8-items}
model: llm-score
