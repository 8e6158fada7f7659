"""Turns recipes into queued runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from . import jobs
from .catalogue import StoredCorpus, find_corpus, import_corpus, load_people
from .errors import UserError
from .plan import Plan, make_plan
from .preflight import Preflight, preflight
from .recipe import Recipe
from .results import Run
from .study import load_study
from .workspace import Workspace

DEMO = "demo"


@dataclass(frozen=True)
class Launch:
    """Runs that have been checked and not yet started, by name. `study` names them as a group."""

    workspace: Workspace
    corpus: StoredCorpus
    plans: dict[str, Plan]
    preflight: Preflight
    study: str | None

    def sentences(self) -> list[str]:
        """What is about to happen."""
        first = next(iter(self.plans.values()))
        fits = sum(len(plan.folds) for plan in self.plans.values())
        left_out = f" ({len(first.excluded)} more are left out)" if first.excluded else ""
        scope = f"{fits} fit{'s' * (fits > 1)} of {first.target.name} on {len(first.people)} people{left_out}."
        return [scope, *self.preflight.sentences()]

    def start(self, *, force: bool = False) -> list[Run]:
        if not self.preflight.fits and not force:
            raise UserError(self.preflight.memory_sentence())
        runs = [
            Run(
                name=name,
                corpus_id=self.corpus.id,
                recipe=plan.recipe.settings(),
                target=plan.target.model_dump(mode="json"),
                excluded=plan.excluded,
            )
            for name, plan in self.plans.items()
        ]
        jobs.start(self.workspace, runs)
        if self.study:
            self.workspace.runs.add_study(self.study, self.corpus.id, [(run.name, run.id) for run in runs])
        return runs


def prepare(workspace: Workspace, corpus: str, recipes: Mapping[str, Recipe], study: str | None = None) -> Launch:
    """Raises a UserError for anything that can be known to be wrong before the work starts."""
    stored = find_corpus(workspace, corpus)
    people = load_people(workspace, stored.id)
    plans = {name: make_plan(recipe, people) for name, recipe in recipes.items()}
    return Launch(workspace, stored, plans, preflight(list(plans.values())), study)


def prepare_demo(workspace: Workspace, changes: Mapping[str, Any]) -> Launch:
    if any(corpus.name == DEMO and not corpus.synthetic for corpus in workspace.corpora.latest()):
        raise UserError(f"A corpus of your own is named '{DEMO}'; run the demo in another workspace.")
    import_corpus(workspace, workspace.registry.synthetic_corpora[DEMO], DEMO)
    return prepare(workspace, DEMO, load_study(workspace.registry, DEMO).recipes(workspace.registry, changes), DEMO)
