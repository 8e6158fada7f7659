"""Finds an ensemble's members among the recipes. The run's recipe then holds them whole, and so stands alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ...data.corpus import Participant
from ...data.languages import Languages
from ...data.targets import label_names
from ...recipes.recipe import Recipe
from ...recipes.registry import Registry
from ...recipes.settings import load_recipe, recipes_with
from ...stages.schedule import Schedule
from ...stages.stacking.ensemble import Ensemble, Member
from ...support.errors import UserError
from ..plan import Plan, asking_about, can_use, lack_of, make_plan
from ..preflight import models_of
from ..progress import Progress
from .pace import is_slow, outlook

# Whoever lacks a member's input leaves the run, so a member must read nearly as many people as the best placed one.
_LEAST_COVERAGE = 0.9


@dataclass(frozen=True)
class Gathered:
    """`notices` stay with the run. The `outlook` is only said before it starts."""

    recipe: Recipe
    notices: Sequence[str] = ()
    outlook: Sequence[str] = ()


def gather(
    recipe: Recipe, registry: Registry, people: Sequence[Participant], test_people: Sequence[Participant] = ()
) -> Gathered:
    """Any other recipe is given back as it is, and so is an ensemble that has its members."""
    ensemble = recipe.model
    if not isinstance(ensemble, Ensemble) or len(ensemble.models()) == len(ensemble.members) > 0:
        return Gathered(recipe)
    everyone = [person.doing(recipe.tasks) for person in (*people, *test_people)]
    plan = make_plan(recipe.model_copy(update={"search": None}), registry, people, test_people)
    candidates, languages = _candidates(ensemble, registry), Languages(everyone)

    def suiting(*, thorough: bool) -> tuple[dict[str, Recipe], dict[str, str]]:
        """Those that can take part, and why each other one that has anyone to read cannot."""
        tried = {
            name: _within(recipe, own, everyone, thorough=thorough)
            for name, own in candidates.items()
            if thorough or ensemble.members or not is_slow(own) or (own.llm and recipe.llm)
        }
        kept, refused = {}, _too_few(tried, everyone, named=bool(ensemble.members))
        for name in (name for name in tried if name not in refused):
            try:
                _check_joining(tried[name], [tried[other] for other in kept])
                own = tried[name].rebuilt(lambda stage: stage.for_languages(languages))
                _check_fitting(own, plan, registry)
                kept[name] = own
            except UserError as error:
                refused[name] = str(error)
        return kept, refused

    kept, refused = suiting(thorough=ensemble.thorough)
    notices = [f"The blend leaves out {name}. {reason}" for name, reason in refused.items() if reason]
    if not kept:
        raise UserError(notices[0] if notices else "This corpus has no words, voices or features to learn from.")
    fullest = kept if ensemble.thorough or ensemble.members else suiting(thorough=True)[0]
    return Gathered(_blending(recipe, kept), notices, outlook(kept, fullest, everyone))


def fetched(recipe: Recipe, progress: Progress) -> Gathered:
    """Downloads each member's models, and goes on without a member whose models cannot be had."""
    if not isinstance(ensemble := recipe.model, Ensemble):
        return Gathered(recipe)
    failures: dict[str, list[str]] = {}
    needs = {name: [own, *[recipe.llm] * own.needs_llm()] for name, own in ensemble.models().items()}
    files = {name: [one for stage in own if stage for one in models_of(stage)] for name, own in needs.items()}
    for model in dict.fromkeys(model for own in files.values() for model in own):
        try:
            if not model.is_downloaded():
                progress.begin(f"Fetching {model.name}", 0)
                model.folder()
        except UserError as error:
            failures[str(error)] = [name for name in files if model in files[name]]
    lost = {name for names in failures.values() for name in names}
    if not lost:
        return Gathered(recipe)
    if not (members := tuple(member for member in ensemble.members if member.recipe not in lost)):
        raise UserError(next(iter(failures)))
    rest = ensemble.model_copy(update={"members": members})
    notices = [f"The blend leaves out {' and '.join(names)}. {reason}" for reason, names in failures.items()]
    return Gathered(recipe.model_copy(update={"model": rest, "llm": recipe.llm if rest.needs_llm() else None}), notices)


def _candidates(ensemble: Ensemble, registry: Registry) -> dict[str, Recipe]:
    named = {
        own.recipe: Recipe(model=own.model, train=own.train or Schedule())
        if own.model
        else load_recipe(registry, own.recipe)
        for own in ensemble.members
    }
    found = named or recipes_with(registry, "suggested", "true")
    return {name: own for name, own in found.items() if not isinstance(own.model, Ensemble)}


def _within(recipe: Recipe, candidate: Recipe, people: Sequence[Participant], *, thorough: bool) -> Recipe:
    """Members share one transcriber and one language model, which are the ensemble's own if it names any."""
    # One that has nothing to do here costs nothing, and lets the trained model score a new recording.
    transcriber = recipe.transcriber or (
        candidate.transcriber if thorough or not candidate.transcriber_for(people) else None
    )
    return candidate.model_copy(
        update={"transcriber": transcriber, "llm": candidate.llm and (recipe.llm or candidate.llm)}
    )


def _too_few(tried: Mapping[str, Recipe], people: Sequence[Participant], *, named: bool) -> dict[str, str]:
    """The reason is empty for a recipe that nobody asked for, and for which the corpus has nothing at all."""
    lacks = {name: [lack for person in people if (lack := lack_of(own, person))] for name, own in tried.items()}
    most = len(people) - min(map(len, lacks.values()), default=0)
    return {
        name: f"There is no {own[0]} for {len(own)} of {len(people)}." * (named or len(own) < len(people))
        for name, own in lacks.items()
        if len(people) - len(own) < max(1, _LEAST_COVERAGE * most * (not named))
    }


def _check_joining(candidate: Recipe, others: Sequence[Recipe]) -> None:
    if candidate.search or candidate.augment or candidate.covariates:
        raise UserError("A member cannot have a search, augmentation or covariates of its own.")
    if candidate.llm and any(own.llm and own.llm.settings() != candidate.llm.settings() for own in others):
        raise UserError("Another member has another language model, and a run can have only one.")


def _check_fitting(candidate: Recipe, plan: Plan, registry: Registry) -> None:
    for stage in candidate.stages():
        stage.check()
    if llm := candidate.llm:
        labels = label_names(person.labels for person in plan.people)
        candidate = candidate.model_copy(update={"llm": asking_about(llm, registry, plan.target.name, labels)})
    if plan.target.task not in candidate.model.possible_tasks() or not can_use(
        replace(plan, recipe=candidate), registry
    ):
        raise UserError(f"It cannot predict {plan.target.name} from what this corpus has.")


def _blending(recipe: Recipe, kept: Mapping[str, Recipe]) -> Recipe:
    members = tuple(
        Member(recipe=name, model=own.model, train=own.train if own.model.follows_schedule else None)
        for name, own in kept.items()
    )
    stages = {
        key: next(filter(None, (getattr(own, key) for own in kept.values())), None) for key in ("transcriber", "llm")
    }
    return recipe.model_copy(update=stages | {"model": recipe.model.model_copy(update={"members": members})})
