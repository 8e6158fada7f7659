"""Settles who takes part in a run and on which side of each split, before anything is computed."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ...storage.cache import fingerprint
from ..data.corpus import Participant, Role, Split, features_of, tasks_of
from ..data.instrument import instrument_for
from ..data.matching import column_named
from ..data.targets import Target, choose_target, label_names
from ..data.twins import find_twins
from ..data.visits import person_of
from ..recipes.recipe import Recipe
from ..recipes.registry import Registry
from ..recipes.settings import change
from ..stages.assessment import Assessment
from ..stages.language import LanguageModel
from ..stages.stacking import Stacking
from ..statistics.divisions import Division, GivenFolds
from ..statistics.predictions import Predictions
from ..statistics.splits import Fold, Splitter, people_in, tied_to
from ..support.errors import UserError, shortlist, unknown
from .giveaways import check_covariates, check_features, giving_away
from .given_folds import read_folds

IN_BOTH_CORPORA = "In both corpora, so trained on and not tested."
DEFAULT_RECIPE = "auto"


@dataclass(frozen=True)
class Plan:
    """`values` holds the encoded label of each person who has one, and `excluded` why the others are left out.

    `sides` is each person's split. Across corpora, it is `train` for one corpus and `test` for the other.
    The plan of a finished run has the folds that were `stored`, and draws none.
    """

    recipe: Recipe
    target: Target
    people: list[Participant]
    values: dict[str, float]
    sides: dict[str, Split | None]
    twins: list[list[str]]
    excluded: dict[str, str]
    remarks: Sequence[str] = ()
    given: GivenFolds | None = None
    stored: Sequence[Fold] = ()

    @property
    def splitter(self) -> Splitter:
        return Splitter(self.values, self.target, self.recipe.seed, self.twins)

    @cached_property
    def folds(self) -> list[Fold]:
        return list(self.stored) or (self.given or self.recipe.division()).draw(self.splitter, self.people, self.sides)

    @property
    def division(self) -> Division:
        return (self.given or self.recipe.division()).as_drawn(self.folds)

    @property
    def places(self) -> dict[str, int]:
        return {person.id: person.place for person in self.people}

    @property
    def fits(self) -> int:
        inner = learner.folds if isinstance(learner := self.recipe.learner(), Stacking) else 0
        return len(self.folds) * (1 + (self.recipe.search.trials if self.recipe.search else 0)) * (1 + inner)

    def blank(self) -> Predictions:
        """Of the labelled people who are tested, with no outputs yet."""
        numbers = {(fold.repeat, person): fold.number for fold in self.folds for person in fold.test}
        people = [person for repeat, person in numbers if not repeat and person in self.values]
        folds = np.array([[numbers[repeat, one] for one in people] for repeat in range(self.folds[-1].repeat + 1)])
        truth, nothing = np.array([self.values[one] for one in people]), np.zeros((*folds.shape, self.target.outputs))
        return Predictions(self.target, people, truth, folds, nothing, nothing, self.division)

    def given_digest(self) -> list[str]:
        """What a file of folds adds to a run's identity. Drawn folds follow from the recipe, and add nothing."""
        return [fingerprint([astuple(fold) for fold in self.folds])] if self.given else []

    def copies(self, people: Sequence[str]) -> dict[str, int]:
        """How many augmented copies of each of these people fill the smaller classes up to the largest."""
        groups = self.target.groups(np.array([self.values[person] for person in people]))
        if not self.recipe.augment or not self.recipe.audio_encoders() or groups is None:
            return {}
        sizes = Counter(groups.tolist())
        copies: dict[str, int] = {}
        for group, size in sizes.items():
            members = np.random.default_rng(self.recipe.seed).permutation(np.array(people)[groups == group])
            each, extra = divmod(max(sizes.values()) - size, size)
            for place, person in enumerate(members.tolist()):
                copies[person] = min(each + (place < extra), self.recipe.augment.max_copies)
        return {person: count for person, count in sorted(copies.items()) if count}

    def copies_needed(self) -> dict[str, int]:
        return most_of([self.copies(fold.train) for fold in self.folds])


def most_of(counts: Sequence[Mapping[str, int]]) -> dict[str, int]:
    return {person: max(own.get(person, 0) for own in counts) for person in {p for own in counts for p in own}}


def make_plan(
    recipe: Recipe,
    registry: Registry,
    people: Sequence[Participant],
    test_people: Sequence[Participant] = (),
    *,
    filtered: Collection[str] = (),
) -> Plan:
    """`test_people` are those of the recipe's test corpus, if it has one. `filtered` are found only during a run."""
    _check_recipe(recipe)
    for changes in recipe.search.combinations() if recipe.search else ():
        try:
            _check_recipe(change(recipe, changes, registry))
        except UserError as error:
            tried = " with ".join(f"{key}={value}" for key, value in changes.items())
            raise UserError(f"The search could try {tried}. {error}") from None
    everyone = {person.id for person in (*people, *test_people)}
    if strangers := set(recipe.exclude) - everyone - set(map(person_of, everyone)):
        raise UserError(f"This corpus has no participant {shortlist(sorted(strangers))} to exclude; check the IDs.")
    excluded: dict[str, str] = {}
    sides: dict[str, Split | None] = {person.id: "train" if test_people else person.split for person in people}
    if test_people:
        others = _without_shared_people(people, test_people)
        excluded = dict.fromkeys(sorted({p.id for p in test_people} - {p.id for p in others}), IN_BOTH_CORPORA)
        people = [*people, *others]
        sides.update((person.id, "test") for person in others)
    names = label_names(person.labels for person in people)
    _check_names(recipe, people, names)
    forms = recipe.model.possible_tasks() if recipe.task == "auto" else (recipe.task,)
    target = choose_target([person.labels for person in people], recipe.target, forms, registry.instruments.values())
    giveaways = giving_away(target.name, names, registry.instruments.values())
    if recipe.llm:
        recipe = recipe.model_copy(update={"llm": asking_about(recipe.llm, registry, target.name, names)})
    # From all their tasks, so that runs on different ones get the same folds.
    twins = find_twins(people)
    people = introduce(recipe, people)
    remarks = [remark for encoder in recipe.encoders().values() for remark in encoder.remarks(_blind(people))]
    left_out = _left_out(recipe, target, people, sides, twins) | dict.fromkeys(filtered, Assessment.FILTERED)
    kept = [person for person in people if person.id not in left_out]
    recipe.division().check(names, giveaways)
    left_out |= recipe.division().without_a_fold(kept, twins)
    kept = [person for person in kept if person.id not in left_out]
    if target.classes:
        members = {(p.labels[target.name], person_of(p.id)) for p in kept if target.name in p.labels}
        sizes = Counter(name for name, _ in members)
        lone = {
            p.id: "The only person in their class, so it cannot be both learned and tested."
            for p in kept
            if sizes.get(p.labels.get(target.name, "")) == 1
        }
        target = target.model_copy(update={"classes": tuple(name for name in target.classes if sizes[name] != 1)})
        kept, left_out = [person for person in kept if person.id not in lone], left_out | lone
    values = {person.id: target.encode(person.labels[target.name]) for person in kept if target.name in person.labels}
    if len(set(values.values())) < 2:
        raise UserError(f"The people left in this run hardly differ in {target.name}; check the splits and exclusions.")
    plan = Plan(recipe, target, kept, values, {p.id: sides[p.id] for p in kept}, twins, excluded | left_out)
    _check_inputs(plan, registry)
    for encoder in recipe.encoders().values():
        if not encoder.computes and encoder.feature_names():
            remarks += check_features(encoder, kept, target.name, giveaways, registry.instruments.values())
    if recipe.folds_file:
        plan = _with_given_folds(plan, Path(recipe.folds_file), registry)
    return _without_unused_people(replace(plan, remarks=remarks))


def introduce(recipe: Recipe, people: Sequence[Participant]) -> list[Participant]:
    """The people with only the tasks that are read. The recipe's encoders meet them."""
    people = [person.doing(recipe.tasks) for person in people]
    for encoder in recipe.encoders().values():
        encoder.meet(_blind(people))
    return people


def _blind(people: Sequence[Participant]) -> list[Participant]:
    return [replace(person, labels={}, split=None) for person in people]


def _check_names(recipe: Recipe, people: Sequence[Participant], labels: Collection[str]) -> None:
    if strange := [task for task in recipe.tasks if task not in tasks_of(people)]:
        raise unknown("task", strange[0], tasks_of(people))
    if recipe.target and recipe.target not in labels and (column := column_named(features_of(people), [recipe.target])):
        raise UserError(f"'{column}' was imported as a feature; import the table again, and say that it is a label.")


def _with_given_folds(plan: Plan, file: Path, registry: Registry) -> Plan:
    """The recipe then states the file's numbers of folds and repeats."""
    plan = replace(plan, given=read_folds(file, registry).in_place_of(plan.recipe.division()))
    counts = {"folds": drawn.folds, "repeats": drawn.repeats} if (drawn := plan.division).takes_turns else {}
    return replace(plan, recipe=plan.recipe.model_copy(update=counts))


def asking_about(llm: LanguageModel, registry: Registry, target: str | None, labels: Collection[str]) -> LanguageModel:
    """The language model, with its strategy set to the instrument that it names, or else to the target's."""
    if not llm.strategy:
        raise UserError(f"The language model {llm.name} has no strategy; set llm.strategy.")
    named = llm.strategy.instrument
    instrument = registry.instrument(named) if named else instrument_for(registry.instruments.values(), target, labels)
    return llm.model_copy(update={"strategy": llm.strategy.about(instrument)})


def can_use(plan: Plan, registry: Registry) -> bool:
    """Whether the recipe can run on the plan's people. A cheap control gives those who lack its input the average."""
    try:
        _check_inputs(plan, registry)
    except UserError:
        return False
    return not all(lack_of(plan.recipe, person) for person in plan.people)


def _without_shared_people(people: Sequence[Participant], test_people: Sequence[Participant]) -> list[Participant]:
    """The same ID counts as the same person, since E-DAIC holds DAIC-WOZ's people under their IDs."""
    known = {person_of(person.id) for person in people}
    both = [*people, *(others := [person for person in test_people if person_of(person.id) not in known])]
    shared = tied_to({person.id for person in people}, [person.id for person in both], find_twins(both))
    if not (others := [person for person in others if person.id not in shared]):
        raise UserError(
            "Everyone in the test corpus has the ID, audio or text of someone in the training corpus, so nobody is "
            "left to test on; if they are different people, give them different IDs."
        )
    return others


def _left_out(
    recipe: Recipe,
    target: Target,
    people: Sequence[Participant],
    sides: Mapping[str, Split | None],
    twins: list[list[str]],
) -> dict[str, str]:
    lacking = {person.id: lack for person in people if (lack := lack_of(recipe, person))}
    if len(lacking) == len(people):
        remedy = f"use {DEFAULT_RECIPE}, which fits what it has"
        raise UserError(f"This recipe needs {lacking[people[0].id]}, and the corpus has none; {remedy}.")
    reserved = set() if recipe.division().scores_test_split else {one for one in sides if sides[one] == "test"}
    reserved = tied_to(reserved, sides, twins)
    reasons = {}
    for person in people:
        if person.id in recipe.exclude or person_of(person.id) in recipe.exclude:
            reasons[person.id] = "Excluded by ID."
        elif person.id in lacking:
            reasons[person.id] = f"Has no {lacking[person.id]}."
        elif person.id in reserved:
            reasons[person.id] = "In the official test split, which only the official protocol scores."
        elif target.name not in person.labels and sides[person.id] != "test":
            reasons[person.id] = f"Has no {target.name} label."
    return reasons


def _without_unused_people(plan: Plan) -> Plan:
    used = people_in(plan.folds)
    unused = {
        person: "Has the same audio or text as someone in a later split." if side else "In no split."
        for person, side in plan.sides.items()
        if person not in used
    }
    if plan.given:
        unused = dict.fromkeys(unused, "Not in the file of folds.")
    if not unused:
        return plan
    return replace(
        plan,
        people=[person for person in plan.people if person.id in used],
        values={person: value for person, value in plan.values.items() if person in used},
        excluded=plan.excluded | unused,
    )


def lack_of(recipe: Recipe, person: Participant) -> str | None:
    if recipe.tasks and not person.recordings:
        return f"recording of {' or '.join(recipe.tasks)}"
    for stage in (recipe.llm, *recipe.encoders().values()):
        if stage and (lack := stage.lacks(person)):
            return lack
    if recipe.needs_audio() and not any(recording.speech_spans for recording in person.recordings):
        return "timed participant audio"
    if recipe.words_needed() and not _has_words(recipe, person, "participant"):
        return "participant text" + (" or audio to transcribe" if recipe.transcriber else "")
    return None


def _has_words(recipe: Recipe, person: Participant, role: Role) -> bool:
    return any(
        turn.role == role and (turn.text or (recipe.transcriber and recipe.transcriber.applies_to(recording)))
        for recording in person.recordings
        for turn in recording.turns
    )


def _check_recipe(recipe: Recipe) -> None:
    for stage in recipe.stages():
        stage.check()
    if recipe.model.needs_llm() and not recipe.llm:
        raise UserError(f"The model {recipe.model.name} has nothing to read without a language model; switch llm on.")
    if recipe.task not in ("auto", *recipe.model.possible_tasks()):
        raise UserError(f"The model {recipe.model.name} cannot do {recipe.task}; set task to auto.")


def _check_inputs(plan: Plan, registry: Registry) -> None:
    recipe, target, model = plan.recipe, plan.target.name, plan.recipe.model
    if "interviewer" in recipe.words_needed() and not any(_has_words(recipe, p, "interviewer") for p in plan.people):
        raise UserError("This recipe needs the interviewer's words, and the corpus has none; choose another recipe.")
    names = label_names(person.labels for person in plan.people)
    if model.needs_scale and target not in registry.instruments:
        choices = shortlist([name for name in names if name in registry.instruments] or registry.instruments, 12)
        raise UserError(
            f"The model {model.name} predicts only an instrument's total; choose a target such as {choices}."
        )
    if model.needs_scale and recipe.llm and (scored := recipe.llm.strategy.questionnaire).name != target:
        raise UserError(
            f"The language model scores the {scored.title}, and not {target}; choose the target {scored.name}, or a "
            "strategy that names no instrument."
        )
    for name in recipe.attributes():
        if name not in names:
            raise unknown("label", name, names)
        if name in giving_away(target, names, registry.instruments.values()):
            raise UserError(f"Reading '{name}' would give the target '{target}' away; choose another column.")
    check_covariates(recipe.covariates, plan.target, plan.people, plan.values)
