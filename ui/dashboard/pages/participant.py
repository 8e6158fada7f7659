"""One person: what they said, what each language model made of it, and the reviewer's verdict."""

from functools import partial
from itertools import accumulate
from typing import Any
from urllib.parse import urlencode

from ....core import Participant, person_of
from ....core.analysis.case import open_case
from ....core.analysis.review import place_in_queue
from ....core.catalogue import load_person
from ....core.data.words import as_word, pieces_of
from ....core.lab import Lab, results
from ....core.lab.people import labels_of
from ....core.runs.erasure import holdings_of
from ....storage.records import StoredCorpus
from .. import plots
from ..paging import Paging
from ..rendering import render
from ..view import Query, corpus_in, view
from .review import queue_of, scorer_of


def build(lab: Lab) -> None:
    def show(query: Query) -> str:
        corpus, asked, carried = corpus_in(lab, query), query.get("id", ""), queue_of(query)
        case = open_case(lab.workspace, corpus, asked, scorer_of(lab, corpus, query), query.get("beside", ""))
        place = None
        if case.scorer:
            person = load_person(lab.workspace, corpus.id, asked).id
            place = place_in_queue(lab.workspace, corpus, case.scorer, person, since=_since(query), **carried)
        explained = {str(one.run.id): one for one in case.predictions if one.views}
        explaining = explained.get(query.get("run", "")) or next(iter(explained.values()), None)
        weights = {word: x for own in explaining.views for word, x in own["highlights"].items()} if explaining else {}
        return render(
            "participant",
            corpus=corpus,
            case=case,
            has_total=case.hidden and case.instrument.name in labels_of(lab.workspace, corpus),
            reviewer=lab.workspace.reviews.reviewer,
            query=query,
            explained={key: f"{one.run.name} (run {key})" for key, one in explained.items()},
            explaining=explaining,
            marked=partial(_marked, weights),
            whom=(whom := person_of(case.person.id)),
            holdings=holdings_of(lab.workspace, corpus.name, whom),
            recordings=_recordings(corpus, case.person, case.tasks),
            course_figures=plots.courses(case.course) if case.course else {},
            # A table of features may hold other questionnaires' scores.
            standing=None if case.hidden and case.blind else _standing(lab, corpus, case.person.id, query),
            item_labels=lab.registry.item_labels(),
            place=place,
            carried=carried,
        )

    view(lab, show, reveal=lambda query: lab.reveal(corpus_in(lab, query), query["id"], query["scorer"]))


def _since(query: Query) -> float | None:
    try:
        return float(query["since"])
    except (KeyError, ValueError):
        return None


def _standing(lab: Lab, corpus: StoredCorpus, person: str, query: Query) -> dict[str, Any] | None:
    measuring = lab.workspace.runs.measuring(corpus.id, person, limit=12)
    if not (runs := {str(run.id): f"{run.name} (run {run.id})" for run in measuring}):
        return None
    run = query["markers"] if query.get("markers") in runs else next(iter(runs))
    standings = results.standings(lab.workspace, lab.result(run), person)
    paging = Paging("participant", query, [one for one in standings if one.value is not None], size=25)
    missing = [one.marker for one in standings if one.value is None]
    return {"runs": runs, "run": run, "paging": paging, "missing": missing}


def _marked(weights: dict[str, float], text: str) -> list[tuple[str, float]]:
    """The text in pieces, each with the weight that a model gave it."""
    pieces = pieces_of(text) if weights else [text]
    return [
        (piece, weights.get(word := as_word(piece)) or weights.get(word.partition("'")[0], 0.0)) for piece in pieces
    ]


def _recordings(corpus: StoredCorpus, person: Participant, tasks: list[str]) -> list[dict[str, Any]]:
    """Each recording with its address, and the positions of its turns among the person's."""
    shown = [(index, own) for index, own in enumerate(person.recordings) if not tasks or own.task in tasks]
    firsts = [0, *accumulate(len(recording.turns) for _, recording in shown)]
    return [
        {
            "audio": recording.audio,
            "query": urlencode({"corpus": corpus.id, "participant": person.id, "recording": index}),
            "turns": range(firsts[place], firsts[place + 1]),
            "task": recording.task,
        }
        for place, (index, recording) in enumerate(shown)
        if recording.audio or recording.turns
    ]
