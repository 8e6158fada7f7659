"""Several tasks for each person, side by side in a row: `mood` and `worry`, or `audio_a` and `audio_i`."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from .columns import SOURCES
from .sheets import Cells

_KIND = re.compile(r"(?i)(?<![a-z])(?:text|audio|transcript(?:ion)?|recording|file(?:name)?|path|wav|image)s?(?![a-z])")
# Between a kind of source and its task, in the key of a cell. No heading can hold it.
_OF = "\0"


def keyed(meanings: Mapping[str, str]) -> dict[str, str]:
    """Where a kind of source has several columns, every source's meaning also names its task."""
    sources = {column: meaning for column, meaning in meanings.items() if meaning in SOURCES}
    if len(set(sources.values())) == len(sources):
        return dict(meanings)
    names = {column: task_name(_KIND.sub(" ", column)) for column in sources}
    times = Counter((meaning, names[column]) for column, meaning in sources.items())
    names = {c: name if times[sources[c], name] == 1 else task_name(c) for c, name in names.items()}
    plain = next((task_name(column) for column in sources if not names[column]), "")
    return {**meanings, **{column: f"{sources[column]}{_OF}{name or plain}" for column, name in names.items()}}


def task_name(text: str) -> str:
    """Without commas, since a recipe lists tasks with them."""
    return " ".join(text.lower().replace(",", " ").split()).strip(" _.-:")


def one_for_each_task(rows: Sequence[Cells]) -> list[Cells]:
    """A row that has several tasks becomes a row for each, and all of these keep its labels."""
    spread = []
    for row in rows:
        shared, by_task = {key: cell for key, cell in row.items() if _OF not in key}, {}
        for key in (key for key in row if _OF in key):
            source, _, task = key.partition(_OF)
            by_task.setdefault(f"{row['task']} {task}" if "task" in row else task, {})[source] = row[key]
        spread += [shared | own | {"task": task} for task, own in by_task.items()] or [row]
    return spread
