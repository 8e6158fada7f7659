"""Markers in words and tables, for pages, commands and files alike."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..analysis.markers import Association, Markers, Standing
from ..data.visits import count_visits, headcount_of
from . import wording

NOT_A_NORM = "The others are this study's people, and not a norm. An unusual marker is not a diagnosis."


def number(value: float | None) -> str:
    """To three significant digits, since a marker may have any scale."""
    if value is None:
        return "–"
    plain = np.format_float_positional(value + 0.0, 3, fractional=False, trim="-")
    return plain if len(plain) < 10 else f"{value:.3g}"


def interval(ends: Mapping[str, Any]) -> str:
    return "" if ends["value"] is None else "{} ({} to {})".format(*(number(ends[k]) for k in ("value", "low", "high")))


def title(one: Association, markers: Markers) -> str:
    return f"{one.marker}, {one.group}" if len(markers.target.classes) > 2 else one.marker


def change(markers: Markers) -> str:
    """What a slope is a change for."""
    target = markers.target
    if not target.classes:
        return f"Change for each point of {target.name}"
    first, *others = target.group_names
    return f"Difference in {target.name}: {others[0] if len(others) == 1 else 'each class'} minus {first}"


def scale(markers: Markers) -> str:
    """What a standardised slope is measured in."""
    if markers.target.classes:
        return "Difference, in standard deviations of the marker"
    return f"Standard deviations of the marker for each one of {markers.target.name}"


def notes(markers: Markers) -> list[str]:
    """What must go wherever the figures go."""
    kinds = ", ".join(
        f"{name} ({wording.count(count, 'category', 'categories') if count else 'a number'})"
        for name, count in markers.covariates.items()
    )
    adjusted = f"adjusted for {kinds}" if kinds else "with no covariates"
    errors = "clustered by person" if count_visits(markers.used.ids) else "robust to unequal spread (HC3)"
    return [
        *[wording.SYNTHETIC] * markers.synthetic,
        f"Each marker is regressed on {markers.target.name} in {headcount_of(markers.used.ids)}, {adjusted}.",
        f"Intervals are 95% for each marker alone, with errors that are {errors}.",
        f"Verdicts and p-values are corrected for {wording.count(markers.family, 'test')} (Holm).",
        *(f"Left out: {wording.count(count, 'person', 'people')} {why}." for why, count in markers.left_out.items()),
    ]


def records(markers: Markers) -> list[dict[str, Any]]:
    """A row may be copied alone, so each carries the notes."""
    shared = {"target": markers.target.name, "notes": " ".join(notes(markers))}
    return [one.to_document() | shared for one in markers.associations]


def cells(markers: Markers) -> list[list[str]]:
    rows = [["Marker", "People", change(markers), "Standardised", "p", "Verdict"]]
    for one in markers.associations:
        figures = [interval(vars(one.slope)), "" if one.p is None else wording.interval(one.standardised)]
        verdict = one.slope.reason or one.verdict
        rows.append([title(one, markers), str(one.people), *figures, wording.p_value(one.p), verdict])
    return rows


def standing_cells(standings: Sequence[Standing]) -> list[list[str]]:
    rows = [["Marker", "Theirs", "Percentile", "Others' median (5th to 95th percentile)", "Others"]]
    for one in standings:
        place = "" if one.percentile is None else f"{one.percentile:.0f}"
        usual = interval({"value": one.median, "low": one.low, "high": one.high})
        theirs = "not measured" if one.value is None else number(one.value)
        rows.append([one.marker, theirs, place, usual, str(one.people)])
    return rows
