"""Makes each value of a column, such as a site, a fold: what is learned elsewhere is tested there."""

from collections import Counter
from collections.abc import Collection, Sequence

from ..data.corpus import Label, Participant
from ..data.targets import show_label
from ..data.visits import count_people, in_order, inseparable
from ..recipes.recipe import Recipe
from ..support.errors import UserError, shortlist, unknown


def check_column(recipe: Recipe, names: Collection[str], giving_away: Collection[str]) -> None:
    """`giving_away` are the target, and the labels that follow from it."""
    column = recipe.leave_out or ""
    if recipe.protocol != "cv" or recipe.test_corpus:
        remedy = "do without the test corpus" if recipe.test_corpus else "use the cv protocol"
        raise UserError(f"Leaving one {column} out makes its own folds; {remedy}.")
    if column not in names:
        raise unknown("label", column, names)
    if column in giving_away:
        raise UserError(f"'{column}' is the target or follows from it; leave out a column such as the site.")


def without_a_fold(column: str, people: Sequence[Participant], twins: Collection[Collection[str]]) -> dict[str, str]:
    """Why any have no fold. Someone who moved belongs where most of their visits were, or else the earliest."""
    reasons = {person.id: f"Has no {column} label." for person in people if column not in person.labels}
    values = {person.id: person.labels[column] for person in in_order(people) if column in person.labels}
    ranks = {one: rank for rank, one in enumerate(values)}
    for group in inseparable(values, twins):
        home, _ = Counter(values[one] for one in sorted(group, key=ranks.__getitem__)).most_common(1)[0]
        why = f"Has another {column} than the same person's other recordings, which must all be in one fold."
        reasons |= {one: why for one in group if values[one] != home}
    return reasons


def groups_by(column: str, people: Sequence[Participant]) -> dict[str, list[str]]:
    """The IDs that have each value, in the order of the folds."""
    groups: dict[Label, list[str]] = {}
    for person in people:
        groups.setdefault(person.labels[column], []).append(person.id)
    if len(groups) < 2:
        raise UserError(f"Everyone in this run has the same {column}, so none can be left out; choose another column.")
    return {show_label(value): groups[value] for value in sorted(groups, key=lambda one: (isinstance(one, str), one))}


def describe(column: str, people: Sequence[Participant]) -> str:
    groups = groups_by(column, people)
    listed = shortlist((f"{name} ({count_people(own)})" for name, own in groups.items()), 12)
    return (
        f"Each fold tests the people of one {column}: {listed}. Intervals hold for new people at these, and verdicts "
        f"also allow for how much the {len(groups)} differ. Pooled r, CCC and AUC mix in the differences between them."
    )
