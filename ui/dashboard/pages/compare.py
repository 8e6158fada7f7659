"""A study, or any runs, side by side."""

from collections import defaultdict
from urllib.parse import urlencode

from ....core.analysis.comparison import Comparison, published_figures
from ....core.catalogue import corpus_by_id
from ....core.lab import Lab
from ....core.lab.people import may_show_labels
from ....core.lab.results import answer_to, subgroups_of
from ....core.reporting import tables
from ....core.reporting.exports import FIGURES, FORMATS, PAPERS
from ....core.reporting.plots import forest
from ....core.statistics.metrics import TITLES
from ... import plots
from ..rendering import render
from ..view import Query, view
from .review import blind_choice
from .runs import run_actions
from .studies import filled_in

_CHANGED_PEOPLE = 10


def comparison_for(lab: Lab, query: Query) -> Comparison:
    runs = query.get("runs", "").replace(",", " ").split()
    return lab.comparison(runs, query.get("metric"), study=query.get("study"), case=query.get("case"))


def build(lab: Lab) -> None:
    def show(query: Query) -> str:
        comparison = comparison_for(lab, query)
        corpus = corpus_by_id(lab.workspace, comparison.entries[0].run.scored_corpus_id)
        # The page refreshes every second while arms are running, and must not take the processor from them.
        settled = [] if any(entry.run.is_active for entry in comparison.entries) else comparison.scored
        breakdowns = defaultdict(dict)
        for entry in settled:
            if (
                entry.judged
                and comparison.metric in (entry.run.metrics or {})
                and entry.run.scored_corpus_id == corpus.id
            ):
                for own in subgroups_of(lab.workspace, entry.run, entry.judged, [comparison.metric]):
                    breakdowns[own.attribute][entry.name] = own
        figures = {
            "Paired differences": comparison.tested and forest(comparison),
            "Each fold and repeat": plots.fold_points(comparison),
        }
        scored_on = [lab.workspace.corpora.names()[entry.run.scored_corpus_id] for entry in comparison.entries]
        changed = comparison.most_changed(_CHANGED_PEOPLE)
        return render(
            "compare",
            comparison=comparison,
            answer=answer_to(lab.workspace, comparison),
            corpus=corpus,
            scorings={name: lab.workspace.runs.test_scorings(name) for name in scored_on},
            metrics={name: TITLES[name] for name in comparison.metrics},
            choices={name: TITLES[name] for name in comparison.choices},
            figures={title: figure for title, figure in figures.items() if figure},
            further=tables.further(comparison),
            changed=changed,
            shown=may_show_labels(lab.workspace, corpus.name, [person["id"] for person in changed]),
            blind=lab.workspace.reviews.is_blind(corpus.name),
            breakdowns=breakdowns,
            published=published_figures(lab.workspace, comparison),
            formats={suffix: title for suffix, title in FORMATS.items() if comparison.tested or suffix not in FIGURES},
            papers=PAPERS,
            study=query.get("study"),
            is_settled=bool(settled),
            address=urlencode(query),
        )

    view(show, run_actions(lab) | blind_choice(lab) | {"again": lambda query: filled_in(lab, query["study"])})
