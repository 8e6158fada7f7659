"""What language models said about people, and what a reviewer makes of it."""

from collections.abc import Mapping
from pathlib import Path

from ...storage.records import Scorer
from ..analysis import review, review_changes
from ..analysis.case import Case, open_case
from ..analysis.course import Course, course_of, visits_of
from ..analysis.raters import reviews_to_export
from ..analysis.review_changes import Change
from ..analysis.validity import Validity, discreet, validities
from ..support.errors import UserError
from ..support.saving import save
from ..support.spreadsheets import to_csv
from .corpora import Corpora, WhichCorpus


class Reviewing(Corpora):
    """A `scorer` is the start of a scorer's key. Without one, the corpus's newest is meant."""

    def scorers(self, corpus: WhichCorpus) -> list[Scorer]:
        return self.workspace.assessments.scorers(self.corpus(corpus).id)

    def validities(self, corpus: WhichCorpus, *, ask: bool = False) -> list[Validity]:
        """With `ask`, figures that would give a few people's labels away are withheld unless labels may be shown."""
        found = validities(self.workspace, stored := self.corpus(corpus))
        if not ask or self.is_blind(stored) is False:
            return found
        revealed = self.workspace.reviews.revealed(stored.name)
        return [discreet(validity, revealed) for validity in found]

    def last_reviewed(self) -> dict[str, list[str]]:
        """The corpora in which this reviewer has worked, each with the keys of those scorers, the latest first."""
        worked: dict[str, list[str]] = {}
        for corpus, scorer in dict.fromkeys((own.corpus, own.scorer) for own in self.workspace.reviews.latest()):
            worked.setdefault(corpus, []).append(scorer)
        return worked

    def choose_blind(self, corpus: WhichCorpus, blind: bool = True) -> None:
        """The choice is kept. While it is blind, the pages and the queue hide people's labels."""
        self.workspace.reviews.choose(self.corpus(corpus).name, blind)

    def queue(
        self, corpus: WhichCorpus, scorer: str = "", *, order: str = "", only: str = "all", search: str = ""
    ) -> review.Queue:
        stored = self.corpus(corpus)
        found = review.queue(self.workspace, stored, self._scorer(stored, scorer), order, only, search)
        self.record_shown(stored, [entry.participant for entry in found.entries if entry.truth is not None])
        return found

    def neighbours(
        self, corpus: WhichCorpus, participant: str, scorer: str = "", since: float | None = None, **queue: str
    ) -> review.Place:
        """Where someone stands in a queue, which still holds those reviewed `since`. This shows no label."""
        stored = self.corpus(corpus)
        person = self.participant(stored, participant).id
        return review.place_in_queue(self.workspace, stored, self._scorer(stored, scorer), person, since=since, **queue)

    def case(self, corpus: WhichCorpus, participant: str, scorer: str = "", beside: str = "") -> Case:
        return open_case(self.workspace, self.corpus(corpus), participant, scorer, beside)

    def course(self, corpus: WhichCorpus, participant: str) -> Course:
        """One person's labels, scores and predictions at each of their visits."""
        stored = self.corpus(corpus)
        return course_of(self.workspace, stored, visits_of(self.workspace, stored, participant))

    def reading(self, corpus: WhichCorpus, participant: str, scorer: str = "") -> review.Reading:
        stored = self.corpus(corpus)
        person = self.participant(stored, participant)
        return review.load_reading(self.workspace, stored, person, self._scorer(stored, scorer))

    def review(
        self,
        corpus: WhichCorpus,
        participant: str,
        verdict: str | None = None,
        *,
        items: Mapping[str, int | str | None] | None = None,
        note: str | None = None,
        scorer: str = "",
    ) -> None:
        """Changes only what is given. An empty verdict, answer or note clears it."""
        fields = {"verdict": verdict, "note": note} | {
            review_changes.ITEM + key: own for key, own in (items or {}).items()
        }
        changes = (Change(field, str(value)) for field, value in fields.items() if value is not None)
        self.enter(corpus, participant, scorer, *changes)

    def undo_review(self, corpus: WhichCorpus, participant: str, scorer: str = "") -> None:
        self.enter(corpus, participant, scorer, Change("undo"))

    def enter(self, corpus: WhichCorpus, participant: str, scorer: str, *changes: Change) -> None:
        stored = self.corpus(corpus)
        person = self.participant(stored, participant).id
        review_changes.enter(self.workspace, stored, self._scorer(stored, scorer), person, *changes)

    def reveal(self, corpus: WhichCorpus, participant: str, scorer: str = "") -> Case:
        """Shows one person's labels. In a blind review, the verdict must be in."""
        case = self.case(corpus, participant, scorer and self._scorer(corpus, scorer).key)
        if case.blind and not (case.review and case.review.verdict):
            raise UserError("In a blind review, labels are shown only after a verdict; give yours first.")
        self.record_shown(corpus, [self.participant(corpus, participant).id])
        return self.case(corpus, participant, case.scorer.key if case.scorer else "")

    def export_reviews(self, corpus: WhichCorpus, file: Path | str) -> None:
        """A named rater gets other raters' reviews only of the people whom they have rated."""
        reviews = reviews_to_export(self.workspace, stored := self.corpus(corpus))
        save(Path(file), to_csv(*review.review_table(self.workspace, stored, reviews)))

    def _scorer(self, corpus: WhichCorpus, key: str) -> Scorer:
        return review.choose_scorer(self.workspace, self.corpus(corpus), key)
