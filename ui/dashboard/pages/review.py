"""The review queue: everyone whom a language model has read, the most doubtful first."""

from functools import partial
from itertools import chain

from ....core import Instrument
from ....core.analysis.raters import SETTLED
from ....core.catalogue import corpus_by_id
from ....core.lab import Lab
from ....core.lab.people import reviewers_of
from ....core.reporting import raters
from ....storage.records import StoredCorpus
from ..paging import Paging
from ..rendering import render
from ..view import Query, corpus_in, view


def queue_of(query: Query) -> Query:
    """The parts of the address that say which queue is being worked through. A person's page carries them along."""
    return {key: query[key].strip() for key in ("order", "only", "search") if key in query}


def assessed_corpora(lab: Lab, query: Query) -> tuple[dict[int, str], StoredCorpus | None]:
    """The corpora that a language model has read, and the one that the address names, or else the last reviewed."""
    read = {corpus.id: corpus.name for corpus in lab.corpora() if lab.workspace.assessments.scorers(corpus.id)}
    worked_on = (number for own in lab.workspace.reviews.latest() for number in read if read[number] == own.corpus)
    wanted = query.get("corpus") or next(chain(worked_on, read), None)
    corpus = corpus_by_id(lab.workspace, wanted) if wanted else None
    return (read | {corpus.id: corpus.name} if corpus else read), corpus


def scorer_of(lab: Lab, corpus: StoredCorpus, query: Query) -> str:
    """The one that the address names, or else the one last reviewed, or else the newest."""
    known = [scorer.key for scorer in lab.workspace.assessments.scorers(corpus.id)]
    # The address may still name a scorer of the corpus that was shown before.
    reviewed = (own.scorer for own in lab.workspace.reviews.latest() if own.corpus == corpus.name)
    wanted = (query.get("scorer"), *reviewed, *known)
    return next((key for key in wanted if key in known), "")


def build(lab: Lab) -> None:
    def show(query: Query) -> str:
        corpora, corpus = assessed_corpora(lab, query)
        if not corpus:
            return render("nothing_read")
        scorers = {scorer.key: scorer for scorer in lab.workspace.assessments.scorers(corpus.id)}
        scorer = scorer_of(lab, corpus, query)
        page = partial(
            render,
            corpus=corpus,
            corpora=corpora,
            scorer=scorer,
            scorers={key: one.title for key, one in scorers.items()},
            blind=(blind := lab.workspace.reviews.is_blind(corpus.name)),
            reviewer=lab.workspace.reviews.reviewer,
            reviewers=reviewers_of(lab.workspace),
            claimable=bool(lab.workspace.reviews.reviewer) and lab.workspace.reviews.has_unnamed(corpus.name),
            on_raters=(on_raters := query.get("tab") == "raters"),
        )
        if on_raters:
            return page(
                "raters",
                words=raters,
                raters=lab.raters(corpus, scorer),
                disagreements=lab.disagreements(corpus, scorer),
                instrument=Instrument.model_validate(scorers[scorer].instrument),
                settled=SETTLED,
            )
        if blind is None:
            return page("blind_or_not")
        queue = lab.queue(corpus, scorer, **queue_of(query))
        return page("review", queue=queue, paging=Paging("review", query, queue.entries), carried=queue_of(query))

    view(lab, show, claim=lambda query: lab.claim_reviews(corpus_in(lab, query)))
