"""HTML from templates. Everything is escaped unless a template says otherwise, so users' text stays text."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2
from markupsafe import Markup, escape

from ...core.analysis.review_changes import VERDICTS
from ...core.data.targets import show_label
from ...core.data.visits import count_people, count_visits, headcount_of, person_of
from ...core.reporting import clinical, markers, preview, wording
from ...core.reporting.plots import dot_plot
from ...core.statistics.metrics import TITLES
from ...core.support.errors import shortlist
from . import plots
from .manual import explained, term


def link(page: str, **query: Any) -> str:
    """The address of a page, which survives a reload and can be bookmarked."""
    given = {key: value for key, value in query.items() if value not in (None, "")}
    return f"#{page}?{urlencode(given)}" if given else f"#{page}"


def clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


def prose(text: str | None) -> Markup:
    """What stands between backticks is shown as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text or ""))))


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_SHARED: dict[str, Any] = {
    "link": link,
    "clock": clock,
    "term": term,
    "explained": explained,
    "zip": zip,
    "map": map,
    "person_of": person_of,
    "count_people": count_people,
    "count_visits": count_visits,
    "headcount_of": headcount_of,
    "say": wording,
    "phrasing": clinical,
    "preview": preview,
    "words": markers,
    "shortlist": shortlist,
    "verdicts": VERDICTS,
    "label": show_label,
    "metric_titles": TITLES,
    "dot_plot": dot_plot,
    "styled_json": plots.styled_json,
}
_TEMPLATES.globals.update(_SHARED)
_TEMPLATES.filters["prose"] = prose
parts: Any = _TEMPLATES.get_template("parts.html").module
_TEMPLATES.globals["parts"] = parts
_TEMPLATES.globals["reading_parts"] = _TEMPLATES.get_template("reading.html").module


def render(template: str, /, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(values)
