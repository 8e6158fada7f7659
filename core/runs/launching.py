"""Turns recipes into queued runs."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic_core import to_jsonable_python

from ...storage import records
from ...storage.cache import fingerprint
from .. import jobs
from ..catalogue import StoredCorpus, find_corpus, import_corpus, load_people, read_corpus
from ..data.corpus import Participant, tasks_of
from ..data.visits import count_people, count_visits, headcount_of
from ..experiment.members import gather
from ..experiment.plan import IN_BOTH_CORPORA, Plan, lack_of, make_plan
from ..experiment.preflight import Preflight, models_needed, preflight
from ..experiment.provenance import changes_since, plugin_versions
from ..recipes.recipe import Recipe
from ..recipes.registry import Registry
from ..recipes.settings import change, difference, load_recipe
from ..recipes.study import Study, load_study
from ..support.errors import UserError, shortlist
from ..workspace import Workspace
from ..workspace.consent import require_consent
from ..workspace.results import Run

DEMO = "demo"
_INCIDENTAL = ("description", "suggested", "target", "task", "execution", "folds_file")


@dataclass(frozen=True)
class Started:
    """`reused` holds the names of arms that an identical run answers: an earlier one, or another arm's."""

    runs: dict[str, Run]
    reused: set[str]
    refused: dict[str, str]
    study: int | None

    @property
    def first(self) -> Run:
        return next(iter(self.runs.values()))


@dataclass
class Launch:
    """Runs that have been checked and not yet started, by name. `refused` says why a study's other arms cannot run.

    `arms`, `changes` and `grid` are what a study will record of its plan.
    """

    workspace: Workspace
    corpus: StoredCorpus
    study: str | None
    arms: dict[str, int | None]
    changes: dict[str, Any] = field(default_factory=dict)
    grid: dict[str, list[str]] = field(default_factory=dict)
    plans: dict[str, Plan] = field(default_factory=dict)
    runs: dict[str, Run] = field(default_factory=dict)
    reused: set[str] = field(default_factory=set)
    refused: dict[str, str] = field(default_factory=dict)
    outlook: list[str] = field(default_factory=list)
    preflight: Preflight = field(default_factory=lambda: Preflight({}, []))

    @property
    def fresh(self) -> list[Plan]:
        return [plan for name, plan in self.plans.items() if name not in self.reused]

    def sentences(self) -> list[str]:
        """What is about to happen."""
        first, fits = next(iter(self.plans.values())), sum(plan.fits for plan in self.fresh)
        refusals = {why: [name for name in self.refused if self.refused[name] == why] for why in self.refused.values()}
        rows = "visits " if count_visits(first.excluded) else ""
        left_out = f" ({len(first.excluded)} more {rows}are left out)" if first.excluded else ""
        reference, earlier = next(iter(self.arms)), {name for name in self.reused if self.runs[name].id}
        return [
            f"{fits} fit{'s' * (fits != 1)} of {first.target.name} on {headcount_of(first.places)}{left_out}.",
            *([f"Already run, and not run again: {shortlist(sorted(earlier))}."] if earlier else []),
            *(f"{name} is identical to another arm, and shares its run." for name in sorted(self.reused - earlier)),
            *(f"Left out: {'; '.join(names)}. {reason}" for reason, names in refusals.items()),
            *([f"There will be no verdicts, since {reference} is the reference."] * (reference in self.refused)),
            *self.outlook,
            *_notices(first),
            *(self.preflight.sentences() if fits else []),
        ]

    def start(
        self, *, force: bool = False, begin: Callable[[Workspace, Sequence[Run]], list[Run]] = jobs.start
    ) -> Started:
        """`begin` stores the new runs, and has them carried out."""
        if not self.preflight.fits and not force:
            raise UserError(self.preflight.memory_sentence())
        fresh = [run for name, run in self.runs.items() if name not in self.reused]
        stored = {run.fingerprint: run for run in begin(self.workspace, fresh)}
        runs = {name: run if run.id else stored[run.fingerprint] for name, run in self.runs.items()}
        if not self.study:
            return Started(runs, self.reused, self.refused, None)
        study = records.Study(
            name=self.study,
            corpus_id=self.corpus.id,
            created=time.time(),
            arms=self.arms | dict.fromkeys(self.refused) | {name: run.id for name, run in runs.items()},
            changes=to_jsonable_python(self.changes, fallback=str),
            refused=self.refused,
            grid=self.grid,
        )
        return Started(runs, self.reused, self.refused, self.workspace.runs.numbered(study).id)


def prepare(
    workspace: Workspace,
    corpus: str,
    recipes: Mapping[str, Recipe],
    study: str | None = None,
    bases: Mapping[str, str | None] | None = None,
) -> Launch:
    """Raises a UserError for whatever can be known to be wrong beforehand. `bases` name each recipe's origin."""
    launch = Launch(workspace, find_corpus(workspace, corpus), study, dict.fromkeys(recipes))
    people = load_people(workspace, launch.corpus.id)
    for name, recipe in recipes.items():
        require_consent(workspace, recipe)
        tested = find_corpus(workspace, recipe.test_corpus) if recipe.test_corpus else None
        test_people = load_people(workspace, tested.id) if tested else []
        try:
            _check_search(workspace, recipe)
            found = gather(recipe, workspace.registry, people, test_people)
            plan = make_plan(found.recipe.for_people([*people, *test_people]), workspace.registry, people, test_people)
        except UserError as error:
            launch.refused[name] = str(error)
            continue
        plan = launch.plans[name] = replace(plan, remarks=[*found.notices, *plan.remarks])
        launch.outlook += [sentence for sentence in found.outlook if sentence not in launch.outlook]
        run = _with_origin(workspace, _new_run(workspace, name, plan, launch.corpus, tested), recipe, bases or {})
        twin = next((other for other in launch.runs.values() if other.fingerprint == run.fingerprint), None)
        if earlier := twin or (_identical_run(workspace, run, plan) if study else None):
            launch.reused.add(name)
        launch.runs[name] = earlier or run
    if not launch.plans:
        raise UserError(next(iter(launch.refused.values())))
    launch.preflight = preflight(launch.fresh, queued=bool(workspace.runs.queue()))
    return launch


def prepare_study(workspace: Workspace, corpus: str, study: Study, changes: Mapping[str, Any], name: str) -> Launch:
    shared = {**study.set, **changes}
    base = shared.pop("recipe", study.recipe)
    bases = {arm.name: arm.recipe or base for arm in study.all_arms()}
    recipes = study.recipes(workspace.registry, changes)
    if len({recipe.tasks for recipe in recipes.values()}) > 1:
        recipes = on_the_same_people(
            recipes, workspace.registry, load_people(workspace, find_corpus(workspace, corpus).id)
        )
    launch = prepare(workspace, corpus, recipes, name, bases)
    return replace(launch, changes=shared, grid={factor: [*levels] for factor, levels in study.factors().items()})


def on_the_same_people(
    recipes: Mapping[str, Recipe], registry: Registry, people: Sequence[Participant]
) -> dict[str, Recipe]:
    """Runs are paired only if they score the same people, so whoever lacks one arm's input leaves them all."""
    lacking = {name: _lacking(own, registry, people) for name, own in recipes.items()}
    # An arm that nobody can feed is refused, and takes nobody from the others.
    anyone = set().union(*(own for own in lacking.values() if len(own) < len(people)))
    return {
        name: own.model_copy(update={"exclude": tuple(dict.fromkeys([*own.exclude, *sorted(anyone - lacking[name])]))})
        for name, own in recipes.items()
    }


def _lacking(recipe: Recipe, registry: Registry, people: Sequence[Participant]) -> set[str]:
    # An arm that cannot run is refused later, with its reason.
    with suppress(UserError):
        recipe = gather(recipe, registry, people).recipe
    return {person.id for person in people if lack_of(recipe, person.doing(recipe.tasks))}


def prepare_demo(workspace: Workspace, changes: Mapping[str, Any]) -> Launch:
    if any(corpus.name == DEMO and not corpus.synthetic for corpus in workspace.corpora.latest()):
        raise UserError(f"A corpus of your own is named '{DEMO}'; run the demo in another workspace.")
    import_corpus(workspace, workspace.registry.synthetic_corpora[DEMO], DEMO)
    return prepare_study(workspace, DEMO, load_study(workspace.registry, DEMO), changes, DEMO)


def demo_preflight(workspace: Workspace) -> Preflight:
    """What the demo would need, with nothing imported."""
    _, corpus = read_corpus(workspace, workspace.registry.synthetic_corpora[DEMO])
    recipes = load_study(workspace.registry, DEMO).recipes(workspace.registry, {})
    plans = [make_plan(recipe, workspace.registry, corpus.participants) for recipe in recipes.values()]
    return preflight(plans, queued=bool(workspace.runs.queue()))


def _with_origin(workspace: Workspace, run: Run, recipe: Recipe, bases: Mapping[str, str | None]) -> Run:
    # A run that is launched again may have outlived its recipe's file.
    with suppress(UserError):
        if base := bases.get(run.name):
            changes = difference(load_recipe(workspace.registry, base), recipe)
            return replace(run, base=base, changes={key: changes[key] for key in changes if key != "description"})
    return run


def _new_run(workspace: Workspace, name: str, plan: Plan, corpus: StoredCorpus, tested: StoredCorpus | None) -> Run:
    settings, target = plan.recipe.settings(), plan.target.model_dump(mode="json")
    essence = {key: value for key, value in settings.items() if key not in _INCIDENTAL}
    versions = plugin_versions(plan.recipe, workspace.registry)
    return Run(
        name=name,
        corpus_id=corpus.id,
        test_corpus_id=tested and tested.id,
        fingerprint=fingerprint(essence, target, corpus.id, tested and tested.id, versions, *plan.given_digest()),
        recipe=settings,
        target=target,
        division=plan.division.to_document(),
        excluded=plan.excluded,
        notices=_notices(plan),
    )


def _identical_run(workspace: Workspace, run: Run, plan: Plan) -> Run | None:
    for earlier in workspace.runs.newest(fingerprint=run.fingerprint):
        if earlier.is_active:
            return earlier
        if earlier.status == "finished":
            revisions = {model.name: model.revision() for model in models_needed(plan) if model.is_downloaded()}
            # A plugin may have been edited while that run was waiting for its turn.
            edited = changes_since(earlier.provenance["plugins"], plan.recipe, workspace.registry)
            if revisions.items() <= earlier.provenance["models"].items() and not edited:
                return earlier
    return None


def _notices(plan: Plan) -> list[str]:
    groups = shortlist("/".join(group) for group in plan.twins)
    notices = [f"People with the same audio or text are kept on one side: {groups}."] if groups else []
    notices += plan.division.notices(plan.people)
    if plan.given and (absent := plan.given.strangers([*plan.sides, *plan.excluded])):
        notices.append(f"People in that file who are not in the corpus: {len(absent)}.")
    if len(plan.target.classes) > 2:
        notices.append(f"Each value of {plan.target.name} is a class: {shortlist(plan.target.group_names, 12)}.")
    if len(tasks := tasks_of(plan.people)) > 1:
        notices.append(f"These tasks are joined: {shortlist(tasks)}.")
    for name in plan.recipe.covariates:
        if unknown := [person.id for person in plan.people if name not in person.labels]:
            notices.append(
                f"There is no {name} for {headcount_of(unknown)}, so the training people's average stands in."
            )
    if plan.recipe.test_corpus:
        shared = count_people(one for one, reason in plan.excluded.items() if reason == IN_BOTH_CORPORA)
        notices.append(f"People in both corpora, and so taken out of the test side: {shared}.")
    if not any(person in plan.values for person in plan.folds[0].test):
        notices.append("Nobody on the test side has a label, so there are predictions and no metrics.")
    return [*notices, *plan.remarks]


def _check_search(workspace: Workspace, recipe: Recipe) -> None:
    def inputs(candidate: Recipe) -> Any:
        encoders = {name: encoder.settings() for name, encoder in candidate.encoders().items()}
        return encoders, candidate.words_needed(), list(candidate.model.reads_attributes())

    for changes in recipe.search.extremes() if recipe.search else []:
        (key,) = changes
        is_of_fitting = key.startswith(("train.", "model."))
        if not is_of_fitting or inputs(change(recipe, changes, workspace.registry)) != inputs(recipe):
            raise UserError(f"A search cannot vary '{key}', which changes more than the fitting; sweep it in a study.")
        if key.startswith("train.") and not recipe.model.follows_schedule:
            raise UserError(f"The model {recipe.model.name} does not use '{key}'; search one of its own options.")
