description: CIEDep-Net on the features and answers of a corpus in the ciedep-release format.
llm: {name: precomputed}
model:
  name: ciedep-net
  mel: {name: precomputed, file: mel}
  ssl: {name: precomputed, file: wav2vec}
  summary: {name: precomputed-text, file: summary_embedding}
  expression: {name: conformer, layers: 4}
