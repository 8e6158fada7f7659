"""The two-layer network, and its training on the whole graph at once.

A step is a few small products, on which autograd would spend more than the arithmetic does. So the gradients are
written out, and the tests hold them against torch's.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ....core import UserError
from .graph import Graph
from .nodes import Matrix

_STEPS_PER_REPORT = 100


@dataclass(frozen=True)
class Network:
    """`votes` has the logits that each node passes on: its hidden state times `second`."""

    first: np.ndarray
    first_bias: np.ndarray
    second: np.ndarray
    second_bias: np.ndarray
    votes: np.ndarray

    def hidden(self, gathered: Matrix) -> np.ndarray:
        return np.maximum(gathered @ self.first + self.first_bias, 0)

    def logits(self, edges: Matrix, gathered: Matrix) -> np.ndarray:
        """Of documents outside the graph, from what `SharedNodes.attach` gives."""
        return self.received(edges) + self.hidden(gathered) @ self.second

    def received(self, edges: Matrix) -> np.ndarray:
        """With rows of the graph's adjacency, those nodes' logits."""
        return edges @ self.votes[: edges.shape[1]] + self.second_bias


@dataclass(frozen=True)
class Training:
    """`balanced` makes each class count equally, and `input_dropout` also drops from the first layer's messages."""

    width: int
    dropout: float
    learning_rate: float
    steps: int
    patience: int
    weight_decay: float = 0
    biases: bool = False
    balanced: bool = False
    input_dropout: bool = False
    keep_best_f1: bool = False
    noisy_states: bool = False


@dataclass(frozen=True)
class Validation:
    """Documents outside the graph, as `SharedNodes.attach` gives them, or nodes of it, as rows of its adjacency."""

    labels: np.ndarray
    edges: Matrix
    gathered: Matrix | None = None


@dataclass(frozen=True)
class Trained:
    """`node_probabilities` has a row for every node of the graph."""

    network: Network
    curve: list[dict[str, float]]
    node_probabilities: np.ndarray
    parameters: int


def train(
    graph: Graph,
    labels: np.ndarray,
    validation: Validation,
    classes: int,
    training: Training,
    seed: int,
    report: Callable[[float, str], None] = lambda *_: None,
) -> Trained:
    """Learn the labels of the graph's first documents, and keep the step that does best on `validation`."""
    learner = _Learner(graph, _Loss(labels, classes, training.balanced), training, seed)
    held_loss = _Loss(validation.labels, classes, training.balanced)
    edges = _compact(validation.edges)
    gathered = None if validation.gathered is None else _compact(validation.gathered)
    curve, best_score, best_step, best = [], -math.inf, 0, None
    for step in range(training.steps):
        with np.errstate(over="ignore", invalid="ignore"):
            loss, network = learner.step()
            logits = network.received(edges) if gathered is None else network.logits(edges, gathered)
            curve.append({"train": loss, "validation": held_loss(logits)[0]})
        if not math.isfinite(sum(curve[-1].values())):
            raise UserError(f"Training diverged in step {step + 1}; lower model.learning_rate.")
        score = macro_f1(held_loss.labels, logits) if training.keep_best_f1 else -curve[-1]["validation"]
        if score > best_score:
            best_score, best_step, best = score, step, Network(*(part.copy() for part in vars(network).values()))
        # No later step can beat an F1 of 1.
        if step - best_step >= training.patience or best_score == 1:
            break
        if step % _STEPS_PER_REPORT == 0:
            report(step / training.steps, f"step {step + 1}")
    assert best
    hidden = np.maximum(graph.adjacency @ (graph.features @ best.first) + best.first_bias, 0)
    node_logits = graph.adjacency @ (hidden @ best.second) + best.second_bias
    best = replace(best, votes=best.votes[: graph.shared])
    return Trained(best, curve, np.exp(log_softmax(node_logits)), learner.parameters)


def initial_weights(random: np.random.Generator, inputs: int, outputs: int) -> np.ndarray:
    return (random.uniform(-1, 1, (inputs, outputs)) / math.sqrt(inputs)).astype(np.float32)


def dropout_mask(random: np.random.Generator, shape: tuple[int, ...], rate: float) -> np.ndarray:
    return (random.random(shape, np.float32) >= rate) * np.float32(1 / (1 - rate))


def log_softmax(logits: np.ndarray) -> np.ndarray:
    """scipy's takes several times as long on arrays this small."""
    shifted = logits - logits.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def macro_f1(labels: np.ndarray, logits: np.ndarray) -> float:
    """Over the classes that are true or predicted of anyone."""
    predicted, classes = logits.argmax(axis=1), logits.shape[1]
    sizes = np.bincount(labels, minlength=classes) + np.bincount(predicted, minlength=classes)
    hits = np.bincount(labels[labels == predicted], minlength=classes)
    return float((2 * hits / np.maximum(sizes, 1)).sum() / np.count_nonzero(sizes))


class _Loss:
    """Mean cross-entropy, and its gradient by the logits."""

    def __init__(self, labels: np.ndarray, classes: int, balanced: bool) -> None:
        self.labels, self.classes = labels.astype(int), classes
        weights = 1 / np.bincount(self.labels)[self.labels] if balanced else np.ones(len(labels))
        self._weights = (weights / weights.sum()).astype(np.float32)[:, None]
        self._truth = np.eye(classes, dtype=np.float32)[self.labels] * self._weights

    def __call__(self, logits: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(logits)
        return -float(np.vdot(self._truth, logs)), np.exp(logs) * self._weights - self._truth


class _Learner:
    def __init__(self, graph: Graph, loss: _Loss, training: Training, seed: int) -> None:
        self._loss, self._training = loss, training
        self._random = np.random.default_rng(seed)
        # Only labelled documents are in the loss, so the second layer is computed for their rows alone.
        self._to_documents = _compact(graph.adjacency[graph.shared : graph.shared + len(loss.labels)])
        # With no dropout between them, the first layer's two fixed factors are multiplied once.
        self._adjacency = _compact(graph.adjacency) if training.input_dropout else None
        self._inputs = _compact(graph.features if training.input_dropout else graph.adjacency @ graph.features)
        self._network = Network(
            initial_weights(self._random, self._inputs.shape[1], training.width),
            np.zeros(training.width, np.float32),
            initial_weights(self._random, training.width, loss.classes),
            np.zeros(loss.classes, np.float32),
            np.zeros(0),
        )
        learnt = ["first", "second", *(["first_bias", "second_bias"] if training.biases else [])]
        self._optimisers = {name: _AdamW(getattr(self._network, name), training) for name in learnt}
        self.parameters = sum(getattr(self._network, name).size for name in learnt)
        self._forward()

    def step(self) -> tuple[float, Network]:
        """The loss before the update, and the network after it, whose arrays the next step overwrites."""
        network, hidden, training = self._network, self._hidden, self._training
        input_mask = 1
        if self._adjacency is not None:
            input_mask = dropout_mask(self._random, hidden.shape, training.dropout)
            hidden = np.maximum(self._adjacency @ (self._messages * input_mask) + network.first_bias, 0)
        mask = dropout_mask(self._random, hidden.shape, training.dropout)
        dropped = hidden * mask
        loss, by_logits = self._loss(self._to_documents @ (dropped @ network.second) + network.second_bias)
        by_votes = self._to_documents.T @ by_logits
        by_hidden = by_votes @ network.second.T
        by_hidden *= mask
        by_hidden *= hidden > 0
        by_messages = by_hidden if self._adjacency is None else (self._adjacency.T @ by_hidden) * input_mask
        gradients = {"first": self._inputs.T @ by_messages, "second": dropped.T @ by_votes}
        if training.biases:
            gradients |= {"first_bias": by_hidden.sum(axis=0), "second_bias": by_logits.sum(axis=0)}
        for name, gradient in gradients.items():
            self._optimisers[name].update(gradient)
        self._forward()
        states = dropped if training.noisy_states else self._hidden
        return loss, replace(network, votes=states @ network.second)

    def _forward(self) -> None:
        """Without dropout. It serves both the scoring of one step and the start of the next."""
        self._messages = self._inputs @ self._network.first
        received = self._messages if self._adjacency is None else self._adjacency @ self._messages
        self._hidden = np.maximum(received + self._network.first_bias, 0)


class _AdamW:
    """Updates one array in place, with torch's default constants."""

    def __init__(self, weights: np.ndarray, training: Training) -> None:
        self._weights, self._rate, self._decay = weights, training.learning_rate, training.weight_decay
        self._mean, self._square, self._steps = np.zeros_like(weights), np.zeros_like(weights), 0

    def update(self, gradient: np.ndarray) -> None:
        self._steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.001 * (gradient * gradient - self._square)
        spread = np.sqrt(self._square / (1 - 0.999**self._steps)) + 1e-8
        self._weights *= 1 - self._rate * self._decay
        self._weights -= self._rate / (1 - 0.9**self._steps) * self._mean / spread


def _compact(matrix: Matrix) -> Matrix:
    """In single precision, and dense once a tenth is filled, from where dense products are the faster."""
    is_full = sparse.issparse(matrix) and matrix.nnz * 10 > math.prod(matrix.shape)
    return (matrix.toarray() if is_full else matrix).astype(np.float32)
