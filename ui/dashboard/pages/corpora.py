"""The list of corpora, and the form that looks at one and imports it."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from ....core import CorpusFormat, UserError
from ....core.catalogue import import_corpus, name_for
from ....core.catalogue.changes import Changes, RemovalError
from ....core.catalogue.downloading import fetch, open_corpora
from ....core.catalogue.preview import Look
from ....core.data.targets import label_names
from ....core.lab import Lab
from ....core.lab.people import roster
from ....core.reporting.preview import change_lines
from ....core.support.text_encodings import ENCODINGS
from .. import forms
from ..background import Report, background
from ..rendering import link, render
from ..view import Done, Query, view

_FIELDS = ("path", "name", "format", "interviewers", "encoding", "language", "options")
# What ends within this time is shown at once. Anything longer shows its progress.
_SECONDS_TO_IMPORT, _SECONDS_TO_LOOK = 8, 2


def build(lab: Lab) -> None:
    work = background(lab.workspace, "import")

    def show(query: Query) -> str:
        corpora, attempt = [(corpus, roster(lab.workspace, corpus)) for corpus in lab.corpora()], work.latest()
        result = attempt and attempt.result
        look = result if isinstance(result, Look) else None
        entered = attempt.form if attempt and (look or not result) else query
        return render(
            "corpora",
            corpora=corpora,
            labels={corpus.id: label_names(person.labels for person in people) for corpus, people in corpora},
            formats=list(lab.registry.named(CorpusFormat)),
            open_corpora=open_corpora(lab.registry),
            instruments=list(lab.registry.instruments),
            item_labels=lab.registry.item_labels(),
            encodings=ENCODINGS,
            form={field: entered.get(field, "") for field in (*_FIELDS, "corrected")},
            attempt=attempt,
            look=look,
            imported=None if look else result,
            removal_of=_removal_of,
        )

    def look(query: Query) -> None:
        form, options = _entered(query)
        looking = partial(lab.preview, form["path"], form["name"], form["format"], options)
        work.start(looking, f"Looking at {form['path']}", form).ended.wait(_SECONDS_TO_LOOK)

    def add(query: Query) -> Done:
        return start_import(lab, *_entered(query), query.get("agreed", ""))

    def get(query: Query) -> Done:
        return start_import(lab, {"path": "", "name": query["open"], "format": query["open"]}, {})

    view(lab, show, look, add, get, close=work.drop, stop=work.stop)


def start_import(lab: Lab, form: Query, options: Mapping[str, Any], agreed: str = "") -> Done:
    """A refusal comes with a look, in which to correct its cause, or to agree to a removal.

    Without a path, the name is that of an open corpus, which is downloaded first.
    """
    name, said = form["name"].strip() or name_for(lab.workspace, form["path"]), []

    def approve(changes: Changes) -> bool:
        said.extend(change_lines(changes))
        return not changes.removed or _removal_of(name, changes) == agreed

    def importing(report: Report) -> Look | Done:
        path = form["path"] = form["path"] or str(fetch(lab.registry, name, report=report))
        look = partial(lab.preview, path, form["name"], form["format"], options, report)
        try:
            corpus = import_corpus(lab.workspace, path, name, form["format"], options, report, approve)
        except RemovalError as error:
            return replace(look(), changes=error.changes)
        except UserError as error:
            return replace(look(), refusal=str(error))
        form["name"] = corpus.name
        return Done(" ".join(said), link("corpus", corpus=corpus.id))

    work = background(lab.workspace, "import")
    attempt = work.start(importing, f"Importing {form['path'] or name}", form, stores=True)
    attempt.ended.wait(_SECONDS_TO_IMPORT)
    if not isinstance(attempt.result, Done):
        return Done(go=link("corpora"))
    work.drop()
    return attempt.result


def _removal_of(name: str, changes: Changes) -> str:
    """What a button agrees to, so that it never agrees to more than was shown beside it."""
    return "; ".join([name, *changes.removed])


def _entered(query: Query) -> tuple[dict[str, str], dict[str, Any]]:
    """The form, to be shown again, and the format's options."""
    path = forms.typed_path(query)
    options = forms.parsed(query["options"], ";")
    options |= {"language": language} if (language := query["language"].strip()) else {}
    general = {
        "speakers": dict.fromkeys(_listed(query["interviewers"]), "interviewer"),
        "encodings": {"*": query["encoding"]} if query["encoding"] else {},
    }
    corrections = _corrections(query, general) if query.get("looked") == path else {}
    for option, own in (*general.items(), *corrections.items()):
        if own and isinstance(typed := options.get(option, {}), dict):
            options[option] = typed | own
    # The general fields give up what has been corrected in the look.
    left = {option: [key for key in own if key not in corrections.get(option, {})] for option, own in general.items()}
    return {field: query[field] for field in _FIELDS} | {
        "path": path,
        "interviewers": ", ".join(left["speakers"]),
        "encoding": query["encoding"] if left["encodings"] else "",
        "corrected": json.dumps(corrections),
    }, options


def _corrections(query: Query, general: Mapping[str, Mapping[str, str]]) -> dict[str, dict[str, Any]]:
    """The look's own, unless a `general` field has since named the same, and the controls that have been changed."""
    corrections = {
        option: {key: value for key, value in own.items() if key not in general.get(option, {})}
        for option, own in json.loads(query["corrected"]).items()
    }
    for control, value in query.items():
        if f"shown:{control}" not in query:
            continue
        option, (key, shown) = control.partition(":")[0], json.loads(query[f"shown:{control}"])
        if value != shown:
            # A column that is changed to a plain label keeps its own name. Anything else that is empty is as found.
            plain = key if option == "columns" else ""
            corrections.setdefault(option, {})[key] = _listed(value) if option == "missing" else value or plain
    return corrections


def _listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]
