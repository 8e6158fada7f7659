"""Several runs side by side, each measured against the first."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import prod
from pathlib import PureWindowsPath
from statistics import fmean
from typing import Any

import numpy as np

from ...storage.records import Study
from ..catalogue import corpus_by_id
from ..data.targets import Target
from ..experiment.provenance import version_of
from ..stages.kinds import Transcriber
from ..statistics.differences import Difference, difference, holm
from ..statistics.factorial import Effect, Grid, effects
from ..statistics.metrics import TITLES
from ..statistics.predictions import Predictions
from ..statistics.screening import CLINICAL, SCREENING
from ..statistics.two_targets import Specificity, across_targets, scale_free_metric, specificity
from ..support.errors import UserError, shortlist, unknown
from ..workspace import Workspace
from ..workspace.account import NEVER_STORED, account_of
from ..workspace.cases import find_condition, offered_conditions
from ..workspace.results import Run, division_of, find_run, is_synthetic, load_predictions, target_of, with_predictions
from .clinical import clinical_metrics, judge


@dataclass(frozen=True)
class Entry:
    """`predictions` is None until the run has been scored, and `difference` is None for the reference too.

    `seconds` are those of fitting alone, since features are shared and only the first run to need them computes them.
    `judged` are the predictions as the comparison's metric reads them, and None for a run that lacks the metric.
    `corpus` names the one that it learned from, with the import where the comparison has several of that name.
    """

    name: str
    run: Run
    predictions: Predictions | None
    parameters: int | None
    seconds: float
    same_as: str | None
    difference: Difference | None
    judged: Predictions | None = None
    corpus: str = ""

    def settings(self) -> dict[str, Any]:
        """The settings that decided the run's result."""
        unused = {"description", "role", "suggested", "execution", *division_of(self.run).unused}
        found = dict(_flatten({key: value for key, value in self.run.recipe.items() if key not in unused}))
        # A recipe may leave its target to the corpus.
        return found | {"target": self.run.target["name"]}

    def plugins(self) -> dict[str, str]:
        """The origin and version of each stage, less a transcriber that had nothing to do."""
        made = self.run.provenance.get("plugins", {})
        return {name: made[name] for name in made if self.run.transcriber or not name.startswith(Transcriber.kind)}

    def versions(self) -> dict[str, str]:
        """Of its stages' code, and of its pretrained models."""
        revisions = {name: revision[:12] for name, revision in self.run.provenance.get("models", {}).items()}
        stages = {name: version_of(record) for name, record in self.plugins().items()}
        return {f"version of {PureWindowsPath(name).name}": own for name, own in (stages | revisions).items()}


@dataclass(frozen=True)
class Comparison:
    """`absent` says why an arm has no entry, and `withheld` why there are no verdicts. Holm corrects for `family`.

    A study with a `grid` has its `effects`, or else `effects_withheld` says why it has none.
    """

    title: str
    metric: str
    entries: list[Entry]
    family: int
    synthetic: bool
    changes: Mapping[str, Any]
    absent: Mapping[str, str]
    withheld: str | None
    clinical_notes: Sequence[str] = ()
    grid: Grid = field(default_factory=dict)
    effects: Sequence[Effect] = ()
    effects_withheld: str | None = None
    case: str | None = None
    # The classes or cut-offs to choose from, where the metric depends on one.
    cases: Mapping[str, str] = field(default_factory=dict)

    @property
    def targets(self) -> list[str]:
        return list(dict.fromkeys(entry.run.target["name"] for entry in self.entries))

    @property
    def scored(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.predictions]

    @property
    def reference(self) -> Entry | None:
        return None if self.withheld else self.entries[0]

    @property
    def tested(self) -> list[tuple[Entry, Difference]]:
        return [(e, gap) for e in self.entries if (gap := e.difference) and gap.p is not None and not e.same_as]

    @property
    def metrics(self) -> list[str]:
        return list(dict.fromkeys(name for entry in self.scored for name in entry.run.metrics or {}))

    def specificities(self) -> list[tuple[Entry, Specificity]]:
        """For each run that was tested against the reference on another number, and for the reference in return."""
        first, found = self.entries[0], {}
        for entry, gap in self.tested:
            if gap.metric == "r" and entry.run.target["name"] != first.run.target["name"]:
                for own, other in ((first, entry), (entry, first)):
                    assert own.predictions and other.predictions
                    found.setdefault((own.name, other.run.target["name"]), (own, own.predictions, other.predictions))
        return [(entry, specificity(own, other)) for entry, own, other in found.values()]

    @property
    def choices(self) -> list[str]:
        """The metrics that could judge. A clinical one is worked out only when it does."""
        more = {name for entry in self.scored for name in clinical_metrics(target_of(entry.run))}
        return sorted(more.union(self.metrics), key=[*TITLES].index)

    def differing_settings(self) -> dict[str, dict[str, Any]]:
        """Each setting, version or corpus on which two runs disagree, with its value in every run that has it."""
        flat = {
            entry.name: {"corpus": entry.corpus}
            | ({} if entry.run.is_imported else entry.settings() | entry.versions())
            for entry in self.entries
        }
        found = {}
        for key in dict.fromkeys(key for own in flat.values() for key in own):
            # A stage may have gained the option since one of its runs.
            stage = key.rpartition(".")[0]
            having = [own[stage] for own in flat.values() if key in own and stage in own]
            alike = (name for name, own in flat.items() if key in own or (stage in own and own[stage] in having))
            values = {name: flat[name].get(key, "(not recorded)") for name in alike}
            if len({*map(repr, values.values())}) > 1:
                found[key] = values
        return found

    def most_changed(self, count: int) -> list[dict[str, Any]]:
        """The people whose prediction moves furthest from the reference's in any paired run."""
        alike = (entry for entry in self.scored if entry.run.target["name"] == self.targets[0])
        paired = [(e, e.predictions) for e in alike if e.predictions and e.difference and not e.difference.reason]
        if not paired or not self.reference or not (base := self.reference.predictions):
            return []
        moves = np.array(
            [np.abs(other.outputs.mean(axis=0) - base.outputs.mean(axis=0)).max(axis=1) for _, other in paired]
        )
        rows = []
        for index in np.argsort(-moves.max(axis=0), kind="stable")[:count]:
            entry, other = paired[moves[:, index].argmax()]
            before, after = (base.target.decode(round(float(run.decisions()[index]), 1)) for run in (base, other))
            truth = base.target.decode(float(base.truth[index]))
            rows.append({"id": base.people[index], "truth": truth, "before": before, "after": after, "entry": entry})
        return rows


def compare_runs(
    workspace: Workspace, run_ids: Sequence[int | str], metric: str | None = None, case: str | None = None
) -> Comparison:
    # An audit has no predictions to test, and would yet count in the correction.
    runs = [with_predictions(find_run(workspace, run_id)) for run_id in run_ids]
    if not runs:
        raise UserError("There is nothing to compare; choose a study, or some runs.")
    several = len({run.target["name"] for run in runs}) > 1
    names = [f"{run.name} for {run.target['name']}" if several else run.name for run in runs]
    named = [(name + f" (run {run.id})" * (names.count(name) > 1), run) for name, run in zip(names, runs, strict=True)]
    return _compare(workspace, named, metric, case)


def compare_study(
    workspace: Workspace, study_id: int | str, metric: str | None = None, case: str | None = None
) -> Comparison:
    study = find_study(workspace, study_id)
    return _compare(workspace, [*workspace.runs.arms(study).items()], metric, case, study)


def find_study(workspace: Workspace, study_id: int | str) -> Study:
    study = workspace.runs.study(int(study_id)) if str(study_id).isdecimal() else None
    if study is None:
        raise UserError(f"There is no study {study_id}; look its number up in the list.", typed="ablatory studies")
    return study


def as_studies_judge(workspace: Workspace, run: Run) -> Run:
    """Where a study tests the run against one of its controls, the run takes that verdict, so that the two agree."""
    rivals = []
    for study in workspace.runs.studies_of(run.id) if run.controls else []:
        comparison = compare_study(workspace, study.id)
        for entry, gap in comparison.tested:
            pair = (comparison.entries[0], entry)
            rivals += [(gap.p, study.name, other) for own, other in (pair, pair[::-1]) if own.run.id == run.id]
    controls = []
    for control in run.controls:
        gap = control["difference"]
        tests = [(p, name) for p, name, other in rivals if other.run.metrics == control["metrics"]]
        if control["metrics"] == run.guessing and gap["p"] is not None:
            # Guessing has the best constant for each metric, so an arm that guesses can only weaken this verdict.
            tests += [(p, name) for p, name, other in rivals if other.predictions.only_guesses() and p > gap["p"]]
        p, name = max(tests, default=(gap["p"], None))
        verdict = Difference(gap["metric"], gap["value"], p=p).verdict
        controls.append(control | {"difference": gap | {"p": p, "verdict": verdict}, "study": name})
    return replace(run, controls=controls)


def published_protocol(run: Run) -> str:
    """How the paper on the run's model evaluated it, or why that cannot be said."""
    if not (account := account_of(run)).is_stored:
        return f"{NEVER_STORED} its model's published protocol." if run.provenance else ""
    if not account.protocol:
        return "This model has no published protocol to audit."
    return f"As published: {account.protocol}"


def published_figures(workspace: Workspace, comparison: Comparison) -> list[dict[str, Any]]:
    """What each method's paper reported on the same corpus, beside the arm of the same name where there is one."""
    ours, tables = {entry.name: entry.run.metrics for entry in comparison.scored}, {}
    for entry in comparison.entries:
        key = (entry.run.recipe["model"]["name"], corpus_by_id(workspace, entry.run.scored_corpus_id).format)
        account = account_of(entry.run)
        if rows := [(row, ours.get(row.configuration)) for row in account.figures if row.corpus == key[1]]:
            metrics = list(dict.fromkeys(name for row, _ in rows for name in row.metrics))
            tables.setdefault(key, {"model": key[0], "protocol": account.protocol, "metrics": metrics, "rows": rows})
    return [*tables.values()]


def _compare(
    workspace: Workspace, runs: list[tuple[str, Run]], metric: str | None, case: str | None, study: Study | None = None
) -> Comparison:
    known = {name for _, run in runs for name in (*(run.metrics or TITLES), *clinical_metrics(target_of(run)))}
    if (metric := (metric or _usual_metric([target_of(run) for _, run in runs])).lower()) not in known:
        raise unknown("metric", metric, known)
    present = dict(runs)
    planned, refused = (study.arms, study.refused) if study else ({name: run.id for name, run in runs}, {})
    absent = {name: refused.get(name, "Its run was deleted.") for name in planned if name not in present}
    reference = next(iter(planned))
    withheld = _why_withheld(reference, present.get(reference), reference in refused)
    # Runs that are identical make one comparison between them, and a deleted arm still makes one.
    twins = {(run.fingerprint, str(run.metrics)): run.id for _, run in runs if run.fingerprint and run.metrics}
    keys = {run.id: twins.get((run.fingerprint or "", str(run.metrics)), run.id) for _, run in runs}
    base, *family = dict.fromkeys(keys.get(run, run) for arm, run in planned.items() if run or arm == reference)
    scored = {keys[run.id]: load_predictions(workspace, run).scored() for _, run in runs if run.metrics}
    judged: dict[int, Predictions | None] = {**scored}
    notes: list[str] = []
    for at, (name, run) in enumerate(runs):
        if metric in CLINICAL and run.metrics:
            measured, judged[keys[run.id]], own = judge(workspace, run, scored[keys[run.id]], metric, case)
            runs[at], notes = (name, measured), [*dict.fromkeys(notes + own)]
    corpora = {keys[run.id]: corpus_by_id(workspace, run.scored_corpus_id).name for _, run in runs}
    tests = {
        key: _tested(judged[base], own, metric, corpora[key] == corpora[base])
        for key, own in judged.items()
        if not withheld
    }
    tests |= zip(family, holm([tests.get(key, Difference(metric)) for key in family]), strict=True)
    entries, first, learned_from = [], {}, _corpus_titles(workspace, {run.corpus_id for _, run in runs})
    for name, run in runs:
        key, folds = keys[run.id], workspace.runs.folds(run.id)
        sizes = [fold.parameters for fold in folds if fold.parameters is not None]
        parameters, seconds = round(fmean(sizes)) if sizes else None, sum(fold.seconds for fold in folds)
        gap = tests[key] if entries and run.metrics and not withheld else None
        facts = (parameters, seconds, first.get(key), gap, judged.get(key), learned_from[run.corpus_id])
        entries.append(Entry(name, run, scored.get(key), *facts))
        first.setdefault(key, name)
    synthetic = is_synthetic(workspace, *(run for _, run in runs))
    title, changes = (study.name, study.changes) if study else ("Comparison", {})
    comparison = Comparison(title, metric, entries, len(family), synthetic, changes, absent, withheld, notes)
    # A paper has clinical figures whatever the metric, so a case that is given is always kept.
    has_a_case = len(comparison.targets) == 1 and (case or metric in SCREENING)
    if has_a_case and (condition := find_condition(workspace, runs[0][1], case)):
        cases = offered_conditions(workspace, runs[0][1]) | {condition.name: condition.title}
        comparison = replace(comparison, case=condition.name, cases=cases if metric in SCREENING else {})
    return _with_effects(comparison, study) if study and study.grid else comparison


def _corpus_titles(workspace: Workspace, numbers: set[int]) -> dict[int, str]:
    names, titles = workspace.corpora.names(), {}
    for number in numbers:
        imports = sorted(other for other, name in names.items() if name == names[number])
        which = f" (import {imports.index(number) + 1})" if len(numbers.intersection(imports)) > 1 else ""
        titles[number] = names[number] + which
    return titles


def _usual_metric(targets: Sequence[Target]) -> str:
    across = len({target.name for target in targets}) > 1 and scale_free_metric(*targets)
    return across or targets[0].primary_metric


def _tested(first: Predictions | None, other: Predictions | None, metric: str, same_corpus: bool) -> Difference:
    """Some IDs in common do not show that two corpora hold the same people."""
    if not first or not other:
        return Difference(metric, reason="The metric is undefined for one of them.")
    if first.target.name != other.target.name and (same_corpus or first.people == other.people):
        return across_targets(first, other, metric)
    return difference(first, other, metric)


def _with_effects(comparison: Comparison, study: Study) -> Comparison:
    """An average over only some of the cells would mix one factor's effect with another's."""
    comparison = replace(comparison, grid=study.grid)
    cells = [*study.arms][: prod(map(len, study.grid.values()))]
    scored = {entry.name: entry.judged for entry in comparison.entries if entry.judged}
    if missing := [f"“{name}”" for name in cells if name not in scored]:
        reason = f"The factors' effects need every cell of the grid, and these have no result: {shortlist(missing, 4)}."
        return replace(comparison, effects_withheld=reason)
    return replace(comparison, effects=effects(study.grid, [scored[name] for name in cells], comparison.metric))


def _why_withheld(name: str, reference: Run | None, refused: bool) -> str | None:
    """No other run takes the reference's place, since that would answer a question that was not asked."""
    if refused:
        state = "could not be run; launch the study with a first arm that can"
    elif reference is None:
        state = "was deleted; launch the study again, which runs only the arms that are missing"
    elif reference.metrics:
        return None
    elif reference.is_active:
        state = f"is still {reference.status}; they will show when it has finished"
    elif reference.status == "finished":
        state = "has no metrics; put first a run that was scored"
    else:
        state = f"did not finish ({reference.status}); resume run {reference.id}"
    return f"There are no verdicts, because the reference, {name}, {state}."


def _flatten(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Under the keys that `--set` takes. A stage's own key holds its name."""
    for key, value in settings.items():
        if isinstance(value, dict):
            yield prefix + key, value.get("name", "on")
            yield from _flatten(value, f"{prefix}{key}.")
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            # An ensemble's members go by their recipes.
            names = [one.get("name") or one.get("recipe", str(at)) for at, one in enumerate(value)]
            yield prefix + key, names
            yield from _flatten(dict(zip(names, value, strict=True)), f"{prefix}{key}.")
        elif key != "name":
            yield prefix + key, value
