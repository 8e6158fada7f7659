"""InvaCogni: speech, words and the picture described, with attributes such as sex removed from what it learns."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from ....core import (
    AudioEncoder,
    Augmenter,
    Encoder,
    Fitted,
    FoldData,
    ImageEncoder,
    Listed,
    Model,
    Paper,
    Pretrained,
    Speakers,
    State,
    Target,
    TextEncoder,
    UserError,
)
from ...encoders.bert import Bert
from ...encoders.siglip import SigLip
from ...encoders.tunable import TunableEncoder
from ...encoders.whisper import WhisperEncoder
from ..papers import INVACOGNI
from .augmentation import GainShiftNoise

Removal = Literal["none", "reversal", "erasure"]


class InvaCogni(Model):
    """Fuses each recording's speech, words and picture, and averages a person's recordings."""

    name = "invacogni"
    tasks = ("classification", "regression")
    follows_schedule = True

    audio: AudioEncoder = WhisperEncoder()
    """Hears the participant's speech."""
    text: TextEncoder = Bert()
    """Reads the transcript."""
    picture: ImageEncoder | None = SigLip()
    """Sees the picture that a recording describes, where it has one. It is never trained."""
    tuning: Literal["adapters", "encoders", "encoders-and-text-blocks"] = "encoders"
    """`adapters` trains a layer on each encoder's cached features. `encoders` fine-tunes Whisper, and BERT's embeddings
    and pooler; the last choice adds BERT's blocks."""
    width: int = Field(default=768, ge=8, multiple_of=8)
    """The width of the fused vectors and of the adapters. Hidden layers are four times as wide."""
    domains: Annotated[tuple[str, ...], Listed] = ("sex",)
    """The corpus columns to remove and to probe for. A corpus that lacks one is refused. Empty means none."""
    removal: Removal = "erasure"
    """`erasure` projects the domains out in closed form (LEACE). The paper's `reversal` trains an adversary."""
    adversaries: Literal["paper", "joint", "separate"] = "paper"
    """Each domain's adversary reads speech and text together, or each encoder has its own. `paper` is `joint`, except
    that the adversary for sex reads speech alone."""
    gamma: float = Field(default=2.0, gt=0)
    """How soon the adversary's loss counts: its weight is 2 / (1 + exp(-gamma * progress)) - 1."""
    compare_with: Annotated[tuple[Removal, ...], Listed] = ("none",)
    """Other removals to train in each fold, only so that the probe and t-SNE can show them too."""
    audio_augmenter: Augmenter | None = None
    """Alters a recording each time that the encoders are trained on it. The paper's is gain-shift-noise."""
    augment_pictures: bool = False
    """Turn, shift, scale, recolour and blur a picture each time that it is trained on."""

    @property
    def fine_tunes(self) -> bool:
        return self.tuning != "adapters"

    def encoders(self) -> dict[str, Encoder]:
        return {
            name: encoder for name, encoder in super().encoders().items() if name == "picture" or not self.fine_tunes
        }

    def pretrained(self) -> list[Pretrained]:
        return [*self.audio.pretrained(), *self.text.pretrained()] if self.fine_tunes else []

    def reads_audio(self) -> bool:
        return self.fine_tunes

    def reads_words_of(self) -> Speakers | None:
        return None if self.text.reads == "summary" else self.text.reads

    def reads_attributes(self) -> Sequence[str]:
        return self.domains

    def needs_llm(self) -> bool:
        return self.text.reads == "summary"

    def check(self) -> None:
        for encoder in (self.audio, self.text) if self.fine_tunes else ():
            if not isinstance(encoder, TunableEncoder):
                raise UserError(f"The encoder {encoder.name} cannot be fine-tuned; set model.tuning to adapters.")
        if self.fine_tunes and self.needs_llm():
            raise UserError("BERT is fine-tuned on transcripts, not on summaries; set model.tuning to adapters.")
        if self.audio_augmenter and not self.fine_tunes:
            raise UserError("Adapters read cached features; name the augmenter in augment.methods instead.")
        if self.augment_pictures and not isinstance(self.picture, SigLip):
            raise UserError("Pictures can be augmented only for SigLIP; set model.picture to siglip.")

    def paper(self) -> Paper:
        return INVACOGNI

    def fit(self, data: FoldData) -> Fitted:
        from .fitted import FittedInvaCogni

        return FittedInvaCogni.fit(self, data)

    def restore(self, state: State, target: Target) -> Fitted:
        from .domains import Domain
        from .fitted import FittedInvaCogni

        domains = [Domain(**domain) for domain in state["domains"]]
        return FittedInvaCogni(self, state["widths"], domains, target).load(state)


MODELS = [InvaCogni]
ENCODERS = [WhisperEncoder, Bert, SigLip]
AUGMENTERS = [GainShiftNoise]
