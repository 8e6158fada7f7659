"""Finds everywhere that one person is, under whichever IDs they have had."""

from dataclasses import dataclass

from ...storage.erasure import Eraser
from ...storage.records import Run, StoredCorpus
from ..data.corpus import Participant, Problem
from ..data.matching import id_key
from ..data.visits import person_of, visit_of
from ..support.errors import UserError
from ..workspace import Workspace
from . import alias_of, find_corpus, load_person
from .withdrawal import digests_of, is_about, marks_of, telling_digests


@dataclass(frozen=True)
class Holdings:
    """By corpus name, every import of the person and the `ids` that they have there, and the runs on those imports."""

    participant: str
    versions: dict[str, list[Participant]]
    ids: dict[str, set[str]]
    runs: list[Run]


def holdings_of(workspace: Workspace, corpus: str, participant: str) -> Holdings:
    """By their ID or their alias. Another corpus holds them where it has their ID with one of their recordings."""
    stored = find_corpus(workspace, corpus)
    if visit_of(participant):
        raise UserError(
            f"'{participant}' is one visit, and a person is deleted with all of theirs; name {person_of(participant)}."
        )
    names = workspace.corpora.names()
    rosters = {number: workspace.corpora.ids(number) for number in names}
    own = {number: {*map(person_of, rosters[number])} for number in names if names[number] == corpus}
    if not any(participant in people for people in own.values()):
        known = (one for number in own for one in rosters[number] if alias_of(one) == participant)
        participant = person_of(next(known, participant))

    def imports(number: int, person: str) -> list[Participant]:
        return [load_person(workspace, number, one) for one in rosters[number] if person_of(one) == person]

    theirs = [one for number in own for one in imports(number, participant)]
    if not theirs and not _is_named(workspace, stored, participant):
        raise UserError(f"{corpus} has no participant '{participant}'; check the ID.")
    # Whoever was in one import with them is someone else. Anyone else may be they, under an ID that was changed.
    beside = {one for people in own.values() if participant in people for one in people} - {participant}
    digests, telling = digests_of(theirs), telling_digests(theirs)
    ids = {corpus: {participant}}
    for number, name in names.items():
        for person in {*map(person_of, rosters[number])} - (beside if number in own else set()):
            wanted = digests if id_key(person) == id_key(participant) else telling if number in own else None
            if wanted and wanted & digests_of(imports(number, person)):
                ids.setdefault(name, set()).add(person)
    held = {
        number: [one for person in ids.get(name, ()) for one in imports(number, person)]
        for number, name in names.items()
    }
    eraser = Eraser(workspace.database)
    runs = {r.id: r for name in ids for r in eraser.runs(name) if held[r.corpus_id] or held[r.scored_corpus_id]}
    versions = {name: [one for number in held if names[number] == name for one in held[number]] for name in ids}
    return Holdings(participant, versions, ids, [runs[number] for number in sorted(runs)])


def _is_named(workspace: Workspace, corpus: StoredCorpus, participant: str) -> bool:
    """Someone whom an import left out, or has since dropped, or whose deletion is being repeated."""
    versions = workspace.corpora.all(StoredCorpus, name=corpus.name)
    problems = (Problem(**one) for version in versions for one in version.problems)
    # A short ID may stand in a message as a count.
    telling = (one for one in problems if len(participant) > 2 or person_of(one.participant or "") == participant)
    return bool(participant) and (
        any(is_about(problem, participant) for problem in telling)
        or Eraser(workspace.database).has_reviewed(corpus.name, participant)
        or marks_of(corpus.name, participant, ()) <= workspace.corpora.withdrawn()
    )
