"""Finds everywhere that one person is, under whichever IDs they have had."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain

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
    find_corpus(workspace, corpus)
    if visit_of(participant):
        raise UserError(
            f"'{participant}' is one visit, and a person is deleted with all of theirs; name {person_of(participant)}."
        )
    names, eraser = workspace.corpora.names(), Eraser(workspace.database)
    rosters = {number: workspace.corpora.ids(number) for number in names}
    problems = {v.id: [Problem(**one) for one in v.problems] for v in workspace.corpora.all(StoredCorpus, name=corpus)}
    # An import also names those whom it left out, and a review may name someone who has since been dropped.
    named = [
        {person_of(one) for one in (*rosters[number], *(problem.participant for problem in own)) if one}
        for number, own in problems.items()
    ]
    known = {*map(person_of, eraser.reviewed(corpus))}.union(*named)
    if participant not in known:
        aliased = (one for number in problems for one in rosters[number] if alias_of(one) == participant)
        participant = person_of(next(aliased, participant))
    if participant not in known and not _is_mentioned(workspace, corpus, participant, chain(*problems.values())):
        raise UserError(f"{corpus} has no participant '{participant}'; check the ID.")

    def imports(numbers: Iterable[int], people: Collection[str]) -> list[Participant]:
        return [load_person(workspace, n, one) for n in numbers for one in rosters[n] if person_of(one) in people]

    # Whoever was in one import with them is someone else. Anyone else may be they, under an ID that was changed.
    unsure = known.difference(*(own for own in named if participant in own))
    spellings = {participant, *(one for one in unsure if id_key(one) == id_key(participant))}
    telling = telling_digests(imports(problems, spellings))
    renamed = {person_of(one.id) for one in imports(problems, unsure) if telling & digests_of([one])}
    ids = {corpus: spellings | renamed}
    digests, keys = digests_of(imports(problems, ids[corpus])), {*map(id_key, ids[corpus])}
    for number in names.keys() - problems.keys():
        for one in imports([number], {one for one in map(person_of, rosters[number]) if id_key(one) in keys}):
            if digests & digests_of([one]):
                ids.setdefault(names[number], set()).add(person_of(one.id))
    held = {number: imports([number], ids.get(name, ())) for number, name in names.items()}
    runs = {r.id: r for name in ids for r in eraser.runs(name) if held[r.corpus_id] or held[r.scored_corpus_id]}
    versions = {name: [one for number in held if names[number] == name for one in held[number]] for name in ids}
    return Holdings(participant, versions, ids, [runs[number] for number in sorted(runs)])


def _is_mentioned(workspace: Workspace, corpus: str, participant: str, problems: Iterable[Problem]) -> bool:
    """In a problem's message, where a short ID may be a count, or by the mark of a deletion that is being repeated."""
    in_message = len(participant) > 2 and any(is_about(problem, participant) for problem in problems)
    return in_message or marks_of(corpus, participant, ()) <= workspace.corpora.withdrawn()
