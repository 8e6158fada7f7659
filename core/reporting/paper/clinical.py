"""Each run as a screening test and as a measurement, and the difference that the study could have found."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from ...analysis.clinical import ClinicalFigures, clinical_figures
from ...analysis.comparison import Comparison, Entry
from ...analysis.sample_size import detectable
from ...catalogue import corpus_by_id
from ...statistics.metrics import TITLES
from ...statistics.screening import AGREEMENT
from ...support.errors import UserError
from ...support.grouping import grouped
from ...workspace import Workspace
from .. import clinical, figures, wording
from ..plots.clinical import clinical_plots
from ..privacy import FEWEST_SHOWN
from ..tables import Table
from .census import take_census
from .document import Document
from .results import add_subgroups, distinct

_MOST_DRAWN = 6
_BY_SUBGROUP = ("sensitivity", "specificity")
_INTERVALS = (
    "A share has Wilson's interval, Youden's J has Newcombe's, and the others' come from a bootstrap's standard error "
    "or a bootstrap t. Under cross-validation they were widened as the other metrics' were."
)


def add_clinical_figures(document: Document, workspace: Workspace, comparison: Comparison) -> None:
    document.heading("Clinical figures", 2)
    entries, found = [], {}
    for entry in distinct(comparison):
        own = clinical_figures(workspace, entry.run, comparison.case)
        if own.screening and not take_census(workspace, entry.run, comparison.case).may_count_cases():
            few = f"that would count fewer than {FEWEST_SHOWN} people, as cases or as others"
            document.paragraph([f"“{entry.name}” is not read as a screening test, since {few}."])
            metrics = {name: own.metrics[name] for name in AGREEMENT if name in own.metrics}
            own = replace(own, screening=None, metrics=metrics, subgroups=[], notes=[])
        if own.classes and min(one.rows for one in own.classes) >= FEWEST_SHOWN:
            rows = [[row[0], row[-1]] for row in clinical.confusion_cells(own.classes)]
            document.table(Table(f"Each class's recall in “{entry.name}”", rows, "Intervals are 95%."), "performance")
        if own.metrics:
            entries.append(entry)
            found[entry.name] = own
    names = dict.fromkeys(name for own in found.values() for name in own.metrics)
    meanings = [f"{TITLES[name]}: {clinical.MEANINGS[name]}" for name in names]
    document.paragraph([*meanings, _INTERVALS * bool(meanings)], "Measures")
    for title, runs in grouped((_title(own), (name, own)) for name, own in found.items()).items():
        document.table(_table(title, dict(runs)), "performance", "output")
    subgroups = ((one, [own for own in found[one.name].subgroups if own.metric in _BY_SUBGROUP]) for one in entries)
    add_subgroups(document, workspace, comparison, subgroups, of_cases=True)
    drawn = [entry for entry in entries if entry.predictions and not entry.predictions.only_guesses()]
    for entry in drawn[:_MOST_DRAWN]:
        # A blind reviewer could find a person by their score.
        is_blind = workspace.reviews.is_blind(corpus_by_id(workspace, entry.run.scored_corpus_id).name)
        note = [
            "Bars and bands are 95% intervals.",
            *["People's points are hidden while the review is blind."] * bool(is_blind),
        ]
        if panels := clinical_plots(found[entry.name], points=not is_blind):
            drawing = figures.of_panels(panels, "On synthetic data" * comparison.synthetic)
            document.figure(f"Clinical plots of “{entry.name}”", drawing, " ".join(note), "performance")
    if len(drawn) > _MOST_DRAWN:
        document.paragraph([f"Only the first {_MOST_DRAWN} runs are drawn. Another's own paper has its plots."])
    _add_sample_size(document, workspace, comparison.scored[0])


def _add_sample_size(document: Document, workspace: Workspace, entry: Entry) -> None:
    # Too few people can show no difference at all, which the verdicts already say.
    with suppress(UserError):
        found = detectable(workspace, entry.run, None, None)
        title = f"The smallest difference from “{entry.name}” that could be found"
        document.table(Table(title, clinical.detectable_cells(found), clinical.detectable_note(found)), "sample size")
    if (curve := workspace.runs.latest_about(entry.run.id, "learning curve")) and curve.status == "finished":
        rows, notes = clinical.curve_cells(curve.findings), clinical.curve_notes(curve.findings)
        document.table(Table(f"“{entry.name}” with fewer training people", rows, " ".join(notes)), "sample size")


def _title(own: ClinicalFigures) -> str:
    test = own.screening
    return f"As a screening test, where a case means that {test.title}" if test else f"Agreement with {own.target}"


def _table(title: str, runs: Mapping[str, ClinicalFigures]) -> Table:
    names = dict.fromkeys(name for own in runs.values() for name in own.metrics)
    rows = [["Figure", *runs], ["People", *(str(own.people) for own in runs.values())]]
    if all(own.screening for own in runs.values()):
        rows.append(["Cases", *(f"{own.screening.cases} of {own.rows}" for own in runs.values() if own.screening)])
    rows += [[TITLES[name], *(wording.interval(own.metrics.get(name)) for own in runs.values())] for name in names]
    if len(limits := [own.agreement for own in runs.values() if own.agreement]) == len(runs):
        rows.append(["Lower limit of agreement", *(wording.interval(own.lower_limit) for own in limits)])
        rows.append(["Upper limit of agreement", *(wording.interval(own.upper_limit) for own in limits)])
    said = defaultdict(list)
    for name, own in runs.items():
        for sentence in (*([clinical.thresholds(own.screening)] if own.screening else []), *own.notes):
            said[sentence].append(name)
    notes = [f"{', '.join(who)}: " * (len(who) < len(runs)) + sentence for sentence, who in said.items()]
    return Table(title, rows, " ".join(["Intervals are 95%.", *notes]))
