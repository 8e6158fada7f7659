description: A linear model on what the pretrained speech model wav2vec2 hears in the participant's voice.
suggested: true
model:
  name: linear
  encoder: {name: self-supervised, layer: 4, precision: fastest, overlap: false}
