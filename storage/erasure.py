"""Takes a person, or a whole corpus, out of the database."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, Select, func, or_, select, union, update

from .database import Store
from .records import VISIT_MARK, Run, StoredCorpus
from .tables import (
    blindings,
    class_meanings,
    corpora,
    measurements,
    participants,
    reveals,
    review_changes,
    reviews,
    runs,
    views,
)


def _versions(corpus: str) -> Select[Any]:
    return select(corpora.c.id).filter_by(name=corpus)


def _on(corpus: str) -> ColumnElement[bool]:
    return or_(runs.c.corpus_id.in_(_versions(corpus)), runs.c.test_corpus_id.in_(_versions(corpus)))


def _theirs(column: ColumnElement[str], person: str) -> ColumnElement[bool]:
    """The person's own ID, or that of any of their visits. LIKE would take no heed of letter case."""
    return or_(column == person, func.instr(column, person + VISIT_MARK) == 1)


class Eraser(Store):
    """Every import under the corpus's name is affected. SQLite overwrites what is deleted."""

    def reviewed(self, corpus: str) -> list[str]:
        """Whom the reviews name, or the record of what reviewers were shown."""
        tables = (reviews, review_changes, reveals)
        return self.column(union(*(select(own.c.participant).filter_by(corpus=corpus) for own in tables)))

    def runs(self, corpus: str) -> list[Run]:
        return self.all(Run, _on(corpus))

    def erase_corpus(self, corpus: str) -> None:
        with self.database.writing():
            for table in (reviews, review_changes, reveals, blindings, class_meanings):
                self.remove(table, corpus=corpus)
            self.remove(corpora, name=corpus)

    def erase_person(self, corpus: str, participant: str, unnamed: Callable[[StoredCorpus], StoredCorpus]) -> None:
        """`unnamed` takes the person out of an import's problems and options."""
        with self.database.writing() as connection:
            for table in (views, measurements):
                in_runs = table.c.run_id.in_(select(runs.c.id).where(_on(corpus)))
                self.remove(table, in_runs, _theirs(table.c.participant, participant))
            for table in (reviews, review_changes, reveals):
                self.remove(table, _theirs(table.c.participant, participant), corpus=corpus)
            imported = participants.c.corpus_id.in_(_versions(corpus))
            self.remove(participants, imported, _theirs(participants.c.id, participant))
            # No earlier run may answer for a new one, now that the people differ.
            connection.execute(update(runs).where(_on(corpus)).values(fingerprint=None))
            for version in self.all(StoredCorpus, name=corpus):
                self.save(replace(unnamed(version), digest=""))

    def drop_backups(self) -> None:
        for backup in self.database.path.parent.glob(f"{self.database.path.stem}.format-*.backup"):
            backup.unlink()
