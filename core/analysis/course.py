"""One person over time: their labels, the language models' scores and the runs' predictions at each visit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...storage.records import Output, Person, Run, StoredCorpus
from ..data.corpus import Label
from ..data.targets import label_names
from ..data.visits import by_person, person_of, visit_of
from ..support.errors import UserError
from ..workspace import Workspace
from ..workspace.results import target_of
from .review import instrument_of

MOST_RUNS = 12


@dataclass(frozen=True)
class Series:
    """A value of the label `of` for each visit, or None."""

    title: str
    kind: Literal["label", "language model", "run"]
    of: str
    values: list[Label | None]
    run: int | None = None


@dataclass(frozen=True)
class Course:
    """`ids` and `visits` are the visits' IDs and names, the earliest first."""

    participant: str
    ids: list[str]
    visits: list[str]
    series: list[Series]


def visits_of(workspace: Workspace, corpus: StoredCorpus, participant: str) -> list[Person]:
    """`participant` is the person's ID, or that of any visit of theirs."""
    if not (visits := by_person(workspace.corpora.people(corpus.id)).get(person_of(participant))):
        raise UserError(f"{corpus.name} has no participant '{participant}'; check the ID.")
    return visits


def decision(run: Run, outputs: Sequence[Output]) -> Label:
    """From the mean of the repeats."""
    target = target_of(run)
    return target.decode(round(float(target.decide(np.mean([one.output for one in outputs], axis=0))), 1))


def course_of(workspace: Workspace, corpus: StoredCorpus, visits: Sequence[Person]) -> Course:
    """Its labels are recorded as shown. It has those that change, and those that anything scores."""
    ids, scored = [visit.id for visit in visits], []
    workspace.reviews.reveal(corpus.name, ids)
    scores = {(one.scorer, one.participant): one.score for one in workspace.assessments.scores_of(corpus.id, ids)}
    for scorer in workspace.assessments.scorers(corpus.id):
        instrument, own = instrument_of(scorer), [scores.get((scorer.key, one)) for one in ids]
        totals: list[Label | None] = [None if score is None else round(instrument.total(score), 1) for score in own]
        if any(total is not None for total in totals):
            scored.append(Series(scorer.title, "language model", instrument.name, totals))
    found = [(one, *pair) for one in ids for pair in workspace.runs.predictions_for(corpus.id, one, MOST_RUNS)]
    made, runs = {(run.id, one): decision(run, own) for one, run, own in found}, {run.id: run for _, run, _ in found}
    for number in sorted(runs, reverse=True)[:MOST_RUNS]:
        run, predicted = runs[number], [made.get((number, one)) for one in ids]
        scored.append(Series(f"{run.name} (run {number})", "run", run.target["name"], predicted, number))
    wanted, items = {*workspace.registry.instruments, *(one.of for one in scored)}, workspace.registry.item_labels()
    labels = []
    for name in label_names(visit.labels for visit in visits):
        values = [visit.labels.get(name) for visit in visits]
        if name in wanted or (name not in items and len(set(values)) > 1):
            labels.append(Series(f"Their {name}", "label", name, values))
    return Course(person_of(ids[0]), ids, [visit_of(one) or "only visit" for one in ids], labels + scored)
