"""Swaps speakers' roles, and carries that over to later imports, whose turns may have changed.

A swap lives in its recording. While the recording is absent, or needs none, it waits among the corpus's options.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from ..data.corpus import Participant, Problem, Recording, Role, Turn
from ..data.visits import person_of
from ..support.errors import UserError, unknown
from ..workspace import Workspace
from .sketches import is_same_text, likeness, sketch
from .withdrawal import marks_of

WAITING = "_swaps"
_MOST_SPEAKERS = 20
_ROLES: tuple[Role, ...] = ("participant", "interviewer")
_NOT_CARRIED = "Their roles were swapped in a recording or transcript that is no longer the same; check the roles."


@dataclass(frozen=True)
class Swap:
    """The roles that the user set in one recording. It holds no ID, name or word, and `person` is a withdrawal mark."""

    person: str
    digest: str
    was_given: bool
    # For each of the roles: a sketch of its words, and when it speaks.
    words: list[list[int]]
    spans: list[list[tuple[float, float]]]
    outline: list[str]

    @classmethod
    def of(cls, person: str, recording: Recording) -> "Swap":
        turns = recording.turns
        return cls(
            person,
            recording.digest,
            "given" in recording.before_swap[:1],
            [sorted(sketch(turns, role)) for role in _ROLES],
            [_spans(turns, role) for role in _ROLES],
            _outline(turns),
        )


def swapped(person: Participant, place: int, speaker: str | None) -> Participant:
    """With another speaker as the participant of the recording at `place`."""
    if place not in range(len(person.recordings)):
        raise UserError(f"Participant {person.id} has no recording {place + 1}; choose one from their page.")
    recording = person.recordings[place]
    names = list(recording.cast())
    if not recording.speakers and "interviewer" not in names and recording.roles != "swapped":
        raise UserError(
            f"Nobody else speaks in this recording of participant {person.id}, so there is nothing to swap."
        )
    if speaker and speaker not in names:
        alike = [name for name in names if name.casefold() == speaker.casefold()]
        if not alike:
            raise unknown("speaker", speaker, names)
        speaker = alike[0]
    recordings = list(person.recordings)
    recordings[place] = recording.with_roles_swapped(speaker)
    return replace(person, recordings=tuple(recordings))


def with_earlier_swaps(
    corpus: str, people: Sequence[Participant], before: Sequence[Participant], options: Mapping[str, Any]
) -> tuple[list[Participant], list[dict[str, Any]], list[Problem]]:
    """Everyone with the roles that the user set, the swaps that now wait, and whose roles are to be checked."""
    marks = {person.id: _mark(corpus, person.id) for person in (*before, *people)}
    earlier = [(marks[person.id], own) for person in before for own in person.recordings]
    swaps = [Swap.of(mark, own) for mark, own in earlier if own.roles == "swapped"]
    swaps += [Swap(**document) for document in options.get(WAITING, [])]
    unswapped = {(mark, own.digest) for mark, own in earlier if own.roles != "swapped"}
    found = {(person.id, at): own for person in people for at, own in enumerate(person.recordings)}
    taken, waiting, doubtful = set[tuple[str, int]](), [], set[str]()
    # Those whose recording is unchanged choose first.
    digests = {own.digest for own in found.values()}
    for swap in sorted(swaps, key=lambda swap: swap.digest not in digests):
        # Someone's other recordings may hold the same questions, and a recording may move to a corrected ID.
        theirs = {key for key in found if marks[key[0]] == swap.person}
        strangers = {key for key, own in found.items() if (marks[key[0]], own.digest) not in unswapped} - taken
        same = sorted((key for key, own in found.items() if own.digest == swap.digest), key=lambda k: k not in theirs)
        same = [key for key in same if key in theirs | strangers]
        if same and taken.issuperset(same):
            continue  # The user has swapped this recording again since.
        key = next((key for key in same if key not in taken), None)
        key = key or _most_alike(swap, {key: found[key] for key in sorted(theirs & strangers)})
        if key and (settled := _settled(found[key], swap)):
            found[key] = settled
            taken.add(key)
        else:
            doubtful |= {person for person, _ in ([key] if key else theirs & strangers)}
        if not key or found[key].roles != "swapped":
            waiting.append(asdict(swap))
    people = [replace(one, recordings=tuple(found[one.id, at] for at in range(len(one.recordings)))) for one in people]
    return people, waiting, [Problem(person, _NOT_CARRIED) for person in sorted(doubtful)]


def forget_swaps_of_the_withdrawn(workspace: Workspace) -> None:
    gone = workspace.corpora.withdrawn()
    for corpus in filter(None, map(workspace.corpora.get, workspace.corpora.names())):
        swaps = (options := corpus.options or {}).get(WAITING, [])
        if (kept := [swap for swap in swaps if swap["person"] not in gone]) != swaps:
            workspace.corpora.save(replace(corpus, options=options | {WAITING: kept}))


def _mark(corpus: str, participant: str) -> str:
    return min(marks_of(corpus, person_of(participant), ()))


def _most_alike(swap: Swap, recordings: Mapping[tuple[str, int], Recording]) -> tuple[str, int] | None:
    words = {*swap.words[0], *swap.words[1]}
    sketches = {key: sketch(own.turns, "both") for key, own in recordings.items()}
    alike = [key for key, own in sketches.items() if is_same_text(words, own)]
    return max(alike, key=lambda key: likeness(words, sketches[key]), default=None)


def _settled(recording: Recording, swap: Swap) -> Recording | None:
    """With the roles that agree best with the user's, or None if nothing tells which those are."""
    # Roles that were guessed then, and are given now, are the user's later word.
    if not recording.turns or (recording.roles == "given" and not swap.was_given):
        return recording
    names = list(recording.cast())[:_MOST_SPEAKERS]
    choices = [recording, *(own for name in names if (own := recording.with_roles_swapped(name)) != recording)]
    if len(names) == 1 and recording.speakers and not (swap.words[0] or swap.spans[0]):
        choices.append(recording.with_roles_swapped())
    scores = [_agreement(choice.turns, swap) for choice in choices]
    best, *equals = (choice for choice, score in zip(choices, scores, strict=True) if score == max(scores))
    if any(own.turns != best.turns for own in equals):
        return None
    # A guess that has become right is marked too, so that the choice is carried on again.
    return replace(best, roles="swapped") if best.roles == "guessed" else best


def _agreement(turns: Sequence[Turn], swap: Swap) -> tuple[float, ...]:
    """By the words that both give to the same role, then by the seconds, and else by the outline."""
    words = sum(len(sketch(turns, role).intersection(own)) for role, own in zip(_ROLES, swap.words, strict=True))
    seconds = sum(
        max(0.0, min(end, other_end) - max(start, other_start))
        for role, own in zip(_ROLES, swap.spans, strict=True)
        for start, end in _spans(turns, role)
        for other_start, other_end in own
    )
    return words, seconds, _outline(turns) == swap.outline


def _spans(turns: Sequence[Turn], role: Role) -> list[tuple[float, float]]:
    return [(turn.start, turn.end) for turn in turns if turn.role == role and turn.start is not None and turn.end]


def _outline(turns: Sequence[Turn]) -> list[str]:
    """Who begins, and who says most. A raw recording has no more in common with a transcript that has no times."""
    return [turns[0].role, next(iter(Recording(None, tuple(turns)).cast()))] if turns else []
