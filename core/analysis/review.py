"""The queue of people whom a language model has read, and what it said of each."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any

from ...storage.records import Review, Scorer
from ..catalogue import StoredCorpus, alias_of, load_person
from ..data.corpus import Participant, Turn, text_of, unpack_turns
from ..data.instrument import Instrument
from ..data.visits import count_visits, id_columns
from ..stages.assessment import Assessment, Outline
from ..support.errors import UserError, unknown
from ..workspace import Workspace


@dataclass(frozen=True)
class Entry:
    """One person in the queue. `score`, `truth` and `spread` are on the instrument's scale.

    One who is `hidden` has no `truth`. In a blind review they are then known only by an alias.
    """

    participant: str
    split: str | None
    hidden: bool
    score: float | None
    truth: float | None
    outline: Outline
    reading: str
    review: Review | None
    instrument: Instrument

    @property
    def spread(self) -> float | None:
        return None if self.outline.spread is None else self.outline.spread * self.instrument.span

    @property
    def verdict(self) -> str:
        return self.review.verdict if self.review else ""

    @property
    def corrected(self) -> float | None:
        return self.review and self.outline.corrected(self.instrument, self.review.items)

    @property
    def is_far_off(self) -> bool:
        return abs(self.error or 0) >= _far_off(self.instrument)

    @property
    def error(self) -> float | None:
        return None if self.score is None or self.truth is None else self.score - self.truth


def _far_off(instrument: Instrument) -> float:
    """An error that is worth a look: about a fifth of the scale."""
    return float(f"{instrument.span / 5:.1g}")


def _wide_spread(instrument: Instrument) -> float:
    return float(f"{instrument.span / 8:.1g}")


def instrument_of(scorer: Scorer) -> Instrument:
    return Instrument.model_validate(scorer.instrument)


Rule = tuple[str, Callable[[Entry], float]]
ORDERS: dict[str, Rule] = {
    "error": ("Largest error", lambda entry: math.inf if entry.score is None else abs(entry.error or 0)),
    "disagreement": ("Samples disagree most", lambda entry: entry.outline.spread or 0),
    "invented": ("Most invented quotations", lambda entry: entry.outline.invented),
    "failures": ("Most failures", lambda entry: entry.outline.failures),
    "id": ("{name}", lambda entry: 0),
}
FILTERS: dict[str, Rule] = {
    "all": ("Everyone", lambda entry: True),
    "unreviewed": ("Not yet reviewed", lambda entry: not entry.verdict),
    "reviewed": ("Reviewed", lambda entry: bool(entry.verdict)),
    "error": ("Wrong by {far:g} or more", lambda entry: entry.is_far_off),
    "disagreement": ("Samples spread by {wide:g} or more", lambda e: (e.spread or 0) >= _wide_spread(e.instrument)),
    "invented": ("With invented quotations", lambda entry: entry.outline.invented),
    "failures": ("With failures", lambda entry: entry.outline.failures),
}


@dataclass(frozen=True)
class Queue:
    """`order` and `only` are those in force, among the `orders` and `filters` on offer.

    `read` people have been read by the scorer, `reviewed` of them have a verdict, and `unread` are the corpus's others.
    Where it `has_visits`, these count visits.
    """

    scorer: Scorer
    instrument: Instrument
    entries: list[Entry]
    order: str
    only: str
    orders: dict[str, str]
    filters: dict[str, str]
    read: int
    reviewed: int
    unread: int
    has_visits: bool


@dataclass(frozen=True)
class Place:
    number: int
    total: int
    earlier: str | None
    later: str | None
    since: float


@dataclass(frozen=True)
class Reading:
    """One scorer's assessment of one person, with the turns that it was shown."""

    title: str
    instrument: Instrument
    assessment: Assessment
    turns: tuple[Turn, ...]


def is_hidden(revealed: bool, review: Review | None) -> bool:
    """In a blind review."""
    return not (revealed and review and review.verdict)


def entries(workspace: Workspace, corpus: StoredCorpus, scorer: Scorer, *, blind: bool = False) -> dict[str, Entry]:
    """By ID. The labels of an official test split are always hidden, so that no prompt is tuned on them."""
    people, instrument = {person.id: person for person in workspace.corpora.people(corpus.id)}, instrument_of(scorer)
    reviews = {(own.participant, own.reading): own for own in workspace.reviews.of(corpus.name, scorer=scorer.key)}
    revealed, found = workspace.reviews.revealed(corpus.name), {}
    for read in sorted(workspace.assessments.outlines(corpus.id, scorer.key), key=lambda read: read.participant):
        person, review = people[read.participant], reviews.get((read.participant, read.reading))
        veiled = blind and is_hidden(person.id in revealed, review)
        hidden, truth = veiled or person.split == "test", person.labels.get(instrument.name)
        found[person.id] = Entry(
            alias_of(person.id) if veiled else person.id,
            person.split,
            hidden,
            None if read.score is None else instrument.total(read.score),
            # A column of that name may have been imported before there was such an instrument.
            None if hidden or isinstance(truth, str) else truth,
            Outline.model_validate(read.outline),
            read.reading,
            review,
            instrument,
        )
    return found


def place_in_queue(
    workspace: Workspace, corpus: StoredCorpus, scorer: Scorer, person: str, since: float | None = None, **choices: str
) -> Place:
    """They keep their place although a verdict has taken them out of the unreviewed, as do all reviewed `since`.

    Without that time, the pass through the queue begins with this person, and the place says when that was.
    """
    if since is None:
        own = workspace.reviews.of(corpus.name, participant=person, scorer=scorer.key)
        since = max((review.saved for review in own), default=time.time())
    found = queue(workspace, corpus, scorer, **choices, kept=person, since=since)
    names = [None, *(entry.participant for entry in found.entries), None]
    at = names.index(person if person in names else alias_of(person))
    return Place(at, len(found.entries), names[at - 1], names[at + 1], since)


def queue(
    workspace: Workspace,
    corpus: StoredCorpus,
    scorer: Scorer,
    order: str = "",
    only: str = "all",
    search: str = "",
    kept: str | None = None,
    since: float = math.inf,
) -> Queue:
    """In a blind review nothing goes by error, which would betray the labels."""
    for what, name, known in (("order", order or "id", ORDERS), ("filter", only, FILTERS)):
        if name not in known:
            raise unknown(what, name, known)
    blind, instrument = bool(workspace.reviews.is_blind(corpus.name)), instrument_of(scorer)
    far, wide = _far_off(instrument), _wide_spread(instrument)
    words = {"far": far, "wide": wide, "name": "Shuffled" if blind else "Participant ID"}
    orders, filters = (
        {key: title.format(**words) for key, (title, _) in rules.items() if not (blind and key == "error")}
        for rules in (ORDERS, FILTERS)
    )
    order, only = order if order in orders else "id" if blind else "error", only if only in filters else "all"
    everyone = entries(workspace, corpus, scorer, blind=blind)
    found = workspace.assessments.search(corpus.id, scorer, search) if search else everyone

    def is_wanted(person: str, entry: Entry) -> bool:
        in_note = entry.review and search.casefold() in entry.review.note.casefold()
        just_left = only == "unreviewed" and entry.review and entry.review.saved >= since
        passes = just_left or FILTERS[only][1](entry)
        return bool((person in found or search == entry.participant or in_note) and passes)

    people = [person for person, entry in everyone.items() if person == kept or is_wanted(person, entry)]
    people.sort(key=lambda person: (-ORDERS[order][1](everyone[person]), alias_of(person) if blind else person))
    counts = len(everyone), sum(bool(entry.verdict) for entry in everyone.values())
    unread = len(workspace.corpora.people(corpus.id)) - len(everyone)
    listed, has_visits = [everyone[person] for person in people], bool(count_visits(everyone))
    return Queue(scorer, instrument, listed, order, only, orders, filters, *counts, unread, has_visits)


def choose_scorer(workspace: Workspace, corpus: StoredCorpus, key: str | None) -> Scorer:
    """The named scorer of this corpus, or its newest."""
    scorers = workspace.assessments.scorers(corpus.id)
    if not scorers:
        raise UserError(f"No language model has read {corpus.name} yet; run a recipe that has one on it.")
    if not (matching := [scorer for scorer in scorers if scorer.key.startswith(key or "")]):
        raise UserError(f"No scorer of {corpus.name} has the key {key}; look it up.", typed="ablatory validity")
    return matching[0]


def load_reading(workspace: Workspace, corpus: StoredCorpus, person: Participant, scorer: Scorer) -> Reading:
    row = workspace.assessments.get(corpus.id, scorer.key, person.id)
    if row is None:
        raise UserError(f"{scorer.title} has not read this person; choose another scorer.")
    return Reading(
        scorer.title,
        instrument_of(scorer),
        Assessment.model_validate(row.document),
        heard_turns(workspace, corpus, person.doing(scorer.tasks), scorer.transcriber),
    )


def heard_turns(
    workspace: Workspace, corpus: StoredCorpus, person: Participant, transcriber: str | None
) -> tuple[Turn, ...]:
    transcript = transcriber and workspace.assessments.transcript(corpus.id, person.id, transcriber)
    return unpack_turns(transcript.turns) if transcript else person.turns


def best_turns(workspace: Workspace, corpus: StoredCorpus, participant: str) -> tuple[Turn, ...]:
    """What a prompt is tried on: the corpus's own text, or else what an earlier run transcribed."""
    person = load_person(workspace, corpus.id, participant)
    if person.split == "test":
        raise UserError(f"{participant} is in the test split, which tuning a prompt would spoil; choose someone else.")
    transcribers = [None, *(scorer.transcriber for scorer in workspace.assessments.scorers(corpus.id, participant))]
    for transcriber in transcribers:
        if text_of(turns := heard_turns(workspace, corpus, person, transcriber)):
            return turns
    raise UserError(f"{participant} has no text yet; first run a recipe that transcribes.")


def review_table(
    workspace: Workspace, corpus: StoredCorpus, reviews: Sequence[Review]
) -> tuple[list[dict[str, Any]], list[str]]:
    """A row for each review, and the columns, which have the items of every instrument that was scored."""
    records = []
    keys = [*(scorer.key for scorer in workspace.assessments.scorers(corpus.id)), *(r.scorer for r in reviews)]
    scorers = {key: scorer for key in dict.fromkeys(keys) if (scorer := workspace.assessments.scorer(key))}
    instruments = {key: instrument_of(scorer) for key, scorer in scorers.items()}
    items = list(dict.fromkeys(label for instrument in instruments.values() for label in instrument.item_labels))
    changes = workspace.reviews.everyones_history(corpus.name, field="verdict")
    whose = attrgetter("participant", "scorer", "reading", "reviewer")
    blind_verdicts = {whose(change): change.blind for change in changes}
    latest = {
        (own.participant, own.scorer, own.reading)
        for key in scorers
        for own in workspace.assessments.outlines(corpus.id, key)
    }
    names = id_columns([review.participant for review in reviews])
    for review, name in zip(reviews, names, strict=True):
        instrument = instruments[review.scorer]
        records.append(
            vars(review)
            | name
            | {label: review.items.get(item.key) for label, item in instrument.item_labels.items()}
            | {
                "scorer": scorers[review.scorer].title,
                "llm_score": None if review.score is None else round(instrument.total(review.score), 2),
                "saved": datetime.fromtimestamp(review.saved, UTC).isoformat(timespec="seconds"),
                "verdict_blind": blind_verdicts.get(whose(review), review.blind),
                "current": whose(review)[:3] in latest,
            }
        )
    who = names[0] if names else ["participant"]
    circumstances = ("blind", "saved", "verdict_blind", "reviewer", "current")
    return records, [*who, "scorer", "llm_score", "verdict", *items, "note", *circumstances]
