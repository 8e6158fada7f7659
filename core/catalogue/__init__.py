"""Imports corpora into a workspace, and reads them back."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from itertools import chain, count
from pathlib import Path
from typing import Any

from ...storage.cache import fingerprint
from ...storage.records import StoredCorpus, StoredParticipant
from ..data.audio import AudioFile
from ..data.corpus import Corpus, Participant, Recording
from ..data.visits import by_person
from ..stages.intake import WorkspaceIntake
from ..stages.kinds import CorpusFormat
from ..support.errors import UserError, shortlist, unknown
from ..workspace import Workspace
from .changes import Approve, RemovalError, changes_between, is_recoded
from .readers import checked, choose_format, existing, latest_import, reader_for
from .swapping import WAITING, forget_swaps_of_the_withdrawn, swapped, with_earlier_swaps
from .withdrawal import without_the_withdrawn


def import_corpus(
    workspace: Workspace,
    path: Path | str,
    name: str,
    format_name: str | None = None,
    options: Mapping[str, Any] | None = None,
    report: Callable[[str], None] | None = None,
    approve: Approve | None = None,
) -> StoredCorpus:
    """`options` are the format's, and add to those of the last import under this name. `report` hears of progress.

    Nothing is stored unless all of it succeeds, and without `approve` nothing is removed.
    """
    path, name = existing(path), name.strip()
    if not name:
        raise UserError("A corpus needs a name; give it one.")
    intake = _intake(workspace, report)
    try:
        reader, options = reader_for(workspace, path, latest_import(workspace, name), format_name, options or {})
        found, traces = without_the_withdrawn(workspace, name, reader.within(intake).read(path))
        # A script that imports again may still name the speakers and the files of the withdrawn.
        options = traces.without_theirs(options, path) if traces else options
        corpus = checked(workspace, found, path)
        people, problems = corpus.participants, corpus.problems
        if earlier := latest_import(workspace, name):
            before = load_people(workspace, earlier.id)
            people, waiting, doubts = with_earlier_swaps(name, people, before, earlier.options or {})
            options, problems = options | ({WAITING: waiting} if waiting else {}), problems + doubts
            changes = changes_between(before, people, is_recoded(earlier, path, options))
            # A bundled corpus may differ from one release to the next.
            is_bundled = _is_bundled(workspace, path)
            if not (approve(changes) if approve else (is_bundled and earlier.synthetic) or not changes.removed):
                raise RemovalError(name, changes, f"delete {name} first" if is_bundled else "give allow_removal=True")
        return _store(workspace, name, reader.name, path, people, [*map(asdict, problems)], options)
    finally:
        intake.close(lambda: _files_in_use(workspace))


def store_people(workspace: Workspace, name: str, people: Sequence[Participant]) -> StoredCorpus:
    """A corpus of people who were imported into another workspace."""
    return _store(workspace, name, "copy", workspace.folder, people, [], {})


def read_corpus(workspace: Workspace, path: Path, format_name: str | None = None) -> tuple[CorpusFormat, Corpus]:
    """Without storing or caching anything."""
    path = existing(path)
    reader = choose_format(workspace, path, format_name, {})
    return reader, checked(workspace, reader.read(path), path)


def name_for(workspace: Workspace, path: Path | str) -> str:
    """The name of the corpus that came from this path, or else one that no corpus has."""
    path, taken = existing(path), {corpus.name: corpus.path for corpus in workspace.corpora.latest()}
    # Every study's table is called labels.csv.
    stem = path.parent.name if path.is_file() and path.stem.lower() == "labels" else path.stem
    unused = (name for name in chain([stem], (f"{stem}-{n}" for n in count(2))) if name not in taken)
    return next(chain((name for name, place in taken.items() if place == str(path)), unused))


def delete_unused_files(workspace: Workspace) -> None:
    """The unpacked audio and the imported features of people who are no longer in any corpus, and their swaps."""
    forget_swaps_of_the_withdrawn(workspace)
    _intake(workspace).close(lambda: _files_in_use(workspace))


def swap_roles(
    workspace: Workspace, corpus: StoredCorpus, participant: str, recording: int, speaker: str | None = None
) -> StoredCorpus:
    """Counts as a new import, so that earlier runs keep the roles that they used. `recording` counts from 0."""
    if find_corpus(workspace, corpus.name).id != corpus.id:
        raise UserError(f"{corpus.name} has been imported again since; swap the roles in its latest import.")
    person = swapped(load_person(workspace, corpus.id, participant), recording, speaker)
    people = [person if other.id == person.id else other for other in load_people(workspace, corpus.id)]
    return _store(workspace, corpus.name, corpus.format, Path(corpus.path), people, corpus.problems, corpus.options)


def relocate(workspace: Workspace, corpus: StoredCorpus, path: Path | str) -> None:
    """Point a corpus, and the runs on it, to where its table or folder now lies."""
    old, new = Path(corpus.path), existing(path)
    if new.is_dir() and old.suffix and (new / old.name).is_file():
        new /= old.name

    def moved(file: str) -> str:
        """A table's files may lie beside its folder, so the nearest folder that holds the file stands for the rest."""
        for before, after in zip((old, *old.parents), (new, *new.parents), strict=False):
            if Path(file).is_relative_to(before):
                candidate = after / Path(file).relative_to(before)
                return str(candidate) if candidate.exists() else file
        return file

    def rewritten(document: dict[str, Any]) -> dict[str, Any]:
        audio, image = document["audio"], document["image"]
        return document | {"audio": audio and audio | {"path": moved(audio["path"])}, "image": image and moved(image)}

    recordings = [recording for person in load_people(workspace, corpus.id) for recording in person.recordings]
    if lost := [Path(file).name for own in recordings for file in own.files() if not Path(moved(file)).exists()]:
        raise UserError(f"{new} lacks {shortlist(lost, 3)}; give the place that {old} was moved to.")
    # One is enough to tell the wrong folder. Each of the others is checked whenever it is read.
    audio = next((own.audio for own in recordings if own.audio and moved(own.audio.path) != own.audio.path), None)
    if audio and AudioFile.inspect(Path(moved(audio.path)), audio.member).digest != audio.digest:
        raise UserError(f"{moved(audio.path)} is not the recording that was imported; import {new} as a new corpus.")
    workspace.corpora.move(corpus, str(new), rewritten)


def find_corpus(workspace: Workspace, name: str) -> StoredCorpus:
    corpora = {corpus.name: corpus for corpus in workspace.corpora.latest()}
    if name not in corpora:
        raise unknown("corpus", name, corpora) if name else UserError("There is no corpus yet; import one first.")
    return corpora[name]


def corpus_by_id(workspace: Workspace, corpus_id: int | str) -> StoredCorpus:
    corpus = workspace.corpora.get(int(corpus_id)) if str(corpus_id).isdecimal() else None
    if corpus is None:
        raise UserError("That corpus is no longer in this workspace; choose one on the Corpora page.")
    return corpus


def load_people(workspace: Workspace, corpus_id: int) -> list[Participant]:
    return [_from_row(row) for row in workspace.corpora.participants(corpus_id)]


def alias_of(participant: str) -> str:
    """What a blind review calls someone, since an ID can spell the label or be ordered by it."""
    return f"Person {fingerprint(participant)[:12]}"


def load_person(workspace: Workspace, corpus_id: int, participant: str) -> Participant:
    """By their ID, or by their alias."""
    row = workspace.corpora.participant(corpus_id, participant)
    if row is None:
        everyone = workspace.corpora.people(corpus_id)
        real = next((person.id for person in everyone if alias_of(person.id) == participant), "")
        row = workspace.corpora.participant(corpus_id, real)
        if row is None and (visits := by_person(everyone).get(participant)):
            raise UserError(f"{participant} has visits; name one, as in '{visits[0].id}'.")
    if row is None:
        raise UserError("This corpus has no such participant; choose one from its page.")
    return _from_row(row)


def _intake(workspace: Workspace, report: Callable[[str], None] | None = None) -> WorkspaceIntake:
    return WorkspaceIntake(workspace.subfolder("audio"), workspace.cache, report)


def _files_in_use(workspace: Workspace) -> set[str]:
    return {file for document in workspace.corpora.recordings() for file in Recording.from_document(document).files()}


def _store(
    workspace: Workspace,
    name: str,
    format_name: str,
    path: Path,
    people: Sequence[Participant],
    problems: list[Any],
    options: dict[str, Any] | None,
) -> StoredCorpus:
    rows = [_to_row(person) for person in sorted(people, key=lambda person: person.id)]
    contents = [(row.id, row.split, row.labels, row.recordings, *[row.place] * bool(row.place)) for row in rows]
    stored = StoredCorpus(
        name=name,
        format=format_name,
        path=str(path),
        synthetic=_is_bundled(workspace, path),
        imported=time.time(),
        digest=fingerprint(str(path), problems, contents),
        problems=problems,
        options=options,
    )
    return workspace.corpora.add(stored, rows)


def _is_bundled(workspace: Workspace, path: Path) -> bool:
    return path in [bundled.resolve() for bundled in workspace.registry.synthetic_corpora.values()]


def _to_row(person: Participant) -> StoredParticipant:
    return StoredParticipant(
        id=person.id,
        split=person.split,
        labels=person.labels,
        place=person.place,
        recording_count=person.recording_count,
        seconds=sum(recording.audio.seconds for recording in person.recordings if recording.audio),
        recordings=[recording.to_document() for recording in person.recordings],
    )


def _from_row(row: StoredParticipant) -> Participant:
    recordings = tuple(map(Recording.from_document, row.recordings))
    return Participant(row.id, recordings, row.labels, row.split, row.place)  # pyright: ignore[reportArgumentType]
