"""What a corpus holds, besides its labels."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..data.corpus import Participant, features_of, tasks_of
from ..data.languages import Languages


@dataclass(frozen=True)
class Contents:
    """`language` names those that were stated or found, and is empty where nothing tells."""

    language: str = ""
    tasks: list[str] = field(default_factory=list)
    features: int = 0
    has_words: bool = False


def contents_of(people: Sequence[Participant]) -> Contents:
    has_words = any(turn.text for person in people for turn in person.turns)
    return Contents(str(Languages(people)), tasks_of(people), len(features_of(people)), has_words)
