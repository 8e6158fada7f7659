description: Kiefer's layers at a size that suits a CPU, on two-second mel spectrograms.
model:
  name: spectrogram-cnn
  spectrograms: {name: crop-spectrograms, seconds: 2, mel_bands: 64}
  network: kiefer
  filters: 16
  units: 64
train:
  epochs: 20
  patience: 8
  batch_size: 16
  learning_rate: 0.001
  warmup_epochs: 1
  weight_decay: 0.01
  scale_target: true
