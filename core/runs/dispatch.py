"""Hands a run's shards to other processes, and brings their results back to the run's own, which alone writes them."""

import json
import shutil
import sys
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...storage.states import read_state
from ..catalogue.stored_replies import restore_replies
from ..data.corpus import Participant
from ..experiment.extraction import Step
from ..experiment.plan import Plan
from ..experiment.progress import Progress
from ..jobs.runners import IsAlive, LocalRunner, SlurmRunner, clear_shards, shard_folder
from ..support.devices import Hardware, assume
from ..support.errors import UserError
from ..workspace import Workspace
from ..workspace.results import find_run
from .shard import BRIEF, perform, person_document, result_file


class Dispatcher:
    def __init__(
        self, workspace: Workspace, run_id: int, plan: Plan, people: Sequence[Sequence[Participant]], progress: Progress
    ) -> None:
        """`people` are those of the corpus and of the test corpus, from which each shard makes the same plan again."""
        clear_shards(workspace, run_id)
        self._workspace, self._run = workspace, find_run(workspace, run_id)
        self._folder, self._plan, self._progress = shard_folder(workspace, run_id), plan, progress
        self._folder.mkdir(mode=0o700, parents=True)
        shutil.copytree(workspace.subfolder("plugins"), self._folder / "plugins")
        documents = [[*map(person_document, group)] for group in people]
        brief = {"recipe": plan.recipe.settings(), "cache": str(workspace.cache.folder), "people": documents}
        (self._folder / BRIEF).write_text(json.dumps(brief))
        execution = plan.recipe.execution
        self._runner = (SlurmRunner if execution.where == "slurm" else LocalRunner)(execution, self._folder, perform)

    def extract(self, copies: Mapping[str, int], *, retry: bool) -> list[Step]:
        restore_replies(self._workspace, self._run, self._plan)
        recipe, people = self._plan.recipe, [person.id for person in self._plan.people]
        has_work = recipe.encoders() or recipe.llm or recipe.transcriber_for(self._plan.people)
        shares = min(self._runner.slots, len(people)) if has_work else 0
        shards = {
            f"extract-{n}": {"copies": {p: copies.get(p, 0) for p in people[n::shares]}, "retry": retry}
            for n in range(shares)
        }
        self._progress.begin("Extracting, in shares", shares)
        totals: dict[str, Counter[str]] = {}
        for _, result in self._carry_out(shards):
            if result["hardware"]:
                assume(Hardware(*result["hardware"]))
            for step in result["steps"]:
                totals.setdefault(step.pop("name"), Counter()).update(step)
            self._progress.advance()
        return [Step(name, **total) for name, total in totals.items()]

    def fit(self, folds: Sequence[int], filtered: Sequence[str]) -> Iterator[tuple[int, dict[str, Any]]]:
        shards = {f"fit-{index}": {"fold": index, "filtered": filtered} for index in folds}
        for shard, record in self._carry_out(shards):
            yield shard["fold"], record

    def _carry_out(self, shards: Mapping[str, dict[str, Any]]) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
        waiting, attempts = list(shards), Counter[str]()
        at_work: dict[int, tuple[str, IsAlive]] = {}
        while waiting or at_work:
            for slot in range(self._runner.slots):
                if waiting and slot not in at_work:
                    attempts[name := waiting.pop(0)] += 1
                    (self._folder / f"{name}.json").write_text(json.dumps(shards[name]))
                    at_work[slot] = name, self._runner.start(name, slot)
            time.sleep(self._runner.seconds_between_looks)
            for slot, (name, is_alive) in list(at_work.items()):
                alive, file = is_alive(), result_file(self._folder, name)
                # Listing the folder makes a network disk show a file that another machine has just written.
                answered = file in self._folder.iterdir()
                if alive and not answered:
                    continue
                del at_work[slot]
                result = read_state(file) if answered else {"crash": "It may have run out of time or memory."}
                if "error" in result:
                    raise UserError(result["error"])
                if "crash" in result:
                    file.unlink(missing_ok=True)
                    self._give_up_after(attempts[name], name, result["crash"])
                    waiting.append(name)
                else:
                    yield shards[name], result

    def _give_up_after(self, attempts: int, name: str, cause: str) -> None:
        print(f"The shard {name} ended without a result (attempt {attempts}).", file=sys.stderr, flush=True)
        if attempts >= self._plan.recipe.execution.attempts:
            for log in self._folder.glob("logs/*.err"):
                print(log.read_text(errors="replace"), file=sys.stderr)
            raise RuntimeError(f"the shard {name} ended {attempts} times without a result. {cause}")
