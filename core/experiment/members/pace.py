"""Which members are slow, and about how long they will take."""

from collections.abc import Mapping, Sequence
from math import inf

from ...data.corpus import Participant, words_of
from ...recipes.recipe import Recipe

# Of the default models on two ordinary cores, from the times in docs/performance.md.
_WORDS_READ_A_SECOND, _MOST_SECONDS_TO_READ = 55, 9
_SECONDS_TO_TRANSCRIBE_A_MINUTE, _SECONDS_TO_ENCODE_A_MINUTE = 2, 2


def is_slow(recipe: Recipe) -> bool:
    return bool(recipe.llm or recipe.model.follows_schedule or _has_speech_model(recipe))


def outlook(kept: Mapping[str, Recipe], fullest: Mapping[str, Recipe], people: Sequence[Participant]) -> list[str]:
    """`fullest` are the members that there would be with `thorough` switched on."""
    said = [f"Each fold blends {', '.join(kept)}."]
    if seconds := _seconds([*kept.values()], people):
        said.append(f"The pretrained models take {_about(seconds)} on two cores, less whatever is in the cache.")
    elif added := [name for name in fullest if name not in kept]:
        more = _about(_seconds([*fullest.values()], people))
        said.append(f"Switching on “thorough” adds {', '.join(added)}, and takes {more} more on two cores.")
    return said


def _has_speech_model(recipe: Recipe) -> bool:
    return any(encoder.pretrained() for encoder in recipe.audio_encoders().values())


def _seconds(recipes: Sequence[Recipe], people: Sequence[Participant]) -> float:
    recordings = [recording for person in people for recording in person.recordings]
    transcriber = next(filter(None, (own.transcriber_for(people) for own in recipes)), None)
    unwritten = sum(
        own.audio.seconds for own in recordings if transcriber and own.audio and transcriber.applies_to(own)
    )
    speech = sum(end - start for own in recordings for start, end in own.speech_spans)
    return (
        (sum(map(_seconds_to_read, people)) if any(own.llm for own in recipes) else 0)
        + _SECONDS_TO_TRANSCRIBE_A_MINUTE * unwritten / 60
        + _SECONDS_TO_ENCODE_A_MINUTE * speech / 60 * sum(map(_has_speech_model, recipes))
    )


def _seconds_to_read(person: Participant) -> float:
    """Of a long interview only a part is read. One that is still to be transcribed is taken to be long."""
    return min(len(words_of(person.turns)) / _WORDS_READ_A_SECOND or inf, _MOST_SECONDS_TO_READ)


def _about(seconds: float) -> str:
    minutes = max(1, round(seconds / 60))
    return f"about {minutes / 60:.1f} hours" if minutes >= 90 else f"about {minutes} minute{'s' * (minutes != 1)}"
