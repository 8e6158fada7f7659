"""Scores new people with a trained model, one or many in the same way."""

import csv
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ...storage.cache import ReadOnlyCache
from ..catalogue.readers import NobodyImportedError, checked, choose_format
from ..data.corpus import Label, Participant, Recording, Turn, tasks_of, text_of
from ..data.languages import UnreadableError
from ..data.matching import GIVEN_FEATURES
from ..data.sound_kinds import Sound, has_speech, kind_of
from ..data.targets import Target
from ..experiment.examples import make_examples
from ..experiment.extraction import Extraction
from ..experiment.familiarity import unfamiliarity
from ..experiment.fitting import predict
from ..experiment.plan import lack_of
from ..experiment.progress import Progress
from ..recipes.recipe import Recipe
from ..runs.trained import Card, TrainedModel
from ..stages.assessment import Assessment
from ..stages.kinds import ImageEncoder
from ..stages.model import Example, Fitted
from ..support.devices import giving_back_the_gpu
from ..support.errors import UserError, shortlist
from ..workspace import Workspace
from ..workspace.consent import require_consent
from ..workspace.scratch import scratch_folder
from .review import Reading

_FAILURES_THAT_ARE_EVERYONES = 3


@dataclass(frozen=True)
class Prediction:
    """`low` and `high` bound a 90% interval for a number.

    For classes, the `prediction` has the highest of the model's `scores`, and `probabilities` are calibrated.
    """

    prediction: Label
    low: float | None
    high: float | None
    probabilities: dict[str, float]
    scores: list[float]
    assessment: Assessment | None
    reading: Reading | None
    turns: Sequence[Turn]
    recordings: Sequence[Recording]
    notices: list[str]
    card: Card


def predict_files(
    workspace: Workspace,
    model: TrainedModel,
    files: Mapping[str, Path | str | None],
    fold: int | None = None,
    labels: Mapping[str, str] | None = None,
    *,
    text: str = "",
    swap_roles: bool = False,
    voices: int | None = None,
) -> Prediction:
    """`files` gives any of `audio`, `transcript`, `image` and `features`. They are read as the model's corpus was."""
    paths = {column: Path(path).expanduser().resolve() for column, path in files.items() if path}
    if not paths and not text.strip():
        raise UserError("There is nothing to score; give a recording, a transcript or a text.")
    for path in paths.values():
        if not path.is_file():
            raise UserError(f"There is no file at {path}; check the path.")
    features = features_for(model.recipe(workspace.registry), paths.pop("features", None))
    # Labels are read with a recording, so someone who has only features is lent a word for as long as that takes.
    is_bare = not paths and not text.strip()
    if unasked := [name for name in model.card.recipe.get("covariates", []) if name not in (labels or {})]:
        raise UserError(
            f"This model also needs {', '.join(unasked)}; give each, leaving its value empty where it is not known.",
            typed=f"--label {unasked[0]}=VALUE",
        )
    row = {**(labels or {}), "participant": "new", **paths, **({"text": text} if text.strip() else {})}
    row |= {"text": "none"} if is_bare else {}
    options = _hearing(model.reading(workspace), voices, swap_roles)
    with scratch_folder(workspace) as folder:
        with (table := folder / "recording.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([row, row.values()])
        try:
            corpus = checked(workspace, choose_format(workspace, table, None, options).read(table), table)
        except NobodyImportedError as error:
            cause = error.cause.removesuffix("The recording is left out.").strip()
            raise UserError(_by_name(cause or "The files hold nothing to score; check them.", paths.values())) from None
    (person,) = corpus.participants
    if swap_roles:
        person = replace(person, recordings=tuple(own.with_roles_swapped() for own in person.recordings))
    if features:
        own = [Recording(None, ())] if is_bare else person.recordings
        person = replace(person, recordings=tuple(replace(one, precomputed=features) for one in own))
    notices = [_by_name(problem.message, paths.values()) for problem in corpus.problems]
    if not voices and not options.get("separator", True) and "audio" in paths and "transcript" not in paths:
        notices.append("The whole recording counts as one person's, as the training people's did.")
    return predict_person(workspace, model, person, fold, notices)


def _hearing(options: Mapping[str, Any], voices: int | None, swap_roles: bool) -> dict[str, Any]:
    """The corpus's options, unless the user says how many speak. Whoever swaps the roles says that two do."""
    if voices not in (None, 1, 2):
        raise UserError(f"A recording is taken to have one voice or two, and not {voices}; choose one of those.")
    if voices == 1:
        return {**options, "separator": None}
    return {key: own for key, own in options.items() if own is not None or not (voices or swap_roles)}


def features_for(recipe: Recipe, file: Path | None) -> dict[str, str]:
    is_needed = any(not encoder.computes and encoder.feature_names() for encoder in recipe.encoders().values())
    if is_needed and not file:
        raise UserError(
            "This model learned from a table of features; give a table of this person's, with the same columns."
        )
    if file and not is_needed:
        raise UserError("This model did not learn from a table of features; give it a recording or a text instead.")
    return {GIVEN_FEATURES: str(file)} if file else {}


def _by_name(message: str, paths: Iterable[Path]) -> str:
    """An upload lies in a temporary folder, which means nothing to whoever sent it."""
    for path in paths:
        message = message.replace(str(path), path.name)
    return message


def predict_person(
    workspace: Workspace, model: TrainedModel, person: Participant, fold: int | None = None, notices: Sequence[str] = ()
) -> Prediction:
    """Nothing that is made from the person is kept."""
    extraction = Extraction(ReadOnlyCache(workspace.cache.folder), Progress(lambda _: None))
    made = predict_people(workspace, model, [person], fold, extraction)[person.id]
    if isinstance(made, str):
        raise UserError(made)
    return replace(made, notices=[*notices, *model.revision_notices(workspace.registry), *made.notices])


@giving_back_the_gpu()
def predict_people(
    workspace: Workspace, model: TrainedModel, people: Sequence[Participant], fold: int | None, extraction: Extraction
) -> dict[str, Prediction | str]:
    """The mean of every fold's model, or one fold's alone. Each is restored once, and only one is held at a time.

    Whoever cannot be scored has the reason instead.
    """
    recipe, target = model.recipe(workspace.registry), model.card.target
    if fold is not None and fold not in range(len(model.files)):
        raise UserError(f"This model has folds 0 to {len(model.files) - 1}; choose one of them.")
    require_consent(workspace, recipe)
    # What is given for one new person is taken to be of the model's tasks.
    people = [one.doing(recipe.tasks) if tasks_of([one]) else one for one in people]
    sounds = cache(lambda: model.sounds(workspace))
    refused = {one.id: reason for one in people if (reason := _lacking(recipe, one) or _unheard(recipe, one, sounds))}
    usable = [person for person in people if person.id not in refused]
    examples, failures = _examples(extraction, recipe, usable)
    refused |= failures
    refused |= {one: reason for one, example in examples.items() if (reason := _unread(recipe, example))}
    outputs: dict[str, dict[int, np.ndarray]] = {one: {} for one in examples}
    # The first reason to doubt each person whom every fold so far has doubted.
    doubts = dict.fromkeys(examples, "")
    # The cautions that every fold so far has given.
    cautions: dict[str, list[str]] = {}
    for number in range(len(model.files)) if fold is None else [fold]:
        if not (left := [example for one, example in examples.items() if one not in refused]):
            break
        fitted, training = model.restore(number, workspace.registry)
        for example, output in zip(left, _outputs(fitted, left, target), strict=True):
            if isinstance(output, str):
                refused[example.participant] = output
                continue
            outputs[one := example.participant][number] = output
            given = fitted.cautions(example)
            cautions[one] = [caution for caution in cautions.get(one, given) if caution in given]
            if one in doubts and (doubt := fitted.cannot_read(example) or unfamiliarity(example, training)):
                doubts[one] = doubts[one] or doubt
            else:
                doubts.pop(one, None)
    for one, doubt in doubts.items():
        refused.setdefault(one, f"This cannot be scored, because {doubt}; use a model that was trained on its like.")
    scored = (one for one in examples if one not in refused)
    return refused | {one: _prediction(model, recipe, examples[one], outputs[one], cautions[one]) for one in scored}


def _lacking(recipe: Recipe, person: Participant) -> str | None:
    if lack := lack_of(recipe, person):
        return f"This model needs {lack}; give it a recording that has that."
    try:
        recipe.model_copy(update={"tasks": ()}).for_people([person])
    except UnreadableError as error:
        return f"{error.cause}; use a model that was trained on this language."
    if any(isinstance(encoder, ImageEncoder) for encoder in recipe.encoders().values()):
        for picture in (own.image for own in person.recordings if own.image and not Path(own.image).is_file()):
            return f"The picture {picture} is missing; put it back, or point the corpus to its new place."
    return None


def _unheard(recipe: Recipe, person: Participant, sounds: Callable[[], list[Sound]]) -> str | None:
    """Why their audio must not be scored. `sounds` gives the kinds that the model learned from, which takes a while."""
    heard = [own for own in person.recordings if own.speech_spans]
    is_all_there_is = not text_of(person.turns) and all(own.computes for own in recipe.encoders().values())
    if not heard or not (recipe.needs_audio() or recipe.transcriber_for([person]) or is_all_there_is):
        return None
    try:
        if any(has_speech(own.speech_stream()) for own in heard):
            return None
        kinds = {kind_of(own.speech_stream()) for own in heard}
    except UserError as error:
        return str(error)
    if kinds == {"silence"}:
        return "The participant's part of the recording is silent; check the file and the roles."
    if kinds.isdisjoint(sounds()):
        wanted = "speech or held voice" if "a held voice" in sounds() else "speech"
        return f"No {wanted} is heard in the participant's part of the recording; check the file and the roles."
    return None


def _examples(
    extraction: Extraction, recipe: Recipe, people: Sequence[Participant]
) -> tuple[dict[str, Example], dict[str, str]]:
    """With why an encoder refused anyone. They are found by halving, in which the cache spares what was done."""
    examples, failures, waiting = {}, {}, [people] if people else []
    while waiting:
        group = waiting.pop()
        try:
            examples |= {one: own[0] for one, own in make_examples(extraction, recipe, group, {}).items()}
        except UserError as error:
            # A language model's failure on one person is in their assessment, and a dead server is slow to ask again.
            if recipe.llm or (not examples and len(failures) == _FAILURES_THAT_ARE_EVERYONES):
                raise
            if half := len(group) // 2:
                waiting += [group[half:], group[:half]]
            else:
                failures[group[0].id] = str(error)
    return examples, failures


def _unread(recipe: Recipe, example: Example) -> str | None:
    if recipe.words_needed() and not text_of(example.turns):
        return "No words of the participant's were heard in the recording; check the file and the roles."
    if recipe.model.needs_llm() and example.assessment and example.assessment.failure:
        return f"The language model gave no score ({example.assessment.failure.rstrip('.')}); try again."
    return None


def _outputs(fitted: Fitted, examples: Sequence[Example], target: Target) -> list[np.ndarray | str]:
    """One person whom the model refuses has its reason, and does not stop the others."""
    try:
        return [*predict(fitted, examples, target)]
    except UserError as error:
        if len(examples) == 1:
            return [str(error)]
        return [output for example in examples for output in _outputs(fitted, [example], target)]


def _prediction(
    model: TrainedModel, recipe: Recipe, example: Example, outputs: Mapping[int, np.ndarray], cautions: Sequence[str]
) -> Prediction:
    target, assessment, notices = model.card.target, example.assessment, [*cautions]
    if absent := [name for name in recipe.attributes() if name not in example.attributes]:
        notices.append(f"The model was fitted with {', '.join(absent)}, which is not known for this person.")
    if assessment and assessment.failure:
        notices.append(f"The language model gave no score. {assessment.failure}")
    if absent := model.card.lacking(example):
        notices.append(f"These could not be measured, so the training people's mean stands in: {shortlist(absent, 4)}.")
    mean = np.mean([*outputs.values()], axis=0)
    low, high = (None, None) if target.classes else model.interval({number: own[0] for number, own in outputs.items()})
    chances = model.probabilities(outputs)
    reading = None
    if recipe.llm and assessment:
        reading = Reading("The language model", recipe.llm.strategy.questionnaire, assessment, tuple(example.turns))
    decided = target.decode(float(target.decide(mean)))
    figures = decided, low, high, chances, mean.tolist()
    return Prediction(*figures, assessment, reading, example.turns, example.recordings, notices, model.card)
