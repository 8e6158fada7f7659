"""A run's markers, which are the features that its encoders name: against the target, and for one person."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ....storage.records import Person, Run
from ...data.corpus import Label
from ...data.targets import Target, label_names, show_label
from ...data.visits import count_people, count_visits, person_of
from ...experiment.giveaways import giving_away
from ...stages.stacking.covariates import are_categories
from ...statistics.differences import Difference, holm
from ...statistics.divisions.evidence import ALPHA
from ...support.errors import UserError, unknown
from ...workspace import Workspace
from ...workspace.account import account_of
from ...workspace.cases import meaning_of
from ...workspace.results import is_synthetic, target_of
from .regression import FEWEST_PEOPLE, Slope, slopes


@dataclass(frozen=True)
class Measurements:
    """`values` has a row for each of `ids`, and a column for each marker. NaN could not be measured."""

    meanings: dict[str, str]
    ids: list[str]
    values: np.ndarray


@dataclass(frozen=True)
class Association:
    """The change in a marker for each point of the target, or from the first class to `group`.

    `p` is corrected for the number of markers, and the slope's own p and interval are not.
    """

    marker: str
    meaning: str
    group: str | None
    people: int
    visits: int | None
    slope: Slope
    p: float | None = None

    @property
    def verdict(self) -> str:
        if self.p is None or self.p >= ALPHA or not self.slope.value:
            return "not tested" if self.p is None else "cannot tell"
        return "higher" if self.slope.value > 0 else "lower"

    @property
    def standardised(self) -> dict[str, float | None]:
        ends = {key: getattr(self.slope, key) for key in ("value", "low", "high")}
        return {key: end if end is None else end * self.slope.scale for key, end in ends.items()}

    def to_document(self) -> dict[str, Any]:
        return {
            **{key: getattr(self, key) for key in ("marker", "group", "people", "visits")},
            **{key: getattr(self.slope, key) for key in ("value", "low", "high")},
            **{f"standardised_{key}".removesuffix("_value"): end for key, end in self.standardised.items()},
            "p_uncorrected": self.slope.p,
            "p": self.p,
            "verdict": self.verdict,
            "reason": self.slope.reason,
        }


@dataclass(frozen=True)
class Markers:
    """`used` holds the rows that were tested, and `truth` their encoded target.

    `covariates` gives each one's number of categories, or 0 for a number. `choices` are the labels that could be one.
    `left_out` counts the people who lost a row, by the reason.
    """

    target: Target
    associations: list[Association]
    covariates: dict[str, int]
    choices: list[str]
    left_out: dict[str, int]
    used: Measurements
    truth: np.ndarray
    synthetic: bool

    @property
    def family(self) -> int:
        return sum(one.p is not None for one in self.associations)


@dataclass(frozen=True)
class Standing:
    """`percentile` is the share of the `people` others below `value`. Nine in ten of them lie from `low` to `high`."""

    marker: str
    meaning: str
    value: float | None
    people: int
    percentile: float | None = None
    low: float | None = None
    median: float | None = None
    high: float | None = None


def load_measurements(workspace: Workspace, run: Run) -> Measurements:
    by_encoder = workspace.runs.marker_names(run.id)
    if not by_encoder:
        remedy = "wait for it" if run.is_active else "launch one whose encoder names its features"
        raise UserError(f"Run {run.id} has no markers; {remedy}.")
    meanings = {
        f"{encoder}: {name}" if len(by_encoder) > 1 else name: meaning
        for encoder, own in by_encoder.items()
        for name, meaning in own.items()
    }
    rows = workspace.runs.measurements(run.id)
    values = np.array([row.values for row in rows], dtype=float).reshape(len(rows), len(meanings))
    return Measurements(meanings, [row.participant for row in rows], values)


def associate(workspace: Workspace, run: Run, covariates: Sequence[str] = (), reference: str | None = None) -> Markers:
    """Classes are set against the `reference`, or else against the best off."""
    measured, target = load_measurements(workspace, run), _reference_first(workspace, run, reference)
    roster = {person.id: person for person in workspace.corpora.people(run.corpus_id)}
    names = label_names(person.labels for person in roster.values())
    instruments = account_of(run).instruments
    giveaways = giving_away(target.name, names, instruments)
    items = {key for one in instruments for key in one.item_labels}
    for name in (covariates := list(dict.fromkeys(covariates))):
        if name not in names:
            raise unknown("label", name, names)
        if name in giveaways:
            raise UserError(f"'{name}' is the target or a part of it, so it cannot be a covariate; choose another.")
    reasons = {one: _why_left_out(roster[one], [target.name, *covariates]) for one in measured.ids}
    kept = [at for at, one in enumerate(measured.ids) if not reasons[one]]
    used = Measurements(measured.meanings, [measured.ids[at] for at in kept], measured.values[kept])
    labels = [roster[one].labels for one in used.ids]
    truth = np.array([target.encode(own[target.name]) for own in labels])
    coded = {name: _coded([own[name] for own in labels], count_people(used.ids)) for name in covariates}
    design = np.column_stack([np.empty((len(kept), 0)), *(columns for columns, _ in coded.values())])
    associations = _corrected(_associations(used, target, truth, design))
    kinds = {name: categories for name, (_, categories) in coded.items()}
    choices = [name for name in names if name not in giveaways and name not in items]
    left_out = {why: count_people(one for one in reasons if reasons[one] == why) for why in reasons.values() if why}
    return Markers(target, associations, kinds, choices, left_out, used, truth, is_synthetic(workspace, run))


def stand(workspace: Workspace, run: Run, participant: str) -> list[Standing]:
    """Among the run's other people, less an official test split. Each of them counts once, whatever their visits."""
    measured = load_measurements(workspace, run)
    if participant not in measured.ids:
        raise UserError(f"Run {run.id} has no markers for this participant; choose a run that they took part in.")
    reserved = {person.id for person in workspace.corpora.people(run.corpus_id) if person.split == "test"}
    ids, own = measured.ids, measured.values[measured.ids.index(participant)].tolist()
    others = [at for at, one in enumerate(ids) if one not in reserved and person_of(one) != person_of(participant)]
    owners = _owners([ids[at] for at in others])
    markers = zip(measured.meanings.items(), own, measured.values[others].T, strict=True)
    return [_standing(name, meaning, value, column, owners) for (name, meaning), value, column in markers]


def _standing(marker: str, meaning: str, value: float, others: np.ndarray, owners: np.ndarray) -> Standing:
    known, is_measured = np.isfinite(others), np.isfinite(value)
    visits = np.bincount(owners[known])
    standing = Standing(marker, meaning, value if is_measured else None, int(np.count_nonzero(visits)))
    if standing.people < FEWEST_PEOPLE:
        return standing
    others, weights = others[known], 1 / visits[owners[known]]
    low, median, high = np.quantile(others, [0.05, 0.5, 0.95], weights=weights, method="inverted_cdf").tolist()
    below = float(np.average(50 + 50 * np.sign(value - others), weights=weights)) if is_measured else None
    return replace(standing, percentile=below, low=low, median=median, high=high)


def _why_left_out(person: Person, needed: Sequence[str]) -> str | None:
    if person.split == "test":
        return "in the official test split"
    return next((f"with no {name}" for name in needed if name not in person.labels), None)


def _reference_first(workspace: Workspace, run: Run, reference: str | None) -> Target:
    target, order = target_of(run), meaning_of(workspace, run).order
    if reference and reference not in order:
        raise unknown("class", reference, order)
    places = [target.group_names.index(name) for name in sorted(order, key=lambda name: name != reference)]
    return target.model_copy(update={"classes": tuple(target.classes[at] for at in places)})


def _coded(values: Sequence[Label], people: int) -> tuple[np.ndarray, int]:
    """A number as it is, and categories, told apart as a model's covariates are, as flags, with how many they are."""
    if not values or not are_categories(values, people):
        return np.array(values, dtype=float)[:, None], 0
    categories, places = np.unique([*map(show_label, values)], return_inverse=True)
    return np.eye(len(categories))[places], len(categories)


def _owners(ids: Sequence[str]) -> np.ndarray:
    return np.unique([*map(person_of, ids)], return_inverse=True)[1]


def _associations(used: Measurements, target: Target, truth: np.ndarray, design: np.ndarray) -> list[Association]:
    columns = np.eye(target.outputs)[truth.astype(int)][:, 1:] if target.classes else truth[:, None]
    groups = target.group_names[1:] if target.classes else [None]
    owners, has_visits, found = _owners(used.ids), count_visits(used.ids), []
    for (name, meaning), marker in zip(used.meanings.items(), used.values.T, strict=True):
        known = np.isfinite(marker)
        counts = (len(set(owners[known].tolist())), int(known.sum()) if has_visits else None)
        own = slopes(marker[known], columns[known], design[known], owners[known], classes=bool(target.classes))
        found += [Association(name, meaning, group, *counts, slope) for group, slope in zip(groups, own, strict=True)]
    return found


def _corrected(associations: Sequence[Association]) -> list[Association]:
    """The strongest evidence comes first."""
    tested = sorted((one for one in associations if one.slope.p is not None), key=lambda one: one.slope.p or 0)
    adjusted = holm([Difference("", p=one.slope.p) for one in tested])
    corrected = [replace(one, p=gap.p) for one, gap in zip(tested, adjusted, strict=True)]
    return corrected + [one for one in associations if one.slope.p is None]
