"""What speech adds to covariates, and what a model uses."""

from collections.abc import Sequence
from pathlib import Path

from ..analysis import explaining
from ..analysis.explaining import Explanation
from ..reporting import explanations
from ..runs import added_value
from ..runs.erasure import minding_deletions
from ..runs.launching import Launch
from ..support.errors import UserError
from ..workspace.account import account_of
from ..workspace.results import finished_run, is_synthetic, made_here, recipe_of
from .launching import Changes, Launching
from .runs import RunNumber


class Modelling(Launching):
    usual_covariates = added_value.USUAL_COVARIATES

    def prepare_added_value(
        self,
        corpus: str | None = None,
        covariates: Sequence[str] | str = (),
        changes: Changes = None,
        *,
        recipe: str | Path | None = None,
        run: RunNumber | None = None,
    ) -> Launch:
        """A study of the covariates alone, and then with a recipe, a run's recipe, or the cheap models of speech."""
        recipes = {Path(recipe).stem: self.recipe(recipe)} if recipe else {}
        if run and not recipe:
            found = made_here(finished_run(self._current, run), "joined with covariates")
            name, corpus = Path(found.base or found.name).stem, corpus or self.corpus_names()[found.corpus_id]
            recipes = {name: recipe_of(found, self.registry)}
        elif run or not corpus:
            raise UserError("Name either a run, or a corpus with a recipe or without one.")
        return added_value.prepare(self._current, corpus, recipes, covariates, changes or {})

    def added_value(
        self,
        corpus: str | None = None,
        covariates: Sequence[str] | str = (),
        changes: Changes = None,
        *,
        recipe: str | Path | None = None,
        run: RunNumber | None = None,
        force: bool = False,
    ) -> int | None:
        """Runs that study, and gives its number, for `compare(study=...)`."""
        started = self.start(self.prepare_added_value(corpus, covariates, changes, recipe=recipe, run=run), force=force)
        for arm in started.runs.values():
            self.wait(arm.id)
        return started.study

    def is_quick_to_shuffle(self, run: RunNumber) -> bool:
        """A network's permutation importance can take minutes."""
        account = account_of(self.find_run(run))
        return account.is_stored and not account.is_network

    def explain(self, run: RunNumber, *, importance: bool = True) -> Explanation:
        """The weights of words or named features with their stability, and each input's permutation importance."""
        found = made_here(finished_run(self._current, run), "explained")
        with minding_deletions(self.workspace, list({found.corpus_id, found.scored_corpus_id})):
            return explaining.explain(self.workspace, found, importance=importance)

    def export_views(self, run: RunNumber, folder: Path | str, explanation: Explanation | None = None) -> list[Path]:
        """Writes the explanation, and what each fold's model shows of itself, as tables and figures."""
        found = finished_run(self._current, run)
        views = {
            f"Repeat {row.repeat}, fold {row.fold}: {view['title']}": view
            for row in self.views(found.id)
            for view in row.views
        }
        drawn = explanations.charts(explanation or self.explain(found.id))
        synthetic = is_synthetic(self.workspace, found)
        return explanations.write_folder(Path(folder).expanduser(), drawn, views, synthetic=synthetic)
