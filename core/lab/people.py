"""A corpus's people as a reviewer meets them. Once someone's labels were shown, no review of them counts as blind."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from operator import attrgetter
from typing import Any, TypeVar

from ...storage.records import Person, StoredCorpus
from ..analysis import review, review_changes
from ..analysis.cohort import Row
from ..analysis.raters import SETTLED
from ..analysis.validity import Validity, discreet, validities
from ..catalogue import alias_of, load_people, load_person
from ..catalogue.label_checks import HIDDEN_PROBLEM, quotes_label
from ..data.corpus import Participant, Problem
from ..data.targets import label_names
from ..data.visits import in_order
from ..workspace import Workspace

_Named = TypeVar("_Named", Participant, Person, Row)


def roster(workspace: Workspace, corpus: StoredCorpus) -> list[Person]:
    """Where there are visits, each is an entry."""
    return in_order(workspace.corpora.people(corpus.id))


def labels_of(workspace: Workspace, corpus: StoredCorpus) -> list[str]:
    return label_names(person.labels for person in roster(workspace, corpus))


def participants_of(workspace: Workspace, corpus: StoredCorpus) -> list[Participant]:
    """With their words and labels, which are recorded as shown."""
    people = in_order(load_people(workspace, corpus.id))
    workspace.reviews.reveal(corpus.name, [person.id for person in people])
    return people


def may_show_labels(workspace: Workspace, corpus: str, people: Iterable[str]) -> bool:
    """A page asks before it names people beside their labels. Where it may, that is recorded."""
    if allowed := workspace.reviews.is_blind(corpus) is False:
        workspace.reviews.reveal(corpus, people)
    return allowed


def under_shown_names(workspace: Workspace, corpus: str, rows: Sequence[_Named]) -> list[_Named]:
    """In a blind review, whoever's labels are still unseen goes by an alias, and the order tells nothing either."""
    if not workspace.reviews.is_blind(corpus):
        return list(rows)
    seen = workspace.reviews.revealed(corpus)
    return sorted((row if row.id in seen else replace(row, id=alias_of(row.id)) for row in rows), key=attrgetter("id"))


def problems_of(workspace: Workspace, corpus: StoredCorpus, *, ask: bool = False) -> list[dict[str, Any]]:
    """Labels that they quote are recorded as shown. With `ask`, they are hidden unless labels may be shown."""
    found = corpus.problems
    quoting = [quotes_label(Problem(**one)) for one in found]
    if ask and workspace.reviews.is_blind(corpus.name) is not False:
        return [one | {"message": HIDDEN_PROBLEM} if hide else one for one, hide in zip(found, quoting, strict=True)]
    workspace.reviews.reveal(corpus.name, [one["participant"] for one in compress(found, quoting)])
    return found


def validities_of(workspace: Workspace, corpus: StoredCorpus, *, ask: bool = False) -> list[Validity]:
    """With `ask`, figures that would give a few people's labels away are withheld unless labels may be shown."""
    found = validities(workspace, corpus)
    if not ask or workspace.reviews.is_blind(corpus.name) is False:
        return found
    revealed = workspace.reviews.revealed(corpus.name)
    return [discreet(validity, revealed) for validity in found]


def reviewers_of(workspace: Workspace) -> list[str]:
    return [name for name in workspace.reviews.names() if name != SETTLED]


def reading_of(workspace: Workspace, corpus: StoredCorpus, participant: str, scorer: str = "") -> review.Reading:
    person = load_person(workspace, corpus.id, participant)
    return review.load_reading(workspace, corpus, person, review.choose_scorer(workspace, corpus, scorer))


def enter_review(
    workspace: Workspace, corpus: StoredCorpus, participant: str, scorer: str, *changes: review_changes.Change
) -> None:
    person = load_person(workspace, corpus.id, participant).id
    review_changes.enter(workspace, corpus, review.choose_scorer(workspace, corpus, scorer), person, *changes)
