"""What an import adds to a corpus, changes in it and removes from it. It quotes nobody's labels or words."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...storage.records import StoredCorpus
from ..data.corpus import Participant, Recording
from ..data.targets import label_names
from ..data.visits import headcount_of, in_order
from ..support.errors import UserError, shortlist
from .sketches import is_same_text, sketch


@dataclass(frozen=True)
class Changes:
    """Each entry is a phrase, such as `the label age`."""

    added: list[str]
    changed: list[str]
    removed: list[str]


# Hears of the changes to a corpus before they are stored, and says whether they may be.
Approve = Callable[[Changes], bool]


class RemovalError(UserError):
    def __init__(self, name: str, changes: Changes, remedy: str) -> None:
        super().__init__(
            f"This import would remove from {name} {'; '.join(changes.removed)}. If that is meant, {remedy}; "
            "otherwise correct the files, or import under another name."
        )
        self.changes = changes


def is_recoded(earlier: StoredCorpus, path: Path, options: Mapping[str, Any]) -> bool:
    """Whether the same files are read in another encoding, which can change every word of them."""
    return earlier.path == str(path) and (earlier.options or {}).get("encodings", {}) != options.get("encodings", {})


def changes_between(
    before: Sequence[Participant], after: Sequence[Participant], recoded: bool, unseen: Collection[str] = ()
) -> Changes:
    """The recordings of the people in `unseen` are not compared."""
    old, new = ({person.id: person for person in in_order(people)} for people in (before, after))
    had, has = (label_names(person.labels for person in people) for people in (before, after))
    both = [one for one in new if one in old]
    seen = {one: (old[one].recordings, new[one].recordings) for one in both if one not in unseen}
    lost = [one for one, pair in seen.items() if _loses_any(*pair, recoded)]
    kept = {one: pair for one, pair in seen.items() if one not in lost}
    gained = [one for one, (was, now) in seen.items() if len(now) > len(was)]
    changed = {
        **{
            f"the {name}": [one for one in both if old[one].labels.get(name) != new[one].labels.get(name)]
            for name in has
            if name in had
        },
        "the split": [one for one in both if old[one].split != new[one].split],
        "the features": [one for one, pair in kept.items() if _features_differ(*pair)],
        "the words, times or roles": [one for one, pair in kept.items() if _alters_any(*pair)],
    }
    return Changes(
        added=[*_only_in(new, old, has, had), *_of_people({"recordings": gained})],
        changed=[*_of_people(changed)],
        removed=[*_only_in(old, new, had, has), *_of_people({"earlier recordings or transcripts": lost})],
    )


def _loses_any(before: Sequence[Recording], after: Sequence[Recording], recoded: bool) -> bool:
    return len(after) < len(before) or not all(any(_lives_on(old, new, recoded) for new in after) for old in before)


def _lives_on(old: Recording, new: Recording, recoded: bool) -> bool:
    """Whether `new` has the same sound, or else much the same answers. Interviewers ask everyone the same."""
    if old.audio:
        return old.digest == new.digest and _has_words(new) >= _has_words(old)
    if recoded or old.digest == new.digest:
        return True
    answers = sketch(old.turns, "participant")
    return not answers or is_same_text(answers, sketch(new.turns, "both"))


def _has_words(recording: Recording) -> bool:
    return any(turn.text for turn in recording.turns)


def _alters_any(before: Sequence[Recording], after: Sequence[Recording]) -> bool:
    # A look leaves a raw recording without turns.
    return all(new.turns for new in after) and bool({old.turns for old in before} - {new.turns for new in after})


def _features_differ(before: Sequence[Recording], after: Sequence[Recording]) -> bool:
    return [own.features for own in before if own.features] != [own.features for own in after if own.features]


def _only_in(
    people: Collection[str], others: Collection[str], labels: Sequence[str], other_labels: Sequence[str]
) -> Iterator[str]:
    if only := [one for one in people if one not in others]:
        yield _named(only)
    if only := [name for name in labels if name not in other_labels]:
        yield f"the label{'s' * (len(only) > 1)} {shortlist(only, 30)}"


def _of_people(whose: Mapping[str, Sequence[str]]) -> Iterator[str]:
    return (f"{what} of {_named(people)}" for what, people in whose.items() if people)


def _named(people: Sequence[str]) -> str:
    return f"{headcount_of(people)} ({shortlist(people)})"
