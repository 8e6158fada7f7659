"""The plan that a finished run followed, read back from what it stored. Today's code might draw another."""

from ..catalogue import load_people
from ..data.corpus import Split
from ..data.instrument import Instrument
from ..data.twins import find_twins
from ..experiment.plan import Plan, introduce
from ..experiment.provenance import changes_since
from ..statistics.splits import Fold, people_in
from ..support.errors import UserError
from ..workspace import Workspace
from ..workspace.results import Run, made_here, recipe_of, target_of


def folds_of(workspace: Workspace, run: Run) -> list[Fold]:
    """Refuses if they name someone who has been deleted."""
    folds = [
        Fold(own.repeat, own.fold, tuple(own.train), tuple(own.validation), tuple(own.test), own.inner_validation)
        for own in workspace.runs.folds(made_here(run, "fitted again").id)
    ]
    left = {one.id for number in {run.corpus_id, run.scored_corpus_id} for one in workspace.corpora.people(number)}
    if people_in(folds) - left:
        raise UserError(f"Since run {run.id} ({run.name}), someone in its folds has been deleted; launch it again.")
    return folds


def plan_of(workspace: Workspace, run: Run) -> Plan:
    folds, recipe, target = folds_of(workspace, run), recipe_of(run, workspace.registry), target_of(run)
    if recipe.llm and (scorer := workspace.assessments.scorer(run.scorer)):
        strategy = recipe.llm.strategy.about(Instrument.model_validate(scorer.instrument))
        recipe = recipe.model_copy(update={"llm": recipe.llm.model_copy(update={"strategy": strategy})})
    everyone = load_people(workspace, run.corpus_id)
    sides: dict[str, Split | None] = {person.id: "train" if run.test_corpus_id else person.split for person in everyone}
    if run.test_corpus_id:
        others = [person for person in load_people(workspace, run.test_corpus_id) if person.id not in sides]
        everyone = [*everyone, *others]
        sides.update((person.id, "test") for person in others)
    used = people_in(folds)
    people = [person for person in introduce(recipe, everyone) if person.id in used]
    values = {one.id: target.encode(one.labels[target.name]) for one in people if target.name in one.labels}
    sides = {person.id: sides[person.id] for person in people}
    return Plan(recipe, target, people, values, sides, find_twins(everyone), run.excluded, stored=folds)


def plan_to_fit_again(workspace: Workspace, run: Run) -> Plan:
    """Refuses a stage that has changed since, whose figures would be taken for the run's own."""
    plan = plan_of(workspace, run)
    # One that had nothing to transcribe had no part in the result.
    used = plan.recipe if run.transcriber else plan.recipe.model_copy(update={"transcriber": None})
    if changes := changes_since(run.provenance["plugins"], used, workspace.registry):
        raise UserError(
            f"Run {run.id} ({run.name}) cannot be fitted again as it was, because {next(iter(changes.values()))}; "
            "launch it again, and use the new run."
        )
    return plan
