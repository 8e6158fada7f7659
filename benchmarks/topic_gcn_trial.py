"""One Topic-GCN search trial, against the same trial with dense matrices in torch.

Both score the validation people at every step, and start from the same weights and dropout masks. Ours is timed as a
search calls it, with the vocabulary and the graph built anew; the dense one is handed its matrices. FastText and the
topics are fitted once beforehand, as in a search. The interviews are random words, at the size of DAIC-WOZ.

    python benchmarks/topic_gcn_trial.py [--steps N] [--rounds N]
"""

import argparse
import json
import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from scipy import sparse
from sklearn.metrics import f1_score
from torch.nn import functional

from ablatory.core import Example, FoldData, Labelled, Recording, Schedule, Target, Turn
from ablatory.plugins.models.topic_gcn import TopicGCN
from ablatory.plugins.models.topic_gcn.methods import documents_of, topic_graph
from ablatory.plugins.models.topic_gcn.network import dropout_mask, initial_weights

TARGET_RATIO, TARGET_DIFFERENCE = 3, 1e-4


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
    nodes, graph = topic_graph(model, data.train)
    held = documents_of(model, data.validation)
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


def measure(steps: int = 2000, rounds: int = 3) -> dict[str, float]:
    """`steps_taken` is below `steps` if ours stopped early at an F1 of 1, which would flatter the ratio."""
    data, model = fold(), TopicGCN(topic_count=13, learning_rate=1e-4, steps=steps, noisy_states=True)
    steps_taken = len(model.fit(data).curve)
    trials = {"ours": partial(our_trial, model, data), "dense": dense_trial(model, data)}
    seconds, probabilities = {name: [] for name in trials}, {}
    for _ in range(rounds):
        for name, trial in trials.items():
            began = time.perf_counter()
            probabilities[name] = trial()
            seconds[name].append(time.perf_counter() - began)
    ours, dense = statistics.median(seconds["ours"]), statistics.median(seconds["dense"])
    return {
        "ours_seconds": ours,
        "dense_seconds": dense,
        "ratio": dense / ours,
        "largest_difference": float(np.abs(probabilities["ours"] - probabilities["dense"]).max()),
        "steps_taken": steps_taken,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=3)
    print(json.dumps(measure(**vars(parser.parse_args())), indent=2))
    print(f"The target is a ratio of {TARGET_RATIO} or more, and a difference of at most {TARGET_DIFFERENCE:g}.")
