"""A file of another tool's predictions, stored as a finished run. How they were made is not known."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ....storage.records import UNCHECKED, FittedFold, Output, Run, SplitScoring, StoredCorpus
from ...catalogue import load_people
from ...data.corpus import Participant
from ...data.matching import RowIndex
from ...data.targets import Target, show_label
from ...data.visits import headcount_of, person_of
from ...recipes.recipe import Recipe
from ...statistics.divisions import Imported
from ...statistics.predictions import Predictions
from ...support.errors import UserError
from ...support.options import to_plain
from ...workspace import Workspace
from ...workspace.account import account_of_data
from ...workspace.results import load_predictions, target_of
from ..controls import figures_of
from .reading import EXPECTED, Reader

_LONGEST_NAME = 80
_NO_ROW, _EMPTY = "Has no row in the file.", "Has an empty prediction."
_WARNING = (
    f"Another tool made these predictions, and they are {UNCHECKED}: it may have learned from, or been tuned on, the "
    "people that it is scored on."
)


def import_predictions(
    workspace: Workspace,
    corpus: StoredCorpus,
    path: Path,
    name: str,
    target_name: str | None,
    like: Run | None,
    columns: Mapping[str, str],
) -> Run:
    """With `like`, the target and the people are that run's. `columns` gives a column's name by its meaning."""
    if len(name := " ".join((name or path.stem[:_LONGEST_NAME]).split())) > _LONGEST_NAME:
        raise UserError(f"A run's name has at most {_LONGEST_NAME} letters; choose a shorter one.")
    table = workspace.registry.open_table(path, (*EXPECTED, *columns.values()))
    people = load_people(workspace, corpus.id)
    reader = Reader(path.name, table, columns)
    index = RowIndex(path.name, table.columns, table.rows, columns.get("participant", ""), columns.get("visit", ""))
    matched, by_id = index.match(people), {person.id: person for person in people}
    if like and target_name in (None, like.target["name"]):
        target = target_of(like)
    else:
        labels = {row: by_id[one].labels for one, rows in matched.items() for row in rows}
        target = reader.target(labels, target_name, workspace.registry.instruments.values())
        target = _with_known_classes(target, people, reader)
    excluded = _left_out(people, matched, target, like and (like.id, load_predictions(workspace, like).people))
    rows = {one: own for one, own in matched.items() if one not in excluded}
    outputs, notices = reader.outputs([row for own in rows.values() for row in own], target)
    excluded |= {one: _EMPTY for one, own in rows.items() if not set(own) <= outputs.keys()}
    scored = [by_id[one] for one in sorted(rows) if one not in excluded]
    if len({person.labels[target.name] for person in scored}) < 2:
        raise UserError(f"{path.name} predicts too few people with a {target.name} to be scored; check the file.")
    predictions = _arranged(reader, target, scored, rows, outputs)
    is_official = all(person.split == "test" for person in scored)
    # Whoever is outside an official test split is not expected in a file of it.
    expected = (one for one in excluded if by_id[one].split == "test" or not is_official)
    if lacking := [one for one in expected if excluded[one] in (_NO_ROW, _EMPTY)]:
        notices.append(
            f"The file has no prediction for {headcount_of(lacking)} who could be scored, so its figures are of the "
            "others alone."
        )
    learners = [p for p in people if p.split == "train" and target.name in p.labels] if is_official else []
    predictions, medians = _with_guesses(predictions, [p for p in learners if _has_class(p, target)])
    account = account_of_data(workspace, [corpus.id], target)
    run = Run(
        name=f"{name} ({UNCHECKED})",
        corpus_id=corpus.id,
        kind="import",
        imported_from=path.name,
        status="finished",
        queued=time.time(),
        recipe=_recipe(predictions, is_official),
        target=target.model_dump(mode="json"),
        division=predictions.division.to_document(),
        excluded=dict(sorted(excluded.items())),
        notices=[_WARNING, *notices, *_doubts(predictions), *index.strays(matched, table.lines)],
        provenance={"packages": {}, "models": {}, "plugins": {}, "account": account},
        **figures_of(predictions, medians, {}, {person.id: person.place for person in people}),
    )
    with workspace.database.writing():
        run = workspace.runs.numbered(run)
        workspace.runs.save(*_records(predictions, run.id))
        if any(person.split == "test" for person in scored):
            workspace.runs.save(SplitScoring(corpus=corpus.name, run_id=run.id))
    return run


def _with_known_classes(target: Target, people: Sequence[Participant], reader: Reader) -> Target:
    """A tool may predict a class that none of the people in its file has."""
    said = {reader.cell(row, "prediction") for row in range(len(reader.table.rows))}
    others = {person.labels[target.name] for person in people if target.name in person.labels} if target.classes else ()
    predicted = {label for label in others if any(reader.means(cell, label) for cell in said)}
    return target.model_copy(update={"classes": tuple(sorted({*target.classes, *predicted}))})


def _has_class(person: Participant, target: Target) -> bool:
    return not target.classes or person.labels[target.name] in target.classes


def _left_out(
    people: Sequence[Participant], matched: Collection[str], target: Target, like: tuple[int, list[str]] | None
) -> dict[str, str]:
    """As in a cross-validation, an official test split is left out, unless the file holds nobody else."""
    has_others, reasons = any(person.split != "test" for person in people if person.id in matched), {}
    for person in people:
        if like and person.id not in like[1]:
            reasons[person.id] = f"Not scored in run {like[0]}."
        elif target.name not in person.labels:
            reasons[person.id] = f"Has no {target.name} label."
        elif not _has_class(person, target):
            reasons[person.id] = "In a class that is not scored."
        elif person.split == "test" and has_others and not like:
            reasons[person.id] = "In the official test split, which is scored only by itself."
        elif person.id not in matched:
            reasons[person.id] = _NO_ROW
    return reasons


def _arranged(
    reader: Reader,
    target: Target,
    people: Sequence[Participant],
    rows: Mapping[str, Sequence[int]],
    outputs: Mapping[int, np.ndarray],
) -> Predictions:
    """One row for each person in each repeat."""
    repeats: dict[str, dict[str, int]] = defaultdict(dict)
    taken = set()
    for person in people:
        for row in rows[person.id]:
            label = person.labels[target.name]
            if (truth := reader.cell(row, "truth")) and not reader.means(truth, label):
                remedy = f"the corpus has another {target.name} there, so name the right target or correct the file"
                raise reader.fault(row, reader.columns["truth"], remedy)
            if row in taken:
                raise UserError(f"{reader.source} does not say which visit each prediction is of; add a column visit.")
            if repeats[reader.cell(row, "repeat")].setdefault(person.id, row) != row:
                raise UserError(
                    f"{reader.source} has several predictions for {person.id}; keep one, or add a column repeat."
                )
            if reader.columns["fold"] and not reader.cell(row, "fold"):
                raise reader.fault(row, reader.columns["fold"], "fill it in, or delete the column")
            taken.add(row)
    for repeat, own in repeats.items():
        if absent := [person.id for person in people if person.id not in own]:
            raise UserError(f"Repeat '{repeat}' of {reader.source} has no row for {absent[0]}; give everyone in each.")

    def in_order(name: str) -> tuple[float, str]:
        return reader.table.number(name) or 0, name

    grid = [[repeats[repeat][person.id] for person in people] for repeat in sorted(repeats, key=in_order)]
    names = [[reader.cell(row, "fold") for row in own] for own in grid]
    numbers = {
        name: number for number, name in enumerate(sorted({name for own in names for name in own}, key=in_order))
    }
    given = np.array([[outputs[row] for row in own] for own in grid])
    truth = np.array([target.encode(person.labels[target.name]) for person in people])
    folds = np.array([[numbers[name] for name in own] for own in names])
    division = Imported(len(np.unique(folds[0])), len(folds))
    return Predictions(target, [person.id for person in people], truth, folds, given, given, division)


def _with_guesses(own: Predictions, learners: Sequence[Participant]) -> tuple[Predictions, np.ndarray]:
    """Guessing learns from the other folds, or from an official train split, or else from the scored people."""
    guesses, medians = np.zeros_like(own.outputs), np.zeros_like(own.outputs)
    official = np.array([own.target.encode(person.labels[own.target.name]) for person in learners])
    for repeat, folds in enumerate(own.folds):
        for fold in np.unique(folds):
            known = next(labels for labels in (own.truth[folds != fold], official, own.truth) if len(labels))
            guesses[repeat, folds == fold], medians[repeat, folds == fold] = own.target.guess(known), np.median(known)
    return replace(own, guesses=guesses), medians


def _doubts(own: Predictions) -> list[str]:
    said = []
    sides = {
        (repeat, person_of(one), fold)
        for repeat, row in enumerate(own.folds)
        for one, fold in zip(own.people, row, strict=True)
    }
    if len(sides) > len(own.folds) * own.person_count:
        said.append(
            "The file puts one person's visits in different folds, so the tool has probably met them in training."
        )
    if (ends := own.target.ends) and not np.array_equal(own.target.on_scale(own.outputs), own.outputs):
        low, high = map(show_label, sorted(ends))
        said.append(f"Some predictions lie outside the scale, {low} to {high}, and are scored as they are.")
    return said


def _recipe(own: Predictions, is_official: bool) -> dict[str, object]:
    """A recipe's keys, for whatever reads them, with what the file shows."""
    usual = {key: to_plain(field.default) for key, field in Recipe.model_fields.items() if not field.is_required()}
    protocol = "cv" if own.is_cross_validated else "official" if is_official else "holdout"
    known = {"target": own.target.name, "task": own.target.task, "protocol": protocol, "repeats": len(own.folds)}
    return usual | known | {"folds": len(np.unique(own.folds[0])), "model": {"name": "another tool's"}}


def _records(own: Predictions, run_id: int) -> Iterator[FittedFold | Output]:
    """Who the tool trained on is not known."""
    for repeat, numbers in enumerate(own.folds):
        for number in np.unique(numbers).tolist():
            fold = own.select(numbers == number)
            place: dict[str, Any] = {"run_id": run_id, "repeat": repeat, "fold": number}
            yield FittedFold(**place, train=[], validation=[], test=fold.people)
            columns = (column.tolist() for column in (fold.truth, fold.outputs[repeat], fold.guesses[repeat]))
            for person, truth, output, guess in zip(fold.people, *columns, strict=True):
                yield Output(**place, participant=person, truth=truth, output=output, guess=guess)
