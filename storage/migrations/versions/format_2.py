"""Scorers record their instrument, imports their options, and deletions a mark. Recipes lose `zero_weight`."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa
import yaml
from alembic import op

# Alembic loads this file by its path, so it can have no relative import.
from ablatory.storage.migrations import execute  # pyright: ignore[reportMissingImports]

revision = "2"
down_revision = "1"

_ITEMS = {
    "interest": "Loss of interest",
    "depressed": "Low mood",
    "sleep": "Sleep problems",
    "tired": "Tiredness",
    "appetite": "Appetite problems",
    "failure": "Feeling a failure",
    "concentration": "Poor concentration",
    "moving": "Slowed or restless",
}
# Every scorer of format 1 scored this.
_PHQ8 = {
    "name": "phq8",
    "title": "PHQ-8",
    "measures": "depression",
    "range": [0, 24],
    "answers": ["Not at all", "Several days", "More than half the days", "Nearly every day"],
    "items": [{"key": key, "title": title} for key, title in _ITEMS.items()],
    "bands": {"none or minimal": 0, "mild": 5, "moderate": 10, "moderately severe": 15, "severe": 20},
    "cut_offs": [10, 15],
}


def upgrade() -> None:
    op.add_column("runs", sa.Column("learning", sa.JSON))
    execute("UPDATE scorers SET instrument = :phq8", phq8=json.dumps(_PHQ8))
    # Format 1 showed labels from the import on, and kept no record of it.
    execute(
        "INSERT INTO reveals (corpus, participant, reviewer, what, shown) "
        "SELECT name, participants.id, '', 'labels', min(imported) "
        "FROM participants JOIN corpora ON corpora.id = corpus_id GROUP BY name, participants.id"
    )
    _plan_studies()
    for run, stored, controls in execute("SELECT id, recipe, controls FROM runs").all():
        recipe: Any = json.loads(stored)
        _updated((recipe.get("llm") or {}).get("strategy"))
        change = "UPDATE runs SET recipe = :recipe, controls = :controls WHERE id = :run"
        execute(change, recipe=json.dumps(recipe), controls=_corrected(controls), run=run)
    for file in Path(op.get_bind().engine.url.database or "").parent.glob("plugins/*.preset.yaml"):
        # A preset that cannot be read is reported when plugins are loaded.
        with suppress(yaml.YAMLError, LookupError, TypeError, AttributeError):
            preset = yaml.safe_load(file.read_bytes())
            if _updated(preset["stage"] if preset["kind"] == "prompting strategy" else preset["stage"].get("strategy")):
                text = yaml.safe_dump(preset, sort_keys=False, allow_unicode=True)
                (partial := file.with_suffix(".partial")).write_text(text, encoding="utf-8")
                partial.replace(file)


def _plan_studies() -> None:
    """A study takes in its arms. Of one that was deleted only the gap is left, which gets a number that no run has."""
    for study, refused in execute("SELECT id, refused FROM studies").all():
        rows = execute("SELECT position, name, run_id FROM arms WHERE study_id = :id", id=study)
        left = {position: (name, run) for position, name, run in rows}
        arms = dict(left.get(at, (f"Arm {at + 1}", -1 - at)) for at in range(max(left, default=0) + 1))
        planned = json.dumps(arms | dict.fromkeys(json.loads(refused)))
        execute("UPDATE studies SET arms = :arms WHERE id = :id", arms=planned, id=study)
    op.drop_table("arms")


def _corrected(stored: str) -> str:
    """A run's verdicts against its controls, with Holm's correction."""
    controls, highest = json.loads(stored), 0.0
    gaps = [control["difference"] for control in controls if control["difference"]["p"] is not None]
    for rank, gap in enumerate(sorted(gaps, key=lambda gap: gap["p"])):
        gap["p"] = highest = min(1.0, max(highest, gap["p"] * (len(controls) - rank)))
        gap["verdict"] = gap["verdict"] if highest < 0.05 else "cannot tell"
    return json.dumps(controls)


def _updated(strategy: Any) -> bool:
    """Its prompts were about depression. The item strategy's old defaults would not suit its new questions."""
    if not isinstance(strategy, dict):
        return False
    strategy.setdefault("instrument", "phq8")
    if strategy.pop("zero_weight", None) is not None:
        if strategy.get("threshold") == 0.11:
            del strategy["threshold"]
        if strategy.get("system_prompt", "").endswith("3 or always: nearly every day."):
            del strategy["system_prompt"]
    return True
