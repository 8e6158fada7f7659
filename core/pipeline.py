"""Carries out one stored run, from downloads to metrics. Whatever is already done is skipped."""

import importlib.metadata
import platform
import sys
import time
from dataclasses import asdict, replace
from typing import Any

from ..storage.cache import fingerprint
from ..storage.tables import AssessmentRow, FoldRow, PredictionRow, RunRow, ScorerRow, TranscriptRow
from . import devices
from .assessment import Assessment
from .catalogue import load_people
from .corpus import Participant, pack_turns
from .errors import shortlist
from .extraction import Extraction
from .fitting import Examples, fit_fold
from .metrics import evaluate
from .model import Example
from .plan import Plan, make_plan
from .preflight import models_needed, stages_at_work
from .progress import Progress
from .recipe import Recipe
from .results import load_predictions
from .settings import validate
from .stage import code_version
from .workspace import Workspace

_RECORDED_PACKAGES = (
    "ablatory", "av", "ctranslate2", "faster-whisper", "librosa", "numpy", "openai-whisper", "scikit-learn", "scipy",
    "sentence-transformers", "soxr", "torch", "torchaudio", "transformers",
)  # fmt: skip


class Pipeline:
    def __init__(self, workspace: Workspace, run: RunRow) -> None:
        self._workspace, self._run = workspace, run
        self._began = time.monotonic() - run.seconds
        self._progress = Progress(lambda progress: self._store(progress=progress))
        self._extraction = Extraction(workspace.cache, self._progress)
        self._notices: list[str] = []
        recipe = validate(Recipe, run.recipe, workspace.registry)
        self._plan: Plan = make_plan(recipe, load_people(workspace, run.corpus_id))

    def carry_out(self) -> None:
        provenance = self._provenance()
        self._store(provenance=provenance)
        self._fit(self._extract())
        scored = load_predictions(self._workspace, self._run).scored()
        if not scored.people:
            self._notices.append("Nobody in the test split has a label, so there are predictions and no metrics.")
        self._store(
            status="finished",
            progress=None,
            provenance={**provenance, "device": str(devices.device()) if "torch" in sys.modules else "cpu"},
            people=len(scored.people),
            metrics=evaluate(scored.target, scored.truth, scored.outputs) if scored.people else {},
            guessing=evaluate(scored.target, scored.truth, scored.guesses) if scored.people else {},
        )

    def _store(self, **values: Any) -> None:
        steps = [asdict(step) for step in self._extraction.steps]
        values |= {"seconds": time.monotonic() - self._began, "steps": steps, "notices": self._notices}
        self._workspace.runs.update(self._run.id, ["running"], **values)

    def _provenance(self) -> dict[str, Any]:
        revisions = {}
        for model in models_needed(self._plan):
            self._progress.begin(f"Fetching {model.name}", 0)
            revisions[model.name] = model.revision()
        origins = self._workspace.registry.origins
        return {
            "python": platform.python_version(),
            "platform": platform.platform(),
            "packages": {name: importlib.metadata.version(name) for name in _RECORDED_PACKAGES},
            "models": revisions,
            "plugins": {
                f"{stage.kind} {stage.name}": f"{origins[stage.kind, stage.name]} {code_version(type(stage))}".strip()
                for stage in self._plan.recipe.stages()
                if (stage.kind, stage.name) in origins
            },
        }

    def _extract(self) -> Examples:
        plan, recipe = self._plan, self._plan.recipe
        people, transcriber = self._transcribe([replace(person, labels={}, split=None) for person in plan.people])
        assessments = self._assess(people, transcriber)
        texts = {
            name: self._extraction.encode_text(name, encoder, people, assessments)
            for name, encoder in recipe.text_encoders().items()
        }
        copies: dict[str, int] = {}
        for fold in plan.folds:
            copies |= {person: max(count, copies.get(person, 0)) for person, count in plan.copies(fold).items()}
        sounds = {person.id: {0: {}} for person in people}
        if encoders := recipe.audio_encoders():
            sounds = self._extraction.encode_audio(encoders, recipe.augment.methods if recipe.augment else (), people, copies)

        examples = {}
        for person, labelled in zip(people, plan.people, strict=True):
            shared = {name: features[person.id] for name, features in texts.items() if person.id in features}
            attributes = {key: labelled.labels[key] for key in recipe.model.reads_attributes() if key in labelled.labels}
            examples[person.id] = [
                Example(person.id, person.turns, shared | features, assessments.get(person.id), attributes, copy)
                for copy, features in sounds[person.id].items()
            ]
        return examples

    def _transcribe(self, people: list[Participant]) -> tuple[list[Participant], str]:
        transcriber = self._plan.recipe.transcriber
        if not transcriber or transcriber not in stages_at_work(self._plan):
            return people, ""
        key, heard = fingerprint(transcriber.identity()), []
        self._store(transcriber=key)
        for person in self._extraction.transcribe(transcriber, people):
            turns = pack_turns(person.turns)
            row = TranscriptRow(corpus_id=self._run.corpus_id, participant=person.id, transcriber=key, turns=turns)
            self._workspace.assessments.save(row)
            heard.append(person)
        return heard, key

    def _assess(self, people: list[Participant], transcriber: str) -> dict[str, Assessment]:
        llm, store = self._plan.recipe.llm, self._workspace.assessments
        if not llm:
            return {}
        key = fingerprint(llm.identity(), transcriber)
        title = llm.title + (", transcribed" if transcriber else "")
        store.save(ScorerRow(key=key, title=title, settings=llm.settings(), transcriber=transcriber, created=time.time()))
        self._store(scorer=key)
        assessments = {}
        for person, assessment in self._extraction.assess(llm, people):
            assessments[person] = assessment
            # Stored one by one, so that each can be read while the next is being written.
            store.save(
                AssessmentRow(
                    corpus_id=self._run.corpus_id,
                    scorer=key,
                    participant=person,
                    score=assessment.score,
                    outline=assessment.outline().model_dump(),
                    document=assessment.model_dump(),
                )
            )
        for field in ("score", "summary"):
            if failed := [person for person, assessment in assessments.items() if getattr(assessment, field) is None]:
                self._notices.append(
                    f"The language model gave no {field} for {shortlist(failed)}; the training people's mean stands in."
                )
        if long := [person for person, assessment in assessments.items() if assessment.parts > 1]:
            self._notices.append(f"The dialogues of {shortlist(long)} were too long to read at once, and were read in parts.")
        return assessments

    def _fit(self, examples: Examples) -> None:
        plan, run_id = self._plan, self._run.id
        finished = {(fold.repeat, fold.fold) for fold in self._workspace.runs.folds(run_id)}
        self._progress.begin("Fitting", len(plan.folds))
        for fold in plan.folds:
            if (fold.repeat, fold.number) in finished:
                self._progress.advance(skipped=True)
                continue
            result = fit_fold(plan, fold, examples, self._progress.report)
            place = {"run_id": run_id, "repeat": fold.repeat, "fold": fold.number}
            row = FoldRow(
                **place,
                train=list(fold.train),
                validation=list(fold.validation),
                test=list(fold.test),
                copies=plan.copies(fold),
                curve=list(result.fitted.curve),
                parameters=result.fitted.parameters,
                seconds=result.seconds,
            )
            guess = result.guess.tolist()
            predictions = [
                PredictionRow(**place, participant=person, truth=plan.values.get(person), output=output, guess=guess)
                for person, output in zip(fold.test, result.outputs.tolist(), strict=True)
            ]
            self._workspace.runs.add_fold(row, predictions)
            self._progress.advance()
