description: "InducT-GCN, the ancestor of Topic-GCN: a graph of words and documents, with no topics and no search."
transcriber: auto
model: induct-gcn
