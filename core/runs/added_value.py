"""The study that asks what speech adds to covariates. Its reference is the covariates alone, on the same people."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..catalogue import find_corpus, load_people
from ..data.corpus import Participant
from ..data.targets import label_names
from ..experiment.plan import lack_of, make_plan
from ..recipes.recipe import Recipe
from ..recipes.registry import Registry
from ..recipes.settings import change, covariates_alone, recipes_with
from ..recipes.study import SHARED_KEYS
from ..recipes.study_design import REPEATS
from ..statistics.divisions import CrossValidation
from ..support.errors import UserError
from ..workspace import Workspace
from . import launching

USUAL_COVARIATES = ("age", "sex", "site")


def question(covariates: Sequence[str]) -> str:
    *others, last = covariates
    return f"What does speech add to {', '.join(others) + ' and ' if others else ''}{last}?"


def prepare(
    workspace: Workspace,
    corpus: str,
    recipes: Mapping[str, Recipe],
    covariates: Sequence[str] | str,
    changes: Mapping[str, Any],
) -> launching.Launch:
    """Without `recipes`, the cheap controls that read speech. Without `covariates`, a recipe's own or the usual."""
    registry, people = workspace.registry, load_people(workspace, find_corpus(workspace, corpus).id)
    wanted = {**changes, **({"covariates": covariates} if covariates else {})}
    recipes = {name: change(own, wanted, registry) for name, own in (recipes or _cheap(registry, people)).items()}
    first = next(iter(recipes.values()))
    if first.role == "covariates alone":
        raise UserError("This recipe reads no speech; choose one that does.")
    tested = load_people(workspace, find_corpus(workspace, first.test_corpus).id) if first.test_corpus else []
    plan = make_plan(first, registry, people, tested)
    names = set(label_names(person.labels for person in plan.people)) - {plan.target.name}
    if not (chosen := first.covariates or [name for name in USUAL_COVARIATES if name in names]):
        raise UserError("This corpus has no age, sex or site beside the target; name the covariates.")
    shared = {key: getattr(first, key) for key in SHARED_KEYS} | {"target": plan.target.name, "task": plan.target.task}
    # Where the folds are fixed, more repeats would only fit the same ones again.
    if "repeats" not in changes and isinstance(plan.division, CrossValidation):
        shared["repeats"] = max(first.repeats, REPEATS)
    reference = next(iter(covariates_alone(registry, chosen).items()))
    arms = {"Covariates alone": reference} | {f"Covariates and {name}": (name, own) for name, own in recipes.items()}
    shared |= {"covariates": chosen}
    settled = {title: change(recipe, shared, registry) for title, (_, recipe) in arms.items()}
    settled = launching.on_the_same_people(settled, registry, [*people, *tested])
    bases = {title: name for title, (name, _) in arms.items()}
    launch = launching.prepare(workspace, corpus, settled, question(chosen), bases)
    for reason in launch.refused.values():
        raise UserError(reason)
    return launch


def _cheap(registry: Registry, people: Sequence[Participant]) -> dict[str, Recipe]:
    """Those whose input most people have, with nothing downloaded or transcribed."""
    cheap = recipes_with(registry, "role", "cheap control").items()
    found = {
        name: recipe
        for name, recipe in ((name, own.model_copy(update={"transcriber": None})) for name, own in cheap)
        if recipe.needs_audio() or recipe.words_needed() == {"participant"}
        if sum(not lack_of(recipe, person) for person in people) > len(people) / 2
    }
    if not found:
        raise UserError("Most people in this corpus have neither text nor timed audio; name the recipe to use.")
    return found
