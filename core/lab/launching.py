"""Checking and starting runs and studies."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...storage.records import Study as StoredStudy
from ..analysis.comparison import find_study
from ..catalogue import load_people
from ..experiment.members import gather
from ..experiment.plan import DEFAULT_RECIPE, lack_of
from ..experiment.preflight import Preflight, models_of
from ..recipes import settings, study_design
from ..recipes.form import Field, Form
from ..recipes.recipe import Recipe
from ..recipes.study import Study, load_study
from ..runs import launching
from ..runs.launching import Launch, Started
from ..support.errors import UserError
from .runs import Runs

Changes = Mapping[str, Any] | None


class Launching(Runs):
    default_recipe = DEFAULT_RECIPE

    def recipe(self, recipe: str | Path, changes: Changes = None) -> Recipe:
        """A registered recipe, or a YAML file."""
        return settings.change(settings.load_recipe(self.registry, str(recipe)), changes or {}, self.registry)

    def recipe_form(self, recipe: str, typed: Mapping[str, str]) -> Form:
        """A field's name is the recipe's, a colon and its key, so that each recipe keeps its own edits."""
        return Form(self.registry, self.recipe(recipe), typed, f"{recipe}:")

    def load_study(self, study: str | Path) -> Study:
        return load_study(self.registry, str(study))

    def study_choices(self, recipe: str, changes: Changes = None) -> tuple[dict[str, Field], dict[str, Field]]:
        return study_design.study_choices(study_design.as_changed(self.registry, recipe, changes or {}))

    def design_study(
        self,
        recipe: str,
        removed: Sequence[str] = (),
        swept: Iterable[tuple[str, Any]] = (),
        changes: Changes = None,
        *,
        grid: bool = False,
    ) -> Study:
        """An arm for each part that is removed, and for each pair of a key and a value, or for every combination."""
        if grid:
            return study_design.design_grid(self.registry, recipe, removed, swept, changes or {})
        return study_design.design_study(self.registry, recipe, removed, swept, changes or {})

    def design_behind(self, study: int | str) -> tuple[StoredStudy, study_design.Design]:
        """An earlier study, with the choices that would launch it again."""
        runs = self.workspace.runs.arms(found := find_study(self.workspace, study))
        origins = {arm: (run.base, run.changes) for arm, run in runs.items() if run.base}
        arms = {arm: origins.get(arm) for arm in found.arms}
        if not (design := study_design.design_behind(self.registry, arms, found.grid, found.changes)):
            raise UserError(
                f"The arms of {found.name} are not those of a built-in study, and their names do not say all that "
                "they change; launch it again from its file, or from where you first launched it."
            )
        return found, design

    def prepare_run(self, recipe: str | Path, corpus: str, changes: Changes = None, name: str | None = None) -> Launch:
        """Checked, and not yet started."""
        name = name or Path(recipe).stem
        return launching.prepare(self._current, corpus, {name: self.recipe(recipe, changes)}, bases={name: str(recipe)})

    def prepare_study(self, study: str | Path | Study, corpus: str, changes: Changes = None, name: str = "") -> Launch:
        if not isinstance(study, Study):
            study, name = self.load_study(study), name or Path(study).stem
        return launching.prepare_study(
            self._current, corpus, study, changes or {}, name or f"Ablation of {study.recipe}"
        )

    def prepare_demo(self, changes: Changes = None) -> Launch:
        return launching.prepare_demo(self._current, changes or {})

    def demo_needs(self) -> Preflight:
        return launching.demo_preflight(self.workspace)

    def start(self, launch: Launch, *, force: bool = False) -> Started:
        """Says on standard error what is about to happen."""
        notices = [*self.registry.problems, *(launch.sentences() if launch.preflight.fits or force else [])]
        print(*notices, sep="\n", file=sys.stderr, flush=True)
        return launch.start(force=force)

    def run(
        self, recipe: str | Path, corpus: str, changes: Changes = None, *, wait: bool = True, force: bool = False
    ) -> int:
        run = self.start(self.prepare_run(recipe, corpus, changes), force=force).first
        if wait and (ended := self.wait(run.id)).status != "finished":
            raise UserError(f"Run {run.id} {ended.status}: {ended.error}")
        return run.id

    def study(
        self, study: str | Path, corpus: str, changes: Changes = None, *, wait: bool = True, force: bool = False
    ) -> dict[str, int]:
        """Gives each arm's run. A failed arm raises nothing, and `compare` shows its status."""
        runs = self.start(self.prepare_study(study, corpus, changes), force=force).runs
        return {name: (self.wait(run.id) if wait else run).id for name, run in runs.items()}

    def prefetch(self, recipe: str | Path, changes: Changes = None) -> dict[str, Path]:
        """Downloads the recipe's models, for English and for each corpus that it can read. Gives their folders."""
        recipes = [loaded := self.recipe(recipe, changes)]
        for people in (load_people(self.workspace, corpus.id) for corpus in self.corpora()):
            with suppress(UserError):
                if not all(lack_of(loaded, person.doing(loaded.tasks)) for person in people):
                    recipes.append(gather(loaded, self.registry, people).recipe.for_people(people))
        stages = (stage for own in recipes for stage in (own.transcriber, own.llm, own.model) if stage)
        return {model.name: model.folder() for stage in stages for model in models_of(stage)}
