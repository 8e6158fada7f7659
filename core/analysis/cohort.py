"""A frozen model on a whole corpus: a prediction for everyone, and an external validation on those with labels."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from ...storage.cache import fingerprint
from ...storage.records import SplitScoring, StoredCorpus
from ..catalogue import load_people
from ..data.corpus import Label, Participant
from ..data.targets import Target
from ..data.visits import headcount_of, id_columns, person_of
from ..experiment.extraction import Extraction
from ..experiment.progress import Progress
from ..runs.trained import Card, TrainedModel
from ..statistics.predictions import Predictions
from ..workspace import Workspace
from .external import ExternalValidation, Shift, shifts, validate
from .predicting import Prediction, predict_people


@dataclass(frozen=True)
class Row:
    """One person or visit. `note` says why there is no prediction, or why it is not part of the validation."""

    id: str
    prediction: Label | None = None
    low: float | None = None
    high: float | None = None
    probabilities: dict[str, float] = field(default_factory=dict)
    truth: Label | None = None
    in_training: bool = False
    validated: bool = False
    note: str = ""
    scores: Sequence[float] = ()


@dataclass(frozen=True)
class Cohort:
    """`validation` is None where no new person has both a prediction and a label. `shifts` are of the new people."""

    card: Card
    corpus: StoredCorpus
    rows: list[Row]
    validation: ExternalValidation | None
    shifts: list[Shift]
    notices: list[str]

    @property
    def synthetic(self) -> bool:
        return self.card.synthetic or self.corpus.synthetic

    def records(self, *, labels: bool = True) -> list[dict[str, Any]]:
        classes = self.card.target.group_names if self.card.target.classes else []
        return [
            {
                **names,
                **{key: getattr(row, key) for key in ("prediction", "low", "high")},
                **{f"probability_{name}": row.probabilities.get(name) for name in classes},
                **({"truth": row.truth} if labels else {}),
                **{key: getattr(row, key) for key in ("in_training", "validated", "note")},
                **({"synthetic": True} if self.synthetic else {}),
            }
            for row, names in zip(self.rows, id_columns([row.id for row in self.rows]), strict=True)
        ]

    def to_document(self) -> dict[str, Any]:
        validation = asdict(self.validation or ExternalValidation())
        about = {"target": self.card.target.name, "shifts": [*map(asdict, self.shifts)], "notices": self.notices}
        return {"predictions": self.records(), **validation, **about}


def predict_corpus(
    workspace: Workspace, model: TrainedModel, corpus: StoredCorpus, fold: int | None, progress: Progress
) -> Cohort:
    """Nothing is fitted. Features go into the cache, since these people can be found there and deleted."""
    people, card = load_people(workspace, corpus.id), model.with_training_people(workspace).card
    known, notices = _trained_on(workspace, model, card, people)
    made = predict_people(workspace, model, people, fold, Extraction(workspace.cache, progress, retry=True))
    rows = [_row(person, made[person.id], card.target, person_of(person.id) in known) for person in people]
    judged = [row for row in rows if row.validated]
    if any(person.split == "test" and row.validated for person, row in zip(people, rows, strict=True)):
        workspace.runs.save(SplitScoring(corpus=corpus.name, run_id=_number_of(model, fold)))
    new = [one for one, row in zip(people, rows, strict=True) if row.prediction is not None and not row.in_training]
    bounds = np.array([(row.low, row.high) for row in judged], dtype=float)
    validation = validate(_predictions(card.target, judged), bounds, card.training) if judged else None
    notices = [*_left_out(rows, card.target), *notices, *model.revision_notices(workspace.registry)]
    return Cohort(card, corpus, rows, validation, shifts(card.training, new) if card.training else [], notices)


def _number_of(model: TrainedModel, fold: int | None) -> int:
    """Each model counts once. An export, or one fold of several, is no run, and gets a number that no run has."""
    fold = fold if len(model.files) > 1 else None
    if model.run and fold is None:
        return model.run
    return -int(fingerprint(model.run or model.card.model_dump_json(), fold)[:15], 16)


def _trained_on(
    workspace: Workspace, model: TrainedModel, card: Card, people: Sequence[Participant]
) -> tuple[set[str], list[str]]:
    """As across corpora, the same ID counts as the same person, and so does the same audio or text."""
    if not card.training:
        return set(), ["This export does not know who it was trained on, so make sure that these people are new."]
    ids, notices = set(map(person_of, model.trained_on)), []
    if not model.run:
        # An export holds no IDs, but the workspace that it came from does.
        origin = [corpus for corpus in workspace.corpora.latest() if corpus.name == card.corpus]
        ids = card.training.among(person for corpus in origin for person in load_people(workspace, corpus.id))
        if not ids:
            notices.append(
                "An export knows its training people by their recordings and texts, and not by their IDs; if any of "
                "them gave these people's other ones, take them out of the corpus."
            )
    same = card.training.among(people)
    if namesakes := (ids & {person_of(person.id) for person in people}) - same:
        notices.append(
            f"People who have a training person's ID, with other recordings or texts: {len(namesakes)}. They count as "
            "trained on; if they are different people, give them different IDs."
        )
    return ids | same, notices


def _row(person: Participant, made: Prediction | str, target: Target, in_training: bool) -> Row:
    truth = person.labels.get(target.name)
    if isinstance(made, str):
        return Row(person.id, truth=truth, in_training=in_training, note=made)
    obstacle = "Was trained on." if in_training else _fault_in(truth, target)
    note = " ".join(filter(None, [obstacle, *made.notices]))
    validated = truth is not None and not obstacle
    figures = made.prediction, made.low, made.high, made.probabilities
    return Row(person.id, *figures, truth, in_training, validated, note, made.scores)


def _fault_in(truth: Label | None, target: Target) -> str | None:
    if truth is None:
        return None
    if target.classes:
        return None if truth in target.classes else f"Their {target.name} is none of the model's classes."
    if isinstance(truth, bool | str) or target.on_scale(np.array(truth)) != truth:
        return f"Their {target.name} is not a number on the model's scale."
    return None


def _predictions(target: Target, rows: Sequence[Row]) -> Predictions:
    truth = np.array([target.encode(row.truth) for row in rows if row.truth is not None])
    outputs = np.array([[row.scores for row in rows]])
    chances = np.array([[[*row.probabilities.values()] for row in rows]]) if target.classes else None
    folds = np.zeros((1, len(rows)))
    return Predictions(target, [row.id for row in rows], truth, folds, outputs, outputs, chances=chances)


def _left_out(rows: Sequence[Row], target: Target) -> list[str]:
    scored = [row for row in rows if row.prediction is not None]
    new = [row for row in scored if not row.in_training]
    groups = {
        "Could not be scored, for the reasons in the table": [row for row in rows if row.prediction is None],
        "Were trained on, and so are left out of the validation": [row for row in scored if row.in_training],
        f"Have no {target.name} to validate against": [row for row in new if not row.validated],
    }
    return [f"{title}: {headcount_of([row.id for row in own])}." for title, own in groups.items() if own]
