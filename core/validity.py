"""How far a language model's scores agree with people's own PHQ-8 answers. Nothing is trained."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from . import phq8, review
from .catalogue import StoredCorpus
from .metrics import Estimate, estimate, evaluate, resampling_weights
from .targets import Target
from .views import SUMMARY_SIMILARITY
from .workspace import Workspace

_UNDEFINED = Estimate(value=None, low=None, high=None)


@dataclass(frozen=True)
class ItemAgreement:
    """`people` gave their own answer and were given one by the model. `coverage` is the share that it answered for."""

    people: int
    kappa: Estimate
    coverage: float


@dataclass(frozen=True)
class Validity:
    """`points` has each labelled person's true total and score. A rate is None where nothing was counted."""

    scorer: str
    title: str
    read: int
    points: dict[str, tuple[float, float]]
    metrics: dict[str, Estimate]
    guessing_mae: float | None
    p: float | None
    items: dict[str, ItemAgreement]
    coverage: float | None
    failure_rate: float | None
    invented_rate: float | None
    bertscore: dict[str, Estimate]


def validities(workspace: Workspace, corpus: StoredCorpus) -> list[Validity]:
    """One for each scorer that has read the corpus. An official test split is left out, so that it stays unseen."""
    people = workspace.corpora.participants(corpus.id, with_recordings=False)
    labels = {person.id: person.labels for person in people if person.split != "test"}
    results = []
    for scorer in workspace.assessments.scorers(corpus.id):
        entries = [
            entry for entry in review.queue(workspace, corpus, scorer, order="id") if entry.participant in labels
        ]
        points = {e.participant: (e.truth, e.score) for e in entries if e.truth is not None and e.score is not None}
        outlines = [entry.outline for entry in entries]
        answers = [answer for outline in outlines for answer in outline.answers.values()]
        items = {
            item.key: _agreement(
                [(labels[e.participant].get(item.label), e.outline.answers.get(item.key)) for e in entries]
            )
            for item in phq8.ITEMS
            if answers
        }
        results.append(
            Validity(
                scorer.key,
                scorer.title,
                len(entries),
                points,
                *_against_totals(np.array([*points.values()]).reshape(-1, 2)),
                items,
                _rate(sum(answer is not None for answer in answers), len(answers)),
                _rate(sum(outline.failures for outline in outlines), sum(outline.samples for outline in outlines)),
                _rate(sum(outline.invented for outline in outlines), sum(outline.quotations for outline in outlines)),
                _bertscore(workspace, corpus, scorer.key),
            )
        )
    return results


def weighted_kappa(first: np.ndarray, second: np.ndarray) -> Estimate:
    """Cohen's kappa with quadratic weights, which is the concordance correlation of the two answers."""
    return (
        evaluate(Target(name="", task="regression"), first, second[None, :, None])["ccc"]
        if len(first) > 2
        else _UNDEFINED
    )


def _against_totals(points: np.ndarray) -> tuple[dict[str, Estimate], float | None, float | None]:
    from scipy.special import betainc

    if len(points) < 3:
        return dict.fromkeys(("r", "mae", "ccc"), _UNDEFINED), None, None
    truth, score = points.T
    others_mean = (truth.sum() - truth) / (len(truth) - 1)
    metrics = evaluate(Target(name="phq8", task="regression"), truth, score[None, :, None])
    r = metrics["r"]["value"]
    return (
        {key: metrics[key] for key in ("r", "mae", "ccc")},
        float(np.abs(truth - others_mean).mean()),
        # Pearson's test. scipy.stats has it, and takes longer to import than the page takes to show.
        None if r is None else float(betainc(len(truth) / 2 - 1, 0.5, max(0.0, 1 - r * r))),
    )


def _agreement(pairs: Sequence[tuple[float | None, int | None]]) -> ItemAgreement:
    both = np.array([pair for pair in pairs if None not in pair], dtype=float).reshape(-1, 2)
    return ItemAgreement(
        len(both), weighted_kappa(*both.T), sum(answer is not None for _, answer in pairs) / len(pairs)
    )


def _rate(count: int, total: int) -> float | None:
    return count / total if total else None


def _bertscore(workspace: Workspace, corpus: StoredCorpus, scorer: str) -> dict[str, Estimate]:
    for run in workspace.runs.measured_with(corpus.id, scorer):
        views = [view for row in workspace.runs.views(run.id, "") if row.repeat == 0 for view in row.views]
        if rows := [row for view in views if view["title"] == SUMMARY_SIMILARITY for row in view["table"]]:
            weights = resampling_weights(len(rows)) / len(rows)
            return {column: estimate(weights @ [row[column] for row in rows]) for column in ("own", "other")}
    return {}
