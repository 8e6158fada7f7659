"""What a run says of itself. It is written as the run is fitted, so that no later change to a plugin can alter it."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel

from ...storage.records import Run
from ..data.corpus import Label
from ..data.instrument import Instrument
from ..data.targets import Target, label_names
from ..stages.kinds import CorpusFormat
from ..stages.model import PublishedFigures
from ..statistics.screening.thresholds import usual_cut_off
from . import Workspace

NEVER_STORED = "The release that made it did not store"
# Only a language model reads these.
_WORDING = {"items": {"__all__": {"asks", "cues", "denials"}}}


class StageAccount(BaseModel):
    kind: str
    name: str
    version: int
    options: dict[str, Any]
    description: str


class Account(BaseModel):
    """Releases before 0.3.0 stored none, so their runs have an empty one.

    `instruments` are those of the corpus's labels, `case` names the usual cut-off, and `citations` are by format.
    `fitting` and `filled_in` are sentences. `protocol` and `figures` are those of the model's own paper.
    """

    is_stored: bool = False
    instruments: list[Instrument] = []
    outcome: str = ""
    case: str | None = None
    citations: dict[str, str] = {}
    stages: list[StageAccount] = []
    reads: Literal["speech", "text"] | None = None
    is_network: bool = False
    fitting: list[str] = []
    filled_in: list[str] = []
    protocol: str | None = None
    figures: list[PublishedFigures] = []

    def instrument(self, label: str) -> Instrument | None:
        return next((one for one in self.instruments if one.name == label), None)


def account_of(run: Run) -> Account:
    return Account.model_validate(run.provenance.get("account", {}))


def account_of_data(workspace: Workspace, corpora: Sequence[int], target: Target) -> dict[str, Any]:
    """The part of an account that another tool's predictions have too."""
    registry = workspace.registry
    labels = [person.labels for person in workspace.corpora.people(corpora[0])]
    names = label_names(labels)
    instruments = {
        name: one.as_cut_in(labels) for name, one in registry.instruments.items() if one.ranges.keys() & names
    }
    formats = {corpus.format for corpus in map(workspace.corpora.get, corpora) if corpus}
    usual = usual_cut_off(target, instruments.get(target.name))
    return {
        "is_stored": True,
        "instruments": [one.model_dump(mode="json", exclude=_WORDING) for one in instruments.values()],
        "outcome": _outcome(target, instruments, labels),
        "case": usual and usual.name,
        "citations": {name: own.citation for name, own in registry.named(CorpusFormat).items() if name in formats},
    }


def _outcome(target: Target, instruments: Mapping[str, Instrument], labels: Sequence[Mapping[str, Label]]) -> str:
    name = target.name
    if own := instruments.get(name):
        low, high = own.range
        return (
            f"The outcome {name} is the total of the {own.title}, from {low:g} to {high:g}, on which {own.worse} "
            f"totals mean more {own.measures}."
        )
    for one in (one for one in instruments.values() if name in one.family and one.cut_offs):
        both = [(row[name], one.is_case(float(row[one.name]))) for row in labels if name in row and one.name in row]
        if both and all(label is is_case for label, is_case in both):
            cut = f"{one.cut_offs[0]:g} or {'more' if one.worse == 'higher' else 'less'}"
            return f"The outcome {name} is yes where the total of the {one.title} is {cut}, and no where it is not."
    kind = f"{len(target.classes)} classes" if target.classes else "numbers"
    return f"The outcome {name} is a column of the corpus that holds {kind}."
