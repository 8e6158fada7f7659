"""What a run's models use. It is worked out from the saved fold models when first asked for, and kept beside them."""

import json
from dataclasses import dataclass, field

from pydantic import TypeAdapter

from ...catalogue.stored_replies import replies_in
from ...data.targets import Target
from ...experiment.examples import make_examples
from ...experiment.extraction import Extraction
from ...experiment.fitting import labelled
from ...experiment.progress import Progress
from ...runs.replanning import folds_of, plan_of
from ...runs.trained import load_trained
from ...support.devices import giving_back_the_gpu
from ...support.saving import save
from ...workspace import Workspace
from ...workspace.consent import require_consent
from ...workspace.results import Run, division_of, load_predictions
from .importance import Importances, measure_importance
from .weights import Weights, weigh


@dataclass(frozen=True)
class Explanation:
    """`importances` is None where it was not asked for, or no held-out person has a label.

    `folds` counts the saved models, and is 0 for a plugin that cannot be saved. `covariates` are what the
    weights' test is adjusted for, among them a column that is left out in turn.
    """

    target: Target
    folds: int
    covariates: tuple[str, ...] = ()
    weights: list[Weights] = field(default_factory=list)
    importances: Importances | None = None


def explain(workspace: Workspace, run: Run, *, importance: bool) -> Explanation:
    """Once it is kept, it no longer needs the run's plugins, which may be edited or removed."""
    folds_of(workspace, run)  # It refuses once one of the people has been deleted.
    form = TypeAdapter(Explanation)
    file = workspace.model_file(run.id, 0).with_name("importance.json" if importance else "weights.json")
    if file.exists():
        return form.validate_python(json.loads(file.read_bytes()))
    if (found := _work_out(workspace, run, importance)).folds:
        save(file, json.dumps(form.dump_python(found)).encode())
    return found


@giving_back_the_gpu()
def _work_out(workspace: Workspace, run: Run, importance: bool) -> Explanation:
    trained = load_trained(workspace, run.id)
    if not any(file.exists() for file in trained.files):
        return Explanation(trained.card.target, folds=0)
    plan = plan_of(workspace, run)
    folds = [fold for fold in plan.folds if fold.repeat == 0]
    models = [trained.restore(place, workspace.registry)[0] for place in range(len(folds))]
    # The features come from the cache, unless that has been emptied since.
    require_consent(workspace, plan.recipe)
    extraction = Extraction(workspace.cache, Progress(lambda _: None))
    examples = make_examples(extraction, plan.recipe, plan.people, {}, replies=replies_in(workspace, run))
    learners = labelled(plan, examples, sorted({one for fold in folds for one in fold.train + fold.validation}), {})
    column = division_of(run).column
    sites = [fold.test for fold in folds if column]
    try:
        weights = weigh(models, learners, plan.target, plan.recipe.covariates, sites)
        scored = load_predictions(workspace, run).scored()
        by_number = {fold.number: model for fold, model in zip(folds, models, strict=True)}
        shuffled = (
            measure_importance(plan.recipe, by_number, examples, scored) if importance and scored.people else None
        )
    finally:
        plan.recipe.model.release()
    adjusted = tuple(dict.fromkeys(filter(None, (*plan.recipe.covariates, column))))
    return Explanation(plan.target, len(folds), adjusted, weights, shuffled)
