"""Finds one interview filed under several participant IDs."""

from collections import defaultdict
from collections.abc import Sequence
from math import inf

from .corpus import Participant, text_of, words_of
from .visits import count_people

SAME_AS = "Has the same audio or text as"
# Short answers coincide by chance.
FEWEST_WORDS, _FEWEST_FEATURES = 20, 10
FEWEST_RECITING, _SHARE_RECITING = 4, 0.1


def find_twins(people: Sequence[Participant]) -> list[list[str]]:
    """Groups of people who have the same audio or the same text.

    A passage that many were asked to read makes no twins. It is told from a copied transcript by having one speaker,
    and by each reader's having something of their own: their voice, or another text.
    """
    same: dict[tuple[str, str], set[str]] = defaultdict(set)
    for person in people:
        for recording in person.recordings:
            if recording.audio:
                same["audio", recording.audio.digest].add(person.id)
            if len(recording.features) >= _FEWEST_FEATURES and any(recording.features.values()):
                same["features", str([*recording.features.values()])].add(person.id)
            if len(words := words_of(recording.turns)) >= FEWEST_WORDS:
                same["interview" if text_of(recording.turns, "interviewer") else "passage", " ".join(words)].add(
                    person.id
                )
        if not any(own.audio for own in person.recordings) and len(words := words_of(person.turns)) >= FEWEST_WORDS:
            same["whole", " ".join(words)].add(person.id)
    for (kind, words), ids in list(same.items()):
        if kind == "interview":
            ids |= same.get(("passage", words), set())
    everyone = count_people(person.id for person in people)
    many = max(FEWEST_RECITING, _SHARE_RECITING * everyone)
    # An instruction before the passage makes it look like an interview, but then most people have it.
    fewest_reciting = {"passage": many, "interview": max(many, everyone / 2)}
    groups: dict[str, frozenset[str]] = {}
    for (kind, _), shared in same.items():
        if len(shared) > 1 and count_people(shared) < fewest_reciting.get(kind, inf):
            joined = frozenset(shared).union(*{groups[one] for one in shared if one in groups})
            groups |= dict.fromkeys(joined, joined)
    return sorted(sorted(group) for group in set(groups.values()))
