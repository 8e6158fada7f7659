"""A run's fold models, kept for scoring new recordings here or in another workspace."""

import math
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError

from ...storage.estimators import UntrustedEstimatorError
from ...storage.states import read_state
from ..catalogue import corpus_by_id, load_people
from ..data.corpus import Participant
from ..data.instrument import Instrument
from ..data.sound_kinds import Sound
from ..data.targets import Target, numeric_target
from ..experiment.plan import asking_about
from ..experiment.preflight import models_of
from ..experiment.provenance import unable_to_restore
from ..recipes.recipe import Recipe
from ..recipes.registry import Registry
from ..recipes.settings import change, validate
from ..stages.model import Example, Fitted, State
from ..statistics.screening.thresholds import calibrated
from ..support.errors import UserError
from ..support.saving import replacing
from ..workspace import Workspace
from ..workspace.results import finished_run, is_synthetic, load_predictions, made_here
from .training_people import TrainingPeople, remember
from .training_recordings import VOICES, reading_of, sounds_of

COVERAGE = 0.9
_CARD = "model.json"
_README = """\
# {name}

An Ablatory model of `{target}`. Score a recording with `ablatory predict THIS_FOLDER AUDIO`. Loading it runs no code
from this folder. It gives research estimates, and not a diagnosis.{mark}

## What it holds of the participants

No audio, transcript or participant ID. It does hold what was learned from them, which your data agreement may cover:

- the errors of {errors} held-out predictions, sorted and without names;
- the training people's means and shares, such as of their label, age and sex;
- checksums of their recordings and texts, by which whoever has one of those can tell that it was trained on;
- the speakers' names that recur in three or more people's transcripts, such as an interviewer's, with their roles;
- in each of {folds} fold models: {contents}.

A vocabulary lists words that participants said, rare ones and names included. A graph or a support vector machine keeps
a vector for each training person, and any weights can retain traces of them.
"""


class Card(BaseModel):
    """`errors` holds, for each fold, how far its model was from the people that it had not seen, once each."""

    name: str
    recipe: dict[str, Any]
    target: Target
    revisions: dict[str, str]
    errors: list[list[float]]
    corpus: str | None = None
    instrument: Instrument | None = None
    plugins: dict[str, str] = {}
    synthetic: bool = False
    training: TrainingPeople | None = None
    # For each encoder that names its features: their names, each with whether anyone had it.
    features: dict[str, dict[str, bool]] = {}
    # An export's own record of what `TrainedModel` works out from a run's corpus, under the same names.
    reading: dict[str, Any] = {}
    sounds: list[Sound] = VOICES
    # For each fold, the curves that calibrate its classes' probabilities.
    rules: dict[int, dict[str, Any]] = {}

    def lacking(self, example: Example) -> list[str]:
        """The named features that some training person had, and that this one has not."""
        return [
            name
            for key, names in self.features.items()
            for at, name in enumerate(names)
            if names[name] and not (key in example.features and np.isfinite(example.features[key][:, at]).any())
        ]


@dataclass(frozen=True)
class TrainedModel:
    """The models of a run's first repeat, one for each fold. An export has no `run`, and no IDs in `trained_on`."""

    card: Card
    files: list[Path]
    run: int | None = None
    trained_on: frozenset[str] = frozenset()
    # A table of features for the people who are to be scored, in place of the one that it learned from.
    table: Path | None = None

    def with_training_people(self, workspace: Workspace) -> "TrainedModel":
        """A run's card gets them only when they are wanted, since it takes loading its whole corpus."""
        if not self.run:
            return self
        training = remember(self._people(workspace), self.card.target, self.recipe(workspace.registry).attributes())
        return replace(self, card=self.card.model_copy(update={"training": training}))

    def standing_alone(self, workspace: Workspace) -> "TrainedModel":
        """With all that it needs of its corpus in its card, but for the options, which may name a participant."""
        model, people = self.with_training_people(workspace), self._people(workspace)
        reading = self.reading(workspace) | {"speakers": reading_of(people, {})["speakers"]}
        return replace(model, card=model.card.model_copy(update={"reading": reading, "sounds": sounds_of(people)}))

    def reading(self, workspace: Workspace) -> dict[str, Any]:
        """The table format's options, under which new files are read as its corpus's were."""
        if not self.run:
            return self.card.reading
        corpus = corpus_by_id(workspace, finished_run(workspace, self.run).corpus_id)
        return reading_of(self._people(workspace), corpus.options or {})

    def sounds(self, workspace: Workspace) -> list[Sound]:
        """The kinds of sound that it may score."""
        return sounds_of(self._people(workspace)) if self.run else self.card.sounds

    def _people(self, workspace: Workspace) -> list[Participant]:
        people = load_people(workspace, finished_run(workspace, self.run).corpus_id) if self.run else []
        return [one.doing(self.card.recipe.get("tasks", ())) for one in people if one.id in self.trained_on]

    def revision_notices(self, registry: Registry) -> list[str]:
        recipe, before = self.recipe(registry), self.card.revisions
        models = (one for stage in (recipe.transcriber, recipe.llm, recipe.model) if stage for one in models_of(stage))
        return [
            f"This machine has another revision of {one.name} than the model was trained with."
            for one in dict.fromkeys(models)
            if one.name in before and one.is_downloaded() and one.revision() != before[one.name]
        ]

    def recipe(self, registry: Registry) -> Recipe:
        """Refuses if a stage has changed since, as the weights would then be given other inputs than they learned."""
        recipe = validate(Recipe, self.card.recipe, registry)
        if llm := recipe.llm:
            if self.card.instrument:
                llm = llm.model_copy(update={"strategy": llm.strategy.about(self.card.instrument)})
            else:
                llm = asking_about(llm, registry, None, ())
            recipe = recipe.model_copy(update={"llm": llm})
        if changed := unable_to_restore(self.card.plugins, recipe, registry):
            raise UserError(
                f"The trained models of {self.card.name} cannot be used, because {changed[0]}; launch the run again."
            )
        for name, encoder in recipe.encoders().items():
            if name in self.card.features:
                encoder.expect(list(self.card.features[name]), self.table)
        return recipe

    def restore(self, fold: int, registry: Registry) -> tuple[Fitted, State]:
        """The fold's model, and what its training people's inputs were like, where that was kept."""
        saved = self._read(fold)
        model = change(self.recipe(registry), saved["chosen"], registry).learner()
        return model.restore(saved["state"], self.card.target), saved.get("training", {})

    def interval(self, predictions: dict[int, float]) -> tuple[float | None, float | None]:
        """CV+: each held-out error is set on both sides of its own fold's prediction. None if they are too few."""
        centre = float(np.mean([*predictions.values()]))
        pairs = np.array([(predictions.get(fold, centre), e) for fold, own in enumerate(self.card.errors) for e in own])
        rank = math.ceil(COVERAGE * (len(pairs) + 1))
        if rank > len(pairs):
            return None, None
        low, high = -np.sort(pairs[:, 1] - pairs[:, 0])[rank - 1], np.sort(pairs.sum(axis=1))[rank - 1]
        low, high = self.card.target.on_scale(np.array([min(low, centre), max(high, centre)])).tolist()
        return low, high

    def probabilities(self, outputs: Mapping[int, np.ndarray]) -> dict[str, float]:
        """Of each class, from each fold's output for one person."""
        target, rules = self.card.target, self.card.rules
        mean = np.mean([calibrated(target, own, rules.get(fold, {})) for fold, own in outputs.items()], axis=0)
        return dict(zip(target.group_names, mean.tolist(), strict=True)) if target.classes else {}

    def export(self, folder: Path) -> None:
        if folder.exists() and any(folder.iterdir()):
            raise UserError(f"The folder {folder} is not empty; name a new one.")
        # Every fold is read, so that a damaged one is never handed on.
        state, *_ = [self._read(fold)["state"] for fold in range(len(self.files))]
        contents = dict.fromkeys(_contents(state))
        card = self.card.model_copy(update={"recipe": {**self.card.recipe, "exclude": [], "folds_file": None}})
        counts = {"errors": sum(map(len, card.errors)), "folds": len(self.files), "contents": ", ".join(contents)}
        folder.parent.mkdir(parents=True, exist_ok=True)
        with replacing(folder) as draft:
            draft.mkdir()
            for fold, file in enumerate(self.files):
                shutil.copyfile(file, draft / f"fold-{fold}.safetensors")
            (draft / _CARD).write_text(card.model_dump_json(indent=1), encoding="utf-8")
            mark = " Its data were synthetic, so it says nothing about real people." * card.synthetic
            readme = _README.format(name=card.name, target=card.target.name, mark=mark, **counts)
            (draft / "README.md").write_text(readme, encoding="utf-8")

    def _read(self, fold: int) -> dict[str, Any]:
        try:
            return read_state(self.files[fold])
        except FileNotFoundError:
            raise UserError(
                f"{self.card.name} has no saved model for fold {fold}; its plugin may not support saving."
            ) from None
        except UntrustedEstimatorError as error:
            raise UserError(f"The saved model {self.files[fold]} is not loaded. {error}") from None
        except SafetensorError:
            raise UserError(f"The saved model {self.files[fold]} is damaged; run or export it again.") from None


def _contents(state: State) -> list[str]:
    """The names of its parts, with those of its inputs, and of each model in a blend."""
    inputs, members = (own if isinstance(own := state.get(key), dict) else {} for key in ("inputs", "models"))
    return [*state, *inputs, *(name for own in members.values() if isinstance(own, dict) for name in _contents(own))]


def load_trained(workspace: Workspace, source: int | str | Path) -> TrainedModel:
    """A run's number, or the folder of an export."""
    source = str(source)
    model = _from_run(workspace, source) if source.isdecimal() else _from_folder(Path(source).expanduser())
    if not (target := model.card.target).classes and not target.ends:
        model.card.target = numeric_target(target.name, workspace.registry.instruments.values())
    return model


def _from_run(workspace: Workspace, number: str) -> TrainedModel:
    run = made_here(finished_run(workspace, number), "used to predict, or exported as a model")
    folds = [fold for fold in workspace.runs.folds(run.id) if fold.repeat == 0]
    scored = load_predictions(workspace, run).scored().one_visit_each()
    errors = np.abs(scored.outputs[0, :, 0] - scored.truth)
    by_fold = [[] if scored.target.classes else sorted(errors[scored.folds[0] == fold.fold].tolist()) for fold in folds]
    scorer = workspace.assessments.scorer(run.scorer or "")
    card = Card(
        name=run.name,
        recipe=run.recipe,
        target=scored.target,
        revisions=run.provenance["models"],
        errors=by_fold,
        corpus=workspace.corpora.names()[run.corpus_id],
        instrument=scorer and Instrument.model_validate(scorer.instrument),
        plugins=run.provenance["plugins"],
        synthetic=is_synthetic(workspace, run),
        features=_features(workspace, run.id),
        rules={place: fold.rules for place, fold in enumerate(folds)},
    )
    trained_on = frozenset(person for fold in folds for person in (*fold.train, *fold.validation))
    return TrainedModel(card, [workspace.model_file(run.id, fold.fold) for fold in folds], run.id, trained_on)


def _features(workspace: Workspace, run_id: int) -> dict[str, dict[str, bool]]:
    columns = zip(*(row.values for row in workspace.runs.measurements(run_id)), strict=True)
    had = (any(value is not None for value in column) for column in columns)
    return {key: {name: next(had, True) for name in own} for key, own in workspace.runs.marker_names(run_id).items()}


def _from_folder(folder: Path) -> TrainedModel:
    try:
        card = Card.model_validate_json((folder / _CARD).read_bytes())
    except (OSError, ValidationError):
        remedy = "unzip it, and name the folder" if folder.suffix == ".zip" else "check the path"
        raise UserError(f"{folder} is neither a run's number nor an exported model; {remedy}.") from None
    return TrainedModel(card, [folder / f"fold-{fold}.safetensors" for fold in range(len(card.errors))])
