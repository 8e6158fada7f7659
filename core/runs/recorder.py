"""Writes what a run finds to the database, as soon as it is found."""

import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...storage.cache import fingerprint
from ...storage.records import (
    FittedFold,
    MarkerNames,
    Measurement,
    Output,
    Score,
    Scorer,
    StoredAssessment,
    Transcript,
    Views,
)
from ...storage.states import write_state
from ..catalogue.stored_replies import keys_of, restore_replies
from ..data.corpus import Participant, pack_turns, words_of
from ..experiment.examples import Examples, Listener
from ..experiment.plan import Plan
from ..stages.assessment import Assessment
from ..stages.stacking.ensemble import Ensemble
from ..statistics.splits import Fold
from ..support.errors import shortlist
from ..workspace import Workspace
from ..workspace.results import Run

_STAND_IN = "where it is used, the training mean stands in."


class Recorder(Listener):
    """Make one only once the run's models are downloaded, since the keys hold their revisions."""

    def __init__(self, workspace: Workspace, run: Run, plan: Plan) -> None:
        self._workspace, self._run, self.plan = workspace, run, plan
        self._assessments: dict[str, Assessment] = {}
        self._gaps: list[str] = []
        self._unmeasured: dict[str, list[str]] = defaultdict(list)
        self._turns = {person.id: person.turns for person in plan.people}
        self._reviewed: list[str] = []
        self._corpora = workspace.corpora.names()
        (self.transcriber, self.scorer), llm = keys_of(plan), plan.recipe.llm
        restore_replies(workspace, run, plan)
        if llm and self.scorer and not workspace.assessments.scorer(self.scorer):
            title, settings = llm.title + (", transcribed" if self.transcriber else ""), llm.settings()
            instrument = llm.strategy.questionnaire
            title = f"{instrument.title}: {title}" + f", on {' and '.join(plan.recipe.tasks)}" * bool(plan.recipe.tasks)
            known = {s.title for s in workspace.assessments.scorers(run.scored_corpus_id)}
            title += f" ({self.scorer[:4]})" if title in known else ""
            workspace.assessments.save(
                Scorer(
                    key=self.scorer,
                    title=title,
                    settings=settings,
                    instrument=instrument.model_dump(mode="json"),
                    transcriber=self.transcriber,
                    created=time.time(),
                    tasks=[*plan.recipe.tasks],
                )
            )

    def heard(self, person: Participant) -> None:
        self._turns[person.id] = person.turns
        row = Transcript(**self._owner(person.id), transcriber=self.transcriber, turns=pack_turns(person.turns))
        self._workspace.assessments.save(row)

    def assessed(self, participant: str, assessment: Assessment) -> None:
        assert self.scorer
        self._assessments[participant] = assessment
        outline = assessment.outline().model_dump() | {"words": len(words_of(self._turns[participant]))}
        contents = {"outline": outline, "document": assessment.model_dump()}
        owner, workspace = self._owner(participant), self._workspace
        row = StoredAssessment(
            **owner, scorer=self.scorer, score=assessment.score, reading=assessment.reading(), **contents
        )
        with workspace.database.writing():
            old = workspace.assessments.one(Score, **owner, scorer=self.scorer)
            if old and (old.reading != row.reading or assessment.is_incomplete()) and self._is_reviewed(old):
                self._reviewed += [participant] * assessment.is_incomplete()
                # They may have been reviewed while the model was being asked again.
                if self.plan.recipe.llm and self.plan.recipe.llm.computes:
                    return
            if not old:
                workspace.reviews.attach(self._corpora[row.corpus_id], row)
            unscored_in = old.unscored_in if old else []
            if old and old.score is None and row.score is not None:
                unscored_in = [run.id for run in workspace.runs.newest(scorer=self.scorer, status="finished")]
            workspace.assessments.save(replace(row, unscored_in=unscored_in))

    def _is_reviewed(self, score: Score) -> bool:
        whose = {"participant": score.participant, "scorer": score.scorer, "reading": score.reading}
        return bool(self._workspace.reviews.everyones(self._corpora[score.corpus_id], **whose))

    def measured(self, examples: Examples) -> None:
        """Keeps the features that have names, as each person's mean, for the people of the run's own corpus."""
        plan = self.plan
        encoders = {key: own for key, own in plan.recipe.encoders_for(plan.people).items() if own.feature_names()}
        if not encoders:
            return
        names = {}
        for key, encoder in encoders.items():
            meanings = encoder.feature_meanings()
            names[key] = {name: meanings.get(name, "") for name in encoder.feature_names()}
        people = [one.id for one in plan.people if self._owner(one.id)["corpus_id"] == self._run.corpus_id]
        values = np.ma.vstack([_means(examples[person][0].features, names) for person in people])
        rows = zip(people, values.tolist(), strict=True)
        self._workspace.runs.save_markers(
            MarkerNames(run_id=self._run.id, names=names),
            [Measurement(run_id=self._run.id, participant=person, values=own) for person, own in rows],
        )
        columns = ((encoders[key], name) for key, own in names.items() for name in own)
        for (encoder, name), count in zip(columns, values.count(axis=0), strict=True):
            # Nobody asked an ensemble for the features that its corpus cannot give.
            if not count and not isinstance(plan.recipe.model, Ensemble):
                self._unmeasured[encoder.why_unmeasured(name, plan.people)].append(name)
            elif 0 < count < len(people):
                self._gaps.append(name)

    def digest(self) -> str:
        """Of what the models are given from the transcriber and the language model."""
        said = {person: [one.score, one.summary, one.outline().answers] for person, one in self._assessments.items()}
        return fingerprint(self.transcriber, self.scorer, said)

    def could_do_better(self) -> bool:
        """Whether a reply failed that a later run would ask for again."""
        llm = self.plan.recipe.llm
        return bool(llm and not llm.repeats_itself and any(map(Assessment.is_incomplete, self._assessments.values())))

    def filtered(self) -> list[str]:
        """Those whom a server's content filter refused, where the model has nothing else to predict from."""
        recipe = self.plan.recipe
        if not recipe.model.needs_llm() or recipe.encoders():
            return []
        return [person for person, one in self._assessments.items() if one.failure == Assessment.FILTERED]

    def notices(self) -> list[str]:
        read = [(person, one) for person, one in self._assessments.items() if person not in self.plan.excluded]
        notices, unscored = [], defaultdict(list)
        if filtered := self.filtered():
            notices.append(
                f"The server's content filter refused the texts of {shortlist(filtered, 50)}, so they have no score "
                "and are left out. They may be among the worst off. To compare another run with this one, exclude "
                "them from it too."
            )
        for person, assessment in read:
            if assessment.score is None:
                unscored[assessment.failure or ""].append(person)
        for failure, people in unscored.items():
            notices.append(
                f"The language model gave no score for {shortlist(people, 50)}; {_STAND_IN} {failure}".strip()
            )
        if people := [person for person, assessment in read if assessment.summary is None]:
            notices.append(f"The language model gave no summary for {shortlist(people)}; {_STAND_IN}")
        if self._reviewed and self.could_do_better():
            notices.append(
                f"The failed replies about {shortlist(self._reviewed)} have been reviewed, so they were not asked for "
                "again; clear those reviews to have that done."
            )
        if people := [person for person, assessment in read if assessment.is_reluctant()]:
            notices.append(
                f"For {shortlist(people)}, the choices that the language model was offered held under half of its "
                "probability, so its ratings mean little; try another model."
            )
        notices += dict.fromkeys(sentence for _, assessment in read for sentence in assessment.concessions)
        notices += [f"Left out, because {why}: {shortlist(names, 21)}." for why, names in self._unmeasured.items()]
        if self._gaps:
            gaps = shortlist(self._gaps, 4)
            notices.append(f"These are missing for some people, and filled in from each fold's training side: {gaps}.")
        if long := [person for person, assessment in read if assessment.parts > 1]:
            notices.append(f"The dialogues of {shortlist(long)} were too long to read at once, and were read in parts.")
        if excerpted := [person for person, assessment in read if assessment.share_read < 1]:
            notices.append(
                f"Of the long interviews of {shortlist(excerpted)}, the passages nearest to the items were read."
            )
        return notices

    def fitted(self, fold: Fold, record: Mapping[str, Any]) -> None:
        plan = self.plan
        place: dict[str, Any] = {"run_id": self._run.id, "repeat": fold.repeat, "fold": fold.number}
        if record["state"]:
            write_state(
                self._workspace.model_file(self._run.id, fold.number),
                {key: record[key] for key in ("state", "chosen", "training")},
            )
        row = FittedFold(
            **place,
            train=list(fold.train),
            validation=list(fold.validation),
            test=list(fold.test),
            inner_validation=fold.inner_validation,
            copies=plan.copies(fold.train),
            chosen=record["chosen"] | record["choices"],
            **{key: record[key] for key in ("curve", "parameters", "seconds", "rules")},
        )
        guess = record["guess"].tolist()
        predictions = [
            Output(**place, participant=person, truth=plan.values.get(person), output=output, guess=guess)
            for person, output in zip(fold.test, record["outputs"].tolist(), strict=True)
        ]
        views = [Views(**place, participant=person, views=own) for person, own in record["views"].items()]
        self._workspace.runs.save(row, *predictions, *views)

    def _owner(self, participant: str) -> dict[str, Any]:
        elsewhere = self._run.test_corpus_id and self.plan.sides[participant] == "test"
        return {"corpus_id": self._run.test_corpus_id if elsewhere else self._run.corpus_id, "participant": participant}


def _means(features: Mapping[str, np.ndarray], names: Mapping[str, Mapping[str, str]]) -> np.ndarray:
    steps = (features.get(key, np.full((1, len(own)), np.nan)) for key, own in names.items())
    return np.ma.hstack([np.ma.masked_invalid(own.astype(float)).mean(axis=0) for own in steps])
