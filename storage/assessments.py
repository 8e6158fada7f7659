"""Queries on what transcribers heard and language models said."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import defer

from .database import Database
from .tables import AssessmentRow, ScorerRow, TranscriptRow


class AssessmentStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, *rows: TranscriptRow | ScorerRow | AssessmentRow) -> None:
        with self._database.writing() as session:
            for row in rows:
                session.merge(row)

    def transcript(self, corpus_id: int, participant: str, transcriber: str) -> TranscriptRow | None:
        with self._database.reading() as session:
            return session.get(TranscriptRow, (corpus_id, participant, transcriber))

    def scorers(self, corpus_id: int, participant: str | None = None) -> Sequence[ScorerRow]:
        """The scorers that have read this corpus, or this person, newest first."""
        used = select(AssessmentRow.scorer).where(AssessmentRow.corpus_id == corpus_id)
        if participant is not None:
            used = used.where(AssessmentRow.participant == participant)
        query = select(ScorerRow).where(ScorerRow.key.in_(used)).order_by(ScorerRow.created.desc())
        with self._database.reading() as session:
            return session.scalars(query).all()

    def get(self, corpus_id: int, scorer: str, participant: str) -> AssessmentRow | None:
        with self._database.reading() as session:
            return session.get(AssessmentRow, (corpus_id, scorer, participant))

    def outlines(self, corpus_id: int, scorer: str) -> Sequence[AssessmentRow]:
        """Every assessment of one scorer, without the prompts and replies."""
        query = select(AssessmentRow).where(AssessmentRow.corpus_id == corpus_id, AssessmentRow.scorer == scorer)
        with self._database.reading() as session:
            return session.scalars(query.options(defer(AssessmentRow.document))).all()
