"""A study, or any runs, side by side."""

from collections import defaultdict
from urllib.parse import urlencode

from ....core.analysis.comparison import Comparison, published_figures
from ....core.catalogue import corpus_by_id
from ....core.lab import Lab
from ....core.lab.results import answer_to, subgroups_of
from ....core.reporting import tables
from ....core.reporting.exports import FIGURES, FORMATS, PAPERS
from ....core.reporting.plots import forest
from ....core.statistics.metrics import TITLES
from .. import plots
from ..rendering import render
from ..view import Query, labels_hidden, view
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
        for entry in (one for one in settled if one.run.scored_corpus_id == corpus.id):
            if entry.judged and comparison.metric in (entry.run.metrics or {}):
                for own in subgroups_of(lab.workspace, entry.run, entry.judged, [comparison.metric]):
                    breakdowns[own.attribute][entry.name] = own
        scored_on = [lab.workspace.corpora.names()[entry.run.scored_corpus_id] for entry in comparison.entries]
        changed = comparison.most_changed(_CHANGED_PEOPLE)
        return render(
            "compare",
            comparison=comparison,
            answer=answer_to(lab.workspace, comparison),
            scorings={name: lab.workspace.runs.test_scorings(name) for name in scored_on},
            metrics={name: TITLES[name] for name in comparison.metrics},
            choices={name: TITLES[name] for name in comparison.choices},
            forest=comparison.tested and forest(comparison),
            folds=plots.fold_points(comparison),
            further=tables.further(comparison),
            changed=changed,
            hidden=labels_hidden(lab, corpus, [person["id"] for person in changed]),
            breakdowns=breakdowns,
            published=published_figures(lab.workspace, comparison),
            formats={suffix: title for suffix, title in FORMATS.items() if comparison.tested or suffix not in FIGURES},
            papers=PAPERS,
            study=query.get("study"),
            is_settled=bool(settled),
            address=urlencode(query),
        )

    view(lab, show, again=lambda query: filled_in(lab, query["study"]))
