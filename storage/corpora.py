"""Queries on corpora and their participants."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import func, select, union

from .cache import fingerprint
from .database import Store
from .records import Person, StoredAssessment, StoredCorpus, StoredParticipant, Transcript, Withdrawal
from .tables import corpora, participants, runs, withdrawals

_IS_LATEST = corpora.c.id.in_(select(func.max(corpora.c.id)).group_by(corpora.c.name))
_IN_USE = union(select(runs.c.corpus_id), select(runs.c.test_corpus_id).where(runs.c.test_corpus_id.is_not(None)))


class CorpusStore(Store):
    def add(self, corpus: StoredCorpus, people: Sequence[StoredParticipant]) -> StoredCorpus:
        """Store an import whole. An import that changes nothing gives the stored one."""
        with self.database.writing():
            latest = self.one(StoredCorpus, _IS_LATEST, name=corpus.name)
            if latest and (latest.digest, latest.path) == (corpus.digest, corpus.path):
                self.save(latest := replace(latest, options=corpus.options))
                return latest
            # An import that no run used hands on its number, so that links to it still lead somewhere.
            if latest and latest.id not in self.column(_IN_USE):
                corpus = replace(corpus, id=latest.id)
            unused = self.all(StoredCorpus, corpora.c.id.not_in(_IN_USE), name=corpus.name, order=[corpora.c.id])
            said = [row for version in unused for row in self._said_of_the_same(version.id, people)]
            self.remove(corpora, corpora.c.id.in_([version.id for version in unused]))
            corpus = self.numbered(corpus)
            self.save(*(replace(row, corpus_id=corpus.id) for row in (*people, *said)))
        return corpus

    def _said_of_the_same(
        self, corpus_id: int, people: Sequence[StoredParticipant]
    ) -> list[Transcript | StoredAssessment]:
        """Replies outlive the import that they came with, for those of `people` whose recordings have not changed."""
        if not (replies := self.all(StoredAssessment, corpus_id=corpus_id)):
            return []
        now = {person.id: fingerprint(person.recordings) for person in people}
        same = {old.id for old in self.participants(corpus_id) if now.get(old.id) == fingerprint(old.recordings)}
        return [row for row in (*self.all(Transcript, corpus_id=corpus_id), *replies) if row.participant in same]

    def move(self, corpus: StoredCorpus, path: str, moved: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
        """Rewrite the recordings of every import of this name from this place, so that earlier runs follow."""
        with self.database.writing():
            for version in self.all(StoredCorpus, name=corpus.name, path=corpus.path):
                people = (replace(p, recordings=[*map(moved, p.recordings)]) for p in self.participants(version.id))
                self.save(replace(version, path=path), *people)

    def withdraw(self, marks: Collection[str]) -> None:
        """They join the marks of a person who already has one of them."""
        with self.database.writing():
            known = self.one(Withdrawal, withdrawals.c.mark.in_(marks))
            self.save(*(Withdrawal(mark=mark, person=known.person if known else min(marks)) for mark in marks))

    def withdrawn(self) -> set[str]:
        return set(self.column(select(withdrawals.c.mark)))

    def readmit(self, mark: str) -> bool:
        """Forget all the marks of the person who has this one, and say whether there was such a person."""
        if found := self.one(Withdrawal, mark=mark):
            self.remove(withdrawals, person=found.person)
        return bool(found)

    def recordings(self) -> Iterator[dict[str, Any]]:
        """Those of every import."""
        with self.database.reading() as connection:
            for own in connection.scalars(select(participants.c.recordings)):
                yield from own

    def latest(self) -> list[StoredCorpus]:
        return self.all(StoredCorpus, _IS_LATEST, order=[corpora.c.name])

    def get(self, corpus_id: int) -> StoredCorpus | None:
        return self.one(StoredCorpus, id=corpus_id)

    def names(self) -> dict[int, str]:
        return dict(self.rows(select(corpora.c.id, corpora.c.name)))

    def ids(self, corpus_id: int) -> list[str]:
        return self.column(select(participants.c.id).filter_by(corpus_id=corpus_id))

    def people(self, corpus_id: int) -> list[Person]:
        return self.all(Person, corpus_id=corpus_id, order=[participants.c.id])

    def participants(self, corpus_id: int) -> list[StoredParticipant]:
        return self.all(StoredParticipant, corpus_id=corpus_id, order=[participants.c.id])

    def participant(self, corpus_id: int, participant: str) -> StoredParticipant | None:
        return self.one(StoredParticipant, corpus_id=corpus_id, id=participant)
