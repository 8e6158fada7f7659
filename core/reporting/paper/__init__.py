"""A comparison as a short paper with a supplement. Everything in it is read from the stored runs."""

from dataclasses import replace

from ...analysis.comparison import Comparison
from ...support.errors import listed
from ...workspace import Workspace
from ...workspace.account import account_of
from .. import answer, figures, plots, wording
from .as_html import as_html
from .as_latex import as_latex
from .as_word import as_word
from .checklist import add_checklist
from .clinical import add_clinical_figures
from .document import Document
from .methods import add_further_methods, add_methods
from .participants import add_flow, add_participants
from .record import add_record
from .results import add_further_results, add_most_changed, add_raters, add_results

WRITERS = {"docx": as_word, "zip": as_latex, "html": as_html}


def describe(workspace: Workspace, comparison: Comparison, participants: bool = False) -> Document:
    """Only with `participants` does it name anyone."""
    # The reason for which an arm was refused may quote an ID or a label.
    comparison = replace(comparison, absent=dict.fromkeys(comparison.absent, "It was not run, or was deleted."))
    document = Document(_title(comparison))
    _add_summary(document, workspace, comparison)
    document.heading("Methods")
    add_methods(document, workspace, comparison)
    document.heading("Results")
    add_participants(document, workspace, comparison)
    add_results(document, workspace, comparison)
    document.begin_supplement()
    for add in (add_further_methods, add_flow, add_further_results, add_clinical_figures, add_raters):
        add(document, workspace, comparison)
    if participants:
        add_most_changed(document, comparison)
    add_record(document, comparison)
    add_checklist(document, any(entry.run.is_imported for entry in comparison.scored))
    return document


def _title(comparison: Comparison) -> str:
    runs, names = [entry.run for entry in comparison.scored], [entry.name for entry in comparison.entries]
    outcomes = listed(dict.fromkeys(map(answer.outcome, runs)))
    source = next((f" from {read}" for run in runs if (read := account_of(run).reads)), "")
    people = wording.count(runs[0].people or 0, "person", "people") + " of a synthetic corpus" * comparison.synthetic
    compared = f"a comparison of {len(names)} models" if len(names) > 1 else f"an evaluation of {names[0]}"
    return f"Predicting {outcomes}{source} in {people}: {comparison.title if '?' in comparison.title else compared}"


def _add_summary(document: Document, workspace: Workspace, comparison: Comparison) -> None:
    found = answer.of_comparison(workspace, comparison)
    sentences = [*found.sentences, *wording.marks(comparison), "These are research estimates, and not a diagnosis."]
    document.paragraph(dict.fromkeys(sentences), "Summary")
    if found.dots:
        plot = plots.dot_plot(found.dots, found.axis, zero=False)
        drawing = figures.of_rows(plot, "On synthetic data" * comparison.synthetic)
        document.figure("The result at a glance", drawing, "", "performance")
