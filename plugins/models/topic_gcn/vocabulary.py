"""The words that become nodes, and the weight of a document's edge to each."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ....core import UserError
from .counting import columns_of, count_words, distinct, divide_rows
from .documents import Tokens


@dataclass(frozen=True)
class Vocabulary:
    """`unit_length` scales each document's weights to length 1."""

    words: list[str]
    idf: np.ndarray
    unit_length: bool

    @cached_property
    def columns(self) -> dict[str, int]:
        return columns_of(self.words)

    def weights(self, texts: Sequence[Tokens]) -> csr_array:
        weights = count_words(texts, self.columns)
        weights.data *= self.idf[weights.indices]
        return divide_rows(weights, np.sqrt(weights.power(2).sum(axis=1))) if self.unit_length else weights

    def own_weights(self, texts: Sequence[Tokens]) -> csr_array:
        """A document's features, where those of words are one-hot."""
        weights = self.weights(texts)
        return weights if self.unit_length else divide_rows(weights, count_words(texts, self.columns).sum(axis=1))


def all_words(texts: Sequence[Tokens]) -> Vocabulary:
    """With scikit-learn's smoothed TF-IDF."""
    words = _or_refuse(distinct(texts), "no word")
    holding = count_words(texts, columns_of(words)).count_nonzero(axis=0)
    return Vocabulary(words, np.log((1 + len(texts)) / (1 + holding)) + 1, unit_length=True)


def telling_words(texts: Sequence[Tokens], labels: np.ndarray, most: int) -> Vocabulary:
    """Those whose TF-IDF has the highest ANOVA F against the labels."""
    from sklearn.feature_selection import f_classif

    everything = all_words(texts)
    # A word with the same weight everywhere has no F, and comes last.
    with warnings.catch_warnings(action="ignore"):
        scores = np.nan_to_num(f_classif(everything.weights(texts), labels)[0], nan=-1)
    kept = np.sort(np.argsort(-scores, kind="stable")[:most])
    return Vocabulary([everything.words[column] for column in kept], everything.idf[kept], unit_length=True)


def recurring_words(texts: Sequence[Tokens]) -> Vocabulary:
    """Those seen at least twice, with the plain count x ln(N / df)."""
    words = distinct(texts)
    counts = count_words(texts, columns_of(words))
    kept = np.flatnonzero(counts.sum(axis=0) >= 2)
    idf = np.log(len(texts) / counts[:, kept].count_nonzero(axis=0))
    return Vocabulary(_or_refuse([words[column] for column in kept], "no word twice"), idf, unit_length=False)


def _or_refuse(words: list[str], lack: str) -> list[str]:
    if not words:
        raise UserError(
            f"The training people say {lack}, stop words aside; check model.speakers, or set model.stop_words to none."
        )
    return words
