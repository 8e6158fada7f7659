"""Queries on what reviewers entered, and on what they have been shown."""

import time
from collections.abc import Iterable
from contextvars import ContextVar

from sqlalchemy import select, update

from .database import Database, Store
from .records import Blinding, Reveal, Review, ReviewChange, Score
from .tables import blindings, corpora, participants, reveals, review_changes, reviews

_REVIEWS_OF = "reviews of "


class ReviewStore(Store):
    """It answers for one reviewer, unless it is asked about everyone's. An unnamed reviewer has an empty name."""

    def __init__(self, database: Database, reviewer: str = "") -> None:
        super().__init__(database)
        # The dashboard serves several reviewers at once, each request in a context of its own.
        self.acting = ContextVar("reviewer", default=reviewer)

    @property
    def reviewer(self) -> str:
        return self.acting.get()

    def everyones(self, corpus: str, **wanted: str) -> list[Review]:
        """Oldest first."""
        return self.all(Review, order=[reviews.c.saved], corpus=corpus, **wanted)

    def everyones_history(self, corpus: str, **wanted: str) -> list[ReviewChange]:
        """Oldest first."""
        return self.all(ReviewChange, order=[review_changes.c.id], corpus=corpus, **wanted)

    def of(self, corpus: str, **wanted: str) -> list[Review]:
        return self.everyones(corpus, reviewer=self.reviewer, **wanted)

    def history(self, corpus: str, **wanted: str) -> list[ReviewChange]:
        return self.everyones_history(corpus, reviewer=self.reviewer, **wanted)

    def latest(self) -> list[Review]:
        """Of every corpus, newest first."""
        return self.all(Review, order=[reviews.c.saved.desc()], reviewer=self.reviewer)

    def put(self, review: Review) -> None:
        """One that says nothing is not kept."""
        if review.verdict or review.items or review.note:
            self.save(review)
        else:
            self.remove(reviews, **{column.name: getattr(review, column.name) for column in reviews.primary_key})

    def attach(self, corpus: str, read: Score) -> None:
        """Reviews from format 2 whose reading was not stored at the upgrade are of the next one with their score."""
        whose = {"corpus": corpus, "participant": read.participant, "scorer": read.scorer, "reading": ""}
        with self.database.writing() as connection:
            for review in self.all(Review, **whose, score=read.score):
                for table in (reviews, review_changes):
                    attaching = update(table).filter_by(**whose, reviewer=review.reviewer).values(reading=read.reading)
                    connection.execute(attaching.prefix_with("OR IGNORE"))

    def names(self) -> list[str]:
        return sorted({*self.column(select(reviews.c.reviewer).union(select(blindings.c.reviewer)))} - {""})

    def choose(self, corpus: str, blind: bool) -> None:
        self.save(Blinding(corpus=corpus, reviewer=self.reviewer, blind=blind))

    def is_blind(self, corpus: str) -> bool | None:
        """None until the reviewer has chosen."""
        choice = self.one(Blinding, corpus=corpus, reviewer=self.reviewer)
        return choice and choice.blind

    def revealed(self, corpus: str) -> set[str]:
        """The people whose labels were shown to the reviewer, or to someone unnamed, who may have been they."""
        shown = self.all(Reveal, reveals.c.reviewer.in_(["", self.reviewer]), corpus=corpus, what="labels")
        return {reveal.participant for reveal in shown}

    def reveal(self, corpus: str, people: Iterable[str], what: str = "labels") -> None:
        """A run that was kept, or a page that was being drawn, may name someone deleted. Their ID is not stored."""
        whose = {"corpus": corpus, "reviewer": self.reviewer, "what": what}
        if new := set(people) - set(self.column(select(reveals.c.participant).filter_by(**whose))):
            with self.database.writing():
                known = select(participants.c.id).join(corpora).where(corpora.c.name == corpus)
                new &= set(self.column(known.where(participants.c.id.in_(new)) if len(new) == 1 else known))
                self.save(*(Reveal(**whose, participant=person, shown=time.time()) for person in new))

    def reveal_reviews(self, corpus: str, scorer: str, readings: Iterable[tuple[str, str]]) -> None:
        """Each is a person, and a reading of them."""
        seen = self.reviews_seen(corpus, scorer)
        if new := {one for one in readings if (self.reviewer, *one) not in seen}:
            with self.database.writing():
                for person, reading in new:
                    self.reveal(corpus, [person], f"{_REVIEWS_OF}{scorer} {reading}")

    def reviews_seen(self, corpus: str, scorer: str) -> dict[tuple[str, str, str], float]:
        """When each reviewer was first shown others' reviews of a reading, by reviewer, person and reading."""
        shown = self.all(Reveal, reveals.c.what.startswith(f"{_REVIEWS_OF}{scorer} "), corpus=corpus)
        return {(one.reviewer, one.participant, one.what.rpartition(" ")[2]): one.shown for one in shown}

    def has_unnamed(self, corpus: str) -> bool:
        unnamed = {"corpus": corpus, "reviewer": ""}
        return bool(self.one(Review, **unnamed) or self.one(Reveal, **unnamed, what="labels"))

    def claim(self, corpus: str) -> None:
        """What an unnamed reviewer entered and saw becomes this one's. They must have reviewed different people."""
        with self.database.writing() as connection:
            for table in (reviews, review_changes, reveals, blindings):
                renaming = update(table).filter_by(corpus=corpus, reviewer="").values(reviewer=self.reviewer)
                connection.execute(renaming.prefix_with("OR IGNORE"))
                self.remove(table, corpus=corpus, reviewer="")
