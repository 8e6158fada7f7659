"""One fold's InvaCogni."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

import numpy as np
import torch

from ....core import Example, FoldData, Labelled, State, Target, UserError, View
from ....core.training import Inputs, TrainedNetwork
from . import InvaCogni, Removal
from .domains import Domain
from .inputs import InputMaker
from .network import Adapter, Network
from .removal import reversal_weight
from .views import attention_view, domain_views


def fit(options: InvaCogni, data: FoldData) -> "FittedInvaCogni":
    people = data.train.originals().examples
    pieces = [piece for person in people for piece in person.by_recording()]
    widths = {name: rows.shape[1] for piece in pieces for name, rows in piece.features.items()}
    if lacking := options.encoders().keys() - widths.keys() - {"picture"}:
        raise UserError(f"None of a fold's training people has any {min(lacking)} to encode; check the corpus.")
    torch.manual_seed(data.seed)
    fitted = FittedInvaCogni(options, widths, [Domain.learn(column, people) for column in options.domains], data.target)
    for name, encoder in fitted.layers.encoders.items():
        if isinstance(encoder, Adapter):
            encoder.standardise_by(np.stack([p.features[name].mean(axis=0) for p in pieces if name in p.features]))
    fitted.data = data
    return fitted.learn(data)


class FittedInvaCogni(TrainedNetwork):
    """`data` is what it was fitted on. A restored model has none, and so no views of a fold."""

    data: FoldData | None = None

    def __init__(
        self, options: InvaCogni, widths: Mapping[str, int], domains: Sequence[Domain], target: Target
    ) -> None:
        self.layers = Network(options, widths, domains, target.outputs)
        self._options, self._domains, self._inputs = options, domains, InputMaker(options, widths, self.layers)
        super().__init__(self.layers, self._inputs, target)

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
                representations[removal] = fit(options.model_copy(update={"removal": removal}), again).represent(unseen)
        return [view for domain in self._domains for view in domain_views(domain, unseen, representations, data.seed)]

    def explain(self, example: Example) -> Sequence[View]:
        views = []
        for number, piece in enumerate(self.pieces(example) if self.layers.attention else (), 1):
            if "picture" in piece.features and (path := piece.recordings[0].image):
                views.append(attention_view(number, path, self.read([piece], self.layers.patch_weights)[0].numpy()))
        return views

    def state(self) -> State:
        domains = [asdict(domain) for domain in self._domains]
        return {**super().state(), "widths": dict(self._inputs.widths), "domains": domains}
