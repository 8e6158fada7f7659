"""Queries on what transcribers heard and language models said."""

from collections.abc import Collection

from sqlalchemy import func, select

from .database import Store
from .records import Run, Score, Scorer, StoredAssessment, Transcript
from .tables import assessments, participants, scorers, transcripts


class AssessmentStore(Store):
    def transcript(self, corpus_id: int, participant: str, transcriber: str) -> Transcript | None:
        return self.one(Transcript, corpus_id=corpus_id, participant=participant, transcriber=transcriber)

    def scorers(self, corpus_id: int, participant: str | None = None) -> list[Scorer]:
        """The scorers that have read this corpus, or this person, newest first."""
        used = select(assessments.c.scorer).filter_by(corpus_id=corpus_id)
        used = used if participant is None else used.filter_by(participant=participant)
        return self.all(Scorer, scorers.c.key.in_(used), order=[scorers.c.created.desc()])

    def scorer(self, key: str | None) -> Scorer | None:
        return self.one(Scorer, key=key)

    def get(self, corpus_id: int, scorer: str, participant: str) -> StoredAssessment | None:
        return self.one(StoredAssessment, corpus_id=corpus_id, scorer=scorer, participant=participant)

    def outlines(self, corpus_id: int, scorer: str | None) -> list[Score]:
        return self.all(Score, corpus_id=corpus_id, scorer=scorer)

    def scores_in(self, run: Run) -> dict[str, float | None]:
        """As the run had them."""
        read = self.outlines(run.scored_corpus_id, run.scorer)
        return {one.participant: None if run.id in one.unscored_in else one.score for one in read}

    def scores_of(self, corpus_id: int, people: Collection[str]) -> list[Score]:
        return self.all(Score, assessments.c.participant.in_(people), corpus_id=corpus_id)

    def search(self, corpus_id: int, scorer: Scorer, words: str) -> set[str]:
        """The people in whose transcript or replies these words occur, whatever their case."""
        texts = (
            (participants.c.recordings, participants.c.id, "$[%].turns[%][3]", {}),
            (transcripts.c.turns, transcripts.c.participant, "$[%][3]", {"transcriber": scorer.transcriber}),
            (assessments.c.document, assessments.c.participant, "$.samples[%reply%", {"scorer": scorer.key}),
        )
        found: set[str] = set()
        for document, person, path, wanted in texts:
            leaves = func.json_tree(document).table_valued("atom", "fullkey", joins_implicitly=True)
            matches = func.instr(func.casefold(leaves.c.atom), words.casefold()) > 0
            owners = select(person).filter_by(corpus_id=corpus_id, **wanted)
            found.update(self.column(owners.where(leaves.c.fullkey.like(path), matches)))
        return found
