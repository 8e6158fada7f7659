"""Making, checking and trying stages."""

from pathlib import Path

from ..analysis import review
from ..analysis.prompting import Trial
from ..catalogue import load_people
from ..contracts import Outcome, check_by_name
from ..data.languages import Languages
from ..experiment.plan import asking_about
from ..stages.language import LanguageModel
from ..stages.stage import Stage
from ..support.errors import UserError
from ..workspace import presets, scaffolds
from .launching import Changes, Launching


class Plugins(Launching):
    plugin_kinds = tuple(scaffolds.KINDS)

    def new_plugin(self, kind: str, name: str, package: Path | None = None) -> list[Path]:
        """Writes a small working plugin, and gives its files."""
        return scaffolds.write_plugin(self.workspace, kind, name, package)

    def rescan_plugins(self) -> None:
        """Finds newly installed packages. The workspace's own folder is read again whenever it changes."""
        self.workspace.rescan_plugins()

    def check_plugin(self, name: str, kind: str | None = None, changes: Changes = None) -> dict[str, list[Outcome]]:
        return check_by_name(self.workspace, name, kind, changes)

    def model_loaders(self) -> dict[str, type[Stage]]:
        return presets.hub_stages(self.workspace)

    def register_model(self, name: str, loader: str, model: str, *, replace: bool = False) -> Stage:
        return presets.register_model(self.workspace, name, loader, model, replace=replace)

    def save_strategy(self, name: str, recipe: str, changes: Changes = None, *, replace: bool = False) -> None:
        presets.save_preset(self.workspace, name, self._llm(recipe, changes).strategy, replace=replace)

    def people_to_try(self, corpus: str) -> list[str]:
        """Tuning a prompt on the test split would spoil it."""
        return [person.id for person in self.roster(corpus) if person.split != "test"]

    def try_prompt(self, corpus: str, participant: str, recipe: str, changes: Changes = None) -> Trial:
        """It is asked about the instrument that a run on this corpus would score by default."""
        llm = asking_about(self._llm(recipe, changes), self.registry, None, self.label_names(corpus))
        languages = Languages(load_people(self.workspace, self.corpus(corpus).id))
        llm = llm.rebuilt(lambda stage: stage.for_languages(languages))
        turns = review.best_turns(self.workspace, self.corpus(corpus), participant)
        return Trial(self.workspace, llm, participant, turns)

    def _llm(self, recipe: str, changes: Changes) -> LanguageModel:
        if not (llm := self.recipe(recipe, changes).llm):
            raise UserError(f"The recipe {recipe} has no language model; choose one that has.")
        return llm
