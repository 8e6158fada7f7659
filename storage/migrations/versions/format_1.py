"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "corpora",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("format", sa.String(), nullable=False),
        sa.Column("path", sa.String(), nullable=False),
        sa.Column("synthetic", sa.Boolean(), nullable=False),
        sa.Column("imported", sa.Double(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("problems", sa.JSON(none_as_null=True), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_corpora_name"), "corpora", ["name"], unique=False)
    op.create_table(
        "scorers",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("settings", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("transcriber", sa.String(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_table(
        "test_scorings",
        sa.Column("corpus", sa.String(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("corpus", "run_id"),
    )
    op.create_table(
        "participants",
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("split", sa.String(), nullable=True),
        sa.Column("labels", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("recording_count", sa.Integer(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("recordings", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["corpus_id"], ["corpora.id"], name=op.f("fk_participants_corpus_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("corpus_id", "id"),
    )
    op.create_table(
        "reviews",
        sa.Column("corpus", sa.String(), nullable=False),
        sa.Column("participant", sa.String(), nullable=False),
        sa.Column("scorer", sa.String(), nullable=False),
        sa.Column("verdict", sa.String(), nullable=False),
        sa.Column("items", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("note", sa.String(), nullable=False),
        sa.Column("score", sa.Double(), nullable=True),
        sa.Column("blind", sa.Boolean(), nullable=False),
        sa.Column("saved", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["scorer"], ["scorers.key"], name=op.f("fk_reviews_scorer")),
        sa.PrimaryKeyConstraint("corpus", "participant", "scorer"),
    )
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("test_corpus_id", sa.Integer(), nullable=True),
        sa.Column("audited_id", sa.Integer(), nullable=True),
        sa.Column("fingerprint", sa.String(), nullable=True),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("error", sa.String(), nullable=True),
        sa.Column("process", sa.Integer(), nullable=True),
        sa.Column("queued", sa.Double(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("transcriber", sa.String(), nullable=True),
        sa.Column("scorer", sa.String(), nullable=True),
        sa.Column("recipe", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("target", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("excluded", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("notices", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("progress", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("steps", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("provenance", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("people", sa.Integer(), nullable=True),
        sa.Column("metrics", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("guessing", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("controls", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("measures", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("audit", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(["audited_id"], ["runs.id"], name=op.f("fk_runs_audited_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpora.id"], name=op.f("fk_runs_corpus_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["test_corpus_id"], ["corpora.id"], name=op.f("fk_runs_test_corpus_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_runs_audited_id"), "runs", ["audited_id"], unique=False)
    op.create_index(op.f("ix_runs_corpus_id"), "runs", ["corpus_id"], unique=False)
    op.create_index(op.f("ix_runs_fingerprint"), "runs", ["fingerprint"], unique=False)
    op.create_index(op.f("ix_runs_status"), "runs", ["status"], unique=False)
    op.create_table(
        "studies",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("refused", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpora.id"], name=op.f("fk_studies_corpus_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "arms",
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name=op.f("fk_arms_run_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["study_id"], ["studies.id"], name=op.f("fk_arms_study_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("study_id", "position"),
    )
    op.create_index(op.f("ix_arms_run_id"), "arms", ["run_id"], unique=False)
    op.create_table(
        "assessments",
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("scorer", sa.String(), nullable=False),
        sa.Column("participant", sa.String(), nullable=False),
        sa.Column("score", sa.Double(), nullable=True),
        sa.Column("outline", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("document", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["corpus_id", "participant"],
            ["participants.corpus_id", "participants.id"],
            name=op.f("fk_assessments_corpus_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["scorer"], ["scorers.key"], name=op.f("fk_assessments_scorer")),
        sa.PrimaryKeyConstraint("corpus_id", "scorer", "participant"),
    )
    op.create_table(
        "folds",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("repeat", sa.Integer(), nullable=False),
        sa.Column("fold", sa.Integer(), nullable=False),
        sa.Column("train", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("validation", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("test", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("copies", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("chosen", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("curve", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("parameters", sa.Integer(), nullable=True),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name=op.f("fk_folds_run_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("run_id", "repeat", "fold"),
    )
    op.create_table(
        "predictions",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("repeat", sa.Integer(), nullable=False),
        sa.Column("participant", sa.String(), nullable=False),
        sa.Column("fold", sa.Integer(), nullable=False),
        sa.Column("truth", sa.Double(), nullable=True),
        sa.Column("output", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("guess", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name=op.f("fk_predictions_run_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("run_id", "repeat", "participant"),
    )
    op.create_index(op.f("ix_predictions_participant"), "predictions", ["participant"], unique=False)
    op.create_table(
        "transcripts",
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("participant", sa.String(), nullable=False),
        sa.Column("transcriber", sa.String(), nullable=False),
        sa.Column("turns", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["corpus_id", "participant"],
            ["participants.corpus_id", "participants.id"],
            name=op.f("fk_transcripts_corpus_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("corpus_id", "participant", "transcriber"),
    )
    op.create_table(
        "views",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("participant", sa.String(), nullable=False),
        sa.Column("repeat", sa.Integer(), nullable=False),
        sa.Column("fold", sa.Integer(), nullable=False),
        sa.Column("views", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name=op.f("fk_views_run_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("run_id", "participant", "repeat", "fold"),
    )
