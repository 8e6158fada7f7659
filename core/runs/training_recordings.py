"""What a trained model remembers of its recordings, so that a new one is read as they were, and is of their kind."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..data.corpus import Participant, Recording
from ..data.sound_kinds import Sound, kind_of
from ..data.visits import person_of
from ..support.errors import UserError

# What is taken where the training audio cannot be heard.
VOICES: list[Sound] = ["speech", "a held voice"]
_MOST_HEARD, _LEAST_SHARE = 25, 0.2
# A name that is in this many people's recordings is no participant's own.
_FEWEST_WHO_SHARE_A_NAME = 3


def reading_of(people: Sequence[Participant], options: Mapping[str, Any]) -> dict[str, Any]:
    """The options under which the table format reads a file as these people's were. `options` are their import's."""
    reading = {"speakers": _standing_roles(people) | options.get("speakers", {})}
    heard = [own for person in people for own in person.recordings if own.audio]
    if 2 * sum(map(_is_taken_whole, heard)) > len(heard):
        return reading | {"separator": None}
    return reading | ({"separator": options["separator"]} if "separator" in options else {})


def sounds_of(people: Sequence[Participant]) -> list[Sound]:
    """Speech, and whatever else a good share of their recordings hold, as in a study of vowels or of coughs."""
    # In the order of their digests, which is a fair sample and always the same.
    recordings = sorted((own for one in people for own in one.recordings if own.speech_spans), key=lambda r: r.digest)
    kinds: Counter[Sound] = Counter()
    for recording in recordings[:_MOST_HEARD]:
        with suppress(UserError):  # The corpus's files may have been moved since.
            kinds[kind_of(recording.speech_stream())] += 1
    others: list[Sound] = ["a held voice", "other sound"]
    return ["speech", *(kind for kind in others if kinds[kind] >= _LEAST_SHARE * kinds.total())] if kinds else VOICES


def _standing_roles(people: Sequence[Participant]) -> dict[str, str]:
    """The names that have the same role in several people's recordings, and never another."""
    heard: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for person in people:
        for recording in person.recordings:
            for name, turn in zip(recording.speakers, recording.turns, strict=False):
                heard[name][turn.role].add(person_of(person.id))
    return {
        name: role
        for name, roles in sorted(heard.items())
        for role, whose in roles.items()
        if name and len(roles) == 1 and len(whose) >= _FEWEST_WHO_SHARE_A_NAME
    }


def _is_taken_whole(recording: Recording) -> bool:
    """As one turn of the participant's, in which nobody listened for a second voice."""
    return len(recording.turns) == 1 and recording.speech_spans == [(0.0, recording.audio and recording.audio.seconds)]
