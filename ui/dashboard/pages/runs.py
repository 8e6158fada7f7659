"""Every run with its live progress, or the ways to start while there are none."""

from ....core import UserError
from ....core.lab import Lab
from ..paging import Paging
from ..rendering import link, render
from ..view import Action, Query, view

_FIRST_CORPUS, _FIRST_STUDY = "feelings", "first-look"


def run_actions(lab: Lab) -> dict[str, Action]:
    def cancel(query: Query) -> None:
        lab.cancel(query["run"])

    def resume(query: Query) -> None:
        lab.resume(query["run"])

    return {"cancel": cancel, "resume": resume}


def build(lab: Lab) -> None:
    def show(query: Query) -> str:
        paging = Paging("runs", query, lab.count_runs())
        if not paging.total:
            return render("welcome", first=lab.open_corpora()[_FIRST_CORPUS])
        runs = lab.list_runs(paging.size, paging.first)
        return render("runs", runs=runs, corpora=lab.corpus_names(), paging=paging)

    def show_demo_needs(_: Query) -> str:
        return render("demo_needs", preflight=lab.demo_needs())

    def run_first(_: Query) -> str:
        if not any(corpus.name == corpus.format == _FIRST_CORPUS for corpus in lab.corpora()):
            lab.add_corpus(lab.fetch(_FIRST_CORPUS), _FIRST_CORPUS, _FIRST_CORPUS)
        return link("compare", study=lab.prepare_study(_FIRST_STUDY, _FIRST_CORPUS).start().study)

    def run_demo(query: Query) -> str:
        return link("compare", study=lab.prepare_demo().start(force="force" in query).study)

    def compare(query: Query) -> str:
        ticked = sorted(int(key.removeprefix("tick-")) for key in query if key.startswith("tick-"))
        if not ticked:
            raise UserError("Tick the runs to compare. The oldest becomes the reference.")
        return link("compare", runs=",".join(map(str, ticked)))

    view(show, {**run_actions(lab), "first": run_first, "demo": run_demo, "compare": compare}, later=show_demo_needs)
