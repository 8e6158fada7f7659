"""An epoch at the paper's network size, against the same masked network with every sequence padded to 227 windows."""

import copy
from collections.abc import Iterator

import numpy as np
import torch

from ablatory.core import Example, Labelled, Schedule, Target, training
from ablatory.plugins.models.ciedep import CIEDepNet
from ablatory.plugins.models.ciedep.networks import build_network

from . import released
from .inputs import Inputs
from .timing import race, ratio

_WIDTHS = {"mel": 80, "score": 1, "summary": 768, "ssl": 768}
_PEOPLE, _LONGEST = 32, 227


def measure(_: Inputs) -> Iterator[str]:
    random, schedule = np.random.default_rng(0), Schedule()
    # Around seven minutes of a participant's speech, at a window every three seconds.
    lengths = random.lognormal(np.log(140), 0.45, _PEOPLE).astype(int).clip(1, _LONGEST)
    rows = [{name: torch.randn(n if name in ("mel", "ssl") else 1, w) for name, w in _WIDTHS.items()} for n in lengths]
    people = Labelled([Example(str(index)) for index in range(_PEOPLE)], random.uniform(0, 24, _PEOPLE))
    network = build_network(CIEDepNet(), _WIDTHS, 1)
    target = Target(name="phq8", task="regression")
    fast = training.TrainedNetwork(copy.deepcopy(network), lambda example: rows[int(example.participant)], target)
    with torch.no_grad():
        gap = (fast.read(people.examples[:8]) - network.eval()(**released.padded(rows[:8], _LONGEST))).abs().max()
    optimisers = training._optimiser(fast.network, schedule), torch.optim.AdamW(network.parameters(), 1e-4)
    ours, plain = race(
        lambda: fast._train_epoch(people, optimisers[0], 0, random),
        lambda: released.train_epoch(network, optimisers[1], rows, people.labels, _LONGEST),
    )
    yield f"{ratio(ours, plain)} at a mean of {lengths.mean():.0f} windows; outputs within {gap:.0e}"
