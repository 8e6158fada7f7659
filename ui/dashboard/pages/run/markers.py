"""A run's markers against its target."""

from urllib.parse import urlencode

from .....core.analysis.markers import Markers, associate
from .....core.catalogue import corpus_by_id
from .....core.lab import Lab
from .....core.lab.people import may_show_labels
from .....core.reporting import markers as words
from .....core.reporting.plots import dot_plot
from .....core.reporting.wording import GREY
from .....core.stages.views import COLOURS
from .....storage.records import Run
from .... import plots
from ...paging import Paging
from ...rendering import render
from ...view import Query

TITLE = "Markers"
_COVARIATE = "adjust-"
_COLOURS = {"higher": COLOURS[0], "lower": COLOURS[5], "cannot tell": GREY}


def applies(lab: Lab, run: Run) -> bool:
    return lab.workspace.runs.has_markers(run.id)


def covariates_in(query: Query) -> list[str]:
    return sorted(key.removeprefix(_COVARIATE) for key in query if key.startswith(_COVARIATE))


def show(lab: Lab, run: Run, query: Query) -> str:
    found = associate(lab.workspace, run, covariates_in(query), query.get("reference"))
    tested = [one for one in found.associations if one.p is not None]
    paging = Paging("run", query, len(tested), size=25)
    shown = tested[paging.first : paging.stop]
    names = list(dict.fromkeys(one.marker for one in shown))
    chosen = query["marker"] if query.get("marker") in names else next(iter(names), None)
    dots = [(words.title(one, found), one.standardised, _COLOURS[one.verdict]) for one in shown]
    # A reviewer could find a person by their marker, and read their label off the plot.
    corpus = corpus_by_id(lab.workspace, run.corpus_id)
    may_plot = may_show_labels(lab.workspace, corpus.name, found.used.ids)
    return render(
        "run/markers",
        found=found,
        words=words,
        shown=shown,
        untested=_by_reason(found),
        paging=paging,
        prefix=_COVARIATE,
        names=dict(zip(names, names, strict=True)),
        chosen=chosen,
        references={name: name for name in sorted(found.target.group_names)},
        forest=dot_plot(dots, words.scale(found), _COLOURS) if shown else None,
        points=plots.marker_against_target(found, chosen) if chosen and may_plot else None,
        corpus=corpus,
        blind=lab.workspace.reviews.is_blind(corpus.name),
        address=urlencode(query),
    )


def _by_reason(found: Markers) -> dict[str, list[str]]:
    reasons = {one.marker: one.slope.reason for one in found.associations if one.slope.reason}
    return {why: [marker for marker in reasons if reasons[marker] == why] for why in dict.fromkeys(reasons.values())}
