"""The TRIPOD+AI checklist. An item is answered only by what the document really holds."""

from pathlib import Path

from ...support.yaml_text import parse_yaml
from ..tables import Table
from .document import Document

_NOTE = (
    "The numbers are those of Collins GS, Moons KGM, Dhiman P, et al. TRIPOD+AI statement. BMJ 2024;385:e078378. The "
    "items are put in other and fewer words here, so check them against the statement. Names in quotation marks are "
    "paragraphs of this document."
)
# What cannot be known of another tool's predictions.
_OF_FITTING = {"models", "evaluation", "missing data", "output", "folds", "settings", "software"}


def add_checklist(document: Document, has_imports: bool) -> None:
    file, rows = Path(__file__).with_suffix(".yaml"), [["Item", "Topic", "What to report", "Where"]]
    for item in parse_yaml(file.read_bytes(), file.name):
        places = ", ".join(dict.fromkeys(place for topic in item.get("in", []) for place in document.places[topic]))
        is_unknown = has_imports and not _OF_FITTING.isdisjoint(item.get("in", []))
        yours = "; ".join(filter(None, [item.get("yours"), "the same for the other tool" * is_unknown]))
        rest = f" Left to the author: {yours}." if yours else ""
        answer = f"Answered{' in part' * bool(rest)}: {places}.{rest}" if places else "Left to the author."
        rows.append([item["item"], item["topic"], item["asks"], answer])
    document.heading("Reporting checklist", 2)
    document.table(Table("TRIPOD+AI", rows, _NOTE))
