"""A review belongs to one reading: exactly what a scorer said of a person. A scorer may read only some tasks."""

import hashlib
import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"

_WHOSE = "corpus = :corpus AND participant = :participant"


def upgrade() -> None:
    connection = op.get_bind()
    for table in ("assessments", "review_changes"):
        op.add_column(table, sa.Column("reading", sa.String, nullable=False, server_default=""))
    op.add_column("assessments", sa.Column("unscored_in", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("scorers", sa.Column("tasks", sa.JSON, nullable=False, server_default="[]"))
    _key_reviews_by_reading()

    def execute(statement: str, **values: Any) -> sa.CursorResult[Any]:
        return connection.execute(sa.text(statement), values)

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


def _key_reviews_by_reading() -> None:
    kinds = {"verdict": sa.String, "note": sa.String, "items": sa.JSON, "blind": sa.Boolean, "saved": sa.Double}
    op.rename_table("reviews", "format_2_reviews")
    op.create_table(
        "reviews",
        *(
            sa.Column(key, sa.String, primary_key=True)
            for key in ("corpus", "participant", "scorer", "reading", "reviewer")
        ),
        *(sa.Column(name, kind, nullable=False) for name, kind in kinds.items()),
        sa.Column("score", sa.Double),
        sa.ForeignKeyConstraint(["scorer"], ["scorers.key"], name="fk_reviews_scorer"),
    )
    op.execute(
        "INSERT INTO reviews SELECT corpus, participant, scorer, '', reviewer, verdict, note, items, blind, saved, "
        "score FROM format_2_reviews"
    )
    op.drop_table("format_2_reviews")


def _reading_of(document: dict[str, Any]) -> str:
    replies = [sample["reply"] for sample in document["samples"]]
    answers = [finding["answer"] for finding in document["findings"]]
    parts = (document["score"], document["summary"], document["prompts"], replies, answers)
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]
