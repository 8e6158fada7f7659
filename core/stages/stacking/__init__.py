"""Joins models with one another and with covariates, by what each predicts for training people whom it has not seen."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from ...data.corpus import Participant
from ...data.targets import Target
from ...data.twins import find_twins
from ...statistics.splits import INNER_FOLDS, Splitter
from ...support.errors import UserError
from ..model import Example, Fitted, FoldData, Labelled, Model, State, Terms, predict
from ..schedule import Schedule
from ..views import View
from .blending import Blend, best_penalty, describe_blend, describe_regression, fit_blend
from .covariates import Covariate, columns_of

_FOLDS_FOR_A_NETWORK = 3
# A forest can give a class no chance at all, which has no logarithm.
_LEAST_CHANCE = 1e-3
_FEWEST_PEOPLE = 4


def inner_folds(group: Labelled, target: Target, seed: int, count: int = INNER_FOLDS) -> list[np.ndarray]:
    """For each fold, whether each example is held out. A person's visits, copies and twins stay together."""
    ids = [example.participant for example in group.examples]
    twins = find_twins([Participant(e.participant, tuple(e.recordings)) for e in group.originals().examples])
    splitter = Splitter(dict(zip(ids, group.labels.tolist(), strict=True)), target, seed, twins)
    return splitter.inner_folds(ids, count, (0,))


@dataclass(frozen=True)
class Stacking:
    """Fits and restores as a model does. A member that has found nothing gets no share, and the covariates remain.

    `features` gives the examples' name for each of a member's inputs, and `schedules` a member's own way to train.
    """

    members: Mapping[str, Model]
    covariates: Sequence[str] = ()
    features: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    schedules: Mapping[str, Schedule] = field(default_factory=dict)

    def spares_validation(self) -> bool:
        return False

    @property
    def folds(self) -> int:
        """Each member is fitted in this many inner folds, and then on everyone."""
        return _FOLDS_FOR_A_NETWORK if any(model.follows_schedule for model in self.members.values()) else INNER_FOLDS

    def describe(self, target: Target, *, alone: bool = False) -> str:
        """`alone` is for members that predict a constant, which leaves only the covariates."""
        return describe_regression(target) if alone else describe_blend(target, self.covariates, self.folds)

    def fit(self, data: FoldData) -> Fitted:
        people, target = data.whole.originals(), data.target
        if (count := len({example.person for example in people.examples})) < _FEWEST_PEOPLE:
            raise UserError(f"{count} training people are too few to join covariates or inputs; use a larger corpus.")
        covariates = [Covariate.learn(name, people.examples) for name in self.covariates]
        columns, labels = columns_of(covariates, people.examples), people.labels
        penalty = best_penalty(columns, labels, target, inner_folds(people, target, data.seed)) if covariates else 0.0
        signals = np.zeros((len(columns), target.outputs, len(self.members)))
        varies = np.zeros(len(self.members), dtype=bool)
        for step, held in enumerate(inner_folds(people, target, data.seed, self.folds)):
            unseen = people.take(np.flatnonzero(held)).examples
            members, centre = self._fit_members(data.without(unseen), covariates, penalty, step)
            signals[held] = own = self.signals(members, centre, unseen, target)
            varies |= np.ptp(own, axis=0).any(axis=0) | (len(unseen) == 1)
        # What a constant model predicts differs between the folds, which says nothing about anyone.
        signals *= varies
        places = {example.participant: place for place, example in enumerate(people.examples)}

        def without(left_out: np.ndarray) -> np.ndarray:
            # The inner folds' predictions are at hand, so only the blend is fitted again.
            rows = np.array([places[example.participant] for example in data.whole.examples])[left_out]
            kept = np.setdiff1d(np.arange(len(columns)), rows)
            blend = fit_blend(columns[kept], labels[kept], target, penalty, signals[kept])
            return blend.outputs(columns[rows], target, signals[rows])

        blend = fit_blend(columns, labels, target, penalty, signals)
        fitted = _Stack(self, target, covariates, blend, *self._fit_members(data, covariates, penalty, self.folds))
        fitted.without = without
        fitted.choices = {**fitted.choices, **({"covariates' penalty": penalty} if covariates else {})}
        return fitted

    def restore(self, state: State, target: Target) -> Fitted:
        members = {name: model.restore(state["models"][name], target) for name, model in self.members.items()}
        covariates = [Covariate(**own) for own in state["covariates"]]
        return _Stack(self, target, covariates, Blend(**state["blend"]), members, state["centre"])

    def signals(
        self, members: Mapping[str, Fitted], centre: float, examples: Sequence[Example], target: Target
    ) -> np.ndarray:
        """How far each member's prediction lies from the training mean, or its centred log-probabilities."""
        outputs = np.stack([predict(own, self.seen_by(name, examples), target) for name, own in members.items()], 2)
        if not target.classes:
            return outputs - centre
        logarithms = np.log(np.maximum(outputs, _LEAST_CHANCE))
        return logarithms - logarithms.mean(axis=1, keepdims=True)

    def seen_by(self, member: str, examples: Sequence[Example]) -> list[Example]:
        """With only the columns that the member itself asks for, and its features under its own names."""
        columns, names = {key: key for key in self.members[member].reads_attributes()}, self.features.get(member)

        def seen(held: Mapping[str, Any], wanted: Mapping[str, str] | None) -> Mapping[str, Any]:
            return held if wanted is None else {own: held[key] for own, key in wanted.items() if key in held}

        return [
            replace(
                e, attributes=seen(e.attributes, columns), features=seen(e.features, names), steps=seen(e.steps, names)
            )
            for e in examples
        ]

    def _fit_members(
        self, data: FoldData, covariates: Sequence[Covariate], penalty: float, step: int
    ) -> tuple[dict[str, Fitted], float]:
        """For a number, the members learn what the covariates leave unexplained. Also gives the mean of that."""
        target, people = data.target, data.whole.originals()
        sides = {side: group for side, group in vars(data).items() if isinstance(group, Labelled)}
        labels, members = {side: group.labels for side, group in sides.items()}, {}
        if not target.classes:
            slopes = fit_blend(columns_of(covariates, people.examples), people.labels, target, penalty).slopes[:, 0]
            for side, group in sides.items():
                labels[side] = target.on_scale(group.labels - columns_of(covariates, group.examples) @ slopes)

        def report(share: float, detail: str) -> None:
            data.report((step + share) / (self.folds + 1), f"fit {step + 1} of {self.folds + 1}, {detail}")

        for name, model in self.members.items():
            own = {side: Labelled(self.seen_by(name, group.examples), labels[side]) for side, group in sides.items()}
            schedule = self.schedules.get(name, data.schedule)
            members[name] = model.fit(replace(data, **own, schedule=schedule, report=report))
        return members, float(Labelled(data.whole.examples, labels["whole"]).originals().labels.mean())


@dataclass
class _Stack(Fitted):
    stacking: Stacking
    target: Target
    covariates: Sequence[Covariate]
    blend: Blend
    members: Mapping[str, Fitted]
    centre: float

    def __post_init__(self) -> None:
        self.curve = next(iter(self.members.values())).curve
        self.choices = {}
        for (name, member), share in zip(self.members.items(), self.blend.shares.tolist(), strict=True):
            self.choices |= {f"{name}'s {key}": own for key, own in {**member.choices, "share": share}.items()}
        counts = [member.parameters for member in self.members.values()]
        own = sum(array.size for array in vars(self.blend).values())
        self.parameters = None if None in counts else own + sum(filter(None, counts))

    def predict(self, examples: Sequence[Example]) -> np.ndarray:
        signals = self.stacking.signals(self.members, self.centre, examples, self.target)
        return self.blend.outputs(columns_of(self.covariates, examples), self.target, signals)

    def views(self, held_out: Sequence[Example]) -> Sequence[View]:
        kinds = [
            f"{one.name} is read as {'a number' if one.spread else f'{len(one.levels)} categories'}."
            for one in self.covariates
        ]
        shares = {f"Share of {name}": share for name, share in zip(self.members, self.blend.shares, strict=True)}
        about = "A share multiplies what a model predicts, and is 0 where that did not help in the inner folds."
        blend = View("The blend", " ".join([*kinds, about]), measures=shares)
        if len(shares) == 1 and self.covariates:
            blend = View(
                "Covariates", " ".join([*kinds, f"The model has a share of {self.blend.shares[0]:.2f}.", about])
            )
        own = (member.views(self.stacking.seen_by(name, held_out)) for name, member in self.members.items())
        return [blend, *(view for views in own for view in views)]

    def explain(self, example: Example) -> Sequence[View]:
        note = "This explains the model's own part, before it is joined with the rest."
        own = (member.explain(*self.stacking.seen_by(name, [example])) for name, member in self.members.items())
        return [replace(view, text=f"{view.text} {note}".strip()) for views in own for view in views]

    def terms(self, examples: Sequence[Example]) -> Sequence[Terms]:
        return [
            replace(terms, weights=terms.weights * share)
            for (name, member), share in zip(self.members.items(), self.blend.shares, strict=True)
            for terms in member.terms(self.stacking.seen_by(name, examples))
        ]

    def cannot_read(self, example: Example) -> str | None:
        return next(filter(None, (member.cannot_read(example) for member in self.members.values())), None)

    def cautions(self, example: Example) -> Sequence[str]:
        own = [caution for member in self.members.values() for caution in member.cautions(example)]
        return [*own, *filter(None, (covariate.caution(example) for covariate in self.covariates))]

    def state(self) -> State | None:
        models = {name: member.state() for name, member in self.members.items()}
        own = {"covariates": [*map(asdict, self.covariates)], "blend": asdict(self.blend), "centre": self.centre}
        return None if None in models.values() else {"models": models, **own}
