"""Every run with its live progress, or the ways to start while there are none."""

from ....core import UserError
from ....core.catalogue import import_corpus
from ....core.catalogue.downloading import fetch, open_corpora
from ....core.jobs import up_to_date
from ....core.lab import Lab
from ....core.lab.launches import prepare_study
from ....core.runs.launching import demo_preflight, prepare_demo
from .. import forms
from ..paging import Paging
from ..rendering import link, render
from ..view import Query, view

_FIRST_CORPUS, _FIRST_STUDY = "feelings", "first-look"


def build(lab: Lab) -> None:
    def show(query: Query) -> str:
        paging = Paging("runs", query, range(lab.workspace.runs.count()))
        if not paging.total:
            return render("welcome", first=open_corpora(lab.registry)[_FIRST_CORPUS])
        runs = up_to_date(lab.workspace).runs.newest(paging.size, paging.first)
        return render("runs", runs=runs, corpora=lab.workspace.corpora.names(), paging=paging)

    def show_demo_needs(_: Query) -> str:
        return render("demo_needs", preflight=demo_preflight(lab.workspace))

    def run_first(_: Query) -> str:
        if not any(corpus.name == corpus.format == _FIRST_CORPUS for corpus in lab.corpora()):
            import_corpus(lab.workspace, fetch(lab.registry, _FIRST_CORPUS), _FIRST_CORPUS, _FIRST_CORPUS)
        return link("compare", study=prepare_study(lab.workspace, _FIRST_STUDY, _FIRST_CORPUS).start().study)

    def run_demo(query: Query) -> str:
        return link("compare", study=prepare_demo(up_to_date(lab.workspace), {}).start(force="force" in query).study)

    def compare(query: Query) -> str:
        ticked = sorted(forms.ticked(query, "tick-"), key=int)
        if not ticked:
            raise UserError("Tick the runs to compare. The oldest becomes the reference.")
        return link("compare", runs=",".join(ticked))

    view(lab, show, run_first, run_demo, compare, later=show_demo_needs)
