"""`auto` beside the best of its members, picked with hindsight: on the open corpora, and on shuffled labels."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ablatory.core.experiment.audit import shuffle
from ablatory.core.experiment.examples import Examples, make_examples
from ablatory.core.experiment.extraction import Extraction
from ablatory.core.experiment.fitting import fit_fold
from ablatory.core.experiment.plan import Plan
from ablatory.core.experiment.progress import Progress
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_run
from ablatory.core.statistics.differences import difference, paired_test
from ablatory.core.statistics.guessing import guess
from ablatory.core.statistics.metrics import LOWER_IS_BETTER
from ablatory.core.statistics.predictions import Predictions

from .inputs import Inputs
from .open_corpora import QUESTIONS, import_corpora

# Small corpora, so that a trial is cheap. One has a number to predict from words, and the other classes from voices.
_SHUFFLED = (("cinderella", "mmse"), ("minsk-als", "als"))
_TRIALS = 150


@dataclass(frozen=True)
class Problem:
    lab: Lab
    plan: Plan
    examples: Examples

    @classmethod
    def of(cls, lab: Lab, corpus: str, target: str) -> "Problem":
        plan = prepare_run(lab.workspace, "auto", corpus, {"target": target}).plans["auto"]
        extraction = Extraction(lab.workspace.cache, Progress(lambda _: None))
        return cls(lab, plan, make_examples(extraction, plan.recipe, plan.people, {}))

    def fitted(self) -> dict[str, Predictions]:
        """Those of `auto`, and of each member as it was fitted on all of a fold's training people."""
        stacking, by_fold = self.plan.recipe.learner(), []
        for fold in self.plan.folds:
            result = fit_fold(self.plan, fold, self.examples, self.lab.registry, lambda *_: None)
            tested, members = [self.examples[person][0] for person in fold.test], result.fitted.members.items()
            by_fold.append(
                {"auto": result.outputs} | {n: own.predict(stacking.seen_by(n, tested)) for n, own in members}
            )
        return {name: self.predictions([own[name] for own in by_fold]) for name in by_fold[0]}

    def predictions(self, by_fold: list[np.ndarray]) -> Predictions:
        plan = self.plan
        people = [person for fold in plan.folds for person in fold.test]
        numbers = np.array([[fold.number for fold in plan.folds for _ in fold.test]])
        guesses = np.array([plan.target.guess(own) for own in self._training_labels()])[numbers]
        truth, outputs = np.array([plan.values[one] for one in people]), plan.target.on_scale(np.vstack(by_fold))
        return Predictions(plan.target, people, truth, numbers, outputs[None], guesses, plan.division)

    def claims(self, own: Predictions) -> tuple[bool, bool]:
        """Whether it beats guessing, and whether it does that or has an r or AUC whose interval is above chance."""
        metric, (association, chance) = own.target.primary_metric, ("auc", 0.5) if own.target.classes else ("r", 0)
        medians = np.array([*map(np.median, self._training_labels())])[own.folds][..., None] + 0 * own.outputs
        beats = paired_test([(-1, guess(own, medians, metric)), (1, own)], metric, of_guessing=True).verdict == "better"
        return beats, beats or (own.metrics()[association]["low"] or chance) > chance

    def _training_labels(self) -> list[np.ndarray]:
        return [np.array([self.plan.values[one] for one in f.train + f.validation]) for f in self.plan.folds]


def figures(own: Predictions) -> str:
    metrics = own.metrics()
    return ", ".join(f"{name} {metrics[name]['value']:.3f}" for name in ("r", "mae", "auc", "uar") if name in metrics)


def measure(inputs: Inputs) -> Iterator[str]:
    lab = Lab(folder := inputs.workspace or inputs.scratch)
    import_corpora(lab, inputs, folder)
    for corpus, target in dict.fromkeys((question.corpus, question.target) for question in QUESTIONS):
        members = Problem.of(lab, corpus, target).fitted()
        auto, metric = members.pop("auto"), next(iter(members.values())).target.primary_metric
        pick = min if metric in LOWER_IS_BETTER else max
        best = pick(members, key=lambda name: members[name].metrics()[metric]["value"])
        verdict = difference(members[best], auto, metric).verdict
        yield f"{corpus}, {target}: {figures(auto)}; against {best} ({figures(members[best])}): {verdict}"
    for corpus, target in _SHUFFLED:
        problem, claims = Problem.of(lab, corpus, target), []
        for trial in range(_TRIALS):
            shuffled = replace(problem, plan=shuffle(problem.plan, trial))
            auto, *members = map(shuffled.claims, shuffled.fitted().values())
            claims.append([auto, np.any(members, axis=0)])
        (auto, auto_loosely), (picked, picked_loosely) = np.mean(claims, axis=0)
        yield (
            f"{corpus}, {target}, {_TRIALS} shuffles: auto beats guessing in {auto:.1%}, and does that or is above "
            f"chance in {auto_loosely:.1%}; the best of {len(members)} members in {picked:.1%} and {picked_loosely:.1%}"
        )
