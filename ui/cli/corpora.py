"""Commands on corpora."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from ...core import Participant, Recording, UserError, catalogue
from ...core.catalogue import load_people, load_person, name_for
from ...core.catalogue.changes import Changes, RemovalError
from ...core.catalogue.downloading import fetch, open_corpora
from ...core.catalogue.preview import Contents, Look, contents_of
from ...core.data.targets import label_names, show_label
from ...core.data.visits import by_person, common_labels, count_people, count_visits, id_columns, visit_of
from ...core.lab.display import of_corpus
from ...core.lab.people import participants_of, problems_of, roster
from ...core.reporting import preview
from .app import Invocation, assigned, can_ask, command, say

AllowRemoval = Annotated[
    bool, typer.Option("--allow-removal", help="Do not ask before removing people, labels or recordings.")
]


@command("import")
def import_corpus(
    call: Invocation,
    path: Annotated[Path, typer.Argument(help="A download's folder, or a table of your own recordings.")],
    name: Annotated[str, typer.Option(help="What to call the corpus. Otherwise it is named after the path.")] = "",
    format_name: Annotated[str | None, typer.Option("--format", help="Otherwise recognised from the path.")] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=MEANING", help="What a table's column is, such as Code=participant."),
    ] = None,
    speaker: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=ROLE", help="A speaker's role, such as Anna=interviewer. Anna= is as found."),
    ] = None,
    missing: Annotated[
        list[str] | None,
        typer.Option(metavar="[COLUMN=]CODES", help="What means 'missing', such as age=999, or -99,-98 everywhere."),
    ] = None,
    encoding: Annotated[
        list[str] | None,
        typer.Option(metavar="[FILE=]NAME", help="An encoding, such as labels.csv=cp1250. No NAME is as found."),
    ] = None,
    language: Annotated[str, typer.Option(help="Its name or code. Otherwise it is found from the words.")] = "",
    assignments: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Another option of the format.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what was understood.")] = False,
    allow_removal: AllowRemoval = False,
) -> None:
    """Import a corpus. Its files are only read, and stay where they are."""
    options = assigned(assignments) | assigned(
        [], language=language, columns=assigned(column), speakers=assigned(speaker)
    )
    for column_name, codes in map(_for_one_or_all, missing or []):
        options.setdefault("missing", {}).setdefault(column_name, []).extend(code.strip() for code in codes.split(","))
    if encoding:
        options["encodings"] = dict(map(_for_one_or_all, encoding))
    name = name or name_for(call.workspace, path)
    if dry_run:
        return _show_look(call, call.lab.preview(path, name, format_name, options))
    _import(call, path, name, format_name, options, allow_removal)


@command("get")
def get_corpus(
    call: Invocation,
    name: Annotated[str | None, typer.Argument(help="Without a name, they are listed.")] = None,
    source: Annotated[Path | None, typer.Option("--from", help="A folder that already holds its files.")] = None,
    allow_removal: AllowRemoval = False,
) -> None:
    """Download an open corpus from its makers, and import it under its own name."""
    from rich.console import Console

    known = open_corpora(call.lab.registry)
    if not name:
        listed = [{key: getattr(one, key) for key in ("name", "about", "terms", "citation")} for one in known.values()]
        return call.answer({"corpora": listed}, "\n\n".join("\n".join(preview.terms(one)) for one in known.values()))
    if name in known:
        say(*preview.terms(known[name]))
    with Console(stderr=True).status("Downloading") as status:
        path = fetch(call.lab.registry, name, source, status.update)
    _import(call, path, name, name, {}, allow_removal)


def _import(
    call: Invocation, path: Path, name: str, format_name: str | None, options: dict[str, Any], allow_removal: bool
) -> None:
    from rich.console import Console

    changes: Changes | None = None

    def approve(found: Changes) -> bool:
        nonlocal changes
        changes = found
        if allow_removal or not found.removed:
            return True
        if call.as_json or not can_ask():
            raise RemovalError(name, found, "add --allow-removal")
        status.stop()
        say(f"There is already a corpus named {name}.", *preview.change_lines(found))
        return typer.confirm("Remove these, and import?", abort=True, err=True)

    with Console(stderr=True).status("Importing") as status:
        corpus = catalogue.import_corpus(call.workspace, path, name, format_name, options, status.update, approve)
    people, problems = roster(call.workspace, corpus), problems_of(call.workspace, corpus)
    ids = [person.id for person in people]
    call.answer(
        {
            "name": corpus.name,
            "format": corpus.format,
            "participants": count_people(ids),
            "visits": count_visits(ids),
            "recordings": sum(person.recording_count for person in people),
            "targets": label_names(person.labels for person in people),
            **_keys_of(contents := contents_of(load_people(call.workspace, corpus.id))),
            "problems": problems,
            "changes": changes and asdict(changes),
        },
        f"Imported {corpus.name} in the {corpus.format} format.",
        *of_corpus(people, contents),
        *preview.change_lines(changes),
        *(f"{problem['participant'] or 'Corpus'}: {problem['message']}" for problem in problems),
    )


def _keys_of(contents: Contents) -> dict[str, Any]:
    return {"language": contents.language or None, "tasks": contents.tasks, "features": contents.features}


def _for_one_or_all(given: str) -> tuple[str, str]:
    which, _, value = given.rpartition("=")
    return which.strip() or "*", value.strip()


def _show_look(call: Invocation, look: Look) -> None:
    """It ends as the import would."""
    call.answer(asdict(look) | _keys_of(look.contents), *preview.lines(look))
    if look.refusal:
        raise UserError(look.refusal)


@command("relocate")
def relocate(call: Invocation, name: str, path: Path) -> None:
    """Point a corpus, and the runs on it, to where its table or folder has been moved."""
    call.lab.relocate(name, path)
    place = call.lab.corpus(name).path
    call.answer({"name": name, "path": place}, f"{name} is now read from {place}.")


@command("swap-roles")
def swap_roles(
    call: Invocation,
    name: str,
    participant: str,
    recording: Annotated[int, typer.Option(min=1, help="Which of the person's recordings.")] = 1,
    speaker: Annotated[str | None, typer.Option(help="The participant's name, where three or more speak.")] = None,
) -> None:
    """Exchange the participant and the interviewer in a recording, or undo that."""
    corpus = call.lab.swap_roles(name, participant, recording, speaker)
    roles = _roles_of(load_person(call.workspace, call.lab.corpus(corpus).id, participant).recordings[recording - 1])
    call.answer(
        {"name": name, "participant": participant, "speakers": roles},
        f"Swapped the roles for participant {participant}.",
        *(f"{own}: {role}" for own, role in roles.items()),
    )


def _roles_of(recording: Recording) -> dict[str, str]:
    """By the names that the transcript has for them."""
    return {name: turn.role for name, turn in zip(recording.speakers, recording.turns, strict=False)}


@command("corpora")
def list_corpora(call: Invocation) -> None:
    """List the imported corpora."""
    rows = [{"name": c.name, "format": c.format, "path": c.path} for c in call.lab.corpora()]
    call.answer({"corpora": rows}, [[*row.values()] for row in rows] or "Nothing has been imported yet.")


@command("corpus")
def show_corpus(call: Invocation, name: str) -> None:
    """List a corpus's people and labels. With --json, their turns too."""
    people = participants_of(call.workspace, call.lab.corpus(name))
    names = label_names(person.labels for person in people)
    document = [_person_document(person, own) for person, own in by_person(people).items()]
    ids = id_columns([person.id for person in people])
    rows = (
        [*(cell or "" for cell in (*own.values(), p.split)), *(show_label(p.labels.get(label, "")) for label in names)]
        for own, p in zip(ids, people, strict=True)
    )
    call.answer({"people": document}, [[*(ids[0] if ids else ["participant"]), "split", *names], *rows])


def _person_document(person: str, visits: list[Participant]) -> dict[str, Any]:
    """Its `labels` are those on which the person's visits do not differ."""
    return {
        "id": person,
        "split": visits[0].split,
        "labels": common_labels([visit.labels for visit in visits]),
        "visits": [{"id": one.id, "visit": name, "labels": one.labels} for one in visits if (name := visit_of(one.id))],
        "recordings": [
            {
                "visit": visit_of(one.id),
                "task": own.task,
                "language": own.language,
                "roles": own.roles,
                "speakers": _roles_of(own),
                "turns": [*map(asdict, own.turns)],
                "features": dict(own.features),
            }
            for one in visits
            for own in one.recordings
        ],
    }
