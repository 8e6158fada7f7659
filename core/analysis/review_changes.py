"""Stores a review one change at a time, with a history. Reviews never reach a label or a metric."""

import time
from dataclasses import dataclass, fields, replace
from typing import Any

from ...storage.records import OfAReview, Review, ReviewChange, Scorer, StoredCorpus
from ..data.instrument import Instrument
from ..support.errors import UserError, unknown
from ..workspace import Workspace
from .review import instrument_of

VERDICTS = ("agree", "too high", "too low", "unsupported")
ITEM = "item "
# The history shows a note that is typed without a longer pause as one change.
_SECONDS_OF_TYPING = 60


@dataclass(frozen=True)
class Change:
    """`field` is `verdict`, `note`, `item KEY` or `undo`. An empty `value` clears it.

    A browser's tab numbers its changes, so that one which it sends twice counts once. `was` is the note as it knew it.
    `reading` is what the scorer had said on the page where the change was made.
    """

    field: str
    value: str = ""
    was: str | None = None
    tab: str = ""
    number: int = 0
    reading: str = ""


def enter(workspace: Workspace, corpus: StoredCorpus, scorer: Scorer, participant: str, *changes: Change) -> None:
    """All of the changes, or none."""
    with workspace.database.writing():
        read = workspace.assessments.get(corpus.id, scorer.key, participant)
        if read is None:
            raise UserError(f"{scorer.title} has not read this person, so there is nothing to review.")
        if any(change.reading not in ("", read.reading) for change in changes):
            raise UserError("A reply that had failed has just been given; read it, and then enter yours again.")
        store, whose = workspace.reviews, {"participant": participant, "scorer": scorer.key, "reading": read.reading}
        blind = bool(store.is_blind(corpus.name)) and participant not in store.revealed(corpus.name)
        empty = empty_review(OfAReview(corpus=corpus.name, reviewer=store.reviewer, **whose), blind)
        for change in changes:
            _check(change, instrument_of(scorer))
            (review,), history = store.of(corpus.name, **whose) or [empty], store.history(corpus.name, **whose)
            if made := _as_made(change, review, history, blind):
                (store.save if made.id else store.numbered)(made)
                changed = with_value(review, made.field, made.after)
                store.put(replace(changed, score=read.score, blind=review.blind and blind, saved=made.saved))


def _whose(entered: OfAReview) -> dict[str, Any]:
    return {field.name: getattr(entered, field.name) for field in fields(OfAReview)}


def empty_review(of: OfAReview, blind: bool) -> Review:
    return Review(**_whose(of), verdict="", items={}, note="", score=None, blind=blind, saved=0)


def _last_to_undo(history: list[ReviewChange]) -> ReviewChange | None:
    undone = {change.undoes for change in history}
    return next((change for change in reversed(history) if not change.undoes and change.id not in undone), None)


def _check(change: Change, instrument: Instrument) -> None:
    if change.field == "verdict" and change.value not in ("", *VERDICTS):
        raise unknown("verdict", change.value, VERDICTS)
    if change.field not in ("verdict", "note", "undo"):
        keys, answers = [item.key for item in instrument.items], list(instrument.numbered_answers)
        if (key := change.field.removeprefix(ITEM)) not in keys:
            raise unknown(f"{instrument.title} item", key, keys)
        if change.value not in ("", *map(str, answers)):
            raise UserError(
                f"The corrected answer for {key} is {change.value}; give one from {min(answers)} to {max(answers)}."
            )


def _as_made(change: Change, review: Review, history: list[ReviewChange], blind: bool) -> ReviewChange | None:
    """None where there is nothing to do."""
    if change.tab and any(old.tab == change.tab and old.number >= change.number for old in history):
        return None
    undone = _last_to_undo(history) if change.field == "undo" else None
    field, after = (undone.field, undone.before) if undone else (change.field, change.value.replace("\r\n", "\n"))
    before = {"verdict": review.verdict, "note": review.note}.get(field, str(review.items.get(field[len(ITEM) :], "")))
    if change.field == "note" and change.was not in (None, before):
        after = _merged(before, change.was or "", after)
    if not undone and (field == "undo" or after == before):
        return None
    made = ReviewChange(
        **_whose(review),
        field=field,
        before=before,
        after=after,
        undoes=undone and undone.id,
        blind=blind,
        saved=time.time(),
        tab=change.tab,
        number=change.number,
    )
    last = history[-1] if history and change.field == "note" and change.tab else None
    same_typing = last and (last.field, last.undoes, last.tab, last.blind) == ("note", None, made.tab, blind)
    if last and same_typing and after.startswith(before) and made.saved - last.saved < _SECONDS_OF_TYPING:
        return replace(made, id=last.id, before=last.before)
    return made


def _merged(stored: str, known: str, typed: str) -> str:
    """A note that was edited elsewhere meanwhile stays whole, and this tab's text goes under it."""
    return "\n".join(dict.fromkeys(filter(None, (stored.removesuffix(f"\n{known}"), typed))))


def with_value(review: Review, field: str, value: str) -> Review:
    if not field.startswith(ITEM):
        return replace(review, **{field: value})
    items = review.items | {field.removeprefix(ITEM): value}
    return replace(review, items={key: int(answer) for key, answer in items.items() if answer != ""})
