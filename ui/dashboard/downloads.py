"""Files that the pages offer, made on request and not kept."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Depends, Request, Response
from fastapi.exceptions import RequestValidationError

from ...core import UserError
from ...core.catalogue import corpus_by_id
from ...core.lab import Lab
from ...core.lab.results import export_cohort, export_table
from ...core.workspace.scratch import scratch_folder
from .pages.compare import comparison_for
from .pages.predict.cohort import held_cohort
from .pages.run.markers import covariates_in
from .view import reported


def routes(lab: Lab) -> APIRouter:
    router = APIRouter(prefix="/download", dependencies=[Depends(_failing_plainly)])

    def attachment(name: str, write: Callable[[Path], object]) -> Response:
        with scratch_folder(lab.workspace) as folder:
            write(file := folder / name)
            if file.is_dir():
                # Windows and macOS unpack it into a folder of its own name, so it holds no further one.
                file = Path(shutil.make_archive(str(file), "zip", file))
            headers = {"Content-Disposition": f'attachment; filename="{file.name}"', "Cache-Control": "no-store"}
            return Response(file.read_bytes(), media_type="application/octet-stream", headers=headers)

    @router.get("/run")
    def part_of_run(run: int, part: Literal["predictions", "folds", "model"]) -> Response:
        name = f"run-{run}-{part}{'' if part == 'model' else '.csv'}"
        return attachment(name, lambda file: lab.export(run, **{part: file}))

    @router.get("/markers")
    def markers(run: int, request: Request, reference: str | None = None) -> Response:
        covariates = covariates_in(dict(request.query_params))
        return attachment(f"run-{run}-markers.csv", lambda file: lab.export_markers(run, file, covariates, reference))

    @router.get("/bundle")
    def bundle(study: int | None = None, run: int | None = None) -> Response:
        name = f"study-{study}.zip" if study else f"run-{run}.zip"
        return attachment(name, lambda file: lab.export_bundle(file, study=study, run=run))

    @router.get("/cohort")
    def cohort(attempt: int) -> Response:
        made = held_cohort(lab, attempt)
        labels = lab.workspace.reviews.is_blind(made.corpus.name) is False
        return attachment("predictions.csv", lambda file: export_cohort(lab.workspace, made, file, labels=labels))

    @router.get("/views")
    def views(run: int, importance: bool = True) -> Response:
        explanation = lab.explain(run, importance=importance)
        return attachment(f"run-{run}-views", lambda folder: lab.export_views(run, folder, explanation))

    @router.get("/reviews")
    def reviews(corpus: int) -> Response:
        return attachment("reviews.csv", lambda file: lab.export_reviews(corpus_by_id(lab.workspace, corpus), file))

    @router.get("/comparison.{suffix}")
    def comparison(suffix: str, request: Request, participants: bool = False) -> Response:
        compared = comparison_for(lab, dict(request.query_params))
        stem = f"run-{compared.entries[0].run.id}-paper" if len(compared.entries) == 1 else "comparison"
        name = f"{stem}.{suffix if suffix.isalnum() else ''}"
        return attachment(name, lambda file: lab.export_comparison(compared, file, participants=participants))

    @router.get("/view")
    def view(run: int, row: int, view: int, participant: str = "") -> Response:
        table, found = lab.workspace.runs.views(run, participant)[row].views[view]["table"], lab.result(run)
        return attachment(f"run-{run}-table.csv", lambda file: export_table(lab.workspace, found, table, file))

    return router


def _failing_plainly() -> Iterator[None]:
    """Any failure becomes a sentence, which static/downloads.js shows."""
    try:
        yield
    except RequestValidationError:
        raise
    except Exception as error:
        raise UserError(reported(error)) from None
