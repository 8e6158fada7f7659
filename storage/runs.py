"""Queries on runs, their results, and the studies that group them."""

import time
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import delete, func, select, update

from .database import Database
from .tables import ArmRow, FoldRow, PredictionRow, RunRow, StudyRow

ACTIVE = ("queued", "running")


class RunStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, runs: Sequence[RunRow]) -> None:
        with self._database.writing() as session:
            session.add_all(runs)

    def get(self, run_id: int) -> RunRow | None:
        with self._database.reading() as session:
            return session.get(RunRow, run_id)

    def newest(self, limit: int | None = None, offset: int = 0) -> Sequence[RunRow]:
        with self._database.reading() as session:
            return session.scalars(select(RunRow).order_by(RunRow.id.desc()).limit(limit).offset(offset)).all()

    def count(self) -> int:
        with self._database.reading() as session:
            return session.scalar(select(func.count()).select_from(RunRow)) or 0

    def queue(self) -> Sequence[int]:
        """The runs that are under way or waiting, first in line first."""
        query = select(RunRow.id).where(RunRow.status.in_(ACTIVE)).order_by(RunRow.queued, RunRow.id)
        with self._database.reading() as session:
            return session.scalars(query).all()

    def update(self, run_id: int, only_if: Collection[str], /, **values: Any) -> bool:
        """Change a run if its status is one of `only_if`, and say whether it was."""
        change = update(RunRow).where(RunRow.id == run_id, RunRow.status.in_(only_if)).values(values)
        with self._database.writing() as session:
            return session.connection().execute(change).rowcount == 1

    def delete(self, run_id: int) -> None:
        with self._database.writing() as session:
            session.execute(delete(RunRow).where(RunRow.id == run_id))
            session.execute(delete(StudyRow).where(StudyRow.id.not_in(select(ArmRow.study_id))))

    def add_fold(self, fold: FoldRow, predictions: Sequence[PredictionRow]) -> None:
        with self._database.writing() as session:
            session.add_all([fold, *predictions])

    def folds(self, run_id: int) -> Sequence[FoldRow]:
        query = select(FoldRow).where(FoldRow.run_id == run_id).order_by(FoldRow.repeat, FoldRow.fold)
        with self._database.reading() as session:
            return session.scalars(query).all()

    def predictions(self, run_id: int) -> Sequence[PredictionRow]:
        query = select(PredictionRow).where(PredictionRow.run_id == run_id)
        with self._database.reading() as session:
            return session.scalars(query.order_by(PredictionRow.repeat, PredictionRow.participant)).all()

    def predictions_for(self, corpus_id: int, participant: str, limit: int) -> Sequence[tuple[RunRow, PredictionRow]]:
        """One person's predictions in the newest runs that have any."""
        theirs = (PredictionRow.participant == participant, RunRow.corpus_id == corpus_id)
        newest = select(RunRow.id).join(PredictionRow).where(*theirs).distinct().order_by(RunRow.id.desc()).limit(limit)
        query = select(RunRow, PredictionRow).join(PredictionRow).where(*theirs, RunRow.id.in_(newest.correlate(None)))
        with self._database.reading() as session:
            return [(run, prediction) for run, prediction in session.execute(query.order_by(RunRow.id.desc()))]

    def add_study(self, name: str, corpus_id: int, arms: Sequence[tuple[str, int]]) -> StudyRow:
        study = StudyRow(name=name, corpus_id=corpus_id, created=time.time())
        with self._database.writing() as session:
            session.add(study)
            session.flush()
            for position, (arm, run_id) in enumerate(arms):
                session.add(ArmRow(study_id=study.id, position=position, name=arm, run_id=run_id))
        return study
