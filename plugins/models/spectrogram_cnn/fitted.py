"""One fold's spectrogram CNN."""

from collections import Counter
from collections.abc import Sequence
from typing import Self

import numpy as np
import torch

from ....core import Example, FoldData, Labelled, Target, View
from ....core.training import Inputs, TrainedNetwork
from . import SpectrogramCNN
from .networks import Network
from .views import scores_over_time


class FittedCNN(TrainedNetwork):
    def __init__(self, options: SpectrogramCNN, target: Target) -> None:
        self._layers = Network(options, target.outputs)
        super().__init__(self._layers, self._inputs, target)
        self._options = options

    def learn(self, data: FoldData) -> Self:
        if self._options.standardise:
            pieces = data.train.originals().expand(self.pieces).examples
            self._layers.standardise_by(self._inputs(piece)["levels"] for piece in pieces)
        return super().learn(data)

    def _inputs(self, piece: Example) -> Inputs:
        return {"levels": torch.tensor(piece.features["spectrograms"]).view(self._options.spectrograms.shape)}

    def pieces(self, example: Example) -> Sequence[Example]:
        return example.by_step("spectrograms")

    def sample(self, pieces: Labelled, random: np.random.Generator) -> Labelled:
        return draw(pieces, self._options.per_person, self._options.per_class if self.target.classes else None, random)

    def penalty(self) -> torch.Tensor | None:
        terms = [factor * layer.weight.square().sum() for layer, factor in self._layers.penalised]
        return torch.stack(terms).sum() if terms else None

    def pool(self, predictions: np.ndarray) -> np.ndarray:
        if not self.target.classes:
            return predictions.mean(axis=0)
        # The mean probability is shared out as one more vote. It settles a tie, and cannot overturn a majority.
        votes = np.bincount(predictions.argmax(axis=1), minlength=self.target.outputs)
        return (votes + predictions.mean(axis=0)) / (len(predictions) + 1)

    def explain(self, example: Example) -> Sequence[View]:
        views = []
        for number, heard in enumerate(example.by_recording(), 1):
            if "spectrograms" in heard.features:
                title = "Spectrograms" + f" of recording {number}" * (len(example.recordings) > 1)
                scores = self.predict_pieces(self.pieces(heard))
                views.append(scores_over_time(title, heard, scores, self._options.spectrograms, self.target))
        return views


def draw(pieces: Labelled, per_person: int, per_class: int | None, random: np.random.Generator) -> Labelled:
    """Without replacement. With `per_class`, classes are cut to one size, at the cost of those who have the most."""
    order, seen = random.permutation(len(pieces.labels)), Counter[str]()
    turns = np.empty(len(order), dtype=int)
    for index in order:
        person = pieces.examples[index].participant
        turns[index] = seen[person]
        seen[person] += 1
    # Everyone's first spectrogram comes before anyone's second.
    order = order[np.argsort(turns[order], kind="stable")]
    order = order[turns[order] < per_person]
    if per_class is None:
        return pieces.take(order)
    classes = [order[pieces.labels[order] == label] for label in np.unique(pieces.labels)]
    size = min(per_class, *map(len, classes))
    return pieces.take(np.concatenate([members[:size] for members in classes]))
