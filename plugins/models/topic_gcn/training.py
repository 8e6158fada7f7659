"""Trains the network on the whole graph at once."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from scipy import sparse
from scipy.special import softmax
from threadpoolctl import threadpool_limits
from torch.nn.functional import cross_entropy
from torch.optim.adamw import adamw

from ....core import FEWEST_SPEAKERS, FoldData, Labelled, UserError
from . import InducTGCN, TopicGCN
from .fitted import FittedGraph, Network, documents_of
from .graph import Graph
from .nodes import Matrix

_STEPS_PER_REPORT = 100
Method = TopicGCN | InducTGCN


@dataclass(frozen=True)
class Validation:
    """Documents outside the graph, as `SharedNodes.attach` gives them, or its last ones, as rows of its adjacency."""

    labels: np.ndarray
    edges: Matrix
    gathered: Matrix | None = None


# The threads of numpy and of torch would each wait on the cores that the others hold.
@threadpool_limits.wrap(1, "blas")
def train(model: Method, graph: Graph, people: Labelled, validation: Validation | None, data: FoldData) -> FittedGraph:
    """`people` are the graph's documents. Keep the step that does best on `validation`, or the last."""
    held_back = len(validation.labels) if validation and validation.gathered is None else 0
    labels = people.labels[: len(people.labels) - held_back]
    steps = _steps(graph, labels, data.target.outputs, model, np.random.default_rng(data.seed))
    judge = validation and _judge(validation, data.target.outputs, model.balanced)
    curve, best_score, best_step, best = [], -math.inf, 0, None
    for step, (loss, network) in enumerate(steps):
        losses, score = judge(network) if judge else ({}, 0)
        curve.append({"train": loss, **losses})
        if not math.isfinite(sum(curve[-1].values())):
            raise UserError(f"Training diverged in step {step + 1}; lower model.learning_rate.")
        if not judge:
            best, best_step = network, step
        elif score > best_score:
            best_score, best_step, best = score, step, Network(*(part.copy() for part in vars(network).values()))
        # No later step can beat an F1 of 1.
        if step - best_step >= model.patience or best_score == 1:
            break
        if step % _STEPS_PER_REPORT == 0:
            data.report(step / model.steps, f"step {step + 1}")
    assert best
    hidden = np.maximum(graph.adjacency @ (graph.features @ best.first) + best.first_bias, 0)
    node_logits = graph.adjacency @ (hidden @ best.second) + best.second_bias
    network = replace(best, votes=best.votes[: graph.shared])
    common, ids = _common_words(model, people), [example.participant for example in people.examples]
    fitted = FittedGraph(model, graph.nodes, network, data.target, common, softmax(node_logits, axis=1), ids)
    fitted.parameters = best.first.size + best.second.size + model.biases * (model.width + data.target.outputs)
    fitted.curve = curve
    return fitted


def _common_words(model: Method, people: Labelled) -> frozenset[str]:
    documents = zip(people.examples, documents_of(model, people.examples), strict=True)
    said = {(example.person, word) for example, document in documents for word in document.tokens}
    speakers = Counter(word for _, word in said)
    return frozenset(word for word, count in speakers.items() if count >= FEWEST_SPEAKERS)


def initial_weights(random: np.random.Generator, inputs: int, outputs: int) -> np.ndarray:
    return (random.uniform(-1, 1, (inputs, outputs)) / math.sqrt(inputs)).astype(np.float32)


def dropout_mask(random: np.random.Generator, shape: tuple[int, ...], rate: float) -> np.ndarray:
    return (random.random(shape, np.float32) >= rate) * np.float32(1 / (1 - rate))


def macro_f1(labels: np.ndarray, logits: np.ndarray) -> float:
    """Over the classes that are true or predicted of anyone."""
    predicted, classes = logits.argmax(axis=1), logits.shape[1]
    sizes = np.bincount(labels, minlength=classes) + np.bincount(predicted, minlength=classes)
    hits = np.bincount(labels[labels == predicted], minlength=classes)
    return float((2 * hits / np.maximum(sizes, 1)).sum() / np.count_nonzero(sizes))


def _judge(validation: Validation, classes: int, balanced: bool) -> Callable[[Network], tuple[dict[str, float], float]]:
    """Gives a network's loss for the curve, and the score by which a step is kept."""
    labels, loss_of = validation.labels.astype(int), _loss(validation.labels, classes, balanced)
    edges = _compact(validation.edges)
    gathered = None if validation.gathered is None else _compact(validation.gathered)

    def judge(network: Network) -> tuple[dict[str, float], float]:
        with np.errstate(over="ignore", invalid="ignore"):
            logits = network.received(edges) if gathered is None else network.logits(edges, gathered)
        loss = loss_of(torch.from_numpy(logits)).item()
        return {"validation": loss}, macro_f1(labels, logits) if balanced else -loss

    return judge


def _loss(labels: np.ndarray, classes: int, balanced: bool) -> Callable[[torch.Tensor], torch.Tensor]:
    truth = torch.tensor(labels).long()
    weights = 1 / truth.bincount(minlength=classes).clamp(min=1) if balanced else None
    return lambda logits: cross_entropy(logits, truth, weights)


def _steps(
    graph: Graph, labels: np.ndarray, classes: int, model: Method, random: np.random.Generator
) -> Iterator[tuple[float, Network]]:
    """The loss before each update, and the network after it, whose arrays the next step overwrites."""
    loss_of, width = _loss(labels, classes, model.balanced), model.width
    # Only labelled documents are in the loss, so the second layer is computed for their rows alone.
    to_documents = _Fixed(graph.adjacency[graph.shared : graph.shared + len(labels)])
    # With no dropout between them, the first layer's two fixed factors are multiplied once.
    adjacency = _Fixed(graph.adjacency) if model.input_dropout else None
    inputs = _Fixed(graph.features if model.input_dropout else graph.adjacency @ graph.features)
    shapes = (graph.features.shape[1], width), (width, classes)
    first, second = (torch.tensor(initial_weights(random, *shape), requires_grad=True) for shape in shapes)
    first_bias, second_bias = (torch.zeros(size, requires_grad=model.biases) for size in (width, classes))
    weights = [first, first_bias, second, second_bias]
    descend = (_adamw if model.optimiser == "adamw" else _proportional)(
        [own for own in weights if own.requires_grad], model
    )
    arrays = [own.detach().numpy() for own in weights]

    def dropout(x: torch.Tensor) -> torch.Tensor:
        # torch's own takes several times as long on a CPU.
        return x * torch.from_numpy(dropout_mask(random, x.shape, model.dropout))

    def receive(messages: torch.Tensor) -> torch.Tensor:
        return ((messages if adjacency is None else adjacency @ messages) + first_bias).relu_()

    hidden = receive(messages := inputs @ first)
    for _ in range(model.steps):
        dropped = dropout(receive(dropout(messages)) if model.input_dropout else hidden)
        descend(loss := loss_of(to_documents @ (dropped @ second) + second_bias))
        # This pass serves both the scoring of one step and the start of the next.
        hidden = receive(messages := inputs @ first)
        votes = (dropped if model.noisy_states else hidden).detach() @ second.detach()
        yield loss.item(), Network(*arrays, votes=votes.numpy())


def _proportional(weights: list[torch.Tensor], model: Method) -> Callable[[torch.Tensor], None]:
    """Gradient descent, scaled so that each layer's weights move by the learning rate, as a root mean square.

    The rate falls to 0, or the steps would go on swinging every document from one class to the other.
    """
    rates = iter(np.linspace(model.learning_rate, 0, model.steps, endpoint=False).tolist())

    def descend(loss: torch.Tensor) -> None:
        rate = next(rates)
        for own, gradient in zip(weights, torch.autograd.grad(loss, weights), strict=True):
            own.detach().sub_(gradient / gradient.square().mean().sqrt().clamp(min=1e-20), alpha=rate)

    return descend


def _adamw(weights: list[torch.Tensor], model: Method) -> Callable[[torch.Tensor], None]:
    """Takes one AdamW step down a loss. torch's class costs seconds to load, and more for each step than the step."""
    means, squares = ([torch.zeros_like(own) for own in weights] for _ in range(2))
    counts = [torch.zeros(()) for _ in weights]
    usual: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "amsgrad": False, "maximize": False}
    settings = usual | {"lr": model.learning_rate, "weight_decay": model.weight_decay, "fused": True}

    def descend(loss: torch.Tensor) -> None:
        gradients = [own.contiguous() for own in torch.autograd.grad(loss, weights)]
        with torch.no_grad():
            adamw(weights, gradients, means, squares, [], counts, **settings)

    return descend


class _Fixed:
    """A matrix that is not learnt. numpy and scipy multiply it faster than torch, whose sparse gradients are slow."""

    def __init__(self, matrix: Matrix) -> None:
        self.matrix = _compact(matrix)
        self.transposed = self.matrix.T

    def __matmul__(self, x: torch.Tensor) -> Any:
        return _Product.apply(x, self)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: torch.Tensor, fixed: _Fixed) -> torch.Tensor:
        ctx.transposed = fixed.transposed
        return torch.from_numpy(fixed.matrix @ x.numpy(force=True))

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, None]:
        return torch.from_numpy(ctx.transposed @ gradients[0].numpy()), None


def _compact(matrix: Matrix) -> Matrix:
    """In single precision, and dense once a tenth is filled, from where dense products are the faster."""
    is_full = sparse.issparse(matrix) and matrix.nnz * 10 > math.prod(matrix.shape)
    return (matrix.toarray() if is_full else matrix).astype(np.float32)
