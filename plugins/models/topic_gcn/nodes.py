"""The word and topic nodes, which all documents share, and how a document attaches to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csr_array

from .counting import columns_of, count_words, distinct, word_shares
from .documents import Document, Tokens
from .topics import Topics
from .vectors import WordVectors
from .vocabulary import Vocabulary

# A numpy array or a scipy sparse one.
Matrix = Any


@dataclass(frozen=True)
class SharedNodes:
    """The words come first, and then the topics. Without `vectors`, a word's features are one-hot."""

    vocabulary: Vocabulary
    vectors: WordVectors | None = None
    topics: Topics | None = None

    @cached_property
    def features(self) -> Matrix:
        """A word's own, and the mean of a topic's top terms'."""
        groups = [[word] for word in self.vocabulary.words] + (self.topics.terms if self.topics else [])
        words, shares = _shares(groups)
        return shares @ self.embed(words)

    def embed(self, words: Sequence[str]) -> Matrix:
        if self.vectors:
            return self.vectors.embed(words)
        return count_words([[word] for word in words], self.vocabulary.columns)

    def edges(self, documents: Sequence[Document]) -> csr_array:
        """From each document to each shared node."""
        to_words = self.vocabulary.weights([document.tokens for document in documents])
        if not self.topics:
            return to_words
        return csr_array(sparse.hstack([to_words, csr_array(self.topics.document_edges(documents))]))

    def ingredients(self, documents: Sequence[Document]) -> tuple[list[str], csr_array]:
        """Words, and how much of each one's features goes into each document's own."""
        texts = [document.tokens for document in documents]
        if self.vectors:
            return _shares(texts)
        weights = self.vocabulary.own_weights(texts)
        used, columns = np.unique(weights.indices, return_inverse=True)
        amounts = csr_array((weights.data, columns, weights.indptr), shape=(len(texts), len(used)))
        return [self.vocabulary.words[column] for column in used], amounts

    def document_features(self, documents: Sequence[Document]) -> Matrix:
        words, amounts = self.ingredients(documents)
        return amounts @ self.embed(words)

    def attach(self, documents: Sequence[Document]) -> tuple[csr_array, Matrix]:
        """For documents outside the graph: their edges, and their own features plus their neighbours'."""
        edges = self.edges(documents)
        return edges, edges @ self.features + self.document_features(documents)


def _shares(texts: Sequence[Tokens]) -> tuple[list[str], csr_array]:
    words = distinct(texts)
    return words, word_shares(texts, columns_of(words))
