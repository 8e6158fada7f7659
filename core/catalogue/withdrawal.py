"""Keeps people who were deleted out of later imports, by marks that hold neither their ID nor their words."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from ...storage.cache import fingerprint
from ..data.corpus import Corpus, Participant, Problem, words_of
from ..data.matching import id_key
from ..data.twins import FEWEST_WORDS, SAME_AS
from ..data.visits import by_person, person_of
from ..support.errors import UserError
from ..workspace import Workspace
from .traces import Traces

_MOST_DIGITS = 12


def marks_of(corpus: str, participant: str, digests: Collection[str]) -> set[str]:
    """They are known again by their ID, in a corpus of this name or beside any of their recordings."""
    return {fingerprint(participant.casefold(), context) for context in (corpus, *digests)}


def marks_of_recordings(corpus: str, digests: Collection[str]) -> set[str]:
    """In a corpus of this name, they are also known under any other ID, by recordings that were theirs alone."""
    return {fingerprint("recording", corpus, digest) for digest in digests}


def telling_digests(people: Iterable[Participant]) -> set[str]:
    """Short answers coincide by chance."""
    recordings = (recording for person in people for recording in person.recordings)
    return {own.digest for own in recordings if own.audio or len(words_of(own.turns)) >= FEWEST_WORDS}


def digests_of(people: Iterable[Participant]) -> set[str]:
    return {recording.digest for person in people for recording in person.recordings}


def is_about(problem: Problem, participant: str) -> bool:
    """An ID of one or two characters also occurs as a score, so it counts only among twins and file names."""
    in_lists = problem.message.startswith(SAME_AS) or problem.participant is None
    edge = r"[^\W_]" if len(participant) > 2 else r"[^\s,]"
    named = re.search(rf"(?<!{edge}){re.escape(participant)}(?![^\W_])", problem.message)
    return person_of(problem.participant or "") == participant or bool(named and (in_lists or len(participant) > 2))


def without_the_withdrawn(
    workspace: Workspace, name: str, corpus: Corpus, *, remember: bool = True
) -> tuple[Corpus, Traces | None]:
    """If anyone is left out, their traces tell which of the files and options are theirs."""
    if not (gone := _withdrawn(workspace, name, corpus)):
        return corpus, None
    theirs = [one for one in corpus.participants if person_of(one.id) in gone]
    kept = [one for one in corpus.participants if person_of(one.id) not in gone]
    if remember:
        for person, marks in gone.items():
            own = digests_of(one for one in theirs if person_of(one.id) == person)
            workspace.corpora.withdraw(marks | marks_of(name, person, own))
        # Reading their files may have cached who speaks when.
        workspace.cache.forget(digests_of(theirs) - digests_of(kept))
    problems = [problem for problem in corpus.problems if not any(is_about(problem, person) for person in gone)]
    notice = f"People who were deleted from this workspace, and so are left out until they are readmitted: {len(gone)}."
    unopened = {person: count for person, count in corpus.unopened.items() if person_of(person) not in gone}
    corpus = replace(corpus, participants=kept, problems=[Problem(None, notice), *problems], unopened=unopened)
    return corpus, Traces(gone, theirs, kept)


def readmit(workspace: Workspace, corpus: str, participant: str) -> None:
    """The next import brings them back."""
    marks = (mark for one in _spellings(participant.strip()) for mark in marks_of(corpus, one, ()))
    if not any(map(workspace.corpora.readmit, marks)):
        raise UserError(f"Nobody with the ID '{participant}' was deleted from {corpus}; check the ID.")


def _withdrawn(workspace: Workspace, name: str, corpus: Corpus) -> dict[str, set[str]]:
    """Each with the marks by which they are known."""
    if not (marks := workspace.corpora.withdrawn()):
        return {}
    latest = (stored.id for stored in workspace.corpora.latest() if stored.name == name)
    members = {person_of(one) for number in latest for one in workspace.corpora.ids(number)}
    people, found = by_person(corpus.participants), {}
    for person in {person_of(problem.participant) for problem in corpus.problems if problem.participant} | {*people}:
        digests = digests_of(people.get(person, ()))
        # Someone who stayed in the corpus is not the one who left, however alike their IDs or recordings are.
        spellings, telling = ([person], ()) if person in members else (_spellings(person), digests)
        own = marks_of_recordings(name, telling).union(*(marks_of(name, one, digests) for one in spellings))
        if own & marks:
            found[person] = own & marks
    return found


def _spellings(participant: str) -> list[str]:
    """A spreadsheet turns 002 into 2 or 2.0, and someone may turn it back."""
    number = id_key(participant)
    padded = (number.zfill(width) for width in range(len(number), _MOST_DIGITS + 1))
    return [participant, *([*padded, f"{number}.0"] if number.isdecimal() else [])]
