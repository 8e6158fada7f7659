"""How far each language model and strategy agrees with a corpus's own answers to an instrument."""

from ....core.lab import Lab
from ....core.lab.people import validities_of
from .. import plots
from ..rendering import link, render
from ..view import Query, labels_hidden, view
from .review import assessed_corpora


def build(lab: Lab) -> None:
    def show(query: Query) -> str:
        corpora, corpus = assessed_corpora(lab, query)
        if not corpus:
            return render("nothing_read")
        results = validities_of(lab.workspace, corpus, ask=True)
        hidden = labels_hidden(lab, corpus, [person for result in results for person in result.points])

        def person_link(scorer: str, person: str) -> str:
            return link("participant", corpus=corpus.id, id=person, scorer=scorer)

        figures, labelled = {}, [result for result in results if result.points]
        for title in dict.fromkeys(result.instrument.title for result in labelled if not hidden):
            own = [result for result in labelled if result.instrument.title == title]
            figures[f"Scores against {title}"] = plots.scores_against_totals(own, person_link)
        if labelled:
            figures["Correlation with people's own totals"] = plots.correlations(results)
        return render("validity", corpus=corpus, corpora=corpora, results=results, figures=figures, hidden=hidden)

    view(lab, show)
