"""Refuses a covariate or a supplied feature that holds the target in another form, whatever it is called."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby

import numpy as np

from ..data.corpus import Label, Participant
from ..data.instrument import Instrument
from ..data.targets import Target, show_label
from ..data.visits import count_people
from ..stages.kinds import Encoder
from ..stages.stacking.covariates import are_categories
from ..support.errors import UserError, shortlist
from ..support.spreadsheets import squash

# Among fewer people, a column can match the target by chance.
_FEWEST_FOR_A_COPY, _FEWEST_PEOPLE = 8, 20
_PEOPLE_A_CATEGORY = 3
_MOST_EXPLAINED = 0.98
# Correlations. A copy may have been rescaled and rounded.
_OF_A_COPY, _SUSPICIOUS = 0.999, 0.95


def giving_away(target: str, names: Collection[str], instruments: Iterable[Instrument]) -> set[str]:
    """The target, and the labels that follow from it or make it up."""
    families = [instrument.family for instrument in instruments]
    families += [{name, f"{name}_severity"} for name in names]
    return {target}.union(*(family for family in families if target in family))


def check_covariates(
    names: Sequence[str], target: Target, people: Sequence[Participant], values: Mapping[str, float]
) -> None:
    """Also refuses one that cannot be learned."""
    columns = {name: {p.id: p.labels[name] for p in people if name in p.labels and p.id in values} for name in names}
    for name, column in columns.items():
        own, labels, having = [*column.values()], [values[person] for person in column], count_people(column)
        if are_categories(own, having) and len(distinct := sorted(set(map(show_label, own)))) > max(2, having // 2):
            raise UserError(
                f"The covariate '{name}' has {len(distinct)} different values ({shortlist(distinct, 4)}), too many to "
                "be categories; leave it out, or correct the entries that are not numbers."
            )
        # A few categories may each hold only one class, in any order.
        sorts = len(set(zip(own, labels, strict=True))) == len(set(own)) <= having / _PEOPLE_A_CATEGORY
        decides = _recodes(labels, own) or (sorts and len(set(labels)) > 1 if target.classes else _recodes(own, labels))
        if having >= _FEWEST_PEOPLE and decides:
            raise UserError(f"The covariate '{name}' gives the target '{target.name}' away; leave it out.")
    numbers = {name: own for name, own in columns.items() if not _has_text(own.values())}
    for group in (*([name] for name in numbers), list(numbers)) if numbers and not target.classes else ():
        if _add_up([numbers[name] for name in group], values):
            raise UserError(
                f"The target '{target.name}' can be worked out from {shortlist(group)}; choose other covariates."
            )


def check_features(
    encoder: Encoder,
    people: Sequence[Participant],
    target: str,
    giveaways: Collection[str],
    known: Collection[Instrument],
) -> list[str]:
    """Features that the user supplied were not made blind to the labels. Gives warnings of near copies."""
    names, remedy = encoder.feature_names(), "take it out of the table, or have the encoder ignore it"
    stems = {*giveaways, *(name for one in known if one.name in giveaways for name in (one.title, *one.columns))}
    spellings = {squash(stem + ending) for stem in stems for ending in ("", "score", "total", "binary")}
    if named := [name for name in names if squash(name) in spellings]:
        raise UserError(f"The feature '{named[0]}' would give the target '{target}' away; {remedy}.")
    features, warnings = np.array([encoder.fetch(person).mean(axis=0) for person in people]), []
    for label in sorted(giveaways, key=lambda name: (name != target, name)):
        having = {person.id: person.labels[label] for person in people if label in person.labels}
        if count_people(having) < _FEWEST_FOR_A_COPY:
            continue
        columns, values = features[[person.id in having for person in people]].T, np.array([*having.values()])
        likeness = np.array([_likeness(column, values) for column in columns])
        if likeness.max() >= _OF_A_COPY:
            what = f"the target '{target}'" if label == target else f"'{label}', which gives '{target}' away"
            raise UserError(f"The feature '{names[int(likeness.argmax())]}' is a copy of {what}; {remedy}.")
        if label == target and (near := [names[at] for at in np.flatnonzero(likeness >= _SUSPICIOUS).tolist()]):
            warnings.append(f"These features follow {target} so closely that they may come from it: {shortlist(near)}.")
    return warnings


def _likeness(feature: np.ndarray, label: np.ndarray) -> float:
    """The size of their correlation, or 1 where the feature recodes the label."""
    feature, label = feature[np.isfinite(feature)], label[np.isfinite(feature)]
    numbers = np.unique(label, return_inverse=True)[1] if label.dtype.kind == "U" else label.astype(float)
    if len(label) < _FEWEST_FOR_A_COPY or not np.ptp(feature) or not np.ptp(numbers):
        return 0.0
    # Among many features, some set three people apart by chance.
    if _recodes(feature.tolist(), label.tolist(), fewest_apart=4):
        return 1.0
    return abs(float(np.corrcoef(feature, numbers)[0, 1]))


def _recodes(column: Sequence[Label], source: Sequence[Label], fewest_apart: int = 3) -> bool:
    """Whether the column renames the source's values, or cuts them into bands."""
    pairs, sizes, few = set(zip(source, column, strict=True)), Counter(column), len(column) / _PEOPLE_A_CATEGORY
    if len(column) < _FEWEST_PEOPLE or len(sizes) < 2 or len(pairs) > len(set(source)):
        return False
    if len(sizes) == len(pairs) <= few:
        return True
    # One or two people can lie beyond all others by chance.
    if _has_text(source) or len(column) - max(sizes.values()) < fewest_apart:
        return False
    bands = [value for value, _ in groupby(value for _, value in sorted(pairs))]
    # Bands of one person never overlap, so they count only in their order.
    in_order = not _has_text(bands) and bands in (sorted(bands), sorted(bands, reverse=True))
    return len(bands) == len(sizes) and (len(bands) <= few or in_order)


def _has_text(values: Iterable[Label]) -> bool:
    return any(isinstance(value, str) for value in values)


def _add_up(columns: Sequence[Mapping[str, Label]], values: Mapping[str, float]) -> bool:
    """Whether the target is all but a weighted sum of the columns, as a total is of its items."""
    known = [person for person in values if all(person in column for column in columns)]
    labels = np.array([values[person] for person in known])
    if count_people(known) < _FEWEST_PEOPLE + len(columns) or not np.ptp(labels):
        return False
    rows = np.array([[1, *(column[person] for column in columns)] for person in known], dtype=float)
    left = labels - rows @ np.linalg.lstsq(rows, labels)[0]
    return bool(left @ left / (len(known) - rows.shape[1]) < (1 - _MOST_EXPLAINED) * labels.var(ddof=1))
