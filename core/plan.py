"""Settles who takes part in a run and on which side of each split, before anything is computed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from . import phq8
from .corpus import Participant, Speakers
from .errors import UserError, shortlist, unknown
from .recipe import Recipe
from .splits import Fold, Splitter
from .targets import Target, choose_target, label_names
from .twins import find_twins

# Columns that are computed from one another. Reading one while predicting another would be a leak.
_SAME_MEASURE = ({"phq8", "depressed", *(item.label for item in phq8.ITEMS)}, {"mmse", "mci"})


@dataclass(frozen=True)
class Plan:
    """`values` holds the encoded label of each person who has one, and `excluded` why the others are left out."""

    recipe: Recipe
    target: Target
    people: list[Participant]
    values: dict[str, float]
    excluded: dict[str, str]
    folds: list[Fold]

    def copies(self, fold: Fold) -> dict[str, int]:
        """How many augmented copies of each training person fill the smaller classes up to the largest."""
        groups = self.target.groups(np.array([self.values[person] for person in fold.train]))
        if not self.recipe.augment or not self.recipe.audio_encoders() or groups is None:
            return {}
        sizes = Counter(groups.tolist())
        copies: dict[str, int] = {}
        for group, size in sizes.items():
            members = np.random.default_rng(self.recipe.seed).permutation(np.array(fold.train)[groups == group])
            each, extra = divmod(max(sizes.values()) - size, size)
            for place, person in enumerate(members.tolist()):
                copies[person] = min(each + (place < extra), self.recipe.augment.max_copies)
        return {person: count for person, count in sorted(copies.items()) if count}


def make_plan(recipe: Recipe, people: Sequence[Participant]) -> Plan:
    for stage in recipe.stages():
        stage.check()
    if recipe.model.needs_llm() and not recipe.llm:
        raise UserError(f"The model {recipe.model.name} has nothing to read without a language model; switch llm on.")
    if recipe.task not in ("auto", *recipe.model.tasks):
        raise UserError(f"The model {recipe.model.name} cannot do {recipe.task}; set task to auto.")
    tasks = recipe.model.tasks if recipe.task == "auto" else (recipe.task,)
    target = choose_target([person.labels for person in people], recipe.target, tasks)
    _check_attributes(recipe, people, target)
    if strangers := set(recipe.exclude) - {person.id for person in people}:
        raise UserError(f"This corpus has no participant {shortlist(sorted(strangers))} to exclude; check the IDs.")

    twins = find_twins(people)
    reserved = {person.id for person in people if person.split == "test"}
    reserved = reserved.union(*(group for group in twins if reserved & set(group)))
    lacking = {person.id: lack for person in people if (lack := _lack(recipe, person))}
    if len(lacking) == len(people):
        raise UserError(
            f"This recipe needs {lacking[people[0].id]}, and the corpus has none; choose another recipe or corpus."
        )
    excluded = {}
    for person in people:
        if person.id in recipe.exclude:
            excluded[person.id] = "Excluded by ID."
        elif person.id in lacking:
            excluded[person.id] = f"Has no {lacking[person.id]}."
        elif recipe.protocol == "cv" and person.id in reserved:
            excluded[person.id] = "In the official test split, which only the official protocol scores."
        elif target.name not in person.labels and person.split != "test":
            excluded[person.id] = f"Has no {target.name} label."

    kept = [person for person in people if person.id not in excluded]
    values = {person.id: target.encode(person.labels[target.name]) for person in kept if target.name in person.labels}
    if len(set(values.values())) < 2:
        raise UserError(f"The people left in this run do not differ in {target.name}; check the splits and exclusions.")
    splitter = Splitter(values, target, recipe.seed, twins)
    if recipe.protocol == "cv":
        folds = splitter.cross_validation(recipe.folds, recipe.repeats)
    else:
        folds = splitter.official({person.id: person.split for person in kept}, recipe.repeats)
    used = {person for fold in folds for person in (*fold.train, *fold.validation, *fold.test)}
    for person in kept:
        if person.id not in used:
            reason = "Has the same audio or text as someone in a later split." if person.split else "In no split."
            excluded[person.id] = reason
    kept = [person for person in kept if person.id in used]
    _check_interviewer(recipe, kept)
    return Plan(recipe, target, kept, {person: values[person] for person in values if person in used}, excluded, folds)


def _lack(recipe: Recipe, person: Participant) -> str | None:
    if recipe.audio_encoders() and not any(recording.speech_spans for recording in person.recordings):
        return "timed participant audio"
    if recipe.words_needed() and not _has_words(recipe, person, "participant"):
        return "participant text" + (" or audio to transcribe" if recipe.transcriber else "")
    return None


def _has_words(recipe: Recipe, person: Participant, role: Speakers) -> bool:
    return any(
        turn.role == role and (turn.text or (recipe.transcriber and recipe.transcriber.applies_to(recording)))
        for recording in person.recordings
        for turn in recording.turns
    )


def _check_interviewer(recipe: Recipe, people: Sequence[Participant]) -> None:
    if "interviewer" in recipe.words_needed() and not any(_has_words(recipe, p, "interviewer") for p in people):
        raise UserError("This recipe needs the interviewer's words, and the corpus has none; choose another recipe.")


def _check_attributes(recipe: Recipe, people: Sequence[Participant], target: Target) -> None:
    names = label_names(person.labels for person in people)
    for name in recipe.model.reads_attributes():
        if name not in names:
            raise unknown("label", name, names)
        if name == target.name or any({name, target.name} <= family for family in _SAME_MEASURE):
            raise UserError(f"Reading '{name}' would give the target '{target.name}' away; choose another column.")
