"""Queries on what transcribers heard and language models said, and what reviewers made of it."""

from collections.abc import Sequence

from sqlalchemy import and_, func, select
from sqlalchemy.orm import defer

from .database import Database
from .tables import AssessmentRow, ParticipantRow, ReviewRow, ScorerRow, TranscriptRow


class AssessmentStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, *rows: TranscriptRow | ScorerRow | AssessmentRow | ReviewRow) -> None:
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

    def scorer(self, key: str) -> ScorerRow | None:
        with self._database.reading() as session:
            return session.get(ScorerRow, key)

    def reviews(self, corpus: str, participant: str | None = None) -> Sequence[ReviewRow]:
        """Oldest first."""
        query = select(ReviewRow).where(ReviewRow.corpus == corpus).order_by(ReviewRow.saved)
        with self._database.reading() as session:
            return session.scalars(
                query if participant is None else query.where(ReviewRow.participant == participant)
            ).all()

    def search(self, corpus_id: int, scorer: ScorerRow, words: str) -> set[str]:
        """The people in whose transcript or replies these words occur, whatever their case."""
        texts = (
            (ParticipantRow.recordings, ParticipantRow.id, "$[%].turns[%][3]", ParticipantRow.corpus_id == corpus_id),
            (
                TranscriptRow.turns,
                TranscriptRow.participant,
                "$[%][3]",
                and_(TranscriptRow.corpus_id == corpus_id, TranscriptRow.transcriber == scorer.transcriber),
            ),
            (
                AssessmentRow.document,
                AssessmentRow.participant,
                "$.samples[%reply%",
                and_(AssessmentRow.corpus_id == corpus_id, AssessmentRow.scorer == scorer.key),
            ),
        )
        found: set[str] = set()
        with self._database.reading() as session:
            for document, person, path, wanted in texts:
                leaves = func.json_tree(document).table_valued("atom", "fullkey", joins_implicitly=True)
                matches = func.instr(func.casefold(leaves.c.atom), words.casefold()) > 0
                found.update(session.scalars(select(person).where(wanted, leaves.c.fullkey.like(path), matches)))
        return found
