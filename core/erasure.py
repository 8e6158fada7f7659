"""Deletes a corpus, or one person who withdraws, with everything that was made from them. Their own files stay."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..storage.erasure import Eraser
from ..storage.tables import ParticipantRow
from . import jobs, scratch
from .catalogue import delete_unused_files, find_corpus
from .corpus import Recording
from .errors import UserError
from .workspace import Workspace


@dataclass(frozen=True)
class Erased:
    """`runs_kept` are runs whose models learned from the person. `also_in` are corpora with the same recordings."""

    runs_deleted: list[int]
    runs_kept: list[int]
    also_in: list[str]


def erase_corpus(workspace: Workspace, name: str) -> Erased:
    """Its runs go with it."""
    find_corpus(workspace, name)
    eraser = Eraser(workspace.database)
    people, runs = eraser.people(name, None), [run.id for run in eraser.runs(name)]
    _delete_runs(workspace, runs)
    workspace.cache.forget(_digests(people))
    eraser.erase_corpus(name)
    return Erased(runs, [], _sweep(workspace, people))


def erase_participant(workspace: Workspace, corpus: str, participant: str, *, with_runs: bool) -> Erased:
    """An unfinished run always goes, since it could not be resumed on the same folds."""
    find_corpus(workspace, corpus)
    eraser = Eraser(workspace.database)
    if not (versions := eraser.people(corpus, participant)):
        raise UserError(f"{corpus} has no participant '{participant}'; check the ID.")
    holding = {version.corpus_id for version in versions}
    runs = [run for run in eraser.runs(corpus) if holding & {run.corpus_id, run.test_corpus_id}]
    saw = [
        run.id
        for run in runs
        if any(participant in fold.train + fold.validation + fold.test for fold in workspace.runs.folds(run.id))
    ]
    doomed = [run.id for run in runs if run.status != "finished" or (with_runs and run.id in saw)]
    _delete_runs(workspace, doomed)
    workspace.cache.forget(_digests(versions))
    eraser.erase_person(corpus, participant)
    return Erased(doomed, [run for run in saw if run not in doomed], _sweep(workspace, versions))


def prune_cache(workspace: Workspace, *, everything: bool = False) -> None:
    """Remove what belongs to no recording in this workspace, or all of it. It can always be computed again."""
    used = {Recording.from_document(document).digest for document in workspace.corpora.recordings()}
    workspace.cache.forget(workspace.cache.owners() - (set() if everything else used))
    jobs.mark_dead_runs(workspace)
    if not workspace.runs.queue():
        workspace.cache.drop_unfinished()


def _delete_runs(workspace: Workspace, runs: Sequence[int]) -> None:
    for run_id in runs:
        # An audit has already gone with its run.
        if workspace.runs.get(run_id):
            jobs.delete(workspace, run_id)


def _digests(people: Sequence[ParticipantRow]) -> set[str]:
    return {Recording.from_document(document).digest for person in people for document in person.recordings}


def _sweep(workspace: Workspace, people: Sequence[ParticipantRow]) -> list[str]:
    delete_unused_files(workspace)
    # Their files may have been uploaded to be scored.
    scratch.sweep(workspace, in_use_too=True)
    # Features of an earlier version of their files have no owner left. A shared cache's may be another workspace's.
    if workspace.cache.folder.is_relative_to(workspace.folder):
        prune_cache(workspace)
    digests = _digests(people)
    corpora = workspace.corpora.latest()
    return [c.name for c in corpora if digests & _digests(workspace.corpora.participants(c.id, with_recordings=True))]
