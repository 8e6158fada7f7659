"""One Topic-GCN search trial, against the same trial with dense matrices in torch.

Both score the validation people at every step, and start from the same weights and dropout masks. Ours is timed as a
search calls it, with the vocabulary and the graph built anew; the dense one is handed its matrices. FastText and the
topics are fitted once beforehand, as in a search. The interviews are random words, at the size of DAIC-WOZ.
It needs the FastText extra.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch
from scipy import sparse
from sklearn.metrics import f1_score
from torch.nn import functional

from ablatory.core import Example, FoldData, Labelled, Recording, Schedule, Target, Turn
from ablatory.plugins.models.topic_gcn import TopicGCN
from ablatory.plugins.models.topic_gcn.fitted import documents_of
from ablatory.plugins.models.topic_gcn.methods import topic_graph
from ablatory.plugins.models.topic_gcn.training import dropout_mask, initial_weights

from .inputs import Inputs
from .timing import race, ratio

PAPERS = {"words": 250, "optimiser": "adamw", "keep": "best"}


def interviews(people: int, words: int, random: np.random.Generator) -> Labelled:
    """Zipf's law over 3,000 words. Three people in ten are positive, and use some of the words a little more."""
    labels, examples = (np.arange(people) % 10 < 3).astype(float), []
    ranks = np.arange(1, 3001)
    for index, label in enumerate(labels):
        chances = (1 + 0.3 * label * (ranks % 7 == 0)) / ranks
        text = " ".join(f"w{rank}" for rank in random.choice(ranks, words, p=chances / chances.sum()))
        examples.append(Example(str(index), [Recording(None, (Turn(None, None, "participant", text),))]))
    return Labelled(examples, labels)


def fold(train: int = 107, validation: int = 35, words: int = 550) -> FoldData:
    random = np.random.default_rng(0)
    people, held = interviews(train, words, random), interviews(validation, words, random)
    target = Target(name="depressed", task="classification", classes=(False, True))
    return FoldData(people, held, people, target, Schedule(), seed=17)


def our_trial(model: TopicGCN, data: FoldData) -> np.ndarray:
    return model.fit(data).predict(data.validation.examples)


def dense_trial(model: TopicGCN, data: FoldData) -> Callable[[], np.ndarray]:
    """The method's formulas as they are written. Calling the result trains, and gives the best step's probabilities."""
    graph = topic_graph(model, data.train)
    nodes, held = graph.nodes, documents_of(model, data.validation.examples)
    adjacency, features, edges, own = (
        torch.tensor(matrix.toarray() if sparse.issparse(matrix) else matrix).float()
        for matrix in (graph.adjacency, graph.features, nodes.edges(held), nodes.document_features(held))
    )
    labels, shared = torch.tensor(data.train.labels).long(), graph.shared
    class_weights = len(labels) / (2 * labels.bincount())

    def trial() -> np.ndarray:
        random = np.random.default_rng(data.seed)
        first = torch.tensor(initial_weights(random, features.shape[1], model.width), requires_grad=True)
        second = torch.tensor(initial_weights(random, model.width, 2), requires_grad=True)
        optimiser = torch.optim.AdamW([first, second], model.learning_rate, weight_decay=0.01)
        best_f1, best_step, best = -1.0, 0, np.zeros(0)
        for step in range(model.steps):
            hidden = (adjacency @ (features @ first)).relu()
            dropped = hidden * torch.from_numpy(dropout_mask(random, tuple(hidden.shape), model.dropout))
            loss = functional.cross_entropy((adjacency @ (dropped @ second))[shared:], labels, class_weights)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            with torch.no_grad():
                states = dropped if model.noisy_states else (adjacency @ (features @ first)).relu()
                unseen = ((edges @ features[:shared] + own) @ first).relu()
                probabilities = ((edges @ states[:shared] + unseen) @ second).softmax(dim=1).numpy()
            f1 = float(f1_score(data.validation.labels, probabilities.argmax(axis=1), average="macro"))
            if f1 > best_f1:
                best_f1, best_step, best = f1, step, probabilities
            elif step - best_step >= model.patience:
                break
        return best

    return trial


def measure(_: Inputs) -> Iterator[str]:
    data = fold()
    model = TopicGCN(**PAPERS, features="fasttext", learning_rate=1e-4, steps=2000, noisy_states=True)
    # Ours stops early at an F1 of 1, which would flatter the ratio, so the steps are reported.
    steps = len(model.fit(data).curve)
    ours, dense = race(partial(our_trial, model, data), dense_trial(model, data))
    gap = np.abs(ours.result - dense.result).max()
    yield f"{ratio(ours, dense)} over {steps} steps; probabilities within {gap:.0e}"
