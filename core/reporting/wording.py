"""How figures are put into words, on the command line and in the dashboard alike."""

import textwrap
import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

from ...storage.records import UNCHECKED, Study
from ..analysis.comparison import Comparison, Entry
from ..analysis.predicting import Prediction
from ..data.instrument import Instrument
from ..data.targets import show_label
from ..data.visits import count_people, count_visits, headcount
from ..runs.erasure import Erased, Holdings
from ..stages.assessment import Finding
from ..stages.views import COLOURS
from ..statistics.differences import Difference
from ..statistics.metrics import LOWER_IS_BETTER, TITLES, Estimate, is_better
from ..statistics.screening import IDEALS
from ..support.grouping import grouped
from ..support.yaml_text import to_yaml
from ..workspace.results import Run, division_of, target_of
from .privacy import shareable

SYNTHETIC = "The data are synthetic, so these results say nothing about real people."
SCORED_EARLIER = (
    "An earlier release scored this, with intervals that are too narrow, and an r and AUC that run low. Launch it "
    "again before you report it."
)
_LONGEST_LABEL = 120
_SECONDS_OF_PATIENCE = 20
GREY = "#8892a0"
VERDICT_COLOURS = {"better": COLOURS[0], "worse": COLOURS[5], "cannot tell": GREY}


def figure(value: float | None) -> str:
    return "–" if value is None else f"{round(value, 2) + 0:.2f}"


def interval(estimate: Mapping[str, Any] | None) -> str:
    if not estimate or estimate["value"] is None:
        return "undefined"
    return f"{figure(estimate['value'])} ({figure(estimate['low'])} to {figure(estimate['high'])})"


def p_value(p: float | None) -> str:
    return "–" if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


def verdict(gap: Difference | Mapping[str, Any]) -> str:
    document = gap.to_document() if isinstance(gap, Difference) else gap
    return "not paired" if document["value"] is None else str(document["verdict"])


def standing(comparison: Comparison, entry: Entry) -> str:
    """What stands in the column of verdicts."""
    if not entry.predictions:
        return "no metrics" if entry.run.status == "finished" else entry.run.status
    if entry.same_as:
        return "duplicate"
    tested = verdict(entry.difference) if entry.difference else "withheld"
    return "reference" if entry is comparison.reference else tested


def drawable(text: str, is_drawable: Callable[[str], object]) -> str:
    """With an ellipsis for each stretch that a font lacks."""
    return "".join("".join(part) if has else "…" for has, part in groupby(text, lambda one: bool(is_drawable(one))))


def label(entry: Entry, is_drawable: Callable[[str], object] = bool) -> str:
    """A run's name where room or characters are short. If any of it has to go, the run's number says which it is."""
    name = " ".join(entry.name.split())
    kept = drawable(name, is_drawable)
    kept = kept if len(kept) <= _LONGEST_LABEL else f"{kept[:_LONGEST_LABEL]}…"
    return name if kept == name else f"run {entry.run.id}: {kept}".removesuffix(": …")


def wrapped(text: str, letters: int) -> str:
    """Chinese characters are twice as wide as letters."""
    return textwrap.fill(text, letters // 2 if max(text, default="") > "\u2e7f" else letters)


def judged_by(metric: str) -> str:
    return f"{TITLES[metric]} (distance from {IDEALS[metric]:g})" if metric in IDEALS else TITLES[metric]


def difference_axis(comparison: Comparison, reference: str) -> str:
    better = "left" if comparison.metric in LOWER_IS_BETTER else "right"
    mark = ", on synthetic data" * comparison.synthetic
    return f"{judged_by(comparison.metric)} difference from {reference}{mark} ({better} is better)"


def correction(comparisons: int) -> str:
    return f"Verdicts and their p-values and intervals are corrected for {count(comparisons, 'comparison')} (Holm)."


def caveats(comparison: Comparison) -> list[str]:
    """Why any run has no verdict of its own."""
    said = [comparison.withheld] if comparison.withheld else []
    said += comparison.clinical_notes
    if earlier := [entry.name for entry in comparison.scored if division_of(entry.run).earlier]:
        said.append(f"{', '.join(earlier)}: {SCORED_EARLIER}")
    said += [f"{arm} is left out. {reason}" for arm, reason in comparison.absent.items()]
    for entry in comparison.entries:
        if entry.same_as:
            said.append(f"{entry.name} is identical to {entry.same_as}, so it is not counted as another comparison.")
        elif entry.difference and entry.difference.reason:
            said.append(f"{entry.name} has no verdict. {entry.difference.reason}")
    if any(entry.run.target["name"] != comparison.targets[0] for entry, _ in comparison.tested):
        said.append(
            f"The targets differ ({', '.join(comparison.targets)}), so verdicts are by {TITLES[comparison.metric]}, "
            "which means the same on every scale, and on the people who were scored on both."
        )
    return [*said, *filter(None, [comparison.effects_withheld])]


def reconciled(pairs: Iterable[tuple[str, Estimate, Estimate, str]]) -> list[str]:
    """Why verdicts and the intervals beside them may seem to disagree. A pair is a name, two figures and a verdict."""
    overlapping, apart = [], []
    for name, one, other, said in pairs:
        if (ends := [end for own in (one, other) for end in (own["low"], own["high"]) if end is not None])[3:]:
            overlaps = ends[0] <= ends[3] and ends[2] <= ends[1]
            if overlaps == (said != "cannot tell"):
                (overlapping if overlaps else apart).append(name)
    reasons = (
        (overlapping, "overlap, yet there is a verdict, since the test compares the two on the same people"),
        (apart, "do not overlap, yet there is no verdict, since the test also allows for the folds and the correction"),
    )
    return [f"For {', '.join(names)} the intervals {reason}." for names, reason in reasons if names]


def beside_the_verdicts(comparison: Comparison) -> list[str]:
    """Its correction, and why a verdict is not what the runs' own intervals suggest."""
    metric, reference = comparison.metric, comparison.entries[0].run.metrics or {}
    figures = ((entry, (entry.run.metrics or {}).get(metric), gap) for entry, gap in comparison.tested)
    pairs = ((entry.name, reference[metric], own, gap.verdict) for entry, own, gap in figures if own)
    return [correction(comparison.family), *reconciled(pairs if metric not in IDEALS else ())]


def guessing(comparison: Comparison) -> str:
    """The name of the row for guessing, which is that of the first run to be scored."""
    return f"Guessing {comparison.scored[0].run.target['name']}" if len(comparison.targets) > 1 else "Guessing"


def marks(comparison: Comparison) -> list[str]:
    """Why its figures cannot be taken at face value."""
    return [SYNTHETIC] * comparison.synthetic + imported(comparison)


def imported(comparison: Comparison) -> list[str]:
    sentence = "Another tool made the predictions of {}, and may have met these people in training."
    return [sentence.format(entry.name) for entry in comparison.entries if entry.run.is_imported]


def notes(comparison: Comparison) -> list[str]:
    """What must go wherever a comparison's figures go."""
    changed = settings(shareable({key: value for key, value in comparison.changes.items() if key != "exclude"}))
    corpora = dict.fromkeys(entry.corpus for entry in comparison.entries)
    return [
        *marks(comparison),
        "Intervals are 95%.",
        *beside_the_verdicts(comparison),
        *[f"Changes to every arm: {changed}."] * bool(changed),
        *[f"The runs are on different corpora: {', '.join(corpora)}."] * (len(corpora) > 1),
        *caveats(comparison),
    ]


def settings(values: Mapping[str, Any]) -> str:
    typed = {key: to_yaml(own, one_line=True) for key, own in values.items() if isinstance(own, bool | list | dict)}
    texts = {key: "off" if own is None else str(own) or "(empty)" for key, own in (dict(values) | typed).items()}
    return ", ".join(f"{key} = {text[:80]}{'…' * (len(text) > 80)}" for key, text in texts.items())


def changes(run: Run) -> str:
    return f"Changed from {run.base}: {settings(run.changes)}." if run.changes else ""


def differing(comparison: Comparison, shown: Callable[[dict[str, Any]], dict[str, Any]] = dict) -> dict[str, str]:
    """The first run's value of each setting on which the runs disagree, and every other run's where it has another."""
    found, first = comparison.differing_settings(), comparison.entries[0].name

    def stated(name: str) -> dict[str, Any]:
        held = {key: own[name] for key, own in found.items() if name in own}
        return {key: value for key, value in held.items() if name == first or found[key].get(first, ...) != value}

    return {entry.name: settings(shown(stated(entry.name))) for entry in comparison.entries if found}


def designs(comparison: Comparison) -> dict[tuple[str, str], list[Entry]]:
    """The runs, by their corpus and the way in which its people were divided."""
    return grouped(((entry.corpus, protocol(entry.run)), entry) for entry in comparison.entries)


def test_scorings(corpus: str, times: int) -> str:
    return f"The official test split of {corpus} has been scored {count(times, 'time')} in this workspace."


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def moment(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def size(number_of_bytes: int) -> str:
    return f"{number_of_bytes / 1e6:.1f} MB" if number_of_bytes < 1e9 else f"{number_of_bytes / 1e9:,.1f} GB"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def total(score: float | None, instrument: Instrument) -> str:
    """A language model's score on its instrument's scale."""
    return "failed" if score is None else f"{instrument.total(score):.1f}"


def rating(finding: Finding) -> str:
    if finding.rating is not None:
        return f"{finding.rating:.1f}"
    return "" if finding.answer is None else str(finding.answer)


def scale(instrument: Instrument) -> str:
    return "{} from {:g} to {:g}".format(instrument.title, *instrument.range)


def prediction(made: Prediction) -> str:
    if made.probabilities:
        name = show_label(made.prediction)
        return f"{name} (probability {percent(made.probabilities[name])})"
    bounds = "too few people for an interval" if made.low is None else f"90% interval {made.low:.1f} to {made.high:.1f}"
    return f"{made.prediction:.1f} ({bounds})"


def before_deletion(run: Run, studies: Sequence[Study]) -> str:
    if run.about_id:
        return f"Only this {run.kind} goes: {run.name} (run {run.id}). Run {run.about_id} stays."
    said = [f"{run.name} (run {run.id}) goes, with its predictions, trained models and audits."]
    for study in studies:
        role = "its reference, and so all its verdicts" if next(iter(study.arms.values())) == run.id else "an arm"
        said.append(f"The study {study.name} (study {study.id}) loses {role}.")
    return " ".join(said)


def before_erasure(held: Holdings) -> str:
    runs = ", ".join(f"{run.name} (run {run.id})" for run in held.runs)
    visits = count_visits(row.id for rows in held.versions.values() for row in rows)
    who = f"This person, with {count(visits, 'visit')}," if visits else "This person"
    return f"{who} goes from {' and '.join(held.versions)}. " + (
        f"These runs go too, with their trained models: {runs}." if runs else "No run holds them."
    )


def after_erasure(name: str, erased: Erased) -> str:
    sentences = (
        (erased.runs_deleted, "These runs went too: {}."),
        (erased.runs_kept, "These runs keep their label, their prediction and models that learned from them: {}."),
        (erased.also_in, "The same ID or the same recordings are still in: {}."),
        (erased.runs_started, "These runs were launched in their place: {}."),
    )
    said = (sentence.format(", ".join(map(str, names))) for names, sentence in sentences if names)
    return " ".join([f"{name} is deleted.", *said, *erased.not_started])


def protocol(run: Run) -> str:
    return division_of(run).title() + (f" from {run.imported_from}, {UNCHECKED}" if run.is_imported else "")


def scored_on(run: Run) -> str:
    return headcount(run.people or 0, run.visits)


def people_cell(people: int | None, visits: int | None) -> str:
    """For a column that is headed People."""
    return f"{people} ({count(visits, 'visit')})" if visits else str(people or "")


def participants_in(identifiers: Collection[str]) -> str:
    visits = count_visits(identifiers)
    return count(count_people(identifiers), "participant") + (f", {count(visits, 'visit')}" if visits else "")


def left_out(run: Run) -> str:
    if visits := count_visits(run.excluded):
        return f"{count(visits, 'visit')} of {headcount(count_people(run.excluded), None)}"
    return headcount(len(run.excluded), None)


def headline(run: Run) -> str:
    """The primary metric with its interval, beside guessing's."""
    if run.about_id and run.status == "finished":
        return f"The {run.kind} of run {run.about_id}"
    if not run.metrics or not run.guessing:
        return ""
    metric = target_of(run).primary_metric
    guessed = figure(run.guessing[metric]["value"])
    return f"{TITLES[metric]} {interval(run.metrics[metric])} on {scored_on(run)}; guessing {guessed}"


READING_AN_AUDIT = (
    "With labels shuffled between people, an honest protocol scores a CCC of 0 or an AUC of 0.5, give or take chance. "
    "The shuffled figures have no interval, so only one that is far above that is a sign of leakage. "
    "The audit sees only what was fitted here. If the features, the recipe or its settings were picked beforehand by "
    "their results on these same people, the true labels score too well and the shuffled ones show nothing."
)


def audit_cells(audit: Mapping[str, Any]) -> list[list[str]]:
    """The header, and a row for each protocol on true labels and on shuffled ones."""
    labels = {"": "true labels", "_shuffled": f"shuffled labels (mean of {count(audit['shuffles'], 'shuffle')})"}
    own = "Chosen inside the folds" if audit.get("chosen_on_everyone") else "Fitted inside the folds"
    protocols = {"honest": own, "chosen_on_everyone": "Chosen on everyone", "published": "As published"}
    return [["", *(TITLES[metric] for metric in audit["honest"])]] + [
        [f"{protocol}, {which}", *(figure(figures[metric]) for metric in audit["honest"])]
        for ending, which in labels.items()
        for key, protocol in protocols.items()
        if (figures := audit.get(key + ending))
    ]


def control_correction(run: Run) -> str:
    apart = [control["name"] for control in run.controls if "confound" in control]
    metric, family = TITLES[target_of(run).primary_metric], count(len(run.controls) - len(apart), "comparison")
    said = [f"Verdicts against guessing and the controls are by {metric}, and corrected for {family} (Holm)."]
    said += [f"The one against the strongest confound, {name}, stands by itself." for name in apart]
    for study in filter(None, dict.fromkeys(control.get("study") for control in run.controls)):
        names = ", ".join(control["name"] for control in run.controls if control["study"] == study)
        said.append(f"Against {names}, they are those of the study {study} instead, corrected for all its arms.")
    key, target = target_of(run).primary_metric, target_of(run)
    tested = [own for own in run.controls if own["difference"]["p"] is not None]
    said += reconciled(
        (own["name"], own["metrics"][key], own.get("run_metrics", run.metrics)[key], own["difference"]["verdict"])
        for own in tested
    )
    order, chance = ("auc", 0.5) if target.classes else ("r", 0)
    if tested and tested[0]["difference"]["verdict"] != "better" and ((run.metrics or {})[order]["low"] or 0) > chance:
        said.append(
            f"Its {TITLES[order]} is above chance though it does not beat guessing: it puts people in some order, but "
            f"not closely enough to show in {metric}."
        )
    return " ".join(said)


def control_warnings(run: Run) -> list[str]:
    """Says plainly which controls a run does not beat, and which it beats by no more than chance could explain."""
    metric = target_of(run).primary_metric
    gaps = {own["name"]: own["difference"] for own in run.controls if own["difference"]["value"] is not None}
    unbeaten = [name for name, gap in gaps.items() if not is_better(metric, gap["value"], 0)]
    unclear = [name for name, gap in gaps.items() if name not in unbeaten and gap["verdict"] != "better"]
    said = [f"On {TITLES[metric]}, this run does not beat: {', '.join(unbeaten)}."] * bool(unbeaten)
    return said + [f"Its lead on {TITLES[metric]} could be chance against: {', '.join(unclear)}."] * bool(unclear)


def activity(run: Run) -> str:
    """What a run is doing, or why it stopped."""
    if run.status == "queued":
        return "Waiting for its turn"
    if run.status != "running":
        return run.error or ""
    if not run.progress:
        return "Starting"
    progress = run.progress
    parts = [progress["phase"]]
    if progress["total"]:
        parts.append(f"{int(progress['done'])} of {progress['total']} done")
    if progress["detail"]:
        parts.append(progress["detail"])
    quiet = time.time() - progress.get("at", time.time())
    # The estimate stands until the work moves again, or until the silence has outlasted it.
    if (left := progress["seconds_left"] or 0) >= 0.5 and quiet < max(left, _SECONDS_OF_PATIENCE):
        parts.append(f"about {duration(left)} left in this step")
    if quiet > _SECONDS_OF_PATIENCE:
        parts.append(f"no progress for {duration(quiet)}" if progress["total"] else f"{duration(quiet)} so far")
    return ", ".join(parts)


def share_done(run: Run) -> float | None:
    return run.progress["done"] / run.progress["total"] if run.progress and run.progress["total"] else None
