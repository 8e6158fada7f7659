"""A run's markers against its target."""

from urllib.parse import urlencode

from .....core.analysis.markers import Markers, associate
from .....core.catalogue import corpus_by_id
from .....core.lab import Lab
from .....core.reporting import markers as words
from .....core.reporting.plots import dot_plot
from .....core.reporting.wording import GREY
from .....core.stages.views import COLOURS
from .....storage.records import Run
from ... import forms, plots
from ...paging import Paging
from ...rendering import render
from ...view import Query, labels_hidden

_COVARIATE = "adjust-"
_COLOURS = {"higher": COLOURS[0], "lower": COLOURS[5], "cannot tell": GREY}


def covariates_in(query: Query) -> list[str]:
    return sorted(forms.ticked(query, _COVARIATE))


def show(lab: Lab, run: Run, query: Query) -> str:
    found = associate(lab.workspace, run, covariates_in(query), query.get("reference"))
    paging = Paging("run", query, [one for one in found.associations if one.p is not None], size=25)
    names = list(dict.fromkeys(one.marker for one in paging.rows))
    chosen = query["marker"] if query.get("marker") in names else next(iter(names), None)
    dots = [(words.title(one, found), one.standardised, _COLOURS[one.verdict]) for one in paging.rows]
    # A reviewer could find a person by their marker, and read their label off the plot.
    hidden = labels_hidden(lab, corpus_by_id(lab.workspace, run.corpus_id), found.used.ids)
    return render(
        "run/markers",
        found=found,
        untested=_by_reason(found),
        paging=paging,
        prefix=_COVARIATE,
        names=names,
        chosen=chosen,
        forest=dot_plot(dots, words.scale(found), _COLOURS) if dots else None,
        points=plots.marker_against_target(found, chosen) if chosen and not hidden else None,
        hidden=hidden,
        address=urlencode(query),
    )


def _by_reason(found: Markers) -> dict[str, list[str]]:
    reasons = {one.marker: one.slope.reason for one in found.associations if one.slope.reason}
    return {why: [marker for marker in reasons if reasons[marker] == why] for why in dict.fromkeys(reasons.values())}
