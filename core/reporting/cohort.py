"""A frozen model's predictions for a corpus in words and cells, for the command line and the dashboard alike."""

from collections.abc import Sequence

from ..analysis.cohort import Cohort, Row
from ..analysis.external import ExternalValidation, Shift
from ..data.targets import show_label
from ..runs.trained import COVERAGE
from ..statistics.metrics import TITLES
from .tables import Table
from .wording import count, figure, interval

_CALIBRATION = (
    "A perfect model has a slope of 1 and an intercept of 0. A slope under 1 means that its predictions are too "
    "extreme. The intercept is fitted with the slope held at 1, and is above 0 where the model predicts too little."
)
_SHIFTS = (
    "The standardised difference is in standard deviations: about 0.2 is small, 0.5 is medium and 0.8 is large. "
    "Each person counts once."
)


def prediction_cells(cohort: Cohort, rows: Sequence[Row], *, labels: bool = True) -> list[list[str]]:
    target = cohort.card.target
    labels = labels and any(row.truth is not None for row in cohort.rows)

    def cells(row: Row) -> list[str]:
        if row.prediction is None:
            predicted = ["none", ""]
        elif target.classes:
            predicted = [show_label(row.prediction), f"{row.probabilities[show_label(row.prediction)]:.0%}"]
        else:
            predicted = [f"{row.prediction:.1f}", "" if row.low is None else f"{row.low:.1f} to {row.high:.1f}"]
        return [row.id, *predicted, *["" if row.truth is None else show_label(row.truth)] * labels, row.note]

    sureness = "Probability" if target.classes else f"{COVERAGE:.0%} interval"
    return [["Participant", f"Predicted {target.name}", sureness, *["Label"] * labels, "Note"], *map(cells, rows)]


def sections(cohort: Cohort) -> list[Table]:
    found = _validation(cohort.validation) if cohort.validation else []
    if cohort.shifts:
        heading = ["", "Training people", "These people", "Difference", "Standardised"]
        found.append(Table("How these people differ", [heading, *map(_shift, cohort.shifts)], _SHIFTS))
    return found


def notes(cohort: Cohort) -> list[str]:
    none = "No new person has both a prediction and a label, so there is no validation."
    synthetic = "Synthetic data took part, so none of this says anything about real people."
    return [*cohort.notices, *[none] * (not cohort.validation), *[synthetic] * cohort.synthetic]


def _validation(own: ExternalValidation) -> list[Table]:
    rows = [
        [TITLES[name], interval(value), interval(own.guessing[name]) if own.guessing else "not known"]
        for name, value in own.metrics.items()
    ]
    who = count(own.people, "new person", "new people")
    who = f"{own.visits} visits of {who}" if own.visits else who
    note = "Nothing was fitted on them. Guessing knows only the training people's labels. The intervals are 95% ones."
    found = [Table(f"External validation on {who}", [["", "Model", "Guessing"], *rows], note)]
    if own.calibration:
        rows = [[name, interval(line["slope"]), interval(line["intercept"])] for name, line in own.calibration.items()]
        found.append(Table("Calibration", [["", "Slope", "Intercept"], *rows], _CALIBRATION))
    if own.coverage:
        cells = [["Intended", "Found", "Mean width"], [figure(COVERAGE), interval(own.coverage), figure(own.width)]]
        found.append(Table("Coverage", cells, "The share of labels that lie inside their prediction's interval."))
    return found


def _shift(own: Shift) -> list[str]:
    return [
        f"{own.name}, share of {own.category}" if own.category else f"{own.name}, mean",
        f"{figure(own.training)} (n = {own.training_people})",
        f"{figure(own.new)} (n = {own.new_people})",
        interval(own.difference),
        figure(own.standardised),
    ]
