"""Queries on runs, their results, and the studies that group them."""

import json
import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import String, cast, func, select, update

from .database import Store
from .records import ACTIVE, FittedFold, Kind, MarkerNames, Measurement, Output, Run, SplitScoring, Study, Views
from .tables import folds, marker_names, measurements, predictions, runs, studies, views

_NEWEST = [runs.c.id.desc()]


class RunStore(Store):
    def enqueue(self, new: Sequence[Run]) -> list[Run]:
        with self.database.writing():
            return [self.numbered(replace(run, queued=time.time())) for run in new]

    def get(self, run_id: int) -> Run | None:
        return self.one(Run, id=run_id)

    def newest(self, limit: int | None = None, offset: int = 0, **wanted: Any) -> list[Run]:
        return self.all(Run, order=_NEWEST, limit=limit, offset=offset, **wanted)

    def measured_with(self, corpus_id: int, scorer: str) -> list[Run]:
        """The finished runs of this scorer whose models reported measures of their own, newest first."""
        return self.all(Run, cast(runs.c.measures, String) != "{}", corpus_id=corpus_id, scorer=scorer, order=_NEWEST)

    def latest_about(self, run_id: int, kind: Kind) -> Run | None:
        return next(iter(self.newest(1, about_id=run_id, kind=kind)), None)

    def count(self) -> int:
        return self.column(select(func.count()).select_from(runs))[0]

    def queue(self) -> list[int]:
        """The runs that are under way or waiting, first in line first."""
        return self.column(select(runs.c.id).where(runs.c.status.in_(ACTIVE)).order_by(runs.c.queued, runs.c.id))

    def update(self, run_id: int, only_if: Collection[str], /, **values: Any) -> bool:
        """Change a run if its status is one of `only_if`, and say whether it was."""
        change = update(runs).where(runs.c.id == run_id, runs.c.status.in_(only_if)).values(values)
        with self.database.writing() as connection:
            return connection.execute(change).rowcount == 1

    def delete(self, run_id: int) -> None:
        with self.database.writing():
            self.remove(runs, id=run_id)
            self.remove(studies, studies.c.id.in_([s.id for s in self.studies_of(run_id) if not self.arms(s)]))

    def forget_folds(self, run_id: int) -> None:
        with self.database.writing():
            for table in (folds, predictions, views):
                self.remove(table, run_id=run_id)

    def folds(self, run_id: int) -> list[FittedFold]:
        return self.all(FittedFold, run_id=run_id, order=[folds.c.repeat, folds.c.fold])

    def predictions(self, run_id: int) -> list[list[Any]]:
        """The columns repeat, participant, fold, truth, output and guess."""
        row = predictions.c
        texts = (cast(row.output, String), cast(row.guess, String))
        query = select(row.repeat, row.participant, row.fold, row.truth, *texts).where(row.run_id == run_id)
        *plain, outputs, guesses = zip(*self.rows(query.order_by(row.repeat, row.participant)), strict=True)
        # One call for a whole column is many times faster than one for each row.
        return [*map(list, plain), *(json.loads(f"[{','.join(column)}]") for column in (outputs, guesses))]

    def outputs(self, run_id: int) -> list[Output]:
        return self.all(Output, run_id=run_id, order=[predictions.c.repeat, predictions.c.participant])

    def predictions_for(self, corpus_id: int, participant: str, limit: int) -> list[tuple[Run, list[Output]]]:
        """One person's predictions in the newest runs that have any."""
        theirs = runs.c.id.in_(select(predictions.c.run_id).filter_by(participant=participant))
        scored_here = func.coalesce(runs.c.test_corpus_id, runs.c.corpus_id) == corpus_id
        newest = self.all(Run, theirs, scored_here, order=_NEWEST, limit=limit)
        outputs = self.all(Output, predictions.c.run_id.in_([run.id for run in newest]), participant=participant)
        return [(run, [output for output in outputs if output.run_id == run.id]) for run in newest]

    def views(self, run_id: int, participant: str) -> list[Views]:
        return self.all(Views, run_id=run_id, participant=participant, order=[views.c.repeat, views.c.fold])

    def marker_names(self, run_id: int) -> dict[str, dict[str, str]]:
        found = self.one(MarkerNames, run_id=run_id)
        return found.names if found else {}

    def has_markers(self, run_id: int) -> bool:
        return bool(self.column(select(marker_names.c.run_id).filter_by(run_id=run_id)))

    def save_markers(self, names: MarkerNames, rows: Sequence[Measurement]) -> None:
        with self.database.writing():
            self.remove(measurements, run_id=names.run_id)
            self.save(names, *rows)

    def measurements(self, run_id: int) -> list[Measurement]:
        return self.all(Measurement, run_id=run_id, order=[measurements.c.participant])

    def measuring(self, corpus_id: int, participant: str, limit: int) -> list[Run]:
        """The newest runs that have this person's markers."""
        theirs = runs.c.id.in_(select(measurements.c.run_id).filter_by(participant=participant))
        return self.all(Run, theirs, corpus_id=corpus_id, order=_NEWEST, limit=limit)

    def test_scorings(self, corpus: str) -> int:
        return len(self.all(SplitScoring, corpus=corpus))

    def study(self, study_id: int) -> Study | None:
        return self.one(Study, id=study_id)

    def studies(self, limit: int | None) -> list[tuple[Study, int, int]]:
        """The newest, each with how many arms it started and how many of those have finished."""
        finished = set(self.column(select(runs.c.id).filter_by(status="finished")))
        return [
            (study, len(study.arms) - len(study.refused), sum(run in finished for run in study.arms.values()))
            for study in self.all(Study, order=[studies.c.id.desc()], limit=limit)
        ]

    def studies_of(self, run_id: int) -> list[Study]:
        return [study for study in self.all(Study) if run_id in study.arms.values()]

    def arms(self, study: Study) -> dict[str, Run]:
        """Those whose runs exist."""
        found = {run.id: run for run in self.all(Run, runs.c.id.in_(study.arms.values()))}
        return {name: found[run_id] for name, run_id in study.arms.items() if run_id in found}
