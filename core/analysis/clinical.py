"""A finished run, read as a screening test and as a measurement."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from ...storage.records import UNCHECKED, FittedFold, Run
from ..data.targets import Target
from ..statistics import clinical
from ..statistics.clinical import Agreement, Calibration, DecisionCurve, PrecisionRecall
from ..statistics.metrics import TITLES, Estimate
from ..statistics.predictions import Predictions
from ..statistics.screening import AGREEMENT, CHANCE, FLAGGED, IDEALS, SCORE, SCREENING, expit
from ..statistics.screening.thresholds import Condition, Rule, conditions_of
from ..statistics.subgroups import Breakdown, break_down
from ..support.errors import UserError
from ..workspace import Workspace
from ..workspace.cases import Case, find_condition, meaning_of, offered_conditions
from ..workspace.results import load_predictions

_NO_CASE = "The names of the classes of {} do not say who is a case"


@dataclass(frozen=True)
class Screening:
    """The run as a test for one condition, which `case` names and `title` says in words. `cases` counts rows.

    `at_threshold` holds the figures at each fold's own threshold, which `thresholds` lists, and `at_fixed` those at
    the cut-off itself or at a probability of a half. `chosen` folds chose theirs, and the others use the fixed one.
    Without probabilities there is no calibration and no decision curve.
    """

    case: str
    title: str
    cases: int
    thresholds: list[float]
    chosen: int
    fixed_threshold: float
    at_threshold: dict[str, Estimate]
    at_fixed: dict[str, Estimate]
    precision_recall: PrecisionRecall
    calibration: Calibration | None
    decision_curve: DecisionCurve | None


@dataclass(frozen=True)
class ClassRow:
    """A row of the confusion matrix. `predicted` counts its `rows` by their predicted class, in a mean repeat."""

    name: str
    rows: int
    recall: Estimate
    predicted: dict[str, float]


@dataclass
class ClinicalFigures:
    """`metrics` gathers every figure by which runs can be compared, and `guessing` what chance scores on each.

    `conditions` has the title of each case that could be asked for. A number has `agreement`, and in `points` the mean
    and the difference of each prediction and its truth, in no person's order. `notes` must go wherever the figures go.
    """

    target: str
    people: int
    rows: int
    conditions: dict[str, str]
    metrics: dict[str, Estimate] = field(default_factory=dict)
    guessing: dict[str, Estimate] = field(default_factory=dict)
    screening: Screening | None = None
    agreement: Agreement | None = None
    points: list[tuple[float, float]] = field(default_factory=list)
    subgroups: list[Breakdown] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    classes: list[ClassRow] = field(default_factory=list)

    def to_document(self) -> dict[str, Any]:
        """Without the points, from which people's labels could be worked out."""
        return {key: value for key, value in asdict(self).items() if key != "points"}


@dataclass(frozen=True)
class Screened:
    """`predictions` are as the screening metrics take them. `thresholds` has None for a fold that chose none.

    `applied` is the threshold that each row of each repeat was held against. `raw` says that some fold's
    probabilities are its model's own.
    """

    condition: Condition
    predictions: Predictions
    thresholds: list[float | None]
    applied: np.ndarray
    raw: bool

    @property
    def has_chances(self) -> bool:
        return bool(np.isfinite(self.predictions.outputs[..., CHANCE]).all())

    def guessing(self, metric: str) -> Estimate:
        own = self.predictions
        return clinical.measure(metric, own.truth, clinical.guessing(own.truth, own.outputs[..., FLAGGED]), own.people)

    def caveats(self, metrics: Collection[str] = SCREENING) -> list[str]:
        said, fixed, folds = [], self.thresholds.count(None), len(self.thresholds)
        if fixed and set(metrics) & {*clinical.AT_A_THRESHOLD}:
            said.append(
                f"In {fixed} of {folds} folds no threshold was chosen, so the fixed one of "
                f"{self.condition.fixed_threshold:g} is used. A fold chooses none if its training people hold too few "
                "cases, or if its model is constant, too slow to fit again, or was fitted elsewhere or by an earlier "
                "release."
            )
        if not self.has_chances and set(metrics) - {*clinical.AT_A_THRESHOLD, "average_precision"}:
            said.append("Its folds hold no probabilities of being a case, so it has no calibration or net benefit.")
        if self.raw and set(metrics) - {*clinical.AT_A_THRESHOLD, "average_precision"}:
            said.append("The probabilities are the model's own, and were not calibrated inside its folds.")
        return said


def clinical_metrics(target: Target) -> list[str]:
    """The names of those that the target has."""
    return [*(SCREENING if conditions_of(target) else ()), *(() if target.classes else AGREEMENT)]


def screen(scored: Predictions, folds: Sequence[FittedFold], condition: Condition) -> Screened:
    """Each test person is flagged, and given a probability, by the rule of their own fold."""
    if condition.more:
        return _screen_together(scored, folds, condition)
    stored = {(fold.repeat, fold.fold): fold.rules.get(condition.name) for fold in folds}
    output, thresholds = condition.output(scored.outputs), []
    outputs, applied = np.full((*output.shape, 3), np.nan), np.zeros(output.shape)
    outputs[..., SCORE] = condition.direction * output
    for repeat, numbers in enumerate(scored.folds):
        for number in np.unique(numbers).tolist():
            own, rule = (repeat, numbers == number), (found := stored.get((repeat, number))) and Rule(**found)
            thresholds.append(chosen := rule.threshold if rule else None)
            applied[own] = condition.fixed_threshold if chosen is None else chosen
            outputs[*own, FLAGGED] = condition.reaches(output[own], applied[own])
            if condition.target.classes:
                outputs[*own, CHANCE] = condition.output(scored.probabilities[own])
            elif rule:
                outputs[*own, CHANCE] = expit(rule.intercept + rule.slope * condition.score(output[own]))
    raw = bool(condition.target.classes) and not all(rule and rule.get("calibrates") for rule in stored.values())
    return Screened(condition, _as_a_test(scored, condition, outputs), thresholds, applied, raw)


def _screen_together(scored: Predictions, folds: Sequence[FittedFold], condition: Condition) -> Screened:
    """Several classes' probabilities add up, and are held against the share of cases among the training people."""
    raw = screen(scored, folds, replace(condition, more=())).raw
    risks, shares = condition.output(scored.probabilities), condition.output(scored.guesses)
    applied = np.full_like(risks, condition.fixed_threshold) if raw else shares
    chosen = [float(shares[fold.repeat][scored.folds[fold.repeat] == fold.fold][:1].sum()) for fold in folds]
    outputs = np.stack([condition.output(scored.outputs), risks >= applied, risks], axis=-1)
    thresholds = [None if raw else own for own in chosen]
    return Screened(condition, _as_a_test(scored, condition, outputs), thresholds, applied, raw)


def _as_a_test(scored: Predictions, condition: Condition, outputs: np.ndarray) -> Predictions:
    target = Target(name=condition.title, task="classification", classes=(False, True))
    cases = condition.cases(scored.truth).astype(float)
    return replace(scored, target=target, truth=cases, outputs=outputs, chances=None)


def _confusion(workspace: Workspace, run: Run, scored: Predictions) -> list[ClassRow]:
    """In the classes' own order. A number has none."""
    places = {name: scored.target.group_names.index(name) for name in meaning_of(workspace, run).order}
    decided, rows = scored.target.decide(scored.outputs), []
    for name, place in places.items():
        theirs = scored.truth == place
        recall = clinical.accuracy(theirs, decided == place, *_sample(scored))["sensitivity"]
        counts = {other: float((decided[:, theirs] == at).sum(axis=1).mean()) for other, at in places.items()}
        rows.append(ClassRow(name, int(theirs.sum()), recall, counts))
    return rows


def screening_records(predictions: Predictions, folds: Sequence[FittedFold]) -> list[dict[str, Any]]:
    """For each of `predictions.records()`, its threshold, flag and risk at every cut-off or for every class."""
    rows, classes = [{} for _ in range(predictions.folds.size)], predictions.target.classes
    for condition in conditions_of(predictions.target):
        screened = screen(predictions, folds, condition)
        name, outputs = classes[int(condition.value)] if classes else condition.name, screened.predictions.outputs
        columns = (screened.applied, outputs[..., FLAGGED], outputs[..., CHANCE])
        for row, threshold, flag, risk in zip(rows, *(own.ravel().tolist() for own in columns), strict=True):
            row[f"threshold_{name}"], row[f"flag_{name}"] = threshold, bool(flag)
            row[f"risk_{name}"] = risk if np.isfinite(risk) else None
    return rows


def judge(
    workspace: Workspace, run: Run, scored: Predictions, metric: str, case: Case
) -> tuple[Run, Predictions | None, list[str]]:
    """The run with this clinical metric among its own, the predictions as it reads them, and notes to go with it."""
    if metric not in clinical_metrics(scored.target):
        return run, None, []
    if metric in SCREENING:
        if not (condition := find_condition(workspace, run, case)):
            cause = _NO_CASE.format(scored.target.name)
            raise UserError(f"{cause}; say so in a run's clinical figures.", typed="--case CLASS")
        screened = screen(scored, workspace.runs.folds(run.id), condition)
        scored, guessed, notes = screened.predictions, screened.guessing(metric), screened.caveats([metric])
        notes = [f"Someone is a case when {condition.title}.", *(f"{run.name}: {note}" for note in notes)]
    else:
        guessed, notes = clinical.measure(metric, scored.truth, scored.guesses, scored.people), []
    if metric in IDEALS:
        notes.append(f"{TITLES[metric]} is best at {IDEALS[metric]:g}, so differences are of the distance from that.")
    metrics = (run.metrics or {}) | {metric: clinical.measure(metric, scored.truth, scored.outputs, *_sample(scored))}
    return replace(run, metrics=metrics, guessing=(run.guessing or {}) | {metric: guessed}), scored, notes


def clinical_figures(workspace: Workspace, run: Run, case: Case = None) -> ClinicalFigures:
    if not run.metrics:
        raise UserError(f"Run {run.id} has no metrics, and so no clinical figures; choose a run that was scored.")
    scored = load_predictions(workspace, run).scored()
    target, condition = scored.target, find_condition(workspace, run, case)
    labels = {person.id: person.labels for person in workspace.corpora.people(run.scored_corpus_id)}
    found = ClinicalFigures(target.name, scored.person_count, len(scored.truth), offered_conditions(workspace, run))
    found.classes, notes = _confusion(workspace, run, scored), found.notes
    if condition:
        screened = screen(scored, workspace.runs.folds(run.id), condition)
        found.screening = test = _screening(scored, screened)
        found.metrics = test.at_threshold | {"average_precision": test.precision_recall.average_precision}
        if (line := test.calibration) and (decisions := test.decision_curve):
            found.metrics |= {"calibration_slope": line.slope, "calibration_intercept": line.intercept}
            found.metrics |= {"brier": line.brier, "net_benefit": decisions.mean}
        found.guessing = {name: screened.guessing(name) for name in found.metrics}
        others = {person: {key: own[key] for key in own if key != target.name} for person, own in labels.items()}
        found.subgroups = break_down(screened.predictions, others, [*found.metrics])
        notes += screened.caveats()
        if test.cases in (0, found.rows):
            who = "everyone" if test.cases else "nobody"
            notes.append(f"Of the people who were scored, {who} is a case, so most figures are undefined.")
        if (classes := len(target.classes)) > 1 + len(condition.positions):
            notes.append(f"There are {classes} classes, so {condition.name} is read against all the others.")
    elif target.classes:
        notes.append(f"{_NO_CASE.format(target.name)}. Choose the case once, and it is kept with the corpus.")
    else:
        notes.append(f"{target.name} has no cut-off, so nobody is a case, and only agreement is measured.")
    if not target.classes:
        found.agreement = clinical.agreement(scored.truth, scored.outputs[..., 0], *_sample(scored))
        for name in AGREEMENT:
            found.metrics[name] = getattr(found.agreement, name)
            found.guessing[name] = clinical.measure(name, scored.truth, scored.guesses, scored.people)
        found.subgroups += break_down(scored, labels, [*AGREEMENT])
        pairs = zip(scored.decisions().tolist(), scored.truth.tolist(), strict=True)
        found.points = sorted(((predicted + truth) / 2, predicted - truth) for predicted, truth in pairs)
    notes += [f"Another tool made these predictions, and they are {UNCHECKED}."] * run.is_imported
    return found


def _sample(scored: Predictions) -> tuple[list[str], bool]:
    return scored.people, scored.division.takes_turns


def _screening(scored: Predictions, screened: Screened) -> Screening:
    condition, cases, outputs = screened.condition, screened.predictions.truth, screened.predictions.outputs
    sample, fixed = _sample(scored), condition.fixed_threshold
    return Screening(
        case=condition.name,
        title=condition.title,
        cases=int(cases.sum()),
        thresholds=[fixed if own is None else own for own in screened.thresholds],
        chosen=len(screened.thresholds) - screened.thresholds.count(None),
        fixed_threshold=round(fixed, 12),
        at_threshold=clinical.accuracy(cases, outputs[..., FLAGGED], *sample),
        at_fixed=clinical.accuracy(cases, condition.reaches(condition.output(scored.outputs), fixed), *sample),
        precision_recall=clinical.precision_recall(cases, outputs[..., SCORE], *sample),
        calibration=clinical.calibration(cases, outputs[..., CHANCE], *sample) if screened.has_chances else None,
        decision_curve=clinical.decision_curve(cases, outputs[..., CHANCE], *sample) if screened.has_chances else None,
    )
