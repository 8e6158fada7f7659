"""A bundle and its reproduction in words, for the command line and the dashboard alike."""

from typing import TYPE_CHECKING

from ..statistics.metrics import TITLES
from ..support.errors import shortlist

if TYPE_CHECKING:
    from ..handover.manifest import Bundle, Figure
    from ..handover.reproducing import Checked, Reproduction


def contents(bundle: "Bundle") -> list[str]:
    from ..handover.manifest import visible

    manifest, arms = bundle.manifest, len(bundle.manifest.arms)
    models = dict.fromkeys(name for arm in manifest.arms.values() for name in arm.made_with.models)
    sentences = [
        f"The study {manifest.study} has {arms} arm{'s' * (arms != 1)}: {shortlist(manifest.arms)}.",
        f"Its own plugins: {shortlist(bundle.plugins, 200)}." if bundle.plugins else "It holds no plugins.",
        f"Pretrained models, which are downloaded if need be: {shortlist(models, 20)}." * bool(models),
        f"It needs these files of its author's, and does not hold them: {', '.join(manifest.local)}."
        * bool(manifest.local),
    ]
    return [visible(sentence) for sentence in sentences if sentence]


def headline(found: "Reproduction") -> str:
    same, count = sum(figure.matches for figure in found.figures), len(found.figures)
    figures = f"{count} figures of {found.study} match on {' and '.join(found.corpora)}"
    if found.matches:
        return f"Reproduced: all {figures}."
    if same == count:
        return f"All {figures}, but the data are not the same."
    return f"Not reproduced: {same} of {figures}."


def notes(found: "Reproduction") -> list[str]:
    cache = "Transcripts, replies and features came from the cache where it had them, and every model was fitted again."
    return [
        *found.notices,
        *[cache if found.cache_used else "Everything was computed again, without the cache."] * bool(found.steps),
        *["The data are synthetic, so the figures say nothing about real people."] * found.synthetic,
    ]


def cells(figures: list["Checked"]) -> list[list[str]]:
    rows = [
        [one.arm, _title(one.figure), _shown(one.bundled), _shown(one.reproduced), "yes" if one.matches else "no"]
        for one in figures
    ]
    return [["Arm", "Figure", "In the bundle", "Here", "Match"], *rows]


def _title(figure: str) -> str:
    metric, space, rest = figure.partition(" ")
    return TITLES.get(metric, metric) + space + rest


def _shown(figure: "Figure | None") -> str:
    """To more places than elsewhere, so that a small difference can be seen."""
    if figure is None:
        return "not computed"
    value, low, high = (figure.get(part) for part in ("value", "low", "high"))
    if value is None:
        return "undefined"
    return f"{value:.6g}" + ("" if low is None or high is None else f" ({low:.4g} to {high:.4g})")
