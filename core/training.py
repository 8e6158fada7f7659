"""The training loop that every network shares."""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Self

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from .acceleration import accelerated
from .devices import device
from .errors import UserError
from .model import Example, Fitted, FoldData, Labelled, State
from .schedule import Schedule
from .targets import Target

# One example's network inputs, each (steps, ...). Sequences that vary in length must share their first dimension.
Inputs = dict[str, torch.Tensor]

# A batch goes through the network in slices of like length, with the gradients summed. The step is the same as for
# the whole padded batch, and far less of the work is padding.
_STEPS_PER_SLICE = {"cpu": 1024}
_STEPS_PER_ACCELERATOR_SLICE = 16384


def collate(rows: Sequence[Inputs]) -> Inputs:
    """Pad to one length, and add a `mask` that is True at real steps."""
    batch = {key: nn.utils.rnn.pad_sequence([row[key] for row in rows], batch_first=True) for key in rows[0]}
    lengths = torch.tensor([_length(row) for row in rows])
    batch["mask"] = torch.arange(int(lengths.max())) < lengths[:, None]
    return {key: value.to(device()) for key, value in batch.items()}


def learning_rate(schedule: Schedule, epoch: int) -> float:
    peak, warmup = schedule.learning_rate, schedule.warmup_epochs
    if epoch < warmup:
        return peak * (0.1 + 0.9 * epoch / warmup)
    return peak * (0.01 + 0.99 * (1 + math.cos(math.pi * (epoch - warmup) / (schedule.epochs - warmup))) / 2)


class TrainedNetwork(Fitted):
    """A network that is called with the collated `prepare(example)` as keywords, and returns (batch, outputs)."""

    def __init__(self, network: nn.Module, prepare: Callable[[Example], Inputs], target: Target) -> None:
        self.network = accelerated(network)
        self.parameters = sum(parameter.numel() for parameter in network.parameters())
        self._prepare = prepare
        self._classifies = bool(target.classes)
        self._centre, self._scale = 0.0, 1.0

    def learn(self, data: FoldData) -> Self:
        """Train on `data.train`, and keep the weights of the epoch that did best on `data.validation`."""
        if data.schedule.scale_target and not self._classifies:
            labels = data.train.originals().labels
            self._centre, self._scale = float(labels.mean()), float(labels.std()) or 1.0
        self.curve = self._train(data)
        return self

    def predict(self, examples: Sequence[Example]) -> np.ndarray:
        outputs = self._outputs([self._prepare(example) for example in examples])
        return (outputs.softmax(dim=1) if self._classifies else outputs * self._scale + self._centre).numpy()

    def state(self) -> State:
        weights = {name: tensor.cpu().numpy() for name, tensor in self.network.state_dict().items()}
        return {"weights": weights, "centre": self._centre, "scale": self._scale}

    def load(self, state: State) -> Self:
        self.network.load_state_dict({name: torch.tensor(array) for name, array in state["weights"].items()})
        self._centre, self._scale = state["centre"], state["scale"]
        return self

    def _train(self, data: FoldData) -> list[dict[str, float]]:
        schedule = data.schedule
        rows, (labels, weights) = list(map(self._prepare, data.train.examples)), self._targets(data.train)
        held_rows, held_targets = list(map(self._prepare, data.validation.examples)), self._targets(data.validation)
        optimiser = torch.optim.AdamW(self.network.parameters(), weight_decay=schedule.weight_decay, fused=True)
        shuffler = np.random.default_rng(data.seed)
        curve: list[dict[str, float]] = []
        best_loss, best_epoch, best_weights = math.inf, 0, None
        for epoch in range(schedule.epochs):
            optimiser.param_groups[0]["lr"] = learning_rate(schedule, epoch)
            self.network.train()
            order, total = shuffler.permutation(len(rows)).tolist(), 0.0
            for first in range(0, len(order), schedule.batch_size):
                batch = order[first : first + schedule.batch_size]
                optimiser.zero_grad()
                for part in _slices(rows, batch):
                    outputs = self.network(**collate([rows[index] for index in part]))
                    loss = self._summed_loss(schedule, outputs, labels[part], weights[part])
                    (loss / len(batch)).backward()
                    total += loss.item()
                optimiser.step()
            held_loss = self._summed_loss(schedule, self._outputs(held_rows), *held_targets).item() / len(held_rows)
            if not math.isfinite(held_loss + total):
                raise UserError(f"Training diverged in epoch {epoch + 1}; lower train.learning_rate.")
            curve.append({"train": total / len(rows), "validation": held_loss})
            data.report((epoch + 1) / schedule.epochs, f"epoch {epoch + 1}")
            if held_loss < best_loss:
                best_loss, best_epoch, best_weights = held_loss, epoch, copy.deepcopy(self.network.state_dict())
            elif epoch - best_epoch >= schedule.patience:
                break
        assert best_weights
        self.network.load_state_dict(best_weights)
        return curve

    def _targets(self, group: Labelled) -> tuple[torch.Tensor, torch.Tensor]:
        """Labels, and weights that average 1 and make every class count equally."""
        if not self._classifies:
            return torch.tensor((group.labels - self._centre) / self._scale).float(), torch.ones(len(group.labels))
        labels = torch.tensor(group.labels).long()
        weights = 1 / labels.bincount()[labels]
        return labels, weights / weights.mean()

    def _summed_loss(
        self, schedule: Schedule, outputs: torch.Tensor, labels: torch.Tensor, weights: torch.Tensor
    ) -> torch.Tensor:
        labels, weights = labels.to(outputs.device), weights.to(outputs.device)
        if self._classifies:
            return functional.cross_entropy(outputs, labels, reduction="none") @ weights
        measure = functional.huber_loss if schedule.loss == "huber" else functional.mse_loss
        return measure(outputs[:, 0], labels, reduction="none") @ weights

    @torch.no_grad()
    def _outputs(self, rows: Sequence[Inputs]) -> torch.Tensor:
        self.network.eval()
        parts = list(_slices(rows, range(len(rows))))
        outputs = torch.cat([self.network(**collate([rows[index] for index in part])).cpu() for part in parts])
        return outputs[np.argsort(np.concatenate(parts))]


def _length(row: Inputs) -> int:
    return max(len(value) for value in row.values())


def _slices(rows: Sequence[Inputs], indices: Sequence[int]) -> Iterator[list[int]]:
    budget = _STEPS_PER_SLICE.get(device().type, _STEPS_PER_ACCELERATOR_SLICE)
    waiting = sorted(indices, key=lambda index: -_length(rows[index]))
    while waiting:
        count = max(1, budget // _length(rows[waiting[0]]))
        yield waiting[:count]
        waiting = waiting[count:]
