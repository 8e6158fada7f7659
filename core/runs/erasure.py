"""Deletes a corpus, or one person who withdraws, with everything that was made from them. Their own files stay."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ...storage.erasure import Eraser
from ...storage.records import StoredCorpus, Study
from .. import jobs
from ..catalogue import delete_unused_files, find_corpus, load_people, withdrawal
from ..catalogue.holdings import Holdings, holdings_of
from ..catalogue.traces import Traces
from ..catalogue.withdrawal import digests_of
from ..data.corpus import Participant, Problem, Recording
from ..data.visits import person_of
from ..recipes.recipe import Recipe
from ..support.errors import UserError
from ..workspace import Workspace, scratch
from ..workspace.results import Run, recipe_of
from . import launching

__all__ = ["Erased", "Holdings", "erase_corpus", "erase_participant", "holdings_of", "minding_deletions", "prune_cache"]


@dataclass(frozen=True)
class Erased:
    """`runs_kept` are runs that still hold the person. `also_in` are corpora with the same ID or recordings.

    `runs_started` are the deleted runs' successors, and `not_started` says why any has none.
    """

    runs_deleted: list[int]
    runs_kept: list[int]
    also_in: list[str]
    runs_started: list[int] = field(default_factory=list)
    not_started: list[str] = field(default_factory=list)


def erase_corpus(workspace: Workspace, name: str) -> Erased:
    """Its runs go with it."""
    find_corpus(workspace, name)
    eraser = Eraser(workspace.database)
    people, runs = _everyone(workspace, lambda own: own == name), eraser.runs(name)
    with _files_first(workspace, people, runs, lambda corpus, _: corpus == name):
        eraser.erase_corpus(name)
    return Erased([run.id for run in runs], [], _corpora_with(workspace, digests_of(people), None))


def erase_participant(
    workspace: Workspace, corpus: str, participant: str, *, with_runs: bool = True, rerun: bool = False
) -> Erased:
    """An unfinished run always goes, since it could not be resumed on the same folds."""
    held, eraser = holdings_of(workspace, corpus, participant), Eraser(workspace.database)
    doomed = [run for run in held.runs if with_runs or run.status != "finished"]
    again = _launches(workspace, doomed) if rerun else []
    theirs, ids = [one for own in held.versions.values() for one in own], set[str]().union(*held.ids.values())
    namings, marks = {}, set[str]()
    for name, own in held.ids.items():
        others = [one for one in _everyone(workspace, name.__eq__) if person_of(one.id) not in own]
        namings[name] = Traces(own, held.versions[name], others)
        marks |= withdrawal.marks_of_recordings(name, withdrawal.telling_digests(theirs) - digests_of(others))
        marks = marks.union(*(withdrawal.marks_of(name, one, digests_of(theirs)) for one in own))
    workspace.corpora.withdraw(marks)
    with _files_first(workspace, theirs, doomed, lambda name, one: person_of(one) in held.ids.get(name, ())):
        for name, one in ((name, one) for name, own in held.ids.items() for one in own):
            eraser.erase_person(name, one, partial(_without_naming, one, namings[name]))
    kept = [run.id for run in held.runs if run not in doomed]
    erased = Erased([run.id for run in doomed], kept, _corpora_with(workspace, digests_of(theirs), held.participant))
    for name, study, arms in again:
        try:
            recipes = {arm: _without(ids, run, workspace) for arm, run in arms.items()}
            bases = {arm: run.base for arm, run in arms.items()}
            launch = launching.prepare(workspace, name, recipes, study and study.name, bases)
            if study:
                # The same plan, so that the reference and the number of comparisons stay as they were.
                launch.arms, launch.grid = study.arms, study.grid
                launch.refused = {arm: _unnamed(ids, why) for arm, why in study.refused.items()} | launch.refused
                launch.changes = {key: value for key, value in study.changes.items() if key != "exclude"}
            # Identical arms, also of different studies, share a run.
            erased.runs_started[:] = sorted({*erased.runs_started, *(run.id for run in launch.start().runs.values())})
        except UserError as error:
            erased.not_started.append(f"{study.name if study else next(iter(arms))} could not be run again. {error}")
    launched = {run.id for *_, arms in again for run in arms.values()}
    erased.not_started.extend(_not_launched(run) for run in doomed if rerun and run.id not in launched)
    return erased


@contextmanager
def minding_deletions(workspace: Workspace, corpus_ids: Sequence[int]) -> Iterator[None]:
    """Around work that is no run, which a deletion therefore cannot stop. What it cached of the deleted is removed."""

    def digests() -> set[str]:
        return digests_of(one for number in corpus_ids for one in load_people(workspace, number))

    before = digests()
    try:
        yield
    finally:
        workspace.cache.forget(gone := before - digests())
    if gone:
        raise UserError("Someone was deleted from the corpus, or it was imported anew, during this work; do it again.")


def prune_cache(workspace: Workspace, *, everything: bool = False) -> None:
    """Remove what belongs to no recording in this workspace, or all of it. It can always be computed again."""
    used = {Recording.from_document(document).digest for document in workspace.corpora.recordings()}
    workspace.cache.forget(workspace.cache.owners() - (set() if everything else used))
    if not workspace.runs.queue():
        workspace.cache.drop_unfinished()


def _launches(workspace: Workspace, runs: Sequence[Run]) -> list[tuple[str, Study | None, dict[str, Run]]]:
    """The corpus, the study and the arms of each launch that made these runs, the oldest first."""
    names, numbers, launches = workspace.corpora.names(), {run.id for run in runs}, []
    for study, *_ in reversed(workspace.runs.studies(None)):
        if arms := {name: run for name, run in workspace.runs.arms(study).items() if run.id in numbers}:
            launches.append((names[study.corpus_id], study, arms))
    in_studies = {run.id for *_, arms in launches for run in arms.values()}
    alone = (run for run in runs if run.id not in in_studies and not run.about_id and run.status != "cancelled")
    return [*((names[run.corpus_id], None, {run.name: run}) for run in alone), *launches]


def _not_launched(run: Run) -> str:
    if run.about_id:
        return f"{run.name} (run {run.id}) was not launched again; start it once the new run has finished."
    return f"{run.name} (run {run.id}) had been cancelled, and was not launched again."


def _without_naming(participant: str, traces: Traces, version: StoredCorpus) -> StoredCorpus:
    problems = [one for one in version.problems if not withdrawal.is_about(Problem(**one), participant)]
    options = version.options and traces.without_theirs(version.options, Path(version.path))
    return replace(version, problems=problems, options=options)


def _without(ids: set[str], run: Run, workspace: Workspace) -> Recipe:
    if run.is_imported:
        raise UserError(f"It held another tool's predictions; import {run.imported_from} again.")
    recipe = recipe_of(run, workspace.registry)
    return recipe.model_copy(update={"exclude": tuple(one for one in recipe.exclude if person_of(one) not in ids)})


def _unnamed(ids: set[str], refusal: str) -> str:
    if any(withdrawal.is_about(Problem(None, refusal), one) for one in ids):
        return "It was refused for a reason that named someone who has since been deleted; launch the study again."
    return refusal


def _everyone(workspace: Workspace, is_wanted: Callable[[str], bool]) -> list[Participant]:
    names = workspace.corpora.names()
    return [one for number, name in names.items() if is_wanted(name) for one in load_people(workspace, number)]


@contextmanager
def _files_first(
    workspace: Workspace, people: Sequence[Participant], runs: Sequence[Run], goes: Callable[[str, str], bool]
) -> Iterator[None]:
    """The block deletes the rows, all at once and last. Until then, repeating a deletion that was stopped finishes it.

    `goes` says, of a corpus's name and an ID, whether that is one of these `people`.
    """
    for run in runs:
        # An audit has already gone with its run.
        if workspace.runs.get(run.id):
            jobs.delete(workspace, run.id)
    workspace.cache.forget(digests_of(people))
    if copies := {file for file in _files(people) if file.is_relative_to(workspace.subfolder("audio"))}:
        for number, name in workspace.corpora.names().items():
            copies -= _files([one for one in load_people(workspace, number) if not goes(name, one.id)])
    for file in copies:
        file.unlink(missing_ok=True)
    _sweep(workspace)
    with workspace.database.writing():
        yield
    # A page that was open may have made more meanwhile.
    workspace.cache.forget(digests_of(people))
    _sweep(workspace)


def _files(people: Sequence[Participant]) -> set[Path]:
    return {Path(file) for person in people for recording in person.recordings for file in recording.files()}


def _sweep(workspace: Workspace) -> None:
    Eraser(workspace.database).drop_backups()
    # A run's deletion may have been stopped half way.
    for folder in list((workspace.folder / "models").glob("*")):
        if folder.name.isdecimal() and not workspace.runs.get(int(folder.name)):
            shutil.rmtree(folder)
    delete_unused_files(workspace)
    # Their files may have been uploaded to be scored.
    scratch.sweep(workspace, in_use_too=True)
    # Features of an earlier version of their files have no owner left. A shared cache's may be another workspace's.
    if workspace.cache.folder.is_relative_to(workspace.folder):
        prune_cache(workspace)


def _corpora_with(workspace: Workspace, digests: set[str], participant: str | None) -> list[str]:
    people = {corpus.name: load_people(workspace, corpus.id) for corpus in workspace.corpora.latest()}
    return [
        name
        for name, own in people.items()
        if digests & digests_of(own) or participant in {person_of(one.id) for one in own}
    ]
