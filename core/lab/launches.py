"""From the names and changes that a user gives to work that has been checked, and not yet started."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...storage.records import StoredCorpus
from ..analysis.prompting import Trial
from ..analysis.review import best_turns
from ..catalogue import load_people
from ..data.languages import Languages, release_detector
from ..data.targets import label_names
from ..experiment.members import gather
from ..experiment.plan import asking_about, lack_of
from ..experiment.preflight import models_of
from ..jobs import up_to_date
from ..recipes import settings
from ..recipes.form import Form
from ..recipes.recipe import Recipe
from ..recipes.registry import Registry
from ..recipes.study import Study, load_study
from ..runs import added_value, launching
from ..runs.launching import Launch, Started
from ..stages.language import LanguageModel
from ..support.errors import UserError
from ..workspace import Workspace
from ..workspace.results import finished_run, made_here, recipe_of

Changes = Mapping[str, Any] | None


def changed_recipe(registry: Registry, recipe: str | Path, changes: Changes = None) -> Recipe:
    """A registered recipe, or a YAML file."""
    return settings.change(settings.load_recipe(registry, str(recipe)), changes or {}, registry)


def recipe_form(registry: Registry, recipe: str, typed: Mapping[str, str]) -> Form:
    """A field's name is the recipe's, a colon and its key, so that each recipe keeps its own edits."""
    return Form(registry, changed_recipe(registry, recipe), typed, f"{recipe}:")


def prepare_run(
    workspace: Workspace, recipe: str | Path, corpus: str, changes: Changes = None, name: str | None = None
) -> Launch:
    name = name or Path(recipe).stem
    recipes = {name: changed_recipe(workspace.registry, recipe, changes)}
    return launching.prepare(up_to_date(workspace), corpus, recipes, bases={name: str(recipe)})


def prepare_study(
    workspace: Workspace, study: str | Path | Study, corpus: str, changes: Changes = None, name: str = ""
) -> Launch:
    if not isinstance(study, Study):
        study, name = load_study(workspace.registry, str(study)), name or Path(study).stem
    name = name or f"Ablation of {study.recipe}"
    return launching.prepare_study(up_to_date(workspace), corpus, study, changes or {}, name)


def prepare_added_value(
    workspace: Workspace,
    corpus: str | None = None,
    covariates: Sequence[str] | str = (),
    changes: Changes = None,
    *,
    recipe: str | Path | None = None,
    run: int | str | None = None,
) -> Launch:
    """A study of the covariates alone, and then with a recipe, a run's recipe, or the cheap models of speech."""
    workspace = up_to_date(workspace)
    recipes = {Path(recipe).stem: changed_recipe(workspace.registry, recipe)} if recipe else {}
    if run and not recipe:
        found = made_here(finished_run(workspace, run), "joined with covariates")
        corpus = corpus or workspace.corpora.names()[found.corpus_id]
        recipes = {Path(found.base or found.name).stem: recipe_of(found, workspace.registry)}
    elif run or not corpus:
        raise UserError("Name either a run, or a corpus with a recipe or without one.")
    return added_value.prepare(workspace, corpus, recipes, covariates, changes or {})


def announce_and_start(launch: Launch, force: bool = False) -> Started:
    """Says on standard error what is about to happen."""
    sentences = launch.sentences() if launch.preflight.fits or force else []
    print(*launch.workspace.registry.problems, *sentences, sep="\n", file=sys.stderr, flush=True)
    release_detector()
    return launch.start(force=force)


def prefetch(workspace: Workspace, recipe: Recipe) -> dict[str, Path]:
    recipes = [recipe]
    for people in (load_people(workspace, corpus.id) for corpus in workspace.corpora.latest()):
        with suppress(UserError):
            if not all(lack_of(recipe, person.doing(recipe.tasks)) for person in people):
                recipes.append(gather(recipe, workspace.registry, people).recipe.for_people(people))
    stages = (stage for own in recipes for stage in (own.transcriber, own.llm, own.model) if stage)
    return {model.name: model.folder() for stage in stages for model in models_of(stage)}


def language_model(registry: Registry, recipe: str, changes: Changes) -> LanguageModel:
    if not (llm := changed_recipe(registry, recipe, changes).llm):
        raise UserError(f"The recipe {recipe} has no language model; choose one that has.")
    return llm


def prepare_trial(workspace: Workspace, llm: LanguageModel, corpus: StoredCorpus, participant: str) -> Trial:
    people = load_people(workspace, corpus.id)
    llm = asking_about(llm, workspace.registry, None, label_names(person.labels for person in people))
    languages = Languages(people)
    llm = llm.rebuilt(lambda stage: stage.for_languages(languages))
    return Trial(workspace, llm, participant, best_turns(workspace, corpus, participant))
