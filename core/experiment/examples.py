"""Makes the examples that a recipe's model is given."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..data.corpus import Participant
from ..recipes.recipe import Recipe
from ..stages.assessment import Assessment
from ..stages.model import Example
from .extraction import Extraction, Pieces, Unheard

# Each person's original, and then their augmented copies.
Examples = Mapping[str, Sequence[Example]]


class Listener:
    """Is told of each transcript and assessment as soon as it exists."""

    def heard(self, person: Participant) -> None:
        pass

    def assessed(self, participant: str, assessment: Assessment) -> None:
        pass


def make_examples(
    extraction: Extraction,
    recipe: Recipe,
    people: Sequence[Participant],
    copies: Mapping[str, int],
    listener: Listener | None = None,
    replies: Mapping[str, Assessment] | None = None,
) -> Examples:
    """The language model is not asked about those whose `replies` are given."""
    listener = listener or Listener()
    blind = [replace(person, labels={}, split=None) for person in people]
    if transcriber := recipe.transcriber_for(people):
        for index, person in enumerate(extraction.transcribe(transcriber, list(blind))):
            blind[index] = person
            listener.heard(person)
    assessments = dict(replies or {})
    unread = [person for person in blind if person.id not in assessments]
    for participant, assessment in extraction.assess(recipe.llm, unread) if recipe.llm and unread else ():
        assessments[participant] = assessment
        listener.assessed(participant, assessment)
    unheard: dict[str, dict[str, Pieces]] = {}
    for name, encoder in recipe.encoders_for(people).items():
        if not encoder.computes:
            unheard[name] = {person: [array] for person, array in extraction.fetch(name, encoder, blind).items()}
        elif isinstance(encoder, Unheard):
            unheard[name] = extraction.encode(name, encoder, blind, assessments)
    heard = {}
    if encoders := recipe.audio_encoders():
        heard = extraction.encode_audio(encoders, recipe.augment.methods if recipe.augment else (), blind, copies)

    examples = {}
    for person, labelled in zip(blind, people, strict=True):
        shared = {name: pieces[person.id] for name, pieces in unheard.items()}
        attributes = {key: labelled.labels[key] for key in recipe.attributes() if key in labelled.labels}
        bare = Example(person.id, person.recordings, assessment=assessments.get(person.id), attributes=attributes)
        examples[person.id] = [_with(bare, shared | own, copy) for copy, own in enumerate(heard.get(person.id, [{}]))]
    return examples


def _with(example: Example, pieces: Mapping[str, Pieces], copy: int) -> Example:
    features, steps = {}, {}
    for name, own in pieces.items():
        if arrays := [array for array in own if array is not None]:
            features[name] = arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
            if len(own) == len(example.recordings):
                steps[name] = [0 if array is None else len(array) for array in own]
    return replace(example, features=features, steps=steps, copy=copy)
