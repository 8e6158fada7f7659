"""Topic nodes, and their edges to words and documents."""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from ....core import UserError
from . import TopicGCN
from .counting import coherences, columns_of, count_words, distinct, word_shares
from .documents import NLTK_STOP_WORDS, Document, Tokens, chunks, passages, tokenise
from .vocabulary import all_words

COUNTS_TRIED = (*range(2, 21), 30, 40)


@dataclass(frozen=True)
class Topics:
    """`terms` are each topic's top terms, the strongest first. `weights` is (topics, lexicon): the edges to words.

    `basis` is what a document is measured against: for LDA, exp E[ln P(word | topic)], and for BERTopic, the topics'
    embeddings. `coherence` holds each number of topics that was tried, with its Cv.
    """

    method: str
    terms: list[list[str]]
    lexicon: list[str]
    weights: np.ndarray
    basis: np.ndarray = field(default_factory=lambda: np.zeros(0))
    coherence: list[tuple[int, float]] = field(default_factory=list)

    def word_edges(self, words: Sequence[str]) -> np.ndarray:
        return count_words([[word] for word in words], self._columns) @ self.weights.T

    def document_edges(self, documents: Sequence[Document]) -> np.ndarray:
        texts = [document.tokens for document in documents]
        if self.method == "lsa":
            return word_shares(texts, self._columns) @ self.weights.T
        if self.method == "lda":
            shares = self._lda.transform(count_words(texts, self._columns))
            return shares * (shares >= 0.01)
        return np.array([*map(self._likeness, documents)])

    @cached_property
    def _columns(self) -> dict[str, int]:
        return columns_of(self.lexicon)

    @cached_property
    def _lda(self) -> Any:
        from sklearn.decomposition import LatentDirichletAllocation

        model = LatentDirichletAllocation(len(self.terms))
        model.components_ = model.exp_dirichlet_component_ = self.basis.astype(float)
        model.doc_topic_prior_ = 1 / len(self.terms)
        return model

    def _likeness(self, document: Document) -> np.ndarray:
        if document.embeddings is None:
            return np.zeros(len(self.terms))
        whole = document.embeddings.mean(axis=0)
        # A negative edge could leave a node with a negative degree, which cannot be normalised.
        return np.maximum(self.basis @ whole / (np.linalg.norm(self.basis, axis=1) * np.linalg.norm(whole)), 0)


@lru_cache(maxsize=8)
def learn_topics(documents: tuple[Document, ...], **options: Any) -> Topics:
    """Remembered, since the trials of a search ask for the same."""
    return {"lsa": _lsa, "lda": _lda, "bertopic": _bertopic}[options["topics"]](documents, TopicGCN(**options))


def _lsa(documents: Sequence[Document], options: TopicGCN) -> Topics:
    from sklearn.utils.extmath import randomized_svd, svd_flip

    texts = chunks([document.tokens for document in documents], options.passage_words)
    vocabulary = all_words(texts)
    counts = _counts_to_try(options, most=min(len(texts), len(vocabulary.words)))
    # A smaller model is the first components of a larger one, so one decomposition serves the sweep.
    left, _, right = randomized_svd(vocabulary.weights(texts), max(counts), n_iter=50, random_state=42)  # pyright: ignore
    loadings = np.asarray(svd_flip(left, right, u_based_decision=False)[1])
    terms = _top_terms(loadings, vocabulary.words, 100)
    weights = count_words(terms, vocabulary.columns).toarray()
    candidates = [Topics("lsa", terms[:count], vocabulary.words, weights[:count]) for count in counts]
    return _most_coherent(candidates, [[own[:15] for own in terms[:count]] for count in counts], texts)


def _lda(documents: Sequence[Document], options: TopicGCN) -> Topics:
    from sklearn.decomposition import LatentDirichletAllocation

    content = [[word for word in document.tokens if word not in NLTK_STOP_WORDS] for document in documents]
    texts = chunks(content, options.passage_words)
    lexicon = all_words(texts).words
    counts, candidates, judged = count_words(texts, columns_of(lexicon)), [], []
    for count in (
        [options.topic_count] if options.topic_count else _counts_to_try(options, most=min(len(texts), len(lexicon)))
    ):
        model = LatentDirichletAllocation(count, max_iter=options.lda_passes, random_state=0).fit(counts)
        chances = model.components_ / model.components_.sum(axis=1, keepdims=True)
        terms = _top_terms(chances, lexicon, 10)
        candidates.append(Topics("lda", terms, lexicon, chances * (chances >= 0.001), model.exp_dirichlet_component_))
        judged.append(_top_terms(chances, lexicon, 20))
    return _most_coherent(candidates, judged, texts)


def _bertopic(documents: Sequence[Document], options: TopicGCN) -> Topics:
    from sklearn.cluster import HDBSCAN
    from sklearn.feature_extraction.text import CountVectorizer

    texts = [piece for own in documents for text in own.texts for piece in passages(text, options.passage_words)]
    smallest = options.smallest_topic or int(np.clip(len(texts) // 10, 2, 10))
    no_topics = UserError(
        f"BERTopic found no topic of {smallest} or more among {len(texts)} passages; lower model.passage_words or "
        "model.smallest_topic."
    )
    # UMAP cannot lay fewer than five points out in three dimensions.
    if len(texts) < max(5, 2 * smallest):
        raise no_topics
    content = partial(tokenise, stop_words="nltk" if (own := documents[0].stop_words) == "scikit-learn" else own)
    layout = {"n_neighbors": 2, "n_components": 3, "min_dist": 0.05, "metric": "cosine", "random_state": 42}
    model = importlib.import_module("bertopic").BERTopic(
        # With "english" it would delete every other script.
        language="multilingual",
        umap_model=importlib.import_module("umap").UMAP(**layout, n_jobs=1),
        hdbscan_model=HDBSCAN(min_cluster_size=smallest, min_samples=smallest, copy=True),  # pyright: ignore
        vectorizer_model=CountVectorizer(tokenizer=content, token_pattern=None, ngram_range=(1, 2)),  # pyright: ignore
    )
    embeddings = np.concatenate([own.embeddings for own in documents if own.embeddings is not None])
    assigned = np.array(model.fit_transform(texts, embeddings)[0])
    # The outliers are topic -1, and a topic with few words is padded with empty ones.
    found = {
        number: scores
        for number in range(assigned.max() + 1)
        if (scores := {term: score for term, score in model.get_topic(number) if term})
    }
    if not found:
        raise no_topics
    terms = [list(scores) for scores in found.values()]
    lexicon = distinct(terms)
    weights = np.array([[scores.get(term, 0.0) for term in lexicon] for scores in found.values()])
    centres = np.array([embeddings[assigned == number].mean(axis=0) for number in found])
    words = [distinct([term.split() for term in own]) for own in terms]
    return _most_coherent([Topics("bertopic", terms, lexicon, weights, centres)], [words], [*map(content, texts)])


def _counts_to_try(options: TopicGCN, most: int) -> list[int]:
    """There cannot be more topics than passages, or than words."""
    wanted = [options.topic_count] if options.topic_count else COUNTS_TRIED
    if not (counts := [count for count in wanted if count <= most]):
        raise UserError(
            f"The training people's words make at most {most} topics, not {wanted[0]}; lower model.topic_count or "
            "model.passage_words."
        )
    return counts


def _most_coherent(candidates: list[Topics], judged: Sequence[Sequence[Tokens]], texts: Sequence[Tokens]) -> Topics:
    scores = coherences(texts, judged)
    curve = [(len(topics.terms), score) for topics, score in zip(candidates, scores, strict=True)]
    return replace(candidates[np.argmax(scores)], coherence=curve)


def _top_terms(weights: np.ndarray, words: Sequence[str], most: int) -> list[list[str]]:
    return [[words[int(column)] for column in row[:most]] for row in np.argsort(-weights, kind="stable")]
