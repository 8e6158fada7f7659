"""The few plain sentences and the one picture that open a run's page, a comparison, a command's output and a paper."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..analysis.comparison import Comparison, Entry, as_studies_judge
from ..stages.views import COLOURS
from ..statistics.metrics import LOWER_IS_BETTER, TITLES, is_better
from ..statistics.screening import IDEALS
from ..support.errors import listed
from ..workspace import Workspace
from ..workspace.account import NEVER_STORED, account_of
from ..workspace.results import Run, division_of, target_of
from . import wording

_CHANCE = {"r": 0, "auc": 0.5}
_MUCH, _SOME = 1 / 3, 0.1
_FEW_PEOPLE, _MOST_NAMED, _BAR_WIDTH = 50, 3, 30
_COVARIATES = "covariates alone"
_SUBJECTS = {"speech": "speech", "text": "the text", None: "the model"}
Control = Mapping[str, Any]


@dataclass(frozen=True)
class Answer:
    """`dots` are the picture: each has a name, a figure with its interval, and a colour."""

    sentences: list[str]
    axis: str
    dots: list[tuple[str, Mapping[str, Any], str]]

    def lines(self) -> list[str]:
        """For a terminal, where the picture is a bar for each figure."""
        longest = max((abs(own["value"]) for _, own, _ in self.dots), default=0) or 1
        width = max((len(name) for name, *_ in self.dots), default=0)
        bars = []
        for name, own, _ in self.dots:
            bar = "#" * round(_BAR_WIDTH * abs(own["value"]) / longest)
            bars.append(f"  {name:{width}}  {bar:{_BAR_WIDTH}}  {wording.interval(own)}")
        return [" ".join(self.sentences), "", self.axis, *bars, ""]


def of_run(run: Run, *, synthetic: bool) -> Answer:
    sentences = [*_how_well(run), _obstacle(run, synthetic)]
    return _with_picture(sentences, target_of(run).primary_metric, {"This run": run}, run)


def of_comparison(workspace: Workspace, comparison: Comparison) -> Answer:
    entry = leading(comparison)
    run = as_studies_judge(workspace, entry.run)
    if len(comparison.entries) == 1:
        return of_run(run, synthetic=comparison.synthetic)
    first, second = _how_well(run, _adds_in(comparison))
    first = f"In “{entry.name}”, {first[0].lower()}{first[1:]}"
    last = second if _matters(run) or run.recipe.get("covariates") else _obstacle(run, comparison.synthetic) or second
    runs = {wording.label(one): one.run for one in comparison.scored}
    return _with_picture([first, last, _contrast(comparison)], comparison.metric, runs, run)


def leading(comparison: Comparison) -> Entry:
    """The run to speak of. Only a verdict moves it from the reference, so that it is not merely the luckiest."""
    better = sorted((-abs(gap.value or 0), e.run.id) for e, gap in comparison.tested if gap.verdict == "better")
    order = [number for _, number in better] + [entry.run.id for entry in comparison.scored]

    def claim(entry: Entry) -> tuple[bool, bool, int]:
        return _is_covariates(entry.run), not _beats_guessing(entry.run), order.index(entry.run.id)

    return min(comparison.scored, key=claim)


def outcome(run: Run) -> str:
    instrument = account_of(run).instrument(run.target["name"])
    return f"the {instrument.title}" if instrument else f"“{run.target['name']}”"


def _how_well(run: Run, adds: bool | None = None) -> tuple[str, str]:
    """How well against guessing, and then against the strongest confound. Whatever it does not beat comes first."""
    confound, covariates = _confound(run), run.recipe.get("covariates") or []
    figures = f"{_figure(run, run.metrics)}, against {_figure(run, run.guessing, short=True)} for guessing"
    joined = f" with {listed(covariates)}" if covariates and not _is_covariates(run) else ""
    name, subject = outcome(run), "the other tool" if run.is_imported else _SUBJECTS[account_of(run).reads]
    opening = subject.capitalize()
    first = f"{opening}{joined} predicts {name} {figures}."
    if not _beats_guessing(run):
        first = f"{opening}{joined} is not clearly better than guessing at predicting {name}, which it does {figures}."
    if not confound:
        is_earlier = not (account_of(run).is_stored or run.is_imported)
        return first, f"{NEVER_STORED} its strongest confound, such as age." * is_earlier
    about, alone = confound["confound"], _figure(run, confound["metrics"])
    strongest = about["name"]
    if adds is None:
        of_covariates = (one for one in run.controls if one.get("role") == _COVARIATES)
        adds = about["adds"] and all(_verdict(one) == "better" for one in of_covariates)
    if (_matters(run) or joined) and not adds and not _is_covariates(run):
        held = listed(dict.fromkeys([*[strongest] * _matters(run), *covariates]))
        lead = f"As far as {run.people} people can show, {subject} adds nothing to {held}"
        if not _beats_guessing(run):
            lead += ", and is not clearly better than guessing"
        rival = f", while {strongest} alone does so {alone}" * _matters(run)
        return f"{lead}.", f"It predicts {name}{joined and f',{joined},'} {figures}{rival}."
    if not _matters(run):
        return first, f"No confound that was checked clearly predicts it; the strongest is {strongest}."
    if not _beats_guessing(run) or _is_covariates(run):
        return first, f"The strongest confound is {strongest}, which alone predicts it {alone}."
    share = "Much" if about["explain"] >= _MUCH else "Some" if about["explain"] >= _SOME else "Little"
    others = [one for one in covariates if one != strongest]
    source = f"{listed(others)}, and from {strongest}" if others else strongest
    return first, f"{share} of that follows from {source}, which alone predicts it {alone}."


def _obstacle(run: Run, synthetic: bool) -> str:
    """The gravest one that is left."""
    metric = target_of(run).association_metric
    rivals = [one for one in run.controls[1:] if "confound" not in one and one["difference"]["value"] is not None]
    if mark := _mark(run, synthetic):
        return mark
    if not _beats_guessing(run):
        if not _is_above_chance(run.metrics, metric):
            return ""
        found = f"{TITLES[metric]} {wording.interval((run.metrics or {})[metric])}"
        return f"Its predictions do go with the truth, at {found}, which is an easier test to pass."
    if unbeaten := [one["name"] for one in rivals if _verdict(one) != "better"]:
        return f"It is not clearly better than the simple control{'s' * (len(unbeaten) > 1)} {listed(unbeaten)}."
    if (run.people or 0) < _FEW_PEOPLE:
        return f"Only {run.people} people were scored, so the figure could be well off."
    return ""


def _mark(run: Run, synthetic: bool) -> str:
    unchecked = "Its predictions could not be checked for leaks, and were not set against confounds."
    marks = {wording.SYNTHETIC: synthetic, unchecked: run.is_imported, wording.SCORED_EARLIER: division_of(run).earlier}
    return next((mark for mark, applies in marks.items() if applies), "")


def _contrast(comparison: Comparison) -> str:
    reference, metric = f"“{comparison.entries[0].name}”", TITLES[comparison.metric]
    if not comparison.tested:
        return "No run could be tested against the reference."
    said = []
    for verdict in ("better", "worse"):
        if names := [f"“{entry.name}”" for entry, gap in comparison.tested if gap.verdict == verdict]:
            who = listed(names) if len(names) <= _MOST_NAMED else wording.count(len(names), "run")
            said.append(f"{who} {'does' if len(names) == 1 else 'do'} {verdict}")
    if not said:
        nor = ", and none beats guessing" * (not any(_beats_guessing(entry.run) for entry in comparison.scored))
        return f"By {metric}, no run differs clearly from {reference}{nor}."
    rest = sum(gap.verdict == "cannot tell" for _, gap in comparison.tested)
    unclear = f", and {wording.count(rest, 'other')} cannot be told from it" * bool(rest)
    return f"By {metric}, {' and '.join(said)} than {reference}{unclear}."


def _with_picture(sentences: Sequence[str], metric: str, runs: Mapping[str, Run], about: Run) -> Answer:
    rows = [(name, run.metrics, COLOURS[0]) for name, run in runs.items()]
    rows += [(one["name"].capitalize(), one["metrics"], COLOURS[1]) for one in filter(None, [_confound(about)])]
    rows.append(("Guessing", about.guessing, wording.GREY))
    dots = [(name, own[metric], colour) for name, own, colour in rows if own and metric in own]
    better = "lower" if metric in LOWER_IS_BETTER else "higher"
    best = f"best at {IDEALS[metric]:g}" if metric in IDEALS else f"{better} is better"
    axis = f"{TITLES[metric]} ({best}), 95% intervals"
    return Answer([*filter(None, sentences)], axis, [dot for dot in dots if dot[1]["low"] is not None])


def _figure(run: Run, metrics: Mapping[str, Any] | None, *, short: bool = False) -> str:
    target = target_of(run)
    value = (metrics or {})[target.primary_metric]["value"]
    if target.classes:
        return wording.percent(value) if short else f"with a balanced accuracy of {wording.percent(value)}"
    number = f"{value:.1f}" if value >= 1 else f"{value:.2g}"
    return number if short else f"to within {number}{' points' * bool(target.ends)} on average"


def _confound(run: Run) -> Control | None:
    return next((one for one in run.controls if "confound" in one), None)


def _matters(run: Run) -> bool:
    """Whether its strongest confound predicts the target at all."""
    confound = _confound(run)
    return bool(confound and _is_above_chance(confound["metrics"], target_of(run).association_metric))


def _is_above_chance(metrics: Mapping[str, Any] | None, metric: str) -> bool:
    low = (metrics or {}).get(metric, {}).get("low")
    return low is not None and is_better(metric, low, _CHANCE[metric])


def _adds_in(comparison: Comparison) -> bool | None:
    """Where the reference is the covariates alone, the comparison's own verdicts say whether speech adds to them."""
    if not (comparison.tested and _is_covariates(comparison.entries[0].run)):
        return None
    return any(gap.verdict == "better" for _, gap in comparison.tested)


def _verdict(control: Control) -> str:
    return control["difference"]["verdict"]


def _beats_guessing(run: Run) -> bool:
    return bool(run.controls) and _verdict(run.controls[0]) == "better"


def _is_covariates(run: Run) -> bool:
    return run.recipe.get("role") == _COVARIATES
