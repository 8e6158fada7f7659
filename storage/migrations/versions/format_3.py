"""A review belongs to one reading: exactly what a scorer said of a person. A scorer may read only some tasks.

A fold says whether its validation people could be trained on, and a recipe states the options that it had by default.
A run has a kind, says how its people were divided, and keeps its controls' predictions.
A corpus says which classes are cases.
"""

import hashlib
import json
from statistics import fmean
from typing import Any

from alembic import op

# Alembic loads this file by its path, so it can have no relative import.
from ablatory.storage.migrations import execute  # pyright: ignore[reportMissingImports]
from ablatory.storage.tables import reviews  # pyright: ignore[reportMissingImports]

revision = "3"
down_revision = "2"

_WHOSE = "corpus = :corpus AND participant = :participant"
# What was so before there was an option for it, or while its default was not written down.
_UNSTATED = {"topic-gcn": {"optimiser": "adamw", "keep": "best"}, "tfidf": {"ngrams": 1}}
_UNSTATED_IN_A_RECIPE = {"tasks": [], "leave_out": None, "folds_file": None, "covariates": []}


def upgrade() -> None:
    _key_reviews_by_reading()
    _give_runs_their_kinds()
    # Voices are now always told apart by the speaker model.
    op.execute("UPDATE corpora SET options = json_remove(options, '$.separator.speaker_model')")
    for run in execute("SELECT id, corpus_id, recipe, target, imported_from FROM runs").all():
        recipe = json.loads(run.recipe)
        if not run.imported_from:
            recipe = _stated(recipe) | {key: value for key, value in _UNSTATED_IN_A_RECIPE.items() if key not in recipe}
            _mark_validation_that_was_kept_apart(run, recipe)
        change = "UPDATE runs SET recipe = :recipe, division = :division WHERE id = :run"
        execute(change, recipe=json.dumps(recipe), division=json.dumps(_division(run, recipe)), run=run.id)
    everything = (
        "SELECT assessments.rowid AS row, name AS corpus, participant, scorer, score "
        "FROM assessments JOIN corpora ON corpora.id = corpus_id ORDER BY corpus_id"
    )
    for row in execute(everything).mappings().all():
        document = execute("SELECT document FROM assessments WHERE rowid = :row", **row).scalar_one()
        values = {**row, "reading": _reading_of(json.loads(document))}
        execute("UPDATE assessments SET reading = :reading WHERE rowid = :row", **values)
        # A review is of the latest reading with the score that it records. One whose score was replaced is of none.
        change = f"UPDATE reviews SET reading = :reading WHERE {_WHOSE} AND scorer = :scorer AND score IS :score"
        execute(change, **values)
        execute(f"UPDATE review_changes SET reading = :reading WHERE {_WHOSE} AND scorer = :scorer", **values)
        shown = f"UPDATE reveals SET what = :what || ' ' || :reading WHERE {_WHOSE} AND instr(what, :what) = 1"
        execute(shown, **values, what=f"reviews of {row['scorer']}")
    for review in execute("SELECT corpus, participant, scorer, reviewer, reading FROM reviews").mappings().all():
        own = f"{_WHOSE} AND scorer = :scorer AND reviewer = :reviewer"
        execute(f"UPDATE review_changes SET reading = :reading WHERE {own}", **review)


def _division(run: Any, recipe: dict[str, Any]) -> dict[str, Any]:
    """A file or a column overrules the recipe's numbers, so those of the fitted folds are taken."""
    column, corpus = recipe.get("leave_out"), recipe.get("test_corpus")
    kinds = {"imported": run.imported_from, "file": recipe.get("folds_file"), "corpus": corpus, "groups": column}
    kind = next((name for name, applies in kinds.items() if applies), recipe["protocol"])
    fits, repeats = execute("SELECT count(*), count(DISTINCT repeat) FROM folds WHERE run_id = :id", id=run.id).one()
    is_stated = kind in ("cv", "holdout") or not fits
    folds, repeats = (recipe["folds"], recipe["repeats"]) if is_stated else (fits // repeats, repeats)
    return {"kind": kind, "folds": folds, "repeats": repeats, "column": column, "corpus": corpus, "earlier": True}


def _stated(settings: Any) -> Any:
    if isinstance(settings, list):
        return [*map(_stated, settings)]
    if not isinstance(settings, dict):
        return settings
    own = {key: _stated(value) for key, value in settings.items()}
    return own | {key: value for key, value in _UNSTATED.get(str(own.get("name")), {}).items() if key not in own}


def _mark_validation_that_was_kept_apart(run: Any, recipe: dict[str, Any]) -> None:
    """A holdout's, an official dev split, or the dev side of a file of folds."""
    if not recipe["folds_file"] and (recipe["protocol"] == "cv" or recipe["test_corpus"]):
        return
    rows = execute("SELECT id, split, labels FROM participants WHERE corpus_id = :id", id=run.corpus_id)
    people, target = {row.id: row for row in rows}, json.loads(run.target)

    def is_mean_of(guess: list[float], ids: list[str]) -> bool:
        known = (json.loads(people[one].labels) for one in ids if one in people)
        labels = [own[target["name"]] for own in known if target["name"] in own]
        columns = [[label == one for label in labels] for one in target["classes"]] or [labels]
        return bool(labels) and all(abs(fmean(own) - one) < 1e-9 for own, one in zip(columns, guess, strict=True))

    here = "run_id = :run_id AND repeat = :repeat AND fold = :fold"
    for fold in execute("SELECT * FROM folds WHERE run_id = :id", id=run.id).mappings().all():
        train, validation = json.loads(fold["train"]), json.loads(fold["validation"])
        apart = all(people[one].split == "dev" for one in validation if one in people)
        if not recipe["folds_file"]:
            apart = apart or recipe["protocol"] == "holdout"
        elif stored := execute(f"SELECT guess FROM predictions WHERE {here}", **fold).scalar():
            # The file may be gone, but the stored guess is the mean label of everyone who could be trained on.
            without, with_them = (is_mean_of(json.loads(stored), ids) for ids in (train, train + validation))
            apart = apart if without == with_them else without
        if apart:
            execute(f"UPDATE folds SET inner_validation = 0 WHERE {here}", **fold)


def _give_runs_their_kinds() -> None:
    op.execute("UPDATE runs SET kind = 'import' WHERE imported_from IS NOT NULL")
    for column, kind in (("audit", "leak audit"), ("learning", "learning curve")):
        op.execute(f"UPDATE runs SET kind = '{kind}', findings = {column} WHERE {column} != 'null'")
        op.execute(f"ALTER TABLE runs DROP COLUMN {column}")
    op.drop_index("ix_runs_audited_id")
    # The old column takes the new one's place, since a column that is added has no foreign key.
    op.execute("ALTER TABLE runs DROP COLUMN about_id")
    op.execute("ALTER TABLE runs RENAME COLUMN audited_id TO about_id")
    op.create_index("ix_runs_about_id", "runs", ["about_id"])


def _key_reviews_by_reading() -> None:
    op.rename_table("reviews", "format_2_reviews")
    reviews.create(op.get_bind())
    names = ", ".join(reviews.columns.keys())
    op.execute(f"INSERT INTO reviews ({names}) SELECT {names} FROM format_2_reviews")
    op.drop_table("format_2_reviews")


def _reading_of(document: dict[str, Any]) -> str:
    replies = [sample["reply"] for sample in document["samples"]]
    answers = [finding["answer"] for finding in document["findings"]]
    parts = (document["score"], document["summary"], document["prompts"], replies, answers)
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]
