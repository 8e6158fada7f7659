"""Rerun a study from its bundle, after reading its plugins."""

import secrets
from functools import partial
from typing import TYPE_CHECKING

import gradio as gr

from ....core import UserError
from ....core.lab import Lab
from ....core.reporting import reproduction as wording
from .. import forms
from ..background import background
from ..rendering import render
from ..view import Query, reported, view

if TYPE_CHECKING:
    from ....core.handover.manifest import Bundle


def build(lab: Lab) -> None:
    work = background(lab.workspace, "reproduction")
    # The bundle in hand. Its ticket is in the form, so that trust in one bundle is never taken for another.
    held: dict[str, Bundle] = {}
    problem = ""

    def take(file: str | None) -> None:
        nonlocal held, problem
        if (attempt := work.latest()) and attempt.is_active:
            problem = "A reproduction is under way; wait for it or stop it, and then choose the bundle again."
            return
        work.drop()
        held, problem = {}, ""
        try:
            held = {secrets.token_hex(8): lab.open_bundle(file)} if file else {}
        except Exception as error:
            problem = reported(error)

    def show(_: Query) -> str:
        corpora = [corpus.name for corpus in lab.corpora()]
        return render("reproduce", held=held, problem=problem, attempt=work.latest(), corpora=corpora, words=wording)

    def reproduce(query: Query) -> None:
        nonlocal problem
        if not (bundle := held.get(query.get("ticket", ""))):
            raise UserError("Another bundle has been opened since this page was drawn; load the page again.")
        if bundle.plugins and not query.get("trust"):
            raise UserError("This bundle's plugins have not been run; read them, and tick the box if you trust them.")
        if not query.get("corpus"):
            raise UserError("There is no corpus to run it on; import the study's first.")
        local = {name: path for name in bundle.manifest.local if (path := query.get(f"local:{name}", "").strip())}
        reproducing = partial(
            lab.reproduce,
            bundle,
            query["corpus"],
            query.get("test_corpus"),
            trust_plugins=bool(query.get("trust")),
            use_cache=bool(query.get("use_cache")),
            local=local,
            changes=forms.parsed(query.get("changes")),
        )
        problem = ""
        work.start(lambda report: reproducing(report=report), f"On {query['corpus']}", query)

    view(lab, lambda _: render("reproduce_heading"))
    upload = gr.File(label="Bundle", height=120)
    view(lab, show, reproduce, stop=work.stop)
    upload.change(take, upload, queue=False, show_progress="hidden").then(None, js="() => ablatory.refresh()")
