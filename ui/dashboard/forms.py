"""What pages with forms have in common. Their controls are drawn by templates/form.html."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from ...core import UserError
from ...core.lab import Lab
from ...core.lab.people import labels_of
from ...core.recipes.settings import parse_assignment
from ...core.support.yaml_text import to_yaml
from .view import Query


def corpus_of(lab: Lab, query: Query) -> str:
    return query.get("corpus") or next((corpus.name for corpus in lab.corpora()), "")


def choices(lab: Lab, query: Query) -> dict[str, Any]:
    """The recipes, corpora and targets that a form offers."""
    corpus, corpora = corpus_of(lab, query), [corpus.name for corpus in lab.corpora()]
    targets = labels_of(lab.workspace, lab.corpus(corpus)) if corpus in corpora else []
    return {"recipes": sorted(lab.registry.recipes), "corpora": corpora, "corpus": corpus, "targets": targets}


def chosen(query: Query, *keys: str) -> dict[str, str]:
    """An empty field leaves the recipe's or the study's own setting."""
    return {key: query[key] for key in keys if query.get(key)}


def ticked(query: Query, prefix: str) -> list[str]:
    return [key.removeprefix(prefix) for key in query if key.startswith(prefix)]


def parsed(text: str | None, separator: str = "\n") -> dict[str, Any]:
    """What was typed as KEY=VALUE, several times over."""
    return dict(parse_assignment(part) for part in (text or "").split(separator) if part.strip())


def typed_path(query: Query, what: str = "a corpus's folder or table") -> str:
    # File managers copy a path with quotation marks around it.
    if not (path := query.get("path", "").strip().strip("\"'")):
        raise UserError(f"Give the path of {what}.")
    return path


def as_command(words: Sequence[str], changes: Mapping[str, Any]) -> str:
    return shlex.join(["ablatory", *words, *(word for line in assignments(changes) for word in ("--set", line))])


def assignments(changes: Mapping[str, Any]) -> list[str]:
    return [f"{key}={own if isinstance(own, str) else to_yaml(own, one_line=True)}" for key, own in changes.items()]
