"""Rerun a study from its bundle, after reading its plugins."""

import secrets
from typing import TYPE_CHECKING

import gradio as gr

from .....core import UserError
from .....core.lab import Lab
from .....core.recipes.settings import parse_assignment
from .....core.reporting import reproduction as wording
from ... import forms
from ...errand import Errand
from ...rendering import render
from ...view import Query, reported, view

if TYPE_CHECKING:
    from .....core.handover.manifest import Bundle
    from .....core.handover.reproducing import Reproduction


class Desk:
    """The bundle in hand. Its `ticket` is in the form, so that trust in one bundle is never taken for another."""

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self.errand: Errand[Reproduction] = Errand(lab)
        self._held: tuple[str, Bundle] | None = None
        self._problem: str | None = None
        # The form as it was last sent, so that a reload shows the corpus that the result is of.
        self._chosen: Query = {}

    def take(self, file: str | None) -> None:
        if (attempt := self.errand.latest()) and attempt.is_active:
            self._problem = "A reproduction is under way; wait for it or stop it, and then choose the bundle again."
            return
        self.errand.drop()
        self._held = self._problem = None
        try:
            self._held = (secrets.token_hex(8), self._lab.open_bundle(file)) if file else None
        except Exception as error:
            self._problem = reported(error)

    def show(self, _: Query) -> str:
        ticket, bundle = self._held or (None, None)
        corpora = [corpus.name for corpus in self._lab.corpora()]
        state = {"attempt": self.errand.latest(), "problem": self._problem, "chosen": self._chosen}
        return render("reproduce", ticket=ticket, bundle=bundle, corpora=corpora, words=wording, **state)

    def start(self, query: Query) -> None:
        if not (held := self._held) or held[0] != query.get("ticket"):
            raise UserError("Another bundle has been opened since this page was drawn; load the page again.")
        if (bundle := held[1]).plugins and not query.get("trust"):
            raise UserError("This bundle's plugins have not been run; read them, and tick the box if you trust them.")
        if not query.get("corpus"):
            raise UserError("There is no corpus to run it on; import the study's first.")
        local = {name: path for name in bundle.manifest.local if (path := query.get(f"local:{name}", "").strip())}
        changes = dict(map(parse_assignment, filter(str.strip, query.get("changes", "").splitlines())))
        self._problem = None
        self.errand.start(
            lambda report: self._lab.reproduce(
                bundle,
                query["corpus"],
                query.get("test_corpus"),
                trust_plugins=bool(query.get("trust")),
                use_cache=bool(query.get("use_cache")),
                local=local,
                changes=changes,
                report=report,
            ),
            f"On {query['corpus']}",
        )
        self._chosen = query


def build(lab: Lab) -> None:
    desk = Desk(lab)
    view(lambda _: render("reproduce_heading"))
    upload = gr.File(label="Bundle", height=120)
    view(desk.show, {"reproduce": desk.start, "stop": lambda _: desk.errand.stop(), **forms.host_actions(lab)})
    upload.change(desk.take, upload, queue=False, show_progress="hidden").then(None, js="() => ablatory.refresh()")
