"""The table of what the people were like, in all and in groups."""

from collections.abc import Collection, Iterator

import numpy as np

from ...data.targets import label_names
from ...support.errors import listed
from ...workspace.account import Account
from .. import wording
from ..privacy import FEWEST_SHOWN, is_prose
from ..tables import Table
from .census import Categories, Census, Groups

MOST_CATEGORIES = 10
_HIDDEN = "–"
Rows = Iterator[list[str]]


def characteristics(
    title: str, census: Census, groups: Groups, account: Account, target: str, site: str, without: Collection[str] = ()
) -> Table:
    """`without` names the labels that are left out, since the groups or another table already count them."""
    groups = groups if 1 < len(groups) <= MOST_CATEGORIES else {}
    columns, condition = {"All": census.people, **groups}, census.condition
    rows = [["", *columns], ["People", *(str(len(own)) for own in columns.values())]]
    # A label such as `depressed` cuts the outcome elsewhere, and the people between the two cuts could be few.
    unwanted = {name for own in account.instruments for name in own.item_labels}
    kin = {name for own in account.instruments if target in own.family for name in own.family}
    withheld = []
    for name in label_names(one.labels for one in census.people):
        values = {one.labels[name] for one in census.people if name in one.labels}
        is_flag, instrument = all(isinstance(value, bool) for value in values), account.instrument(name)
        if name != target and (name in unwanted or name in without or (name in kin and is_flag)):
            continue
        is_class = name == site or (name == target and bool(condition and condition.target.classes))
        is_number = not is_class and not any(isinstance(value, bool | str) for value in values)
        heading, described = instrument.title if instrument else name, []
        if is_number and (instrument or len(values) > 2):
            if instrument or name in (target, "age") or not _is_code(name, census):
                described = [*_of_numbers(heading, name, census, groups)]
        elif name != target and (is_class or not any(is_prose(str(value)) for value in values)):
            described = [*_of_categories(heading, census.by_label(name), census, groups)]
        if name == target and target not in without:
            described += _of_categories(heading, census.by_outcome() if condition else {}, census, groups)
        rows, withheld = rows + described, withheld + [name] * (not described and name != target)
    note = [
        f"To protect the people, no count under {FEWEST_SHOWN} is given, nor any from which one would follow.",
        f"Left out, since they could hold someone's words or identify them: {listed(withheld)}." if withheld else "",
    ]
    return Table(title, rows, " ".join(note))


def _is_code(name: str, census: Census) -> bool:
    """Whole numbers that differ for nearly everyone, as those of medical records do."""
    values = np.array([one.labels[name] for one in census.people if name in one.labels], dtype=float)
    return len(set(values)) > 0.8 * len(values) and not (values % 1).any()


def _of_numbers(title: str, name: str, census: Census, groups: Groups) -> Rows:
    has_it: Categories = {one.id: "known" if name in one.labels else None for one in census.people}
    columns = (census.people, *groups.values())
    values = [np.array([one.labels[name] for one in own if name in one.labels], dtype=float) for own in columns]
    if len(values[0]) < FEWEST_SHOWN:
        return
    # The other groups' means would give away that of a group in which few have a value.
    shown = len(values) if all(len(own) >= FEWEST_SHOWN or not len(own) for own in values) else 1
    for kind, summary in (("mean (SD)", _mean), ("median (IQR)", _median)):
        figures = (summary(own) if at < shown and len(own) else _HIDDEN for at, own in enumerate(values))
        yield [f"{title}, {kind}", *figures]
    if missing := len(census.people) - len(values[0]):
        cells = [str(len(people) - len(own)) for people, own in zip(columns, values, strict=True)]
        if census.hidden(has_it, groups):
            cells = [str(missing) if missing >= FEWEST_SHOWN else f"< {FEWEST_SHOWN}", *[_HIDDEN] * len(groups)]
        yield [f"{title}, missing", *cells]


def _of_categories(title: str, categories: Categories, census: Census, groups: Groups) -> Rows:
    """No rows where most values are rare, or very many are common."""
    if not categories:
        return
    pooled, hidden = census.hidden(categories), census.hidden(categories, groups)
    common = sorted({*categories.values()} - pooled, key=lambda own: (own is None, own))
    if not any(common) or len(common) > MOST_CATEGORIES:
        return

    def cells(names: Collection[str | None], is_split: bool) -> list[str]:
        columns = (census.people, *groups.values()) if is_split else [census.people]
        sizes = ((sum(categories[one.id] in names for one in own), len(own)) for own in columns)
        return [f"{some} ({some / all_:.0%})" for some, all_ in sizes] + [_HIDDEN] * (0 if is_split else len(groups))

    for name in common:
        yield [f"{title}: {name}" if name else f"{title}, missing", *cells([name], name not in hidden)]
    if pooled:
        yield [f"{title}: other{' or missing' * (None in pooled)}", *cells(pooled, pooled == hidden)]


def _mean(values: np.ndarray) -> str:
    return f"{wording.figure(values.mean())} ({wording.figure(values.std(ddof=1))})"


def _median(values: np.ndarray) -> str:
    return "{:g} ({:g} to {:g})".format(*np.percentile(values, [50, 25, 75]).round(2))
