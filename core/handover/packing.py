"""Makes the bundle of a study. Only what is named here goes in, so whatever else a run stores stays behind."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ..analysis.comparison import Comparison
from ..catalogue import corpus_by_id, load_people
from ..data.targets import label_names
from ..data.visits import person_of
from ..experiment.plan import Plan
from ..experiment.provenance import plugin_versions, version_of
from ..recipes.recipe import Recipe
from ..recipes.registry import Registry
from ..recipes.settings import load_recipe
from ..runs.replanning import plan_of
from ..stages.stage import Stage
from ..statistics.splits import Fold
from ..support.errors import UserError
from ..support.yaml_text import parse_yaml, to_yaml
from ..workspace import Workspace
from ..workspace.results import Run, finished_run
from .archive import is_plugin_name, plugin_text
from .checksums import SPLIT, VISITS, column_checksum, entries_of, in_order, marked
from .disclosures import screen
from .figures import effects_of, figures_of, predictions_checksum
from .local_files import LocalFiles, with_texts
from .manifest import Arm, Bundle, MadeWith, Manifest, Places

# They name people, corpora and machines, or are free text that no result depends on.
_STAY_BEHIND = ("description", "exclude", "test_corpus", "folds_file", "execution")


def pack(workspace: Workspace, study: Comparison, number: int | str | None) -> Bundle:
    """`number` is the study's, and None for a run alone."""
    stored = workspace.runs.study(int(number)) if number else None
    if deleted := stored and study.absent.keys() - stored.refused.keys():
        raise UserError(f"The run of {min(deleted)} was deleted; launch the study again, and bundle that.")
    planned = stored.arms if stored else [entry.name for entry in study.entries]
    runs = {entry.name: finished_run(workspace, entry.run.id) for entry in study.entries}
    plans = {name: plan_of(workspace, run) for name, run in runs.items()}
    recipes = [recipe for name, run in runs.items() for recipe in (plans[name].recipe, *_controls(workspace, run))]
    numbers, salt = _corpora_of(runs.values()), secrets.token_hex(16)
    corpora = [marked(load_people(workspace, corpus), salt) for corpus in numbers]
    used = {plan.target.name for plan in plans.values()}
    used |= {name for recipe in recipes for name in (recipe.leave_out, *recipe.attributes())}
    columns = [
        sorted({name for name in label_names(one.person.labels for one in own) if name in used} | {SPLIT, VISITS})
        for own in corpora
    ]
    corpora = [in_order(people, own) for people, own in zip(corpora, columns, strict=True)]
    everyone = [one.person for people in corpora for one in people]
    # Someone who is in both corpora takes part as the first one has them.
    places = {person.id: place for place, person in reversed([*enumerate(everyone)])}
    local = LocalFiles({model for run in runs.values() for model in run.provenance["models"]})
    plugins, beside_plugins = _plugins(workspace, runs, plans, recipes, local)
    folds = list(dict.fromkeys(tuple(plan.folds) for plan in plans.values()))
    arms = {}
    for entry in study.entries:
        recipe, made_with = plans[entry.name].recipe, entry.run.provenance
        models = {name: revision for name, revision in made_with["models"].items() if not local.is_path(name)}
        arms[entry.name] = Arm(
            recipe=local.hidden({key: own for key, own in recipe.settings().items() if key not in _STAY_BEHIND}),
            exclude=sorted(place for one, place in places.items() if {one, person_of(one)} & set(recipe.exclude)),
            across_corpora=bool(recipe.test_corpus),
            folds=folds.index(tuple(plans[entry.name].folds)),
            made_with=MadeWith.model_validate(made_with | {"models": models}),
            figures=figures_of(entry),
            predictions=predictions_checksum(entry),
        )
    if len(set(map(local.without_folders, planned))) < len(planned):
        raise UserError("Two arms' names differ only in a folder, which a bundle leaves out; give them other names.")
    manifest = Manifest(
        study=local.without_folders(stored.name if stored else study.entries[0].name),
        synthetic=study.synthetic,
        arms={local.without_folders(name): arm for name, arm in arms.items()},
        plan=[*map(local.without_folders, planned)],
        grid={factor: [*map(local.without_folders, levels)] for factor, levels in study.grid.items()},
        effects=effects_of(study, local.without_folders),
        local=local.checksums(),
        beside_plugins=beside_plugins,
        salt=salt,
        labels=[
            {name: column_checksum(people, name) for name in own} for people, own in zip(corpora, columns, strict=True)
        ],
        people=entries_of(corpora),
        folds=[[_by_place(fold, places) for fold in own] for own in folds],
    )
    homes = [Path.home(), workspace.folder, *(Path(corpus_by_id(workspace, number).path).parent for number in numbers)]
    screen(_written(bundle := Bundle(manifest, plugins)), everyone, homes)
    return bundle


def _corpora_of(runs: Iterable[Run]) -> list[int]:
    trained, tested = zip(*((run.corpus_id, run.test_corpus_id) for run in runs), strict=True)
    if len(others := set(filter(None, tested))) > 1:
        raise UserError("These arms were tested on different corpora, and a bundle takes one; bundle each run alone.")
    return [trained[0], *others]


def _controls(workspace: Workspace, run: Run) -> list[Recipe]:
    names = [control["name"] for control in run.controls if control["name"] in workspace.registry.recipes]
    return [load_recipe(workspace.registry, name) for name in names]


def _by_place(fold: Fold, places: Mapping[str, int]) -> Places:
    sides = {side: sorted(places[person] for person in getattr(fold, side)) for side in ("train", "validation", "test")}
    return Places(repeat=fold.repeat, number=fold.number, inner_validation=fold.inner_validation, **sides)


def _plugins(
    workspace: Workspace,
    runs: Mapping[str, Run],
    plans: Mapping[str, Plan],
    recipes: Sequence[Recipe],
    local: LocalFiles,
) -> tuple[dict[str, str], list[str]]:
    """The text of each file of the workspace's that these runs used, and the other files beside them that they name."""
    registry, folder = workspace.registry, workspace.subfolder("plugins")
    files = {file.name: file for file in sorted(folder.iterdir()) if file.is_file()}
    own_stages = {" ".join(key) for key, origin in registry.origins.items() if origin in files}
    for name, run in runs.items():
        for stage, now in plugin_versions(plans[name].recipe, registry).items():
            if stage in own_stages and version_of(now) != version_of(run.provenance["plugins"].get(stage, now)):
                raise UserError(
                    f"The {stage} has changed since {name} was run; launch the study again, and bundle that."
                )
    stages = [stage for recipe in recipes for stage in recipe.stages()]
    keys = {key for stage in stages for key in _needed_for(stage, registry)}
    keys |= {("instrument", plan.recipe.llm.strategy.questionnaire.name) for plan in plans.values() if plan.recipe.llm}
    targets = {plan.target.name for plan in plans.values()}
    keys |= {("instrument", name) for name, own in registry.instruments.items() if targets & own.ranges.keys()}
    origins = {registry.origins.get(key) for key in keys}
    plugins = {name: _read(file, local) for name, file in files.items() if name in origins}
    code = "".join(text for name, text in plugins.items() if name.endswith(".py"))
    named = [name for name in sorted(files.keys() - plugins.keys()) if f'{name}"' in code or f"{name}'" in code]
    # Any other file could be a table of the participants.
    recipe_files = {path.name for path in (*registry.recipes.values(), *registry.studies.values())}
    wanted = recipe_files | {name for name in named if name.endswith(".py")}
    plugins |= {name: _read(files[name], local) for name in named if name in wanted}
    return plugins, [local.add(str(files[name])) for name in named if name not in wanted]


def _needed_for(stage: Stage, registry: Registry) -> set[tuple[str, str]]:
    """A preset is loaded with the stage that it saves and those in its own options, even where a recipe swaps them."""
    keys = {(stage.kind, stage.name)}
    if stage.based_on:
        keys.add((stage.kind, stage.based_on))
        for inner in list(registry.stages[stage.kind, stage.name]().stages())[1:]:
            keys |= _needed_for(inner, registry)
    return keys


def _read(file: Path, local: LocalFiles) -> str:
    text = None
    with suppress(ValueError):
        text = plugin_text(file.name, file.read_bytes())
    if text is None or not is_plugin_name(file.name):
        raise UserError(f"The plugin {file.name} cannot be bundled; save it as UTF-8, under a plain name.")
    if file.suffix == ".py":
        return text
    written = parse_yaml(text, file.name)
    return text if (hidden := local.hidden(written)) == written else to_yaml(hidden)


def _written(bundle: Bundle) -> dict[str, str]:
    """All that the author had a hand in, by what a message calls it."""
    manifest = bundle.manifest
    written = {"The study's list of arms": "\n".join([manifest.study, *manifest.plan])}
    for name, arm in manifest.arms.items():
        texts = list(arm.figures)
        with_texts(arm.recipe, texts.append)
        written[f"The recipe of {name}"] = "\n".join(texts)
    return written | {f"The plugin {name}": text for name, text in bundle.plugins.items()}
