"""One fold's InvaCogni."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Self

import numpy as np
import torch

from ....core import Example, FoldData, Labelled, State, Target, UserError, View, text_of
from ....core.training import Inputs, TrainedNetwork
from ...encoders.siglip import SigLip
from ...pictures import open_picture
from . import InvaCogni, Removal
from .augmentation import alter_picture
from .domains import Domain
from .network import Adapter, FineTuned, Network
from .removal import reversal_weight
from .views import attention_view, domain_views


class FittedInvaCogni(TrainedNetwork):
    """`data` is what it was fitted on. A restored model has none, and so no views of a fold."""

    data: FoldData | None = None

    def __init__(self, options: InvaCogni, widths: dict[str, int], domains: Sequence[Domain], target: Target) -> None:
        self.layers = Network(options, widths, domains, target.outputs)
        self._options, self._widths, self._domains = options, widths, domains
        super().__init__(self.layers, self._inputs, target)

    @classmethod
    def fit(cls, options: InvaCogni, data: FoldData) -> Self:
        people = data.train.originals().examples
        pieces = [piece for person in people for piece in person.by_recording()]
        widths = {name: rows.shape[1] for piece in pieces for name, rows in piece.features.items()}
        if lacking := options.encoders().keys() - widths.keys() - {"picture"}:
            raise UserError(f"None of a fold's training people has any {min(lacking)} to encode; check the corpus.")
        torch.manual_seed(data.seed)
        fitted = cls(options, widths, [Domain.learn(column, people) for column in options.domains], data.target)
        for name, encoder in fitted.layers.encoders.items():
            if isinstance(encoder, Adapter):
                encoder.standardise_by(np.stack([p.features[name].mean(axis=0) for p in pieces if name in p.features]))
        fitted.data = data
        return fitted.learn(data)

    def _inputs(self, piece: Example, random: np.random.Generator | None = None) -> Inputs:
        """With `random`, the recording is augmented as the options say."""
        inputs = {name: self._cached(piece, name, random) for name in self._widths}
        for name, encoder in self.layers.encoders.items():
            if isinstance(encoder, FineTuned):
                speakers = self._options.reads_words_of() or "participant"
                source = self._speech(piece, random) if name == "audio" else text_of(piece.turns, speakers)
                inputs[name] = encoder.pooled.inputs(source)
        return inputs | {f"{name}_steps": torch.tensor([len(values)]) for name, values in inputs.items()}

    def _cached(self, piece: Example, name: str, random: np.random.Generator | None) -> torch.Tensor:
        if name not in piece.features:
            return torch.zeros(0, self._widths[name])
        if name != "picture":
            return torch.from_numpy(piece.features[name].mean(axis=0, keepdims=True, dtype=np.float32))
        encoder, path = self._options.picture, piece.recordings[0].image
        if random and self._options.augment_pictures and isinstance(encoder, SigLip) and path:
            return torch.tensor(encoder.encode_picture(alter_picture(open_picture(path), random))).float()
        return torch.tensor(piece.features[name]).float()

    def _speech(self, piece: Example, random: np.random.Generator | None) -> np.ndarray:
        recording, augmenter = piece.recordings[0], self._options.audio_augmenter
        if not recording.speech_spans:
            return np.zeros(0, dtype=np.float32)
        return augmenter.augment(recording.speech(), random) if augmenter and random else recording.speech()

    def pieces(self, example: Example) -> Sequence[Example]:
        return example.by_recording()

    def training_inputs(self, piece: Example, random: np.random.Generator) -> Inputs:
        groups = torch.tensor([domain.group(piece) for domain in self._domains])
        return self._inputs(piece, random) | ({"groups": groups} if self.layers.adversaries else {})

    def training_pass(self, batch: Inputs, progress: float) -> tuple[torch.Tensor, torch.Tensor | float]:
        representation = self.layers.represent(**batch)
        outputs = self.layers.decide(representation, batch)
        if not self.layers.adversaries:
            return outputs, 0.0
        loss = self.layers.adversaries(self.layers.by_encoder(representation), batch["groups"])
        return outputs, reversal_weight(self._options.gamma, progress) * loss

    def calibrate(self, pieces: Labelled) -> None:
        # The encoders move, so the eraser follows them, and is exact for whichever epoch is kept.
        if self.layers.eraser:
            originals = pieces.originals().examples
            indicators = np.hstack([domain.indicators(originals) for domain in self._domains])
            self.layers.eraser.fit(self.read(originals, self.layers.encode).numpy(), indicators)

    def represent(self, examples: Sequence[Example]) -> np.ndarray:
        """A row for each person: the mean over their recordings of what the task's layers are given."""
        rows, counts = self.read_people(examples, self.layers.represent)
        return np.stack([own.mean(dim=0).numpy() for own in rows.split(counts)])

    def views(self, held_out: Sequence[Example]) -> Sequence[View]:
        if not self._domains or not (data := self.data):
            return ()
        # No gradient came from these people, and the eraser never saw them.
        unseen, options = [*data.validation.examples, *held_out], self._options
        representations: dict[Removal, np.ndarray] = {options.removal: self.represent(unseen)}
        for removal in options.compare_with:
            if removal not in representations:
                again = replace(data, report=lambda _, detail: data.report(1, f"for the probe, {detail}"))
                other = self.fit(options.model_copy(update={"removal": removal}), again)
                representations[removal] = other.represent(unseen)
        return [view for domain in self._domains for view in domain_views(domain, unseen, representations, data.seed)]

    def explain(self, example: Example) -> Sequence[View]:
        views = []
        for number, piece in enumerate(self.pieces(example) if self.layers.attention else (), 1):
            if "picture" in piece.features and (path := piece.recordings[0].image):
                views.append(attention_view(number, path, self.read([piece], self.layers.patch_weights)[0].numpy()))
        return views

    def state(self) -> State:
        domains = [asdict(domain) for domain in self._domains]
        return {**super().state(), "widths": self._widths, "domains": domains}
