"""A run's markers against its target."""

from typing import Any
from urllib.parse import urlencode

import numpy as np

from .....core.lab import Lab, Markers, Run
from .....core.reporting import markers as words
from .....core.reporting.wording import GREY, wrapped
from .....core.stages.views import COLOURS
from .... import plots
from ...paging import Paging
from ...rendering import render
from ...view import Query

TITLE = "Markers"
_COVARIATE = "adjust-"
_COLOURS = {"higher": COLOURS[0], "lower": COLOURS[5], "cannot tell": GREY}


def applies(lab: Lab, run: Run) -> bool:
    return lab.has_markers(run)


def covariates_in(query: Query) -> list[str]:
    return sorted(key.removeprefix(_COVARIATE) for key in query if key.startswith(_COVARIATE))


def show(lab: Lab, run: Run, query: Query) -> str:
    found = lab.associations(run.id, covariates_in(query), query.get("reference"))
    tested = [one for one in found.associations if one.p is not None]
    paging = Paging("run", query, len(tested), size=25)
    shown = tested[paging.first : paging.stop]
    names = list(dict.fromkeys(one.marker for one in shown))
    chosen = query["marker"] if query.get("marker") in names else next(iter(names), None)
    intervals = [
        plots.intervals(own, colour, name=verdict)
        for verdict, colour in _COLOURS.items()
        if (own := {place: one.standardised for place, one in enumerate(shown) if one.verdict == verdict})
    ]
    zero = {"zeroline": True, "zerolinecolor": GREY, "rangemode": "tozero"}
    titles, axis = [words.title(one, found) for one in shown], wrapped(words.scale(found), 32)
    # A reviewer could find a person by their marker, and read their label off the plot.
    corpus = lab.corpus_numbered(run.corpus_id)
    may_plot = lab.may_show_labels(corpus, found.used.ids)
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
        forest=plots.by_row(intervals, titles, axis, xaxis=zero, showlegend=True) if shown else None,
        points=_points(found, chosen) if chosen and may_plot else None,
        corpus=corpus,
        blind=lab.is_blind(corpus),
        address=urlencode(query),
    )


def _by_reason(found: Markers) -> dict[str, list[str]]:
    reasons = {one.marker: one.slope.reason for one in found.associations if one.slope.reason}
    return {why: [marker for marker in reasons if reasons[marker] == why] for why in dict.fromkeys(reasons.values())}


def _points(found: Markers, marker: str) -> Any:
    values = found.used.values[:, list(found.used.meanings).index(marker)]
    truth, values, target = found.truth[np.isfinite(values)], values[np.isfinite(values)], found.target
    trace = {"y": values.tolist(), "marker": {"size": 7, "opacity": 0.6, "color": COLOURS[0]}}
    if not target.classes:
        return plots.figure([trace | {"x": truth.tolist(), "mode": "markers"}], target.name, marker)
    groups = [plots.text(target.group_names[int(place)]) for place in truth]
    order = [*map(plots.text, target.group_names)]
    boxes = trace | {"x": groups, "type": "box", "boxpoints": "all", "pointpos": 0}
    return plots.figure([boxes], target.name, marker, xaxis={"type": "category", "categoryarray": order})
