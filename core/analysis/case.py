"""All that is known of one person, less whatever a reviewer may not see yet."""

from dataclasses import dataclass, replace
from typing import Any

from ...storage.records import Review, ReviewChange, Run, Score, Scorer, StoredCorpus
from ..catalogue import alias_of, load_person
from ..data.corpus import Label, Participant, Turn
from ..data.instrument import Instrument, instrument_for
from ..data.visits import visit_of
from ..workspace import Workspace
from .course import MOST_RUNS, Course, course_of, decision, visits_of
from .review import Reading, heard_turns, instrument_of, is_hidden, load_reading


@dataclass(frozen=True)
class Predicted:
    """`lacks_score` where the run's language model gave the person none."""

    run: Run
    prediction: Label
    views: list[Any]
    lacks_score: bool


@dataclass(frozen=True)
class Case:
    """While it is `hidden`, it has no labels, predictions or other reviews, and a blind one has an alias for an ID.

    `scorers` are those that have read the person, and `alike` those of them with the same instrument as `scorer`.
    `earlier_reviews` are of what `scorer` said before the person's words or roles changed.
    Of a visit that is not hidden, `course` has the person's visits, less the `hidden_visits`.
    """

    person: Participant
    blind: bool | None
    hidden: bool
    revealed: bool
    # Those that `turns` are of. None of them means all.
    tasks: list[str]
    turns: tuple[Turn, ...]
    transcribed: bool
    instrument: Instrument
    scorer: Scorer | None
    scorers: dict[str, str]
    alike: dict[str, str]
    readings: list[Reading]
    reading: str
    review: Review | None
    history: list[ReviewChange]
    other_reviews: list[Review]
    earlier_reviews: list[Review]
    predictions: list[Predicted]
    course: Course | None
    hidden_visits: int


def open_case(
    workspace: Workspace, corpus: StoredCorpus, participant: str, scorer_key: str = "", beside: str = ""
) -> Case:
    """Labels that it holds are recorded as revealed."""
    person, store = load_person(workspace, corpus.id, participant), workspace.reviews
    scorers = {scorer.key: scorer for scorer in workspace.assessments.scorers(corpus.id, person.id)}
    scorer = scorers.get(scorer_key) or next(iter(scorers.values()), None)
    known = workspace.registry.instruments.values()
    instrument = instrument_of(scorer) if scorer else instrument_for(known, None, person.labels)
    # Two readings share one table of items and one transcript, so they must be of one instrument and the same tasks.
    same = (instrument.name, scorer and sorted(scorer.tasks))
    alike = {key: one.title for key, one in scorers.items() if (one.instrument["name"], sorted(one.tasks)) == same}
    chosen = dict.fromkeys(key for key in (scorer and scorer.key, beside) if key and key in alike)

    def reading_of(one: str) -> dict[str, str]:
        read = scorer and workspace.assessments.one(Score, corpus_id=corpus.id, scorer=scorer.key, participant=one)
        return {"participant": one, "scorer": read.scorer if read else "", "reading": read.reading if read else ""}

    whose = reading_of(person.id)
    own = next(iter(store.of(corpus.name, **whose)), None)
    others = [one for one in store.of(corpus.name, participant=person.id) if one != own]
    blind, shown = store.is_blind(corpus.name), store.revealed(corpus.name)

    def hides(one: str) -> bool:
        if blind:
            return is_hidden(one in shown, next(iter(store.of(corpus.name, **reading_of(one))), None))
        return (blind is None or person.split == "test") and one not in shown

    if not (hidden := hides(person.id)):
        store.reveal(corpus.name, [person.id])
    visits = visits_of(workspace, corpus, person.id) if visit_of(person.id) and not hidden else []
    open_visits = [visit for visit in visits if not hides(visit.id)]
    predictions = _predictions(workspace, corpus, person.id)
    shown_by = [
        (one.run.transcriber, one.run.recipe.get("tasks", [])) for one in predictions[:1] if one.run.transcriber
    ]
    transcriber, tasks = (scorer.transcriber, scorer.tasks) if scorer else next(iter(shown_by), (None, []))
    return Case(
        person=replace(person, id=alias_of(person.id) if blind else person.id, labels={}, place=0)
        if hidden
        else person,
        blind=blind,
        hidden=hidden,
        revealed=person.id in shown,
        tasks=tasks,
        turns=heard_turns(workspace, corpus, person.doing(tasks), transcriber),
        transcribed=bool(transcriber),
        instrument=instrument,
        scorer=scorer,
        scorers={key: one.title for key, one in scorers.items()},
        alike=alike,
        readings=[load_reading(workspace, corpus, person, scorers[key]) for key in chosen],
        reading=whose["reading"],
        review=own,
        history=store.history(corpus.name, **whose),
        other_reviews=[] if hidden else [one for one in others if one.scorer != whose["scorer"]],
        earlier_reviews=[one for one in others if one.scorer == whose["scorer"]],
        predictions=[] if hidden else predictions,
        course=course_of(workspace, corpus, open_visits) if open_visits else None,
        hidden_visits=len(visits) - len(open_visits),
    )


def _predictions(workspace: Workspace, corpus: StoredCorpus, participant: str) -> list[Predicted]:
    found = []
    scores = workspace.assessments.scores_of(corpus.id, [participant])
    for run, outputs in workspace.runs.predictions_for(corpus.id, participant, MOST_RUNS):
        views = [view for row in workspace.runs.views(run.id, participant) for view in row.views]
        lacks = any(one.scorer == run.scorer and (one.score is None or run.id in one.unscored_in) for one in scores)
        found.append(Predicted(run, decision(run, outputs), views, lacks))
    return found
