"""Checks on models, which are fitted for an epoch on the openings of some synthetic interviews."""

import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from ...storage.cache import Cache
from ...storage.states import read_state, write_state
from ..data.targets import Target, numeric_target
from ..experiment.examples import make_examples
from ..experiment.extraction import Extraction
from ..experiment.fitting import predict
from ..experiment.progress import Progress
from ..recipes.recipe import Recipe
from ..recipes.registry import Registry
from ..stages.assessment import Assessment
from ..stages.kinds import CorpusFormat
from ..stages.model import Example, Fitted, FoldData, Labelled, Model
from ..stages.schedule import Schedule
from ..stages.stacking.ensemble import Ensemble
from ..stages.stage import Stage
from .expecting import Checks, expect, expect_same

_PEOPLE = 12
_UNSAVED = (
    "It cannot be saved: give the fitted model `state`, which may hold arrays and scikit-learn estimators, and the "
    "model `restore`."
)


def checks(stage: Stage, registry: Registry) -> Checks:
    # An ensemble's members are found only for a corpus, and each can be checked by itself.
    if not isinstance(stage, Model) or isinstance(stage, Ensemble):
        return {}
    task = stage.possible_tasks()[0]
    target = numeric_target(next(iter(registry.instruments)), registry.instruments.values())
    if task == "classification":
        target = Target(name="class", task=task, classes=(False, True))
    everyone = Labelled(_examples(stage, registry), np.arange(_PEOPLE) % 2.0)
    train, validation, test = everyone.take(range(6)), everyone.take(range(6, 9)), everyone.examples[9:]
    data = FoldData(train, validation, train + validation, target, Schedule(epochs=1), seed=0)

    @cache
    def first_fit() -> tuple[Fitted, np.ndarray]:
        return (fitted := stage.fit(data)), predict(fitted, test, target)

    def shape() -> None:
        totals = first_fit()[1].sum(axis=1)
        expect(not target.classes or np.allclose(totals, 1, atol=1e-4), "Its class probabilities must sum to 1.")

    def alone() -> None:
        fitted, outputs = first_fit()
        message = "A prediction depends on who else is predicted, so something is computed over the test people."
        expect_same(np.concatenate([predict(fitted, [example], target) for example in test]), outputs, message)

    def seeding() -> None:
        expect_same(
            predict(stage.fit(data), test, target), first_fit()[1], "The same `data.seed` gives other predictions."
        )

    def saving() -> None:
        fitted, outputs = first_fit()
        expect(state := fitted.state(), _UNSAVED)
        with tempfile.TemporaryDirectory() as folder:
            write_state(file := Path(folder) / "state", state or {})
            expect_same(
                predict(stage.restore(read_state(file), target), test, target),
                outputs,
                "Once restored, it predicts otherwise.",
            )

    return {"shape": shape, "alone and in a batch": alone, "seeding": seeding, "save and load": saving}


def _examples(model: Model, registry: Registry) -> list[Example]:
    path = next(iter(registry.synthetic_corpora.values()))
    reader = next(kind() for kind in registry.named(CorpusFormat).values() if kind().recognises(path))
    people = [
        replace(person, recordings=tuple(replace(own, turns=own.turns[:2]) for own in person.recordings))
        for person in reader.read(path).participants[:_PEOPLE]
    ]
    with tempfile.TemporaryDirectory() as folder:
        made = make_examples(Extraction(Cache(Path(folder)), Progress(lambda _: None)), Recipe(model=model), people, {})
    scores = (Assessment(score=n / _PEOPLE) if model.needs_llm() else None for n in range(_PEOPLE))
    return [replace(example, assessment=score) for (example,), score in zip(made.values(), scores, strict=True)]
