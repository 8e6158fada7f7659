"""The training graph. Its nodes are the words, the topics and the documents, in that order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse import csr_array

from .counting import positive_pmi
from .documents import Document
from .nodes import Matrix, SharedNodes

_DAMPING = 0.85


@dataclass(frozen=True)
class Graph:
    """In `adjacency`, which is normalised, rows receive from columns. The first `shared` nodes are not documents."""

    nodes: SharedNodes
    adjacency: csr_array
    features: Matrix
    shared: int


def build_graph(
    nodes: SharedNodes, documents: Sequence[Document], window: int, *, symmetric: bool, pagerank: bool
) -> Graph:
    words, edges = len(nodes.vocabulary.words), nodes.edges(documents)
    between_words = positive_pmi([document.tokens for document in documents], nodes.vocabulary.columns, window)
    words_to_topics = nodes.topics.word_edges(nodes.vocabulary.words) if nodes.topics else np.zeros((words, 0))
    topics = words_to_topics.shape[1]
    one_way = sparse.block_array(
        [
            [csr_array((words, words)), csr_array(words_to_topics), edges[:, :words].T],
            [None, csr_array((topics, topics)), None],
            [None, edges[:, words:], csr_array((len(documents), len(documents)))],
        ]
    )
    within = sparse.block_diag([between_words + sparse.eye_array(words), sparse.eye_array(topics + len(documents))])
    adjacency = csr_array(within + one_way + one_way.T if symmetric else within + one_way)
    scale = sparse.diags_array(adjacency.sum(axis=1) ** -0.5)
    adjacency = csr_array(scale @ adjacency @ scale)
    if pagerank:
        adjacency.setdiag(_pagerank(adjacency[:words, :words]))
    stack = np.vstack if nodes.vectors else sparse.vstack
    return Graph(nodes, adjacency, stack([nodes.features, nodes.document_features(documents)]), words + topics)


def _pagerank(between_words: Matrix) -> np.ndarray:
    """The ranks average 1."""
    outgoing = between_words.sum(axis=0)
    ranks = np.ones(len(outgoing))
    for _ in range(100):
        ranks = _DAMPING * (between_words @ (ranks / outgoing)) + 1 - _DAMPING
    return ranks
