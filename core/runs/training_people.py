"""What a trained model remembers of its people: enough to know them again, and to tell how others differ."""

import re
import secrets
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from pydantic import BaseModel

from ...storage.cache import fingerprint
from ..data.corpus import CHINESE, Label, Participant, text_of, words_of
from ..data.targets import Target, show_label
from ..data.twins import FEWEST_RECITING, FEWEST_WORDS
from ..data.visits import by_person, person_of

WORDS, MINUTES, RARE = "words said", "minutes recorded", "anything rarer"
_ALWAYS_DESCRIBED = ("age", "sex", "language")
# A figure of fewer people than this would tell too much about each.
_FEWEST_IN_A_GROUP = 5


class Trait(BaseModel):
    """A number's mean and deviation, or each category's share, with every person counted once."""

    people: int
    mean: float = 0.0
    deviation: float = 0.0
    shares: dict[str, float] = {}


class TrainingPeople(BaseModel):
    """`guess` is their mean label or each class's share. `marks` are salted checksums of their audio and texts."""

    guess: list[float]
    median: float
    traits: dict[str, Trait]
    salt: str
    marks: list[str]

    def among(self, people: Iterable[Participant]) -> set[str]:
        """The IDs of those who have a recording or a text that was trained on."""
        known = set(self.marks)
        return {person_of(person.id) for person in people if known & _marks(person, self.salt)}


def remember(people: Sequence[Participant], target: Target, columns: Collection[str]) -> TrainingPeople:
    salt = secrets.token_hex(16)
    owners = Counter(
        mark for own in by_person(people).values() for mark in set().union(*(_marks(one, salt) for one in own))
    )
    labels = np.array([target.encode(person.labels[target.name]) for person in people])
    traits = {}
    for name in dict.fromkeys([target.name, *_ALWAYS_DESCRIBED, *columns, WORDS, MINUTES]):
        values = values_of(people, name)
        numeric = is_numeric(values) and not (name == target.name and target.classes)
        if len(values) >= _FEWEST_IN_A_GROUP:
            traits[name] = trait_of(values, None if numeric else _common(values))
    return TrainingPeople(
        guess=target.guess(labels).tolist(),
        median=float(np.median(labels)),
        traits=traits,
        salt=salt,
        # A passage that many were asked to read says nothing of who read it.
        marks=sorted(mark for mark, count in owners.items() if count < FEWEST_RECITING),
    )


def values_of(people: Iterable[Participant], name: str) -> dict[str, list[Label]]:
    """Each person's values, one for each visit at which it is known."""
    values = defaultdict(list)
    for person in people:
        if name == WORDS:
            value = len(words_of(person.turns)) or None
        elif name == MINUTES:
            value = sum(own.audio.seconds for own in person.recordings if own.audio) / 60 or None
        else:
            value = person.labels.get(name)
        if value is not None:
            values[person_of(person.id)].append(value)
    return dict(values)


def is_numeric(values: Mapping[str, Sequence[Label]]) -> bool:
    return not any(isinstance(value, bool | str) for own in values.values() for value in own)


def trait_of(values: Mapping[str, Sequence[Label]], categories: Collection[str] | None) -> Trait:
    """Of a number where there are no `categories`."""
    if categories is None:
        means = np.array([np.mean(np.array(own, dtype=float)) for own in values.values()])
        return Trait(people=len(means), mean=means.mean(), deviation=means.std(ddof=1))
    shares: dict[str, float] = defaultdict(float)
    for own in values.values():
        for name in map(show_label, own):
            shares[name if name in categories else RARE] += 1 / len(own) / len(values)
    return Trait(people=len(values), shares=dict(sorted(shares.items())))


def _common(values: Mapping[str, Sequence[Label]]) -> set[str]:
    counts = Counter(name for own in values.values() for name in set(map(show_label, own)))
    return {name for name, count in counts.items() if count >= _FEWEST_IN_A_GROUP}


def _marks(person: Participant, salt: str) -> set[str]:
    """A short answer could be anyone's, so it counts only under the same ID."""
    # Exported models hold these checksums, so they must not depend on a dictionary that ICU may revise.
    said = (text_of(turns).casefold() for turns in (person.turns, *(own.turns for own in person.recordings)))
    texts = [re.findall(rf"[{CHINESE}]|\w+", text) for text in said]
    contents = [own.digest for own in person.recordings if own.audio or own.features]
    contents += [words if len(words) >= FEWEST_WORDS else [person_of(person.id), words] for words in texts if words]
    return {fingerprint(salt, content)[:16] for content in contents}
