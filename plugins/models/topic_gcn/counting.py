"""How often words occur, alone and together."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array

from .documents import Tokens

_COHERENCE_WINDOW = 110
_NEVER = 1e-12


def columns_of(words: Sequence[str]) -> dict[str, int]:
    return {word: column for column, word in enumerate(words)}


def distinct(texts: Sequence[Tokens]) -> list[str]:
    return sorted(set().union(*texts))


def count_words(texts: Sequence[Tokens], columns: Mapping[str, int]) -> csr_array:
    """A row for each text. Words without a column are not counted."""
    found = [[columns[word] for word in tokens if word in columns] for tokens in texts]
    ends = np.cumsum([0, *map(len, found)])
    flat = np.fromiter((column for own in found for column in own), int)
    counts = csr_array((np.ones(len(flat)), flat, ends), shape=(len(texts), len(columns)))
    counts.sum_duplicates()
    return counts


def word_shares(texts: Sequence[Tokens], columns: Mapping[str, int]) -> csr_array:
    """The share of each text that each word makes up."""
    return divide_rows(count_words(texts, columns), np.array([len(tokens) for tokens in texts]))


def divide_rows(matrix: csr_array, divisors: np.ndarray) -> csr_array:
    """An empty row may have the divisor 0."""
    values = matrix.data / np.repeat(divisors, np.diff(matrix.indptr))
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def window_shares(texts: Sequence[Tokens], columns: Mapping[str, int], size: int) -> csr_array:
    """The share of sliding windows that hold both of two words, and on the diagonal one. A short text is one window."""
    numbered = [[columns.get(word, -1) for word in tokens] + [-1] * (size - len(tokens)) for tokens in texts]
    windows = np.concatenate([sliding_window_view(np.array(own, np.int32), size) for own in numbered])
    known = windows >= 0
    ends = np.append(0, known.sum(axis=1).cumsum())
    holds = csr_array((np.ones(ends[-1]), windows[known], ends), shape=(len(windows), len(columns)))
    holds.sum_duplicates()
    holds.data[:] = 1
    return csr_array(holds.T @ holds / len(windows))


def positive_pmi(texts: Sequence[Tokens], columns: Mapping[str, int], window: int) -> csr_array:
    """Between different words, once those without a column are deleted from the texts."""
    together = window_shares([[word for word in tokens if word in columns] for tokens in texts], columns, window)
    alone, pairs = together.diagonal(), together.tocoo()
    pmi = np.log(pairs.data / (alone[pairs.row] * alone[pairs.col]))
    kept = (pmi > 0) & (pairs.row != pairs.col)
    return csr_array((pmi[kept], (pairs.row[kept], pairs.col[kept])), shape=together.shape)


def coherences(texts: Sequence[Tokens], models: Sequence[Sequence[Tokens]]) -> list[float]:
    """Each topic model's Cv (Röder, Both and Hinneburg, 2015), from its topics' words and one pass over the texts."""
    columns = columns_of(distinct([words for topics in models for words in topics]))
    together = window_shares(texts, columns, _COHERENCE_WINDOW).toarray()
    alone = together.diagonal()
    npmi = np.log((together + _NEVER) / np.outer(alone, alone)) / -np.log(together + _NEVER)

    def coherence(words: Tokens) -> float:
        own = [columns[word] for word in words]
        contexts = npmi[np.ix_(own, own)]
        whole = contexts.sum(axis=0)
        return np.mean(contexts @ whole / (np.linalg.norm(contexts, axis=1) * np.linalg.norm(whole)))

    return [float(np.mean([coherence(words) for words in topics])) for topics in models]
