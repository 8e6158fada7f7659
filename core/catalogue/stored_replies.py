"""The database has the last word on what a language model said, so the cache is made to agree with it before a run."""

from ...storage.cache import fingerprint
from ..data.corpus import unpack_turns
from ..experiment.extraction import REVIEWED, place_of_assessment
from ..experiment.plan import Plan
from ..stages.assessment import Assessment
from ..workspace import Workspace
from ..workspace.results import Run
from . import corpus_by_id, load_people


def keys_of(plan: Plan) -> tuple[str, str | None]:
    """The transcriber's and the scorer's. They hold the revisions of models, which must have been downloaded."""
    transcriber, llm = plan.recipe.transcriber_for(plan.people), plan.recipe.llm
    tasks = sorted(plan.recipe.tasks)
    heard_by = fingerprint(transcriber.identity(), *tasks) if transcriber else ""
    return heard_by, fingerprint(llm.identity(), heard_by, *tasks) if llm else None


def replies_in(workspace: Workspace, run: Run) -> dict[str, Assessment]:
    """What a finished run's language model said, whichever release asked it. The first corpus has the last word."""
    store = workspace.assessments
    corpora = (run.scored_corpus_id, run.corpus_id) if run.scorer else ()
    scores = (one for corpus in dict.fromkeys(corpora) for one in store.outlines(corpus, run.scorer))
    rows = filter(None, (store.get(one.corpus_id, one.scorer, one.participant) for one in scores))
    return {row.participant: Assessment.model_validate(row.document) for row in rows}


def restore_replies(workspace: Workspace, run: Run, plan: Plan) -> None:
    """Those of every import of the run's corpora, so that neither a new import nor an emptied cache asks again."""
    if not (llm := plan.recipe.llm) or not llm.computes:
        return
    (transcriber, scorer), identity, store = keys_of(plan), llm.identity(), workspace.assessments
    names = {corpus_by_id(workspace, number).name for number in (run.corpus_id, run.scored_corpus_id)}
    reviewed = {one.reading for name in names for one in workspace.reviews.everyones(name) if one.scorer == scorer}
    latest = {}
    for version in sorted(number for number, name in workspace.corpora.names().items() if name in names):
        scores = {one.participant: one for one in store.outlines(version, scorer)}
        for person in (one.doing(plan.recipe.tasks) for one in (load_people(workspace, version) if scores else ())):
            if score := scores.get(person.id):
                heard = store.transcript(version, person.id, transcriber) if transcriber else None
                turns = unpack_turns(heard.turns) if heard else person.turns
                latest[place_of_assessment(identity, person, turns)] = score
    for (owner, key), score in latest.items():
        cached, is_reviewed = workspace.cache.read_document(owner, key), score.reading in reviewed
        held = None if cached is None else Assessment.model_validate(cached)
        if held and (held.reading(), REVIEWED in (cached or ())) == (score.reading, is_reviewed):
            continue
        if row := store.get(score.corpus_id, score.scorer, score.participant):
            stored = Assessment.model_validate(row.document)
            # A worker may have completed it, and been stopped before it was stored.
            kept = held if held and not is_reviewed and held.completes(stored) else stored
            workspace.cache.write_document(owner, key, kept.model_dump() | ({REVIEWED: True} if is_reviewed else {}))
