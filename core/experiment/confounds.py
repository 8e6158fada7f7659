"""What can pass for speech: who the people are, where and when they were recorded, and how much they said."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..data.corpus import Label, Participant
from ..data.targets import label_names, show_label
from ..data.visits import count_people
from ..data.words import words_in
from ..recipes.registry import Registry
from ..stages.model import Example
from ..stages.stacking.blending import as_outputs, fit_blend
from ..stages.stacking.covariates import Covariate, columns_of
from ..statistics.intervals import FOR_FITTING
from ..statistics.metrics import person_numbers, point_metrics
from ..statistics.predictions import Predictions
from ..statistics.splits import Fold
from .giveaways import giving_away
from .plan import Plan

# No value tells a site from a diagnosis, so a corpus's own columns are known by a word of their names.
_NAMES = re.compile(
    r"(?<![a-z])(age|sex|gender|language|educ[a-z]*|schooling|site|clinic|cent(er|re)|hospital|country|interviewer|"
    r"device|microphone|visit|wave)(?![a-z])"
)
_PENALTY = 1.0
_PEOPLE_A_BAND, _MOST_BANDS, _PEOPLE_A_FOLD = 12, 10, 5
METHOD = (
    "Each confound was fitted alone on the run's own folds, by a ridge regression (logistic for classes) on its "
    "categories, or on its value and its square. The strongest, by r or AUC, is reported. Whether the run tells more "
    "was tested by the covariance of its predictions with the outcome, once the fold, any covariates and that "
    f"confound, also in up to {_MOST_BANDS} bands, had been regressed out of both (a t-test over people, with its "
    f"variance multiplied by {FOR_FITTING} under cross-validation)."
)

# One or more columns, each with the value of everyone who has one.
Confound = Sequence[Mapping[str, Label]]


def confounds_of(plan: Plan, registry: Registry) -> dict[str, Confound]:
    """Those that differ among the plan's people, by a name that can stand in a sentence."""
    people, labels = plan.people, label_names(one.labels for one in plan.people)
    giveaways = giving_away(plan.target.name, labels, registry.instruments.values())
    names = [name for name in labels if _NAMES.search(name) and name not in giveaways]
    words = {one.id: sum(len(words_in(t.text)) for t in one.turns if t.role == "participant") for one in people}
    audio = {one.id: [own.audio for own in one.recordings if own.audio] for one in people}
    found: dict[str, Confound] = {
        **{name: [_labelled(people, name)] for name in names},
        "the visit": [{one.id: one.place for one in people}],
        "the number of turns": [{one.id: sum(turn.role == "participant" for turn in one.turns) for one in people}],
        "length": [
            {person: float(np.log1p(count)) for person, count in words.items()},
            {person: float(np.log1p(sum(file.seconds for file in files))) for person, files in audio.items()},
        ],
        "the recording's format": [{person: files[0].format() for person, files in audio.items() if files}],
    }
    return {name: usable for name, columns in found.items() if (usable := [*filter(_can_be_learned, columns)])}


def predicted_by(confound: Confound, plan: Plan, like: Predictions) -> Predictions:
    """On the plan's folds, in as many repeats as `like` has."""
    examples = dict(zip(plan.places, _examples(confound, [*plan.places]), strict=True))

    def outputs(fold: Fold) -> np.ndarray:
        known, asked = ([examples[person] for person in side] for side in (fold.learners, fold.test))
        covariates = [Covariate.learn(str(number), known) for number in range(len(confound))]
        labels = np.array([plan.values[person] for person in fold.learners])
        blend = fit_blend(columns_of(covariates, known), labels, plan.target, _PENALTY)
        return plan.target.on_scale(blend.outputs(columns_of(covariates, asked), plan.target))

    return like.refitted(plan.folds, outputs)


def strongest_first(confounds: Mapping[str, Confound], plan: Plan, like: Predictions) -> dict[str, Predictions]:
    """Each one's predictions in the first repeat."""
    first = replace(like, folds=like.folds[:1], outputs=like.outputs[:1], guesses=like.guesses[:1], chances=None)
    made = {name: predicted_by(own, plan, first) for name, own in confounds.items()}

    def strength(name: str) -> float:
        figures = point_metrics(plan.target, first.truth, made[name].outputs, first.kept_apart)
        return np.nan_to_num(figures[plan.target.association_metric], nan=-1)

    return {name: made[name] for name in sorted(made, key=strength, reverse=True)}


def beyond(confound: Confound, plan: Plan, scored: Predictions) -> dict[str, Any]:
    """Whether a run `adds` to the confound and to its own covariates, and the share of its signal that they `explain`.

    A run that merely fails to beat a confound may still know something else, so this asks what is left without it.
    """
    from scipy.special import stdtrit

    held = [*confound, *(_labelled(plan.people, name) for name in plan.recipe.covariates)]
    columns = np.hstack([_flexible(column, scored.people) for column in held])
    whole, left = (_products(own, scored) for own in (columns[:, :0], columns))
    people = len(left)
    # The columns take up some of the people's freedom.
    freedom = max(people - 1 - int(np.linalg.matrix_rank(columns)), 1)
    error = np.sqrt(left.var() / freedom * (FOR_FITTING if scored.division.takes_turns else 1))
    return {
        "adds": bool(left.mean() > max(stdtrit(freedom, 0.975) * error, 1e-9 * abs(whole.mean()), 1e-20)),
        "explain": float(np.clip(1 - left.mean() / whole.mean(), 0, 1)) if whole.mean() > 1e-20 else 0.0,
    }


def _products(columns: np.ndarray, scored: Predictions) -> np.ndarray:
    """For each person, their label times their prediction, with the fold and the columns regressed out of both."""
    truth, products = as_outputs(scored.truth, scored.target), []
    for folds, outputs in zip(scored.folds, scored.outputs, strict=True):
        numbers = np.unique(folds)
        by_fold = folds[:, None] == (numbers if len(numbers) * _PEOPLE_A_FOLD <= len(folds) else numbers[:0])
        design, both = np.column_stack([np.ones(len(folds)), by_fold, columns]), np.hstack([truth, outputs])
        of_truth, of_outputs = np.hsplit(both - design @ np.linalg.lstsq(design, both)[0], 2)
        products.append((of_truth * of_outputs).sum(axis=1))
    return np.bincount(person_numbers(scored.people), np.mean(products, axis=0))


def _flexible(column: Mapping[str, Label], people: Sequence[str]) -> np.ndarray:
    """A number also comes in bands, since a label may step with age and not merely slope."""
    examples = _examples([column], people)
    covariate = Covariate.learn("0", examples)
    columns = covariate.columns(examples)
    if not covariate.spread:
        return columns
    bands = min(count_people(people) // _PEOPLE_A_BAND, _MOST_BANDS)
    edges = np.quantile(columns[:, 0], np.linspace(0, 1, bands + 1)[1:-1])
    return np.hstack([columns, columns[:, :1] > edges])


def _labelled(people: Sequence[Participant], name: str) -> dict[str, Label]:
    column = {one.id: one.labels[name] for one in people if name in one.labels}
    is_text = any(isinstance(value, str) for value in column.values())
    return {person: show_label(value) for person, value in column.items()} if is_text else column


def _can_be_learned(column: Mapping[str, Label]) -> bool:
    values = set(column.values())
    return len(values) > 1 and sum(isinstance(value, str) for value in values) <= max(2, count_people(column) // 2)


def _examples(confound: Confound, people: Sequence[str]) -> list[Example]:
    return [
        Example(person, attributes={str(number): own[person] for number, own in enumerate(confound) if person in own})
        for person in people
    ]
