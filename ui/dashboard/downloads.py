"""Files that the pages offer, made on request and never stored."""

from fastapi import APIRouter, Response

from ...core.catalogue import corpus_by_id
from ...core.results import finished_run, load_predictions
from ...core.review import EXPORT_COLUMNS, review_records
from ...core.spreadsheets import to_csv
from ...core.workspace import Workspace


def attachment(content: str | bytes, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return Response(content, media_type="application/octet-stream", headers=headers)


def routes(workspace: Workspace) -> APIRouter:
    router = APIRouter(prefix="/download")

    @router.get("/predictions")
    def predictions(run: int) -> Response:
        records = load_predictions(workspace, finished_run(workspace, run)).records()
        return attachment(to_csv(records), f"run-{run}-predictions.csv")

    @router.get("/reviews")
    def reviews(corpus: int) -> Response:
        records = review_records(workspace, corpus_by_id(workspace, corpus))
        return attachment(to_csv(records, EXPORT_COLUMNS), "reviews.csv")

    return router
