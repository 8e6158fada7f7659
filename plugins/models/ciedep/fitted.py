"""One fold's CIEDep-Net."""

from typing import Self

import numpy as np
import torch
from scipy.stats import ttest_rel

from ....core import FoldData, Labelled, ScoreLine, State, Target
from ....core.training import TrainedNetwork
from . import CIEDepNet
from .inputs import InputMaker
from .networks import FromScore, build_network

_LEVEL = 0.05


class FittedCIEDepNet(TrainedNetwork):
    def __init__(self, options: CIEDepNet, inputs: InputMaker, target: Target) -> None:
        super().__init__(build_network(options, inputs.widths, target.outputs), inputs, target)
        self._inputs = inputs

    def learn(self, data: FoldData) -> Self:
        self._training_people = data.whole.originals()
        super().learn(data)
        if isinstance(self.network, FromScore) and not self._adds_to_the_score(data.validation):
            self.network.silence()
        return self

    def _adds_to_the_score(self, people: Labelled) -> bool:
        """The epoch was chosen on these people, so it must do better than the line by more than chance would."""
        truth = (
            np.eye(self.target.outputs)[people.labels.astype(int)] if self.target.classes else people.labels[:, None]
        )
        line = ScoreLine.learn(self._training_people, self.target)
        before, after = (((own.predict(people.examples) - truth) ** 2).sum(axis=1) for own in (line, self))
        return len(truth) > 1 and bool(ttest_rel(before, after, alternative="greater").pvalue < _LEVEL)

    def calibrate(self, pieces: Labelled) -> None:
        """Puts the calibrated score into the network, in the units of its inputs and outputs."""
        if not isinstance(self.network, FromScore):
            return
        line = ScoreLine.learn(self._training_people, self.target)
        spread = self._inputs.scales.get("score")
        shift, stretch = (0.0, 1.0) if spread is None else (self._inputs.means["score"].item(), spread.item())
        self.network.line.weight.copy_(torch.tensor(line.slope[:, None] * stretch / self._scale))
        self.network.line.bias.copy_(torch.tensor((line.bias + line.slope * shift - self._centre) / self._scale))

    def state(self) -> State:
        return {**super().state(), "means": self._inputs.means, "scales": self._inputs.scales}
