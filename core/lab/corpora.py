"""Importing corpora, looking into them, and deleting them or one of their people."""

from collections.abc import Callable, Iterable, Mapping
from itertools import compress
from pathlib import Path
from typing import Any

from ...storage.records import Person, StoredCorpus
from .. import catalogue
from ..catalogue import downloading, withdrawal
from ..catalogue.changes import Approve
from ..catalogue.label_checks import HIDDEN_PROBLEM, quotes_label
from ..catalogue.preview import Contents, Look, contents_of, look
from ..data.corpus import Participant, Problem
from ..data.targets import Target, label_names
from ..data.visits import in_order
from ..runs import erasure
from ..runs.controls import measure_confounds
from ..stages.kinds import OpenCorpus
from ..statistics.metrics import Estimate
from .housekeeping import Housekeeping

# A name stands for the latest import under it.
WhichCorpus = str | StoredCorpus


class Corpora(Housekeeping):
    def preview(
        self,
        path: Path | str,
        name: str = "",
        format: str | None = None,
        options: Mapping[str, Any] | None = None,
        report: Callable[[str], None] | None = None,
    ) -> Look:
        """What importing would give, with nothing stored and nobody's labels shown."""
        return look(self.workspace, path, name.strip() or self.name_for(path), format, options or {}, report)

    def name_for(self, path: Path | str) -> str:
        return catalogue.name_for(self.workspace, path)

    def add_corpus(
        self,
        path: Path | str,
        name: str,
        format: str | None = None,
        options: Mapping[str, Any] | None = None,
        report: Callable[[str], None] | None = None,
        approve: Approve | None = None,
    ) -> StoredCorpus:
        """`options` are the format's, such as `columns` and `speakers`. `report` hears of progress.

        `approve` is asked about the changes to a corpus of this name. Without it, a removal is refused.
        """
        return catalogue.import_corpus(self.workspace, path, name, format, options, report, approve)

    def open_corpora(self) -> dict[str, type[OpenCorpus]]:
        """Those that anyone may download, by name."""
        return downloading.open_corpora(self.registry)

    def fetch(self, name: str, folder: Path | str | None = None, report: Callable[[str], None] | None = None) -> Path:
        """Where an open corpus's files lie: in `folder`, or else where they have been downloaded to."""
        corpus = downloading.open_corpus(self.registry, name)
        return (
            downloading.on_disk(corpus, folder) if folder else downloading.download(corpus, report or (lambda _: None))
        )

    def contents(self, corpus: WhichCorpus) -> Contents:
        return contents_of(catalogue.load_people(self.workspace, self.corpus(corpus).id))

    def confounds(
        self, corpus: WhichCorpus, target: str | None = None
    ) -> tuple[Target, dict[str, dict[str, Estimate]]]:
        """The target, and how well each of age, site, length and their like predicts it alone, the strongest first."""
        chosen, found = measure_confounds(self.workspace, self.corpus(corpus).id, target or None)
        return chosen, {name: own.metrics() for name, own in found.items()}

    def corpora(self) -> list[StoredCorpus]:
        return self.workspace.corpora.latest()

    def corpus(self, corpus: WhichCorpus) -> StoredCorpus:
        return catalogue.find_corpus(self.workspace, corpus) if isinstance(corpus, str) else corpus

    def corpus_numbered(self, number: int | str) -> StoredCorpus:
        """Each import has a number of its own."""
        return catalogue.corpus_by_id(self.workspace, number)

    def corpus_names(self) -> dict[int, str]:
        return self.workspace.corpora.names()

    def roster(self, corpus: WhichCorpus) -> list[Person]:
        """Where there are visits, each is an entry."""
        return in_order(self.workspace.corpora.people(self.corpus(corpus).id))

    def label_names(self, corpus: WhichCorpus) -> list[str]:
        return label_names(person.labels for person in self.roster(corpus))

    def participants(self, corpus: WhichCorpus) -> list[Participant]:
        """With their words and labels."""
        people = in_order(catalogue.load_people(self.workspace, self.corpus(corpus).id))
        self.record_shown(corpus, [person.id for person in people])
        return people

    def participant(self, corpus: WhichCorpus, participant: str) -> Participant:
        return catalogue.load_person(self.workspace, self.corpus(corpus).id, participant)

    def is_blind(self, corpus: WhichCorpus) -> bool | None:
        """Whether its review is blind. None until the reviewer has chosen."""
        return self.workspace.reviews.is_blind(self.corpus(corpus).name)

    def may_show_labels(self, corpus: WhichCorpus, people: Iterable[str]) -> bool:
        """A page asks before it names people beside their labels. Where it may, that is recorded."""
        if allowed := self.is_blind(corpus) is False:
            self.record_shown(corpus, people)
        return allowed

    def record_shown(self, corpus: WhichCorpus, people: Iterable[str]) -> None:
        """Nothing that is entered about these people from now on counts as blind."""
        self.workspace.reviews.reveal(self.corpus(corpus).name, people)

    def problems(self, corpus: WhichCorpus, *, ask: bool = False) -> list[dict[str, Any]]:
        """Labels that they quote are recorded as shown. With `ask`, they are hidden unless labels may be shown."""
        found = self.corpus(corpus).problems
        quoting = [quotes_label(Problem(**one)) for one in found]
        if ask and self.is_blind(corpus) is not False:
            return [
                one | {"message": HIDDEN_PROBLEM} if hide else one for one, hide in zip(found, quoting, strict=True)
            ]
        self.record_shown(corpus, [one["participant"] for one in compress(found, quoting)])
        return found

    def relocate(self, corpus: WhichCorpus, path: Path | str) -> None:
        catalogue.relocate(self.workspace, self.corpus(corpus), path)

    def swap_roles(
        self, corpus: WhichCorpus, participant: str, recording: int = 1, speaker: str | None = None
    ) -> StoredCorpus:
        """Makes `speaker` the participant. Without one, it undoes a swap, or takes the other who says most."""
        return catalogue.swap_roles(self.workspace, self.corpus(corpus), participant, recording - 1, speaker)

    def holdings(self, corpus: str, participant: str) -> erasure.Holdings:
        """What deleting this person would remove."""
        return erasure.holdings_of(self.workspace, corpus, participant)

    def delete_participant(
        self, corpus: str, participant: str, *, with_runs: bool = True, rerun: bool = False
    ) -> erasure.Erased:
        return erasure.erase_participant(self._current, corpus, participant, with_runs=with_runs, rerun=rerun)

    def delete_corpus(self, corpus: str) -> erasure.Erased:
        return erasure.erase_corpus(self._current, corpus)

    def readmit(self, corpus: str, participant: str) -> None:
        withdrawal.readmit(self.workspace, corpus, participant)

    def withdrawals(self) -> int:
        """A count that grows whenever someone is deleted."""
        return len(self.workspace.corpora.withdrawn())
