"""Imports corpora into a workspace, and reads them back."""

import time
from dataclasses import asdict, replace
from pathlib import Path

from ..storage.cache import fingerprint
from ..storage.tables import CorpusRow, ParticipantRow
from . import phq8
from .corpus import Corpus, Participant, Problem, Recording
from .errors import UserError, unknown
from .kinds import CorpusFormat
from .targets import RANGES, show_label
from .twins import find_twins
from .workspace import Workspace

StoredCorpus = CorpusRow


def import_corpus(workspace: Workspace, path: Path | str, name: str, format_name: str | None = None) -> StoredCorpus:
    """Nothing is stored unless the whole import succeeds."""
    path, name = Path(path).expanduser().resolve(), name.strip()
    if not name:
        raise UserError("A corpus needs a name; give it one.")
    reader, corpus = read_corpus(workspace, path, format_name)
    rows = [_to_row(person) for person in sorted(corpus.participants, key=lambda person: person.id)]
    problems = [asdict(problem) for problem in corpus.problems]
    stored = CorpusRow(
        name=name,
        format=reader.name,
        path=str(path),
        synthetic=path in [bundled.resolve() for bundled in workspace.registry.synthetic_corpora.values()],
        imported=time.time(),
        digest=fingerprint(str(path), problems, [(row.id, row.split, row.labels, row.recordings) for row in rows]),
        problems=problems,
    )
    return workspace.corpora.add(stored, rows)


def read_corpus(workspace: Workspace, path: Path, format_name: str | None = None) -> tuple[CorpusFormat, Corpus]:
    if not path.exists():
        raise UserError(f"There is no file or folder at {path}; check the path.")
    reader = _choose_format(workspace, path, format_name)
    return reader, _checked(reader.read(path), path)


def find_corpus(workspace: Workspace, name: str) -> StoredCorpus:
    corpora = {corpus.name: corpus for corpus in workspace.corpora.latest()}
    if name not in corpora:
        raise unknown("corpus", name, corpora)
    return corpora[name]


def corpus_by_id(workspace: Workspace, corpus_id: int | str) -> StoredCorpus:
    corpus = workspace.corpora.get(int(corpus_id)) if str(corpus_id).isdecimal() else None
    if corpus is None:
        raise UserError("That corpus is no longer in this workspace; choose one on the Corpora page.")
    return corpus


def load_people(workspace: Workspace, corpus_id: int) -> list[Participant]:
    return [_from_row(row) for row in workspace.corpora.participants(corpus_id, with_recordings=True)]


def load_person(workspace: Workspace, corpus_id: int, participant: str) -> Participant:
    row = workspace.corpora.participant(corpus_id, participant)
    if row is None:
        raise UserError(f"This corpus has no participant '{participant}'; choose one from its page.")
    return _from_row(row)


def _choose_format(workspace: Workspace, path: Path, name: str | None) -> CorpusFormat:
    if name:
        return workspace.registry.stage(CorpusFormat, name)()
    formats = workspace.registry.named(CorpusFormat)
    for kind in formats.values():
        if kind().recognises(path):
            return kind()
    raise UserError(f"{path} is in none of the known formats ({', '.join(formats)}); check the path, or name a format.")


def _checked(corpus: Corpus, path: Path) -> Corpus:
    if not corpus.participants:
        reason = f" ({corpus.problems[0].message.rstrip('.')})" if corpus.problems else ""
        raise UserError(f"Nobody could be imported from {path}{reason}; check the files.")
    problems = list(corpus.problems)
    people = [_with_standard_labels(person, problems) for person in corpus.participants]
    for group in find_twins(people):
        for person in group:
            others = ", ".join(other for other in group if other != person)
            problems.append(Problem(person, f"Has the same audio or text as {others}; they are kept in one fold."))
    return Corpus(people, sorted(problems, key=lambda problem: problem.participant or ""))


def _with_standard_labels(person: Participant, problems: list[Problem]) -> Participant:
    for name, (low, high) in RANGES.items():
        value = person.labels.get(name, low)
        if isinstance(value, str | bool) or not low <= value <= high:
            raise UserError(
                f"Participant {person.id} has a {name} of '{show_label(value)}', which is not a number from {low} to "
                f"{high}; correct it, or leave it empty."
            )
    if "phq8" not in person.labels:
        return person
    depressed = float(person.labels["phq8"]) >= phq8.DEPRESSED_FROM
    if person.labels.get("depressed", depressed) != depressed:
        total = show_label(person.labels["phq8"])
        problems.append(Problem(person.id, f"The binary label disagrees with a PHQ-8 of {total}; the total decides."))
    return replace(person, labels={**person.labels, "depressed": depressed})


def _to_row(person: Participant) -> ParticipantRow:
    return ParticipantRow(
        id=person.id,
        split=person.split,
        labels=person.labels,
        recording_count=len(person.recordings),
        seconds=sum(recording.audio.seconds for recording in person.recordings if recording.audio),
        recordings=[recording.to_document() for recording in person.recordings],
    )


def _from_row(row: ParticipantRow) -> Participant:
    recordings = tuple(map(Recording.from_document, row.recordings))
    return Participant(row.id, recordings, row.labels, row.split)  # pyright: ignore[reportArgumentType]
