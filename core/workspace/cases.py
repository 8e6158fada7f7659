"""Who counts as a case, and in which order classes stand. Where their names do not say, the user does, once."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...storage.records import ClassMeaning, Run
from ..data.targets import Target
from ..statistics.screening.thresholds import Condition, conditions_of
from ..support.errors import UserError, unknown
from . import Workspace
from .account import account_of
from .results import target_of

# A cut-off, a class, or several classes in a list or with commas between them.
Case = str | float | Sequence[str] | None
_WELL = re.compile(
    r"0|no|false|none|negative|absent|normal|well|hc|nc|cn|(healthy|cognitively.normal).*|(control|kontroll)[eos]?"
    r"|(un|non|not|no|without)[ _-]?(impair|depress|dement|affected|mci$|ad$|case|patient|clinical).*"
    r"|nein|non|não|nee|nej|nie|нет|否|いいえ|gesund|sano|sain|正常|健康|对照",
    re.IGNORECASE,
)
_MILDEST = re.compile(r"(mild|mci|subjective|scd|early)\b.*", re.IGNORECASE)


def meaning_of(workspace: Workspace, run: Run) -> ClassMeaning:
    """What the user said of these classes. Or else, if some are named as being well, all the others are cases."""
    target, corpus = target_of(run), workspace.corpora.names()[run.corpus_id]
    names = target.group_names if target.classes else []
    said = workspace.corpora.one(ClassMeaning, corpus=corpus, label=target.name)
    if said and set(names) <= set(said.order):
        order, cases = ([name for name in own if name in names] for own in (said.order, said.cases))
        return replace(said, order=order, cases=cases if len(cases) < len(order) else [])
    well, others = ([name for name in names if bool(_WELL.fullmatch(name)) == side] for side in (True, False))
    others.sort(key=lambda name: not _MILDEST.fullmatch(name))
    return ClassMeaning(corpus=corpus, label=target.name, order=[*well, *others], cases=others if well else [])


def keep_meaning(workspace: Workspace, run: Run, case: Case, order: Sequence[str] | str = ()) -> None:
    """For every run of this label in this corpus. Without an `order`, the cases come last."""
    target, known = target_of(run), meaning_of(workspace, run)
    if not target.classes:
        raise UserError(f"{target.name} is a number, so it has no classes to put in order.")
    cases = _named(target, case) if case else known.cases
    ordered = _named(target, order) if order else sorted(known.order, key=cases.__contains__)
    if missing := [name for name in known.order if name not in ordered]:
        raise UserError(f"The order leaves out {', '.join(missing)}; name every class, from the best off to the worst.")
    if cases:
        _of_classes(target, cases)
    workspace.corpora.save(replace(known, order=ordered, cases=[name for name in ordered if name in cases]))


def find_condition(workspace: Workspace, run: Run, case: Case = None) -> Condition | None:
    """By default the usual one. None for a number without a cut-off, and for classes of which nobody has said."""
    target, is_given = target_of(run), case not in (None, "")
    if target.classes:
        names = _named(target, case) if is_given else meaning_of(workspace, run).cases
        return _of_classes(target, names) if names else None
    cut_offs = {one.name: one for one in conditions_of(target)}
    if not is_given:
        return cut_offs.get(account_of(run).case or "") or next(iter(cut_offs.values()), None)
    if not cut_offs:
        raise UserError(f"{target.name} has no classes and no cut-off, so nobody is a case; leave the case out.")
    if not (found := cut_offs.get(str(case).removesuffix(".0"))):
        raise unknown("cut-off", str(case), cut_offs)
    return found


def offered_conditions(workspace: Workspace, run: Run) -> dict[str, str]:
    """The title of each by its name: every cut-off, or every class and every class with those that are worse."""
    target, meaning = target_of(run), meaning_of(workspace, run)
    groups = [meaning.cases, *(meaning.order[at:] for at in range(1, len(meaning.order)))] if meaning.cases else []
    return {one.name: one.title for one in (*(_of_classes(target, own) for own in groups), *conditions_of(target))}


def _of_classes(target: Target, names: Sequence[str]) -> Condition:
    if len(names) == len(target.classes):
        raise UserError(f"Everyone would be a case; leave out at least one class of {target.name}.")
    first, *more = sorted(map(target.group_names.index, names))
    return Condition(target, first, tuple(more))


def _named(target: Target, given: Case) -> list[str]:
    if isinstance(given, bool):
        given = "yes" if given else "no"
    if not isinstance(given, list | tuple):
        given = [whole] if (whole := str(given)) in target.group_names else whole.split(",")
    names = [name if name in target.group_names else str(name).strip().removesuffix(".0") for name in given]
    for name in names:
        if name not in target.group_names:
            raise unknown("class", name, target.group_names)
    return [*dict.fromkeys(names)]
