"""What each of the two methods builds from a fold, and how it trains on that."""

from dataclasses import replace

import numpy as np

from ....core import FoldData, Labelled
from . import InducTGCN, TopicGCN
from .fitted import FittedGraph, documents_of
from .graph import Graph, build_graph
from .nodes import SharedNodes
from .topics import learn_topics
from .training import Validation, train
from .vectors import learn_vectors
from .vocabulary import recurring_words, telling_words

# Topics are remembered under these options alone. The last decides the documents' embeddings.
_OF_TOPICS = {"topics", "topic_count", "passage_words", "lda_passes", "smallest_topic", "embedding_model"}


def fit_topic_gcn(model: TopicGCN, data: FoldData) -> FittedGraph:
    people = (data.train if model.keep == "best" else data.whole).originals()
    graph = topic_graph(model, people)
    if model.keep == "last":
        return _levelled(train(model, graph, people, None, data), people)
    attached = graph.nodes.attach(documents_of(model, data.validation.examples))
    return train(model, graph, people, Validation(data.validation.labels, *attached), data)


def _levelled(fitted: FittedGraph, people: Labelled) -> FittedGraph:
    """A new document's edges are not normalised as the graph's are, which stretches its logits and shifts them.

    The training documents are attached as new ones. The logits are then set so that the classes' means lie around 0,
    and as far apart as in the graph.
    """

    def class_means(logits: np.ndarray) -> np.ndarray:
        means = np.array([logits[labels == label].mean(axis=0) for label in np.unique(labels)], float)
        return means - means.mean(axis=1, keepdims=True)

    network, labels = fitted.network, people.labels
    inside = class_means(np.log(fitted.node_probabilities[-len(labels) :].clip(1e-30)))
    outside = class_means(fitted.logits(people.examples))
    if spread := outside.std(axis=0).sum():
        scale = float(inside.std(axis=0).sum() / spread)
        # A class that nobody here has keeps its low logit.
        shift = -scale * outside.mean(axis=0) * np.isin(np.arange(outside.shape[1]), labels)
        fitted.network = replace(network, second=network.second * scale, votes=network.votes * scale, second_bias=shift)
    return fitted


def topic_graph(model: TopicGCN, people: Labelled) -> Graph:
    documents = documents_of(model, people.examples)
    vocabulary = telling_words([document.tokens for document in documents], people.labels, model.words)
    vectors = learn_vectors(documents) if model.features == "fasttext" else None
    topics = learn_topics(documents, **model.model_dump(include=_OF_TOPICS)) if model.topics else None
    nodes = SharedNodes(vocabulary, vectors, topics)
    return build_graph(nodes, documents, model.window, symmetric=model.graph == "symmetric", pagerank=True)


def fit_induct_gcn(model: InducTGCN, data: FoldData) -> FittedGraph:
    """A tenth of the graph's documents are kept out of the loss, to stop on.

    Documents outside the graph would not serve: their edges are not normalised, so their loss rises from the first
    step while their accuracy is still improving.
    """
    people = data.whole.originals()
    order = np.lexsort((np.random.default_rng(data.seed).random(len(people.labels)), people.labels))
    stopping = np.arange(len(order))[::-10]
    learnt = len(order) - len(stopping)
    people = people.take(np.append(np.delete(order, stopping), order[stopping]).tolist())
    documents = documents_of(model, people.examples)
    nodes = SharedNodes(recurring_words([document.tokens for document in documents]))
    graph = build_graph(nodes, documents, model.window, symmetric=True, pagerank=False)
    validation = Validation(people.labels[learnt:], graph.adjacency[graph.shared + learnt :])
    return train(model, graph, people, validation, data)
