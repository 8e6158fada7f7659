"""Receives the changes to reviews that static/entries.js sends, and the name that static/reviewer.js keeps."""

from urllib.parse import unquote

from fastapi import APIRouter
from fastapi.requests import HTTPConnection
from pydantic import BaseModel, Json
from starlette.types import ASGIApp, Receive, Scope, Send

from ...core import UserError
from ...core.analysis.review_changes import Change
from ...core.catalogue import corpus_by_id
from ...core.lab import Lab
from ...core.lab.people import enter_review


class Entry(BaseModel):
    """`review` names the corpus, the person, the scorer and the reviewer of the form that it was made in."""

    review: Json[tuple[int, str, str, str]]
    change: Change


def routes(lab: Lab) -> APIRouter:
    router = APIRouter()

    @router.post("/reviews")
    def enter(entries: list[Entry]) -> list[str]:
        """Gives the reason for each that was refused. After any other failure, the tab sends them all again."""
        refusals = []
        for entry in entries:
            corpus, participant, scorer, reviewer = entry.review
            try:
                with lab.workspace.reviewing_as(reviewer):
                    enter_review(lab.workspace, corpus_by_id(lab.workspace, corpus), participant, scorer, entry.change)
            except UserError as error:
                refusals.append(f"Your entry “{entry.change.value}” was not saved. {error}")
        return refusals

    return router


def for_its_reviewer(app: ASGIApp, lab: Lab) -> ASGIApp:
    """Each request is answered for the reviewer whom its browser names."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        name = "" if scope["type"] == "lifespan" else HTTPConnection(scope).cookies.get("reviewer", "")
        with lab.workspace.reviewing_as(unquote(name)):
            await app(scope, receive, send)

    return answer
