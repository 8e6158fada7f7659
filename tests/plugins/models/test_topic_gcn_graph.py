"""The graph and its arithmetic, against a worked example, scikit-learn, gensim and torch."""

import itertools
import math

import numpy as np
import pytest
import torch
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.metrics import f1_score

from ablatory.core import Example, FoldData, Labelled, Schedule, Target
from ablatory.plugins.models.topic_gcn import InducTGCN, TopicGCN, counting, training
from ablatory.plugins.models.topic_gcn.documents import Document, passages, tokenise
from ablatory.plugins.models.topic_gcn.graph import build_graph
from ablatory.plugins.models.topic_gcn.nodes import SharedNodes
from ablatory.plugins.models.topic_gcn.topics import Topics, learn_topics
from ablatory.plugins.models.topic_gcn.vectors import learn_vectors
from ablatory.plugins.models.topic_gcn.vocabulary import all_words, recurring_words, telling_words
from benchmarks.topic_gcn_trial import PAPERS, dense_trial, fold, our_trial
from helpers import DEMO, read_table


def documents(*texts):
    return tuple(Document((text,), "scikit-learn") for text in texts)


def random_texts(seed, count=12, longest=30, words=15):
    random = np.random.default_rng(seed)
    return [[f"w{n}" for n in random.integers(words, size=random.integers(1, longest))] for _ in range(count)]


@pytest.fixture
def tiny():
    """The nodes are glad, sad, tired, a topic of glad and sad, "sad tired" and "glad".

    There are two windows, so sad and tired have a PMI of ln 2 = .6931. The first document has .7071 of each of its
    words and half of the topic; the second has 1 of glad and of the topic. The words' degrees are 3, 3.4003 and 2.4003.
    Between sad and tired, Q sends .4521 one way and .3680 back, so their ranks settle at .9157 and 1.0843.
    """
    pair = documents("Sad, and tired.", "I am glad")
    topic = Topics("lsa", [["glad", "sad"]], ["glad", "sad"], np.ones((1, 2)))
    return SharedNodes(all_words([own.tokens for own in pair]), topics=topic), pair


def test_the_symmetric_graph_matches_one_worked_on_paper(tiny):
    # The topic's degree is 4.5, and the documents' are 2.9142 and 3.
    graph = build_graph(*tiny, window=3, symmetric=True, pagerank=True)
    expected = [
        [1, 0, 0, 0.2722, 0, 0.3333],
        [0, 0.9157, 0.2426, 0.2556, 0.2246, 0],
        [0, 0.2426, 1.0843, 0, 0.2674, 0],
        [0.2722, 0.2556, 0, 0.2222, 0.1381, 0.2722],
        [0, 0.2246, 0.2674, 0.1381, 0.3431, 0],
        [0.3333, 0, 0, 0.2722, 0, 0.3333],
    ]
    np.testing.assert_allclose(graph.adjacency.toarray(), expected, atol=1e-4)
    features = [*np.eye(3), [0.5, 0.5, 0], [0, 0.7071, 0.7071], [1, 0, 0]]
    np.testing.assert_allclose(graph.features.toarray(), features, atol=1e-4)


def test_the_one_way_graph_matches_one_worked_on_paper(tiny):
    # The topic's degree is 1, and the documents' are 1.5 and 2.
    expected = [
        [1, 0, 0, 0.5774, 0, 0.4082],
        [0, 0.9157, 0.2426, 0.5423, 0.3131, 0],
        [0, 0.2426, 1.0843, 0, 0.3727, 0],
        [0, 0, 0, 1, 0, 0],
        [0, 0, 0, 0.4082, 0.6667, 0],
        [0, 0, 0, 0.7071, 0, 0.5],
    ]
    graph = build_graph(*tiny, window=3, symmetric=False, pagerank=True)
    np.testing.assert_allclose(graph.adjacency.toarray(), expected, atol=1e-4)


def test_an_unseen_document_matches_one_worked_on_paper(tiny):
    # "sad unheard" has 1 of sad and half of the topic, so it gathers (.25, 2.25, 0) and its hidden layer is (2, 0).
    first, second = np.array([[-1, 1], [1, -1], [5, 5]]), np.array([[1, -1], [3, 3]])
    votes = np.array([[9, 9], [0, 1], [9, 9], [2, 0]])
    layers = training.Network(first, np.zeros(2), second, np.zeros(2), votes)
    np.testing.assert_allclose(layers.logits(*tiny[0].attach(documents("sad unheard"))), [[2 + 1, -2 + 1]])


def test_the_ancestor_weighs_recurring_words_by_plain_tf_idf():
    vocabulary = recurring_words([["oil", "oil", "rare"], ["corn"], ["corn"], []])
    unseen = [["oil", "oil", "corn", "rare"]]
    assert vocabulary.words == ["corn", "oil"]
    np.testing.assert_allclose(vocabulary.weights(unseen).toarray(), [[math.log(2), 2 * math.log(4)]])
    np.testing.assert_allclose(vocabulary.own_weights(unseen).toarray(), [[math.log(2) / 3, 2 * math.log(4) / 3]])


def test_telling_words_are_scikit_learns():
    paths = sorted((DEMO / "transcripts").iterdir())
    texts = [" ".join(turn["text"] for turn in read_table(path)) for path in paths]
    labels = np.arange(len(texts)) % 2
    everything = TfidfVectorizer(stop_words="english")
    chosen = SelectKBest(k=20).fit(everything.fit_transform(texts), labels).get_support()
    words = everything.get_feature_names_out()[chosen].tolist()
    tokens = [tokenise(text, "scikit-learn") for text in texts]
    vocabulary = telling_words(tokens, labels, 20)
    assert vocabulary.words == words
    expected = TfidfVectorizer(vocabulary=words).fit_transform(texts)
    np.testing.assert_allclose(vocabulary.weights(tokens).toarray(), expected.toarray())


@pytest.mark.parametrize("seed", range(4))
def test_pmi_matches_counting_window_by_window(seed):
    texts, size, words = random_texts(seed), 2 + seed, [f"w{n}" for n in range(10)]
    kept = [[word for word in text if word in words] for text in texts]
    windows = [set(text[at : at + size]) for text in kept for at in range(max(1, len(text) - size + 1))]
    expected = np.zeros((10, 10))
    for i, j in itertools.permutations(range(10), 2):
        one, other, both = (sum({words[a], words[b]} <= own for own in windows) for a, b in ((i, i), (j, j), (i, j)))
        expected[i, j] = both and max(0, math.log(len(windows) * both / (one * other)))
    pmi = counting.positive_pmi(texts, counting.columns_of(words), size)
    np.testing.assert_allclose(pmi.toarray(), expected, atol=1e-12)


def test_coherence_is_gensims():
    gensim = pytest.importorskip("gensim")
    # No word comes twice in the long text, since gensim forgets a word as soon as one copy of it leaves the window.
    texts = [*random_texts(0, words=40), [f"w{n}" for n in range(130)]]
    models = [[["w1", "w2", "w3"], ["w4", "w5", "w120"]], [["w7", "w8", "w9", "w1"]]]
    words = gensim.corpora.Dictionary(texts)
    expected = [
        gensim.models.CoherenceModel(topics=topics, texts=texts, dictionary=words, processes=1).get_coherence()
        for topics in models
    ]
    assert counting.coherences(texts, models) == pytest.approx(expected, abs=1e-6)


def test_a_documents_topics_are_scikit_learns():
    texts = random_texts(0)
    own = documents(*map(" ".join, texts))
    topics = learn_topics(own, topics="lda", topic_count=3)
    counts = CountVectorizer(vocabulary=topics.lexicon).transform(map(" ".join, texts))
    expected = LatentDirichletAllocation(3, random_state=0).fit(counts).transform(counts)
    np.testing.assert_allclose(topics.document_edges(own), expected * (expected >= 0.01))


def test_word_vectors_are_gensims():
    fasttext = pytest.importorskip("gensim.models").FastText
    texts = [["sleeping", "badly", "sleepless", "nights"]] * 40 + [["sleep"]]
    vectors = learn_vectors(documents(*map(" ".join, texts)))
    reference = fasttext(texts, vector_size=200, min_count=2, epochs=30, bucket=2**17, seed=1, workers=1).wv
    untrained = np.setdiff1d(np.arange(2**17), vectors.buckets)
    reference.vectors_ngrams[untrained] = 0
    words = ["sleeping", "sleep", "sleepy"]
    np.testing.assert_allclose(vectors.embed(words), reference[words], atol=1e-7)
    assert vectors.embed(["sleepy"]).any()


def test_passages_lose_nothing_and_chinese_needs_no_spaces():
    text = "Well, I don't sleep. 我睡不着 and that is that!"
    assert passages(text, 4) == ["Well, I don't sleep. 我", "睡不着 and that ", "is that!"]
    assert tokenise(text, "nltk") == ["well", "sleep", "我", "睡", "不着"]


def test_macro_f1_is_scikit_learns():
    random = np.random.default_rng(0)
    for _ in range(20):
        labels, logits = random.integers(4, size=5), random.random((5, 4))
        assert training.macro_f1(labels, logits) == pytest.approx(f1_score(labels, logits.argmax(1), average="macro"))


@pytest.mark.parametrize(
    "options", [{}, {"graph": "one-way", "noisy_states": True}, {"features": "one-hot", "topics": None, "patience": 20}]
)
def test_training_gives_what_dense_torch_gives(options):
    data = fold(train=30, validation=20, words=60)
    usual = {"topics": "lsa", "topic_count": 3, "words": 40, "steps": 60, "learning_rate": 0.01}
    model = TopicGCN(**PAPERS | usual | options)
    np.testing.assert_allclose(our_trial(model, data), dense_trial(model, data)(), atol=1e-5)


def test_training_with_biases_and_input_dropout_follows_torch():
    texts, labels = documents(*map(" ".join, random_texts(0))), np.arange(12) % 3
    nodes = SharedNodes(recurring_words([text.tokens for text in texts]))
    graph = build_graph(nodes, texts, 20, symmetric=True, pagerank=False)
    model, people = InducTGCN(width=8, steps=25, patience=25), Labelled([Example("")] * 12, labels)
    data = FoldData(people, people, people, Target(name="y", task="classification", classes=(0, 1, 2)), Schedule(), 5)
    curve = training.train(model, graph, people, training.Validation(labels[9:], graph.adjacency[-3:]), data).curve

    random, truth = np.random.default_rng(5), torch.tensor(labels)
    adjacency, features = (torch.tensor(matrix.toarray()).float() for matrix in (graph.adjacency, graph.features))
    weights = [training.initial_weights(random, *shape) for shape in ((graph.shared, 8), (8, 3))]
    weights = [torch.tensor(own).float().requires_grad_() for own in (*weights, np.zeros(8), np.zeros(3))]
    optimiser = torch.optim.Adam(weights, 0.02)

    def losses(masks):
        hidden = (adjacency @ (features @ weights[0] * masks[0]) + weights[2]).relu()
        logits = adjacency @ (hidden * masks[1]) @ weights[1] + weights[3]
        return torch.nn.functional.cross_entropy(logits[graph.shared :], truth, reduction="none")

    assert len(curve) == 25
    for row in curve:
        loss = losses([torch.tensor(training.dropout_mask(random, (len(features), 8), 0.5)) for _ in range(2)])[
            :9
        ].mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        assert row == pytest.approx({"train": loss.item(), "validation": losses([1, 1])[9:].mean().item()}, abs=1e-4)
