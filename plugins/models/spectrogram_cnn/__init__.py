"""Shenoy and Ghosh's spectrogram CNN, and its ancestor by Kiefer."""

from typing import Literal

from pydantic import Field

from ....core import Encoder, Fitted, FoldData, Model, Paper, State, Target, UserError
from ...encoders.spectrograms import CropSpectrograms, PictureTimes, SegmentSpectrograms, Spectrograms
from ..papers import SPECTROGRAM_CNN

# The fewest rows and columns that leave something after each network's convolutions and pooling.
_SMALLEST_PICTURE = {"shenoy-ghosh": (16, 24), "kiefer": (6, 17)}


class SpectrogramCNN(Model):
    """Scores each spectrogram of the participant's speech. They then vote on a class, or are averaged for a number."""

    name = "spectrogram-cnn"
    tasks = ("classification", "regression")
    follows_schedule = True

    spectrograms: Spectrograms = SegmentSpectrograms()
    """How speech is cut up and drawn."""
    network: Literal["shenoy-ghosh", "kiefer"] = "shenoy-ghosh"
    """Whose layers. Either network takes either kind of spectrogram."""
    filters: int = Field(default=32, ge=1)
    """In each of the two convolutions."""
    units: int | None = Field(default=None, ge=1)
    """In the first dense layer. Empty means the authors' 128 or 512."""
    standardise: bool = False
    """Standardise each frequency with the mean and deviation of the training people's spectrograms."""
    average_over_time: bool = False
    """Average the convolutions' output over time before the dense layers, which then have far less to overfit."""
    per_person: int = Field(default=40, ge=1)
    """The most spectrograms of one person in an epoch. Each epoch draws afresh."""
    per_class: int = Field(default=3000, ge=1)
    """The most spectrograms of one class in an epoch. Every class gives equally many."""

    def encoders(self) -> dict[str, Encoder]:
        return {"spectrograms": self.spectrograms, "times": PictureTimes(spectrograms=self.spectrograms)}

    def check(self) -> None:
        (rows, columns), (fewest_rows, fewest_columns) = self.spectrograms.shape, _SMALLEST_PICTURE[self.network]
        if rows < fewest_rows or columns < fewest_columns:
            raise UserError(
                f"Spectrograms of {rows} by {columns} are too small for the {self.network} network, which needs "
                f"{fewest_rows} by {fewest_columns}; use longer crops or more bands."
            )

    def paper(self) -> Paper:
        return SPECTROGRAM_CNN

    def fit(self, data: FoldData) -> Fitted:
        import torch

        from .fitted import FittedCNN

        torch.manual_seed(data.seed)
        return FittedCNN(self, data.target).learn(data)

    def restore(self, state: State, target: Target) -> Fitted:
        from .fitted import FittedCNN

        return FittedCNN(self, target).load(state)


MODELS = [SpectrogramCNN]
ENCODERS = [SegmentSpectrograms, CropSpectrograms]
