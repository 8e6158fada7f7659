"""Who may be counted in a paper. A count is hidden if it is small, or if a small one would follow from it."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

import numpy as np

from ....storage.records import Person, Run
from ...data.targets import show_label
from ...data.visits import by_person
from ...statistics.screening.thresholds import Condition, conditions_of
from ...support.grouping import grouped
from ...workspace import Workspace
from ...workspace.cases import find_condition
from ...workspace.results import target_of
from ..privacy import FEWEST_SHOWN

# Each person's category, by their ID. None is for whoever has none.
Categories = Mapping[str, str | None]
Groups = Mapping[str, Sequence[Person]]


@dataclass(frozen=True)
class Census:
    """The people whom a run analysed, each at the first such visit. `tested` has the IDs of those who were scored."""

    people: Sequence[Person]
    tested: Set[str]
    condition: Condition | None

    def by_label(self, name: str) -> Categories:
        return {one.id: show_label(one.labels[name]) if name in one.labels else None for one in self.people}

    def by_outcome(self) -> Categories:
        """Their class, or their side of the cut-off."""
        if not (condition := self.condition) or condition.target.classes:
            return self.by_label(condition.target.name if condition else "")
        name, cut = condition.target.name, condition.name
        sides = (f"under {cut}", f"{cut} or more") if condition.direction > 0 else (f"over {cut}", f"{cut} or less")
        totals = {one.id: one.labels.get(name) for one in self.people}
        return {
            person: None if total is None else sides[int(condition.cases(np.array(total)))]
            for person, total in totals.items()
        }

    def sides(self) -> Groups:
        """One group, unless some people were never tested."""
        found = grouped(("Test" if one.id in self.tested else "Training", one) for one in self.people)
        return dict(sorted(found.items()))

    def grouped(self, categories: Categories, prefix: str) -> Groups:
        """The people of each category that may be counted, and then all the others together."""
        pooled = self.hidden(categories)
        shown = sorted({*categories.values()} - pooled, key=str)
        members = grouped((categories[one.id], one) for one in self.people)
        groups = {f"{prefix} {own}" if own else f"No {prefix}": members[own] for own in shown}
        others = [one for one in self.people if categories[one.id] in pooled]
        return groups | ({"Others": others} if others else {})

    def hidden(self, categories: Categories, groups: Groups | None = None) -> set[str | None]:
        """The categories that may not be counted among everyone, or in each of the groups.

        Those that are hidden among everyone are hidden in every table, so that no table completes another.
        """
        counts = [Counter(categories[one.id] for one in own) for own in (groups or {"": self.people}).values()]
        rows = {name: np.array([own[name] for own in counts]) for name in set(categories.values())}
        hidden = {name for name, row in rows.items() if _is_small(row)} | (self.hidden(categories) if groups else set())
        # How many have no value can be told elsewhere, so it hides nothing.
        others = sorted(rows.keys() - hidden, key=lambda name: (name is None, rows[name].sum(), name), reverse=True)
        while others and _is_small(np.sum([rows[name] for name in hidden], axis=0)):
            hidden.add(others.pop())
        return hidden

    def may_count_cases(self) -> bool:
        hidden = self.hidden(self.by_outcome(), self.sides()) - {None}
        is_one_class = self.condition and self.condition.target.classes and not self.condition.more
        return self.condition.name not in hidden if self.condition and is_one_class else not hidden


def analysed_in(workspace: Workspace, run: Run) -> set[str]:
    return {one for fold in workspace.runs.folds(run.id) for one in (*fold.train, *fold.validation, *fold.test)}


def take_census(workspace: Workspace, run: Run, case: str | None) -> Census:
    used, corpora = analysed_in(workspace, run), dict.fromkeys((run.scored_corpus_id, run.corpus_id))
    # Someone who is in both corpora was trained on, so the training corpus describes them.
    found = {one.id: one for number in corpora for one in workspace.corpora.people(number) if one.id in used}
    people = [visits[0] for visits in by_person(found.values()).values()]
    # Where nobody has said who is a case, any class serves, since people are grouped by all of them.
    condition = find_condition(workspace, run, case) or next(iter(conditions_of(target_of(run))), None)
    return Census(people, {one for fold in workspace.runs.folds(run.id) for one in fold.test}, condition)


def _is_small(counts: np.ndarray) -> bool:
    return bool(np.any((counts > 0) & (counts < FEWEST_SHOWN)))
