"""CIEDep-Net: cognition (mel), interpretation (a language model) and expression (self-supervised speech features)."""

from typing import Literal

from pydantic import Field

from ....core import (
    AudioEncoder,
    Backbone,
    Encoder,
    Fitted,
    FoldData,
    Fusion,
    Model,
    Paper,
    State,
    Target,
    TextEncoder,
    UserError,
)
from ...backbones import BiLSTM, Conformer, Transformer
from ...encoders.mel import Mel
from ...encoders.self_supervised import SelfSupervised
from ...encoders.sentence import Sentence
from ...fusions import CrossAttention, ScoreConditioned
from ..papers import CIEDEP_NET


class CIEDepNet(Model):
    """Reads mel windows, folds in a language model's score and summary, and then self-supervised speech features.

    An input that is switched off takes its part of the network with it.
    """

    name = "ciedep-net"
    follows_schedule = True

    width: int = Field(default=512, ge=2, multiple_of=2)
    """The width of the sequence that runs through the network."""
    mel: AudioEncoder | None = Mel()
    """The cognition stage's input."""
    cognition: Backbone = BiLSTM()
    """Reads the mel windows."""
    score: bool = True
    """Use the language model's score."""
    start_from_score: bool = False
    """Start from the calibrated score, so that the network learns only what to add to it. The paper does not."""
    score_fusion: Fusion = ScoreConditioned()
    """How the score is joined to the sequence."""
    summary: TextEncoder | None = Sentence(reads="summary")
    """Embeds the language model's summary."""
    summary_fusion: Fusion = CrossAttention()
    """How the summary is joined to the sequence."""
    interpretation: Backbone = Transformer()
    """Reads the sequence once the score and the summary are in it."""
    ssl: AudioEncoder | None = Field(default=SelfSupervised(), title="Self-supervised features")
    """The expression stage's input."""
    ssl_fusion: Fusion = Field(default=CrossAttention(), title="Self-supervised fusion")
    """How the self-supervised features are joined to the sequence."""
    expression: Backbone = Conformer()
    """Reads the fused sequence, before it is averaged into a prediction."""
    wiring: Literal["staged", "late", "early"] = "staged"
    """`staged` is the method. `late` joins three separate branches at the end, and `early` joins the raw inputs."""
    hidden_head: bool = False
    """Put a layer of half the width before the prediction."""
    dropout: float = Field(default=0.1, ge=0, lt=1)
    """In the prediction head."""
    standardise: Literal["ssl", "all"] = "ssl"
    """Which inputs are scaled by the training people's statistics. The paper scales only the self-supervised ones."""

    def encoders(self) -> dict[str, Encoder]:
        encoders = super().encoders()
        if self.summary:
            encoders["summary"] = self.summary.model_copy(update={"reads": "summary"})
        return encoders

    def needs_llm(self) -> bool:
        return not (self.mel or self.ssl)

    def check(self) -> None:
        if not (self.mel or self.ssl or self.summary or self.score):
            raise UserError("CIEDep-Net has no input left; switch on mel, ssl, summary or score.")
        for key in self._parts_at_width():
            if reason := (part := getattr(self, key)).cannot_build(self.width):
                raise UserError(
                    f"A width of {self.width} does not suit model.{key} ({part.name}), since {reason}; change one."
                )

    def _parts_at_width(self) -> list[str]:
        """The backbones and fusions that this wiring builds at the network's width."""
        staged, hears = self.wiring == "staged", self.mel or self.ssl
        built = {
            "cognition": self.mel and self.wiring != "early",
            "score_fusion": staged and self.score,
            "summary_fusion": staged and self.summary,
            "interpretation": staged and (self.score or self.summary),
            "ssl_fusion": staged and self.mel and self.ssl,
            "expression": self.ssl or self.wiring != "late",
        }
        return [key for key in built if hears and built[key]]

    def paper(self) -> Paper:
        return CIEDEP_NET

    def fit(self, data: FoldData) -> Fitted:
        import torch

        from .fitted import FittedCIEDepNet
        from .inputs import InputMaker

        torch.manual_seed(data.seed)
        return FittedCIEDepNet(self, InputMaker.learn(self, data.train.examples), data.target).learn(data)

    def restore(self, state: State, target: Target) -> Fitted:
        from .fitted import FittedCIEDepNet
        from .inputs import InputMaker

        return FittedCIEDepNet(self, InputMaker(self, state["means"], state["scales"]), target).load(state)
