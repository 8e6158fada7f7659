"""The training loop that every network shares."""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Self

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torch.optim import Optimizer

from .compute.acceleration import accelerated
from .compute.batching import Budget
from .data.targets import Target
from .stages.model import Example, Fitted, FoldData, Labelled, State
from .stages.schedule import Schedule
from .statistics.metrics import point_metrics
from .support.devices import device, dtype
from .support.errors import UserError

__all__ = ["Inputs", "TrainedNetwork", "collate", "learning_rate", "output_layer"]

# One example's network inputs, each (steps, ...). Sequences that vary in length must share their first dimension.
Inputs = dict[str, torch.Tensor]

_STEPS_PER_CPU_SLICE = 1024
# Inputs are made when they are needed, since a corpus's worth of audio or pictures may not fit in memory.
_PREPARED_AT_ONCE = 128
_MEASURES = {"accuracy": ("accuracy",), "f1-and-uar": ("f1_macro", "uar")}


def collate(rows: Sequence[Inputs]) -> Inputs:
    """Pad to one length, and add a `mask` that is True at real steps."""
    batch = {key: nn.utils.rnn.pad_sequence([row[key] for row in rows], batch_first=True) for key in rows[0]}
    lengths = torch.tensor([_length(row) for row in rows])
    batch["mask"] = torch.arange(int(lengths.max())) < lengths[:, None]
    return {key: value.to(device()) for key, value in batch.items()}


def learning_rate(schedule: Schedule, epochs_done: float) -> float:
    peak, warmup, epoch = schedule.learning_rate, schedule.warmup_epochs, int(epochs_done)
    if epoch < warmup:
        return peak * (0.1 + 0.9 * epoch / warmup)
    if schedule.decay == "cosine":
        return peak * (0.01 + 0.99 * (1 + math.cos(math.pi * (epoch - warmup) / (schedule.epochs - warmup))) / 2)
    return peak if schedule.decay == "none" else peak * (schedule.epochs - epochs_done) / (schedule.epochs - warmup)


def output_layer(width: int, outputs: int) -> nn.Module:
    """Two classes share one logit, against a constant 0. Their softmax is then that logit's sigmoid."""
    return nn.Sequential(nn.Linear(width, 1), nn.ZeroPad1d((1, 0))) if outputs == 2 else nn.Linear(width, outputs)


class TrainedNetwork(Fitted):
    """A network that is called with the collated `prepare(piece)` as keywords, and returns (batch, outputs).

    A method changes how it is trained by overriding any of `pieces`, `pool`, `sample`, `training_inputs`,
    `training_pass`, `penalty` and `calibrate`.
    """

    def __init__(self, network: nn.Module, prepare: Callable[[Example], Inputs], target: Target) -> None:
        self.network = accelerated(network)
        self.parameters = sum(parameter.numel() for parameter in network.parameters())
        self.target = target
        self._prepare = prepare
        self._classifies = bool(target.classes)
        self._centre, self._scale = 0.0, 1.0
        self._schedule = Schedule()
        self._steps_at_once = Budget(on_cpu=_STEPS_PER_CPU_SLICE, per_gigabyte=512)

    def pieces(self, example: Example) -> Sequence[Example]:
        """The parts of a person, at least one, that the network reads one by one."""
        return [example]

    def pool(self, predictions: np.ndarray) -> np.ndarray:
        """A person's prediction, from a row for each of their pieces."""
        return predictions.mean(axis=0)

    def sample(self, pieces: Labelled, random: np.random.Generator) -> Labelled:
        """The training pieces that one epoch reads."""
        return pieces

    def training_inputs(self, piece: Example, random: np.random.Generator) -> Inputs:
        """Called each time that a piece is trained on, so it may alter the piece at random."""
        return self._prepare(piece)

    def training_pass(self, batch: Inputs, progress: float) -> tuple[torch.Tensor, torch.Tensor | float]:
        """The outputs, and any further loss, summed over the rows. `progress` is the share of all steps done."""
        return self.network(**batch), 0.0

    def penalty(self) -> torch.Tensor | None:
        """A loss on the weights, added once to each step's."""
        return None

    def calibrate(self, pieces: Labelled) -> None:
        """Refit buffers that are not learnt by gradient. Called before training and after each epoch."""

    def learn(self, data: FoldData) -> Self:
        """Train on `data.train`, and keep the weights of the epoch that did best on `data.validation`."""
        self._schedule = data.schedule
        if data.schedule.scale_target and not self._classifies:
            labels = data.train.originals().labels
            self._centre, self._scale = float(labels.mean()), float(labels.std()) or 1.0
        self.curve = self._train(data)
        return self

    def predict(self, examples: Sequence[Example]) -> np.ndarray:
        return self._pooled(*self.read_people(examples))

    def predict_pieces(self, pieces: Sequence[Example]) -> np.ndarray:
        return self._predictions(self.read(pieces))

    @torch.no_grad()
    def read(self, pieces: Sequence[Example], through: Callable[..., torch.Tensor] | None = None) -> torch.Tensor:
        """A row for each piece from the network, or from a part of it that takes the same keywords."""
        self.network.eval()
        through, outputs = through or self.network, []

        def in_slices(rows: Sequence[Inputs], steps: int) -> torch.Tensor:
            parts = list(_slices(rows, steps))
            by_length = torch.cat([through(**collate([rows[index] for index in part])).cpu() for part in parts])
            return by_length[np.argsort(np.concatenate(parts))]

        for first in range(0, len(pieces), _PREPARED_AT_ONCE):
            rows = list(map(self._prepare, pieces[first : first + _PREPARED_AT_ONCE]))
            outputs.append(self._steps_at_once.attempt(partial(in_slices, rows)))
        return torch.cat(outputs)

    def read_people(
        self, examples: Sequence[Example], through: Callable[..., torch.Tensor] | None = None
    ) -> tuple[torch.Tensor, list[int]]:
        """`read` on everyone's pieces, and how many each person has."""
        groups = [self.pieces(example) for example in examples]
        return self.read([piece for group in groups for piece in group], through), list(map(len, groups))

    def state(self) -> State:
        weights = {name: tensor.cpu().numpy() for name, tensor in self.network.state_dict().items()}
        return {"weights": weights, "centre": self._centre, "scale": self._scale}

    def load(self, state: State) -> Self:
        self.network.load_state_dict({name: torch.tensor(array) for name, array in state["weights"].items()})
        self._centre, self._scale = state["centre"], state["scale"]
        return self

    def _train(self, data: FoldData) -> list[dict[str, float]]:
        schedule, pieces = data.schedule, data.train.expand(self.pieces)
        optimiser, random = _optimiser(self.network, schedule), np.random.default_rng(data.seed)
        curve: list[dict[str, float]] = []
        best_fault, best_epoch, best_weights = (math.inf, math.inf), 0, None
        self.calibrate(pieces)
        for epoch in range(schedule.epochs):
            loss = self._train_epoch(self.sample(pieces, random), optimiser, epoch, random)
            if not math.isfinite(loss):
                raise _diverged(epoch)
            self.calibrate(pieces)
            held_loss, score = self._validate(data.validation)
            if not math.isfinite(held_loss):
                raise _diverged(epoch)
            curve.append({"train": loss, "validation": held_loss})
            data.report((epoch + 1) / schedule.epochs, f"epoch {epoch + 1}")
            if schedule.keep == "last":
                continue
            if (fault := (-score, held_loss)) < best_fault:
                best_fault, best_epoch, best_weights = fault, epoch, copy.deepcopy(self.network.state_dict())
            elif epoch - best_epoch >= schedule.patience:
                break
        if best_weights:
            self.network.load_state_dict(best_weights)
        self.network.zero_grad()
        return curve

    def _train_epoch(self, pieces: Labelled, optimiser: Optimizer, epoch: int, random: np.random.Generator) -> float:
        """Returns the mean loss on the target."""
        self.network.train()
        schedule, (labels, weights) = self._schedule, self._targets(pieces.labels)
        order, total = random.permutation(len(labels)), 0.0
        firsts = range(0, len(order), schedule.batch_size)
        for step, first in enumerate(firsts):
            epochs_done, batch = epoch + step / len(firsts), order[first : first + schedule.batch_size]
            for group in optimiser.param_groups:
                group["lr"] = learning_rate(schedule, epochs_done)
            rows = [self.training_inputs(pieces.examples[index], random) for index in batch]
            attempt = partial(self._find_gradients, rows, labels[batch], weights[batch], epochs_done / schedule.epochs)
            total += self._steps_at_once.attempt(attempt)
            if (penalty := self.penalty()) is not None:
                penalty.backward()
            if schedule.clip_norm:
                nn.utils.clip_grad_norm_(self.network.parameters(), schedule.clip_norm)
            optimiser.step()
        return total / len(order)

    def _find_gradients(
        self, rows: Sequence[Inputs], labels: torch.Tensor, weights: torch.Tensor, progress: float, steps: int
    ) -> float:
        """Sums them over slices of like length. That gives the whole padded batch's, with far less padding."""
        self.network.zero_grad()
        narrow = dtype(self._schedule.precision) == torch.bfloat16 and device().type != "mps"
        losses = []
        for part in _slices(rows, steps):
            with torch.autocast(device().type, torch.bfloat16, enabled=narrow):
                outputs, further_loss = self.training_pass(collate([rows[index] for index in part]), progress)
            loss = self._summed_loss(outputs.float(), labels[part], weights[part])
            ((loss + further_loss) / len(rows)).backward()
            losses.append(loss.detach())
        return torch.stack(losses).sum().item()

    def _validate(self, people: Labelled) -> tuple[float, float]:
        """The loss, and the measure that chooses the epoch. A person counts once, however many pieces they have."""
        outputs, counts = self.read_people(people.examples)
        (labels, weights), repeats = self._targets(people.labels), torch.tensor(counts)
        spread = labels.repeat_interleave(repeats), (weights / repeats).repeat_interleave(repeats)
        loss = self._summed_loss(outputs, *spread).item() / len(counts)
        if not self._classifies or self._schedule.keep not in _MEASURES:
            return loss, 0.0
        figures = point_metrics(self.target, people.labels, self._pooled(outputs, counts)[None])
        # UAR is undefined where the validation people are all of one class.
        return loss, float(np.nansum([figures[name] for name in _MEASURES[self._schedule.keep]]))

    def _predictions(self, outputs: torch.Tensor) -> np.ndarray:
        return (outputs.softmax(dim=1) if self._classifies else outputs * self._scale + self._centre).numpy()

    def _pooled(self, outputs: torch.Tensor, counts: Sequence[int]) -> np.ndarray:
        return np.stack([self.pool(own) for own in np.split(self._predictions(outputs), np.cumsum(counts)[:-1])])

    def _targets(self, values: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        """Labels, and weights that average 1."""
        if not self._classifies:
            return torch.tensor((values - self._centre) / self._scale).float(), torch.ones(len(values))
        labels = torch.tensor(values).long()
        weights = 1 / labels.bincount()[labels] if self._schedule.weigh_classes else torch.ones(len(labels))
        return labels, weights / weights.mean()

    def _summed_loss(self, outputs: torch.Tensor, labels: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
        labels, weights = labels.to(outputs.device), weights.to(outputs.device)
        if self._classifies:
            return functional.cross_entropy(outputs, labels, reduction="none") @ weights
        measure = functional.huber_loss if self._schedule.loss == "huber" else functional.mse_loss
        return measure(outputs[:, 0], labels, reduction="none") @ weights


def _diverged(epoch: int) -> UserError:
    return UserError(f"Training diverged in epoch {epoch + 1}; lower train.learning_rate.")


def _optimiser(network: nn.Module, schedule: Schedule) -> Optimizer:
    trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
    groups = [
        {"params": [p for p in trained if p.ndim > 1], "weight_decay": schedule.weight_decay},
        {"params": [p for p in trained if p.ndim <= 1], "weight_decay": schedule.weight_decay * schedule.decay_biases},
    ]
    if schedule.optimiser == "adadelta":
        return torch.optim.Adadelta(groups, rho=0.95, eps=1e-7)
    return torch.optim.SGD(groups) if schedule.optimiser == "sgd" else torch.optim.AdamW(groups, fused=True)


def _length(row: Inputs) -> int:
    return max(len(value) for value in row.values())


def _slices(rows: Sequence[Inputs], steps: int) -> Iterator[list[int]]:
    waiting = sorted(range(len(rows)), key=lambda index: -_length(rows[index]))
    while waiting:
        count = max(1, steps // _length(rows[waiting[0]]))
        yield waiting[:count]
        waiting = waiting[count:]
