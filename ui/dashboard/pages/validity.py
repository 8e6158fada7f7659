"""How far each language model and strategy agrees with a corpus's own PHQ-8 answers."""

from ....core import phq8
from ....core.validity import validities
from ....core.workspace import Workspace
from ... import plots
from ..rendering import link, render
from ..view import Query, view
from .review import assessed_corpora


def build(workspace: Workspace) -> None:
    def show(query: Query) -> str:
        corpora, corpus = assessed_corpora(workspace, query)
        if not corpus:
            return render("nothing_read")
        results = validities(workspace, corpus)
        figures = {
            "Scores against PHQ-8": plots.scores_against_totals(
                results, lambda scorer, person: link("participant", corpus=corpus.id, id=person, scorer=scorer)
            ),
            "Correlation with PHQ-8": plots.correlations(results),
        }
        has_points = any(result.points for result in results)
        return render(
            "validity",
            corpus=corpus,
            corpora=corpora,
            results=results,
            figures=figures if has_points else {},
            phq8=phq8,
        )

    view(show)
