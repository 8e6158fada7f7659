description: CIEDep-Net's stages at sizes that suit a CPU and a small corpus.
transcriber: {name: auto, model: openai/whisper-base}
augment:
  methods: [pitch, tempo]
  max_copies: 2
llm:
  name: transformers
  model: ibm-granite/granite-3.3-2b-instruct
  strategy: {name: items}
model:
  name: ciedep-net
  width: 64
  start_from_score: true
  cognition: {name: bilstm, layers: 1}
  summary: {name: sentence, model: auto-small, reads: summary}
  interpretation: {name: transformer, layers: 1}
  ssl: {name: self-supervised, model: facebook/wav2vec2-base-960h, layer: 4, precision: fastest, overlap: false}
  expression: {name: conformer, layers: 1, expansion: 2, kernel: 7}
  standardise: all
train:
  epochs: 40
  patience: 10
  batch_size: 16
  learning_rate: 0.001
  warmup_epochs: 2
  weight_decay: 0.01
  scale_target: true
