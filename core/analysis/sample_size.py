"""How small a difference from a run its corpus could detect."""

from dataclasses import dataclass, replace

from ...storage.records import Run
from ..statistics.differences import FEWEST_PEOPLE, why_unpaired
from ..statistics.power import Design, smallest_difference, spread_between, spread_from_a_rival
from ..support.errors import UserError, unknown
from ..workspace import Workspace
from ..workspace.results import load_predictions

_RIVALS = {
    "A model of another kind": 0.5,
    "A similar model": 0.8,
    "A small change to this model": 0.95,
}
_MORE_PEOPLE, _MORE_REPEATS = (2, 4), 5


@dataclass(frozen=True)
class Rival:
    """`differences` has the smallest for each design. `likeness` is the assumed correlation, unless measured."""

    name: str
    likeness: float | None
    differences: list[float | None]


@dataclass(frozen=True)
class Detectable:
    """The smallest true differences in `metric` that get a verdict 80% of the time. The run's design comes first."""

    metric: str
    designs: list[Design]
    rivals: list[Rival]


def detectable(workspace: Workspace, run: Run, metric: str | None, against: Run | None) -> Detectable:
    for one in filter(None, (run, against)):
        if not one.metrics:
            raise UserError(
                f"Run {one.id} has no metrics, so nothing can differ from it; choose a run that was scored."
            )
    own = load_predictions(workspace, run).scored()
    if (metric := (metric or own.target.primary_metric).lower()) not in (run.metrics or {}):
        raise unknown("metric", metric, run.metrics or {})
    if own.person_count < FEWEST_PEOPLE:
        raise UserError(f"Fewer than {FEWEST_PEOPLE} people cannot show any difference; use a larger corpus.")
    other = load_predictions(workspace, against).scored() if against else own
    if against:
        if reason := why_unpaired(own, other):
            raise UserError(f"Runs {run.id} and {against.id} cannot be compared. {reason}")
        spreads = [(f"{against.name} (run {against.id})", None, spread_between(own, other, metric))]
    else:
        spreads = [(name, alike, spread_from_a_rival(own, metric, alike)) for name, alike in _RIVALS.items()]
    designs = [design := Design.of(own, other)]
    if design.folds > 1 and not design.by_group and design.repeats < _MORE_REPEATS:
        designs.append(replace(design, repeats=_MORE_REPEATS))
    designs += [replace(designs[-1], people=design.people * times) for times in _MORE_PEOPLE]
    rivals = [
        Rival(name, alike, [smallest_difference(metric, spread, one) for one in designs])
        for name, alike, spread in spreads
    ]
    return Detectable(metric, designs, rivals)
