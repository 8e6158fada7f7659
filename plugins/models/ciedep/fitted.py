"""One fold's CIEDep-Net."""

from ....core import State, Target
from ....core.training import TrainedNetwork
from . import CIEDepNet
from .inputs import InputMaker
from .networks import build_network


class FittedCIEDepNet(TrainedNetwork):
    def __init__(self, options: CIEDepNet, inputs: InputMaker, target: Target) -> None:
        super().__init__(build_network(options, inputs.widths, target.outputs), inputs, target)
        self._inputs = inputs

    def state(self) -> State:
        return {**super().state(), "means": self._inputs.means, "scales": self._inputs.scales}
