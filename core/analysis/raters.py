"""How far reviewers agree with each other and with a language model, and where they do not."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeVar

import numpy as np

from ...storage.records import OfAReview, Review, Scorer, StoredCorpus
from ..data.visits import person_of
from ..statistics.metrics import Estimate
from ..statistics.psychometrics import RaterAgreement, between_raters
from ..workspace import Workspace
from .review import Entry, entries
from .review_changes import VERDICTS, empty_review, with_value

# The reviewer under whose name disagreements are settled, so that each rater's own review stays as it was.
SETTLED = "settled"
Ratings = Mapping[str, Review]
# A person, and a reading of them.
About = tuple[str, str]
Entered = TypeVar("Entered", bound=OfAReview)


@dataclass(frozen=True)
class Pair:
    """`items` is over the items that both answered, with quadratic weights."""

    first: str
    second: str
    verdicts: RaterAgreement
    items: RaterAgreement


@dataclass(frozen=True)
class WithModel:
    """`agrees` is the share of a rater's verdicts that are `agree`."""

    rater: str
    people: int
    agrees: Estimate
    items: RaterAgreement


@dataclass(frozen=True)
class Raters:
    """`uncounted` says how many verdicts each rater gave only after being shown the others'."""

    scorer: str
    pairs: list[Pair]
    with_model: list[WithModel]
    uncounted: dict[str, int]


@dataclass(frozen=True)
class Disagreement:
    """`differing` gives each rater's value of each field on which they differ, and `settled` the value agreed on."""

    participant: str
    differing: dict[str, dict[str, str]]
    settled: dict[str, str]
    notes: dict[str, str]

    @property
    def is_settled(self) -> bool:
        return all(self.settled.values())


def measure_raters(workspace: Workspace, corpus: StoredCorpus, scorer: Scorer) -> Raters:
    """This names no participant."""
    read = entries(workspace, corpus, scorer)
    ratings = _independent_ratings(workspace, corpus, scorer, read)

    def on_items(first: Ratings, second: Ratings | None) -> RaterAgreement:
        pairs = {}
        for unit in first.keys() & (second or first).keys():
            ours, theirs = (_answers(read[unit], own[unit] if own else None) for own in (first, second))
            pairs[unit] = [(ours[key], theirs[key]) for key in ours.keys() & theirs.keys()]
        return _agreement(pairs, read, ordered=True)

    def on_verdicts(first: Ratings, second: Ratings | None) -> RaterAgreement:
        """The model's own verdict is to agree with itself."""
        pairs = {
            unit: [tuple(VERDICTS.index(own[unit].verdict) if own else 0 for own in (first, second))]
            for unit in first.keys() & (second or first).keys()
        }
        return _agreement(pairs, read, ordered=False)

    given = (own for own in _of_these(workspace.reviews.everyones(corpus.name, scorer=scorer.key), read) if own.verdict)
    late = Counter(own.reviewer for own in given if own.participant not in ratings.get(own.reviewer, ()))
    pairs = [
        Pair(first, second, on_verdicts(ours, theirs), on_items(ours, theirs))
        for (first, ours), (second, theirs) in combinations(ratings.items(), 2)
    ]
    with_model = [
        WithModel(rater, (verdicts := on_verdicts(own, None)).people, verdicts.same, on_items(own, None))
        for rater, own in ratings.items()
    ]
    return Raters(scorer.title, pairs, with_model, {rater: count for rater, count in late.items() if rater != SETTLED})


def disagreements(workspace: Workspace, corpus: StoredCorpus, scorer: Scorer) -> list[Disagreement]:
    """A rater is shown only those about people whom they have rated, and that is recorded."""
    store, found = workspace.reviews, {}
    read = entries(workspace, corpus, scorer, blind=store.is_blind(corpus.name) is not False)
    ratings = _independent_ratings(workspace, corpus, scorer, read)
    agreed_on = _of_these(store.everyones(corpus.name, scorer=scorer.key, reviewer=SETTLED), read)
    settled = {own.participant: own for own in agreed_on}
    for unit, _ in _open_to_rater(workspace, corpus, scorer.key, {(unit, own.reading) for unit, own in read.items()}):
        entry, theirs = read[unit], {rater: own[unit] for rater, own in ratings.items() if unit in own}
        said = {rater: _fields(review.verdict, _answers(entry, review)) for rater, review in theirs.items()}
        fields = ["verdict", *(f"item {item.key}" for item in entry.instrument.items)]
        values = {field: {rater: own.get(field, "") for rater, own in said.items()} for field in fields}
        if differing := {field: own for field, own in values.items() if len({*own.values()}) > 1}:
            agreed = _fields(settled[unit].verdict, settled[unit].items) if unit in settled else {}
            notes = {rater: review.note for rater, review in theirs.items() if review.note}
            found[unit] = Disagreement(entry.participant, differing, {f: agreed.get(f, "") for f in differing}, notes)
    store.reveal_reviews(corpus.name, scorer.key, [(unit, read[unit].reading) for unit in found])
    return sorted(found.values(), key=lambda one: one.participant)


def reviews_to_export(workspace: Workspace, corpus: StoredCorpus) -> list[Review]:
    """Everyone's, but a named rater gets another's only of the people whom they have rated."""
    store, withheld = workspace.reviews, set()
    reviews = store.everyones(corpus.name)
    for scorer in {review.scorer for review in reviews}:
        others = {_about(one) for one in reviews if one.scorer == scorer and one.reviewer != store.reviewer}
        shown = _open_to_rater(workspace, corpus, scorer, others) if store.reviewer else others
        store.reveal_reviews(corpus.name, scorer, shown)
        withheld |= {(scorer, about) for about in others - shown}
    return [one for one in reviews if one.reviewer == store.reviewer or (one.scorer, _about(one)) not in withheld]


def _about(entered: OfAReview) -> About:
    return entered.participant, entered.reading


def _of_these(entered: Sequence[Entered], read: Mapping[str, Entry]) -> list[Entered]:
    """Without those of earlier readings."""
    return [one for one in entered if one.participant in read and read[one.participant].reading == one.reading]


def _open_to_rater(workspace: Workspace, corpus: StoredCorpus, scorer: str, readings: set[About]) -> set[About]:
    """Those of whom others' reviews may be shown."""
    store = workspace.reviews
    if store.reviewer == SETTLED:
        return readings
    rated = {_about(review) for review in store.of(corpus.name, scorer=scorer) if review.verdict}
    seen = store.reviews_seen(corpus.name, scorer)
    return {about for about in readings if about in rated or (store.reviewer, *about) in seen}


def _independent_ratings(
    workspace: Workspace, corpus: StoredCorpus, scorer: Scorer, read: Mapping[str, Entry]
) -> dict[str, Ratings]:
    """Each rater's reviews that have a verdict, as they stood before that rater was shown anyone else's."""
    store = workspace.reviews
    seen = store.reviews_seen(corpus.name, scorer.key)
    current = _of_these(store.everyones(corpus.name, scorer=scorer.key), read)
    reviews = {(own.reviewer, *_about(own)): own for own in current}
    for change in reversed(_of_these(store.everyones_history(corpus.name, scorer=scorer.key), read)):
        if change.saved > seen.get(key := (change.reviewer, *_about(change)), np.inf):
            # A review that has since been cleared is no longer stored.
            cleared = empty_review(change, change.blind)
            reviews[key] = with_value(reviews.get(key, cleared), change.field, change.before)
    ratings = defaultdict(dict)
    for (rater, unit, _), review in sorted(reviews.items()):
        if rater != SETTLED and review.verdict:
            ratings[rater][unit] = review
    return dict(ratings)


def _answers(entry: Entry, review: Review | None) -> dict[str, int]:
    """An item that a rater left alone has the model's answer."""
    answers = {**entry.outline.answers, **(review.items if review else {})}
    return {key: answer for key, answer in answers.items() if answer is not None}


def _fields(verdict: str, answers: Mapping[str, int]) -> dict[str, str]:
    return {"verdict": verdict} | {f"item {key}": str(answer) for key, answer in answers.items()}


def _agreement(
    pairs: Mapping[str, Sequence[Sequence[int]]], read: Mapping[str, Entry], ordered: bool
) -> RaterAgreement:
    rows = [(person_of(unit), *pair) for unit in sorted(pairs) for pair in pairs[unit]]
    people, first, second = zip(*rows, strict=True) if rows else ((), (), ())
    return between_raters(np.array(first), np.array(second), people, ordered=ordered)
