"""What a model uses, as sentences, tables and figures, and a folder of those with the model's own views."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from typing import Any

from ..analysis.explaining import Explanation
from ..analysis.explaining.importance import MOST_FEATURES, Importances
from ..analysis.explaining.weights import STABLE_BELOW, Weights
from ..stages.views import COLOURS, FEWEST_SPEAKERS
from ..statistics.metrics import LOWER_IS_BETTER, TITLES
from ..support.errors import UserError, shortlist
from ..support.saving import replacing
from ..support.spreadsheets import to_csv
from . import plots, wording

SHOWN = 20


@dataclass(frozen=True)
class Chart:
    """A dot with its range for each row. `cells` are the first rows as they are shown, and `table` is every row."""

    title: str
    finding: str
    about: list[str]
    axis: str
    dots: Sequence[plots.Dot]
    cells: list[list[str]]
    table: list[dict[str, Any]]


def charts(explanation: Explanation) -> list[Chart]:
    shuffled = [_of_importance(explanation.importances)] if explanation.importances else []
    return [*(_of_weights(own, explanation) for own in explanation.weights), *shuffled]


def absences(explanation: Explanation) -> list[str]:
    if not explanation.folds:
        return ["This run has no saved models to explain; its plugin may not support saving."]
    return [] if explanation.weights else ["This model gives no weights of words or of named features."]


def to_document(explanation: Explanation) -> dict[str, Any]:
    shuffled = explanation.importances
    return {
        "weights": [asdict(row) | {"is_word": own.are_words} for own in explanation.weights for row in own.rows],
        "withheld": sum(own.withheld for own in explanation.weights),
        "metric": explanation.target.primary_metric,
        "importances": [*map(asdict, shuffled.rows)] if shuffled else [],
    }


def _of_weights(weights: Weights, explanation: Explanation) -> Chart:
    noun, target, folds = "word" if weights.are_words else "feature", explanation.target, explanation.folds
    stable, many = sum(row.stable for row in weights.rows), len(target.classes) > 2
    output = target.name
    if target.classes:
        output = "the log-odds of the class" if many else f"the log-odds of {target.name} = {target.group_names[1]}"
    unit = "a word's TF-IDF value rises by 1" if weights.are_words else "a feature rises by one standard deviation"
    adjusted = f", adjusted for {shortlist(explanation.covariates)}" if explanation.covariates else ""
    about = [
        f"A weight is how far {output} moves when {unit}. Each is the mean of "
        f"{wording.count(folds, 'fold model')}, with the lowest and the highest.",
        "Folds share most of their people, so they agree on many weights by chance. A weight is called stable, and "
        f"drawn in blue, only if it has one sign in every fold and its {noun} also goes that way with the labels of "
        f"{weights.headcount}: r is that correlation{adjusted}, and p, which allows for every {noun} tested, must be "
        f"under {STABLE_BELOW}.",
    ]
    if weights.withheld:
        about.append(
            f"Left out, since fewer than {FEWEST_SPEAKERS} people said each: {wording.count(weights.withheld, 'word')}."
        )
    finding = f"No {noun}'s weight is stable, so do not interpret this list."
    if stable:
        finding = f"Stable: {stable} of {wording.count(len(weights.rows), 'weight')}."
    top = [(f"{row.name} ({row.towards})" if many else row.name, row) for row in weights.rows[:SHOWN]]
    cells = [
        [
            name,
            _spanned(row.weight, row.lowest, row.highest),
            f"{row.agreeing} of {folds}",
            str(row.people),
            wording.figure(row.r),
            wording.p_value(row.p),
            "stable" if row.stable else "",
        ]
        for name, row in top
    ]
    return Chart(
        f"Weights of the {noun}s",
        finding,
        about,
        f"Weight on {output}",
        [
            (
                name,
                {"value": row.weight, "low": row.lowest, "high": row.highest},
                COLOURS[0] if row.stable else wording.GREY,
            )
            for name, row in top
        ],
        [[noun.capitalize(), "Weight (range)", "Folds agreeing", "People", "r", "p", ""], *cells],
        [*map(asdict, weights.rows)],
    )


def _of_importance(importances: Importances) -> Chart:
    change = f"{'Rise' if importances.metric in LOWER_IS_BETTER else 'Fall'} in {TITLES[importances.metric]}"
    about = [
        f"Each held-out person is given one input of someone else in their fold, {importances.shuffles} times over, "
        "and predicted again. The worse the predictions become, the more the model relies on that input. Inputs that "
        "go together cover for one another, so a figure near 0 does not show that an input holds nothing.",
        "The 95% intervals resample people for these fitted models. They are not corrected for the number of inputs, "
        "and are no verdict: for one, run a study without the input.",
    ]
    if importances.only_whole:
        about.append(
            f"Shuffled only as a whole, having over {MOST_FEATURES} features: {shortlist(importances.only_whole)}."
        )
    dots = [
        (f"{row.part_of}: {row.name}" if row.part_of else row.name, vars(row), COLOURS[2])
        for row in importances.rows[:SHOWN]
        if row.value is not None
    ]
    cells = [[name, _spanned(own["value"], own["low"] or 0, own["high"] or 0)] for name, own, _ in dots]
    return Chart(
        "Permutation importance",
        f"Measured on {importances.headcount}, held out.",
        about,
        f"{change} when shuffled",
        dots,
        [["Input", f"{change} (95% interval)"], *cells],
        [{"metric": importances.metric, **asdict(row)} for row in importances.rows],
    )


def _spanned(*figures: float) -> str:
    return "{:.3f} ({:.3f} to {:.3f})".format(*(round(figure, 3) + 0 for figure in figures))


def write_folder(
    folder: Path, drawn: Sequence[Chart], views: Mapping[str, Mapping[str, Any]], *, synthetic: bool
) -> list[Path]:
    """`views` are stored ones, by title. Their figures are plotly's, which only a browser can draw, and so are HTML."""
    from plotly.io import write_html

    from .figures import of_rows, picture

    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"The folder {folder} is not empty; name a new one.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    mark, legend = {"synthetic": True} if synthetic else {}, ["The data were synthetic."] * synthetic
    numbers = count(1)
    with replacing(folder) as draft:
        draft.mkdir()

        def written(title: str, text: Sequence[str], table: Sequence[Mapping[str, Any]]) -> Path:
            stem = draft / "-".join([f"{next(numbers):02}", *re.findall(r"[^\W_]+", title.lower())])[:60]
            legend.append("\n".join([f"{stem.name}: {title}", *text]))
            if table:
                stem.with_suffix(".csv").write_bytes(to_csv([{**row, **mark} for row in table]).encode())
            return stem

        for chart in drawn:
            stem = written(chart.title, [chart.finding, *chart.about], chart.table)
            for suffix in ("svg", "png") if chart.dots else ():
                title = chart.title + " (synthetic data)" * synthetic
                figure = of_rows(plots.dot_plot(chart.dots, chart.axis), title)
                stem.with_suffix(f".{suffix}").write_bytes(picture(figure, suffix))
        for title, view in views.items():
            measures = [f"{name}: {wording.figure(value)}" for name, value in view["measures"].items()]
            stem = written(title, [view["text"], *measures], view["table"])
            if view["figure"]:
                # One copy of plotly's script lies beside them all, so that they open without a connection.
                options: dict[str, Any] = {"include_plotlyjs": "directory", "validate": False}
                write_html(view["figure"], stem.with_suffix(".html"), **options)
        (draft / "legends.txt").write_text("\n\n".join(legend) + "\n", encoding="utf-8")
    return sorted(folder.iterdir())
