"""The list of corpora, and the form that looks at one and imports it."""

import json
from collections.abc import Mapping
from typing import Any

from ....core import CorpusFormat, UserError
from ....core.catalogue.downloading import open_corpora
from ....core.catalogue.preview import Look
from ....core.data.targets import label_names
from ....core.lab import Lab
from ....core.lab.people import roster
from ....core.recipes.settings import parse_assignment
from ....core.reporting import preview
from ....core.support.errors import shortlist
from ....core.support.text_encodings import ENCODINGS
from ..importing import imports_of, removal_of
from ..rendering import render
from ..view import Query, view

_FIELDS = ("path", "name", "format", "interviewers", "encoding", "language", "options")


def build(lab: Lab) -> None:
    imports = imports_of(lab)

    def show(query: Query) -> str:
        corpora, attempt = [(c, roster(lab.workspace, c)) for c in lab.corpora()], imports.errand.latest()
        result = attempt and attempt.result
        look = result if isinstance(result, Look) else None
        entered = imports.form if attempt and (look or not result) else query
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
            imports=imports,
            attempt=attempt,
            look=look,
            imported=None if look else result,
            preview=preview,
            removal_of=removal_of,
            shortlist=shortlist,
        )

    view(
        show,
        {
            "look": lambda query: imports.look(*_entered(query)),
            "import": lambda query: imports.add(*_entered(query), query.get("agreed", "")),
            "get": lambda query: imports.add({"path": "", "name": query["open"], "format": query["open"]}, {}),
            "close": lambda _: imports.errand.drop(),
            "stop": lambda _: imports.errand.stop(),
        },
    )


def typed_path(query: Query, what: str = "a corpus's folder or table") -> str:
    # File managers copy a path with quotation marks around it.
    if not (path := query.get("path", "").strip().strip("\"'")):
        raise UserError(f"Give the path of {what}.")
    return path


def _entered(query: Query) -> tuple[dict[str, str], dict[str, Any]]:
    """The form, to be shown again, and the format's options."""
    path = typed_path(query)
    options = dict(parse_assignment(part) for part in query["options"].split(";") if part.strip())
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
