"""What pages, commands and `Lab` all read of a finished run."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any

from ...storage.records import Output, Run
from ..analysis import markers
from ..analysis.clinical import screening_records
from ..analysis.cohort import Cohort
from ..analysis.comparison import Comparison, as_studies_judge
from ..catalogue import corpus_by_id, load_person
from ..data.corpus import Label
from ..data.instrument import Instrument
from ..jobs import up_to_date
from ..reporting import answer
from ..runs.launching import Started
from ..statistics.predictions import Predictions
from ..statistics.subgroups import Breakdown, break_down, group_records
from ..support.saving import save
from ..support.spreadsheets import to_csv
from ..workspace import Workspace
from ..workspace.results import find_run, is_synthetic, load_predictions

_NO_SCORE = "The language model gave no score; where it is used, the training mean stands in."


def answer_to(workspace: Workspace, about: Run | Comparison) -> answer.Answer | None:
    """How well, against what, and what stands in the way. None until it has been scored."""
    if isinstance(about, Run):
        return answer.of_run(about, synthetic=is_synthetic(workspace, about)) if about.metrics else None
    is_settled = about.scored and not any(entry.run.is_active for entry in about.entries)
    return answer.of_comparison(workspace, about) if is_settled else None


def arms_of(workspace: Workspace, started: Started) -> dict[str, Run]:
    """Each arm's result so far. Nothing was computed for an arm that another run answers."""
    workspace = up_to_date(workspace)
    arms = {
        name: replace(as_studies_judge(workspace, find_run(workspace, run.id)), name=name)
        for name, run in started.runs.items()
    }
    for name in started.reused:
        steps = [s | {"seconds": 0.0, "computed": 0, "cached": s["computed"] + s["cached"]} for s in arms[name].steps]
        arms[name] = replace(arms[name], steps=steps)
    return arms


def llm_scores(workspace: Workspace, run: Run) -> tuple[Instrument | None, dict[str, float | None]]:
    """What the run's language model has scored so far, and on which instrument."""
    scorer = workspace.assessments.scorer(run.scorer)
    read = workspace.assessments.scores_in(run)
    scores = {participant: score for participant, score in read.items() if participant not in run.excluded}
    return scorer and Instrument.model_validate(scorer.instrument), scores


def subgroups_of(workspace: Workspace, run: Run, scored: Predictions, metrics: list[str]) -> list[Breakdown]:
    people = workspace.corpora.people(run.scored_corpus_id)
    return break_down(scored, {person.id: person.labels for person in people}, metrics)


def standings(workspace: Workspace, run: Run, participant: str) -> list[markers.Standing]:
    return markers.stand(workspace, run, load_person(workspace, run.corpus_id, participant).id)


def marks_of(workspace: Workspace, run: Run) -> dict[str, bool]:
    """The columns that mark an exported row as synthetic, or as another tool's."""
    marks = {"synthetic": True} if is_synthetic(workspace, run) else {}
    return marks | ({"checked_for_leakage": False} if run.is_imported else {})


def export_table(workspace: Workspace, run: Run, rows: Sequence[dict[str, Any]], file: Path) -> None:
    marks = marks_of(workspace, run)
    save(file, to_csv([row | marks for row in rows]))


def export_cohort(workspace: Workspace, cohort: Cohort, file: Path, *, labels: bool = True) -> None:
    if labels:
        workspace.reviews.reveal(cohort.corpus.name, [row.id for row in cohort.rows if row.truth is not None])
    save(file, to_csv(cohort.records(labels=labels)))


def prediction_records(workspace: Workspace, run: Run, marks: dict[str, bool]) -> list[dict[str, Any]]:
    """Each person's predictions beside their label, and then all else that the run's figures are made from."""
    outputs = load_predictions(workspace, run)
    workspace.reviews.reveal(corpus_by_id(workspace, run.scored_corpus_id).name, outputs.people)
    scores, records = llm_scores(workspace, run)[1], outputs.records()
    notes = [_NO_SCORE if scores.get(person, 0) is None else "" for person in outputs.people]
    records = [row | {"note": note} for row, note in zip(records, cycle(notes))] if any(notes) else records
    screened = screening_records(outputs, workspace.runs.folds(run.id))
    labels = {person.id: person.labels for person in workspace.corpora.people(run.scored_corpus_id)}
    rivals = [_rivals(row, outputs.target.classes) for row in workspace.runs.outputs(run.id)]
    parts = zip(records, screened, rivals, cycle(group_records(outputs, labels)), strict=False)
    return [row | marks | flags | others | groups for row, flags, others, groups in parts]


def _rivals(row: Output, classes: Sequence[Label]) -> dict[str, float]:
    """What guessing and each control predicted for the same person."""
    names = {"guess": row.guess} | {f"control_{name}": own for name, own in row.controls.items()}
    endings = [f"_{one}" for one in classes] or [""]
    return {name + ending: value for name, own in names.items() for ending, value in zip(endings, own, strict=True)}
