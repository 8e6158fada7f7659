"""The leak audit: a run again in the leaky ways that are open to it, and every way with shuffled labels."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np

from ..data.visits import by_person
from ..recipes.registry import Registry
from ..stages.model import FoldData, Paper
from ..statistics.metrics import point_metrics
from ..statistics.splits import Fold
from .examples import Examples
from .fitting import fit, fit_fold, labelled, predict, rows_of
from .plan import Plan, most_of
from .progress import Progress

Figures = dict[str, float | None]


class Audit:
    def __init__(self, plan: Plan, shuffles: int, registry: Registry, progress: Progress) -> None:
        self._plan, self._registry, self._progress = plan, registry, progress
        self._shuffled = [shuffle(plan, draw) for draw in range(shuffles)]

    def copies(self) -> dict[str, int]:
        """Enough augmented copies for every variant."""
        plans = [self._plan, *self._shuffled]
        as_published = [plan.copies(sorted(plan.values)) for plan in plans] if self._plan.recipe.model.paper() else []
        return most_of([plan.copies_needed() for plan in plans] + as_published)

    def measure(self, examples: Examples) -> dict[str, Figures | None]:
        model = self._plan.recipe.model
        leaks = {
            "published": (paper := model.paper()) and partial(self._as_published, paper),
            "chosen_on_everyone": partial(self._in_folds, leaky=True) if model.chooses_features() else None,
        }
        self._progress.begin(
            "Auditing", len(self._shuffled) + (1 + len(self._shuffled)) * sum(map(bool, leaks.values()))
        )
        figures: dict[str, Figures | None] = {}
        figures["honest_shuffled"] = _mean(self._in_folds(plan, examples) for plan in self._shuffled)
        for name, leak in leaks.items():
            figures[name] = leak and leak(self._plan, examples)
            figures[f"{name}_shuffled"] = leak and _mean(leak(plan, examples) for plan in self._shuffled)
        return figures

    def _in_folds(self, plan: Plan, examples: Examples, *, leaky: bool = False) -> Figures:
        everyone = labelled(plan, examples, sorted(plan.values), {}) if leaky else None

        def outputs(fold: Fold) -> np.ndarray:
            done = plan.folds.index(fold) / len(plan.folds)
            self._progress.report(done, "chosen on everyone" if leaky else "on shuffled labels")
            return fit_fold(plan, fold, examples, self._registry, lambda *_: None, everyone).outputs

        made = plan.blank().refitted(plan.folds, outputs)
        self._progress.advance()
        return _mean([point_metrics(plan.target, made.truth, made.outputs, made.folds)])

    def _as_published(self, paper: Paper, plan: Plan, examples: Examples) -> Figures:
        everyone = labelled(plan, examples, sorted(plan.values), plan.copies(sorted(plan.values)))
        honest = [rows_of(plan, fold, examples) for fold in plan.folds]
        splits, figures = paper.split(everyone, honest, plan.target, plan.recipe.seed), []
        for index, rows in enumerate(splits):
            self._progress.report(index / len(splits), "as published")
            data = FoldData(
                rows.train, rows.validation, rows.train, plan.target, plan.recipe.train, plan.recipe.seed + index
            )
            outputs = predict(fit(plan.recipe, data, self._registry)[0], rows.test.examples, plan.target)
            figures.append(point_metrics(plan.target, rows.test.labels, outputs[None]))
        self._progress.advance()
        return _mean(figures)


def shuffle(plan: Plan, draw: int) -> Plan:
    """The same people with their labels dealt out afresh, and folds made for those labels unless a file gave them.

    A person gets the whole course of another, so that their visits are as alike as before: a leak feeds on that.
    """
    known = sorted((person for person in plan.people if person.id in plan.values), key=lambda person: person.id)
    people = list(by_person(known).values())
    givers = np.random.default_rng([plan.recipe.seed, draw]).permutation(len(people))
    pairs = (pair for own, giver in zip(people, givers, strict=True) for pair in zip(own, cycle(people[giver])))
    values = {visit.id: plan.values[given.id] for visit, given in pairs}
    return replace(plan, values=values, stored=plan.stored if plan.recipe.folds_file else ())


def _mean(figures: Iterable[Mapping[str, float | None]]) -> Figures:
    rows = list(figures)
    defined = {name: [v for row in rows if (v := row[name]) is not None and np.isfinite(v)] for name in rows[0]}
    return {name: float(np.mean(values)) if values else None for name, values in defined.items()}
