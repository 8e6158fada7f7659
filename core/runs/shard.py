"""A shard of a run: some people's features, or one fold. Its process shares the cache, and never opens the database.

`python -m ablatory.core.runs.shard FOLDER NAME` reads the folder's brief, and leaves its result beside it.
"""

import json
import signal
import sys
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from ...storage.cache import Cache
from ...storage.states import write_state
from ..data.corpus import Participant, Recording
from ..experiment.examples import make_examples
from ..experiment.extraction import Extraction
from ..experiment.fitting import fold_record
from ..experiment.plan import make_plan
from ..experiment.progress import Progress
from ..recipes.recipe import Recipe
from ..recipes.registry import Registry
from ..recipes.settings import validate
from ..support.devices import hardware, why_no_gpu
from ..support.errors import UserError, explain, log

BRIEF = "brief.json"


def person_document(person: Participant) -> dict[str, Any]:
    recordings = [recording.to_document() for recording in person.recordings]
    return {own.name: getattr(person, own.name) for own in fields(person)} | {"recordings": recordings}


def result_file(folder: Path, name: str) -> Path:
    return folder / f"{name}.result"


def perform(folder: Path, name: str) -> None:
    # submitit ignores this signal, which would keep a cancelled job alive until Slurm kills it.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    try:
        result = _result(folder, json.loads((folder / f"{name}.json").read_bytes()))
    except UserError as error:
        result = {"error": str(error)}  # Trying again would not help.
    except Exception as error:
        log(error)
        result = {"crash": explain(error)}
    write_state(result_file(folder, name), result)


def _result(folder: Path, shard: dict[str, Any]) -> dict[str, Any]:
    brief, registry = json.loads((folder / BRIEF).read_bytes()), Registry(folder / "plugins")
    people, test_people = (
        [
            Participant(**held | {"recordings": tuple(map(Recording.from_document, held["recordings"]))})
            for held in group
        ]
        for group in brief["people"]
    )
    plan = make_plan(
        validate(Recipe, brief["recipe"], registry), registry, people, test_people, filtered=shard.get("filtered", ())
    )
    if plan.recipe.execution.where == "slurm" and plan.recipe.execution.gpus and (why := why_no_gpu()):
        raise UserError(why)
    extraction = Extraction(Cache(Path(brief["cache"])), Progress(lambda _: None), retry=shard.get("retry", False))
    if "fold" in shard:
        fold = plan.folds[shard["fold"]]
        examples = make_examples(extraction, plan.recipe, plan.people, plan.copies(fold.train))
        return fold_record(plan, fold, examples, registry, lambda *_: None)
    share = [person for person in plan.people if person.id in shard["copies"]]
    make_examples(extraction, plan.recipe, share, {person: count for person, count in shard["copies"].items() if count})
    return {"steps": [asdict(step) for step in extraction.steps], "hardware": "torch" in sys.modules and hardware()}


if __name__ == "__main__":
    perform(Path(sys.argv[1]), sys.argv[2])
