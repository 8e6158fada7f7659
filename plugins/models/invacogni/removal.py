"""Two ways to take domains out of a representation: an adversary behind gradient reversal, and linear erasure."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ....core.training import output_layer
from . import InvaCogni
from .domains import UNKNOWN, Domain


def reversal_weight(gamma: float, progress: float) -> float:
    return 2 / (1 + math.exp(-gamma * progress)) - 1


def reverse_gradient(x: torch.Tensor) -> torch.Tensor:
    return 2 * x.detach() - x


class Adversaries(nn.Module):
    """Heads that learn to tell the domains, while the encoders get the opposite of their gradient."""

    def __init__(self, options: InvaCogni, domains: Sequence[Domain], widths: Mapping[str, int]) -> None:
        super().__init__()
        self.heads, self._tasks, hidden = nn.ModuleList(), [], 4 * options.width
        for place, domain in enumerate(domains):
            joint = ["audio"] if (options.adversaries, domain.column) == ("paper", "sex") else list(widths)
            for read in [[name] for name in widths] if options.adversaries == "separate" else [joint]:
                width = sum(widths[name] for name in read)
                last = min(width, options.width)
                layers = (nn.Linear(width, hidden), nn.GELU(), nn.Linear(hidden, last), nn.GELU())
                self.heads.append(nn.Sequential(*layers, output_layer(last, len(domain.groups))))
                self._tasks.append((place, read))

    def forward(self, vectors: Mapping[str, torch.Tensor], groups: torch.Tensor) -> torch.Tensor:
        """The loss, summed over rows and heads. `groups` is (batch, domains)."""
        losses = []
        for head, (place, read) in zip(self.heads, self._tasks, strict=True):
            logits = head(reverse_gradient(torch.cat([vectors[name] for name in read], dim=1)))
            losses.append(functional.cross_entropy(logits, groups[:, place], ignore_index=UNKNOWN, reduction="sum"))
        return torch.stack(losses).sum()


class Eraser(nn.Module):
    """LEACE (Belrose et al., 2023): the least change after which the groups that it was fitted on have equal means."""

    def __init__(self, width: int, groups: int) -> None:
        super().__init__()
        self.centre = nn.Buffer(torch.zeros(width))
        self.reader = nn.Buffer(torch.zeros(width, groups))
        self.writer = nn.Buffer(torch.zeros(groups, width))

    def fit(self, vectors: np.ndarray, indicators: np.ndarray) -> None:
        """`indicators` are centred."""
        from sklearn.covariance import ledoit_wolf

        vectors = vectors.astype(np.float64)
        differences = vectors.T @ indicators / len(vectors)
        # Shrunk, since there may be more dimensions than recordings. The means come out equal whatever the estimate.
        covariance = ledoit_wolf(vectors)[0] + 1e-9 * np.eye(vectors.shape[1])
        directions = np.linalg.solve(covariance, differences)
        reader = directions @ np.linalg.pinv(differences.T @ directions, rcond=1e-8, hermitian=True)
        self.centre.copy_(torch.tensor(vectors.mean(axis=0)))
        self.reader.copy_(torch.tensor(reader))
        self.writer.copy_(torch.tensor(differences.T))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        # In bfloat16 the groups would no longer have equal means.
        with torch.autocast(x.device.type, enabled=False):
            return x - (x - self.centre) @ self.reader @ self.writer
