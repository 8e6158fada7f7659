"""The methods, from each run's own account. Each fact is told once, of the runs that it is true of."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from statistics import median

from ...analysis.comparison import Comparison
from ...catalogue import corpus_by_id
from ...data.visits import count_people, count_visits, headcount
from ...statistics.differences import judging
from ...statistics.metrics import TITLES
from ...support.errors import listed
from ...support.grouping import grouped
from ...workspace import Workspace
from ...workspace.account import NEVER_STORED, StageAccount, account_of
from ...workspace.results import Run, division_of, target_of
from .. import wording
from ..privacy import shareable
from .document import Document

Facts = Iterable[str | None]
_MAIN_PACKAGES = ("ablatory", "torch", "scikit-learn")


def add_methods(document: Document, workspace: Workspace, comparison: Comparison) -> None:
    runs = [entry.run for entry in comparison.scored]
    # Of another tool's predictions, nothing is known but how they were scored.
    ours = [run for run in runs if not run.is_imported]
    told, of_classes = partial(_told, comparison), ["class imbalance"] * any(run.target["classes"] for run in ours)
    document.paragraph(_data(workspace, runs), "Data")
    document.paragraph(dict.fromkeys(map(_outcome, runs)), "Outcome")
    document.paragraph(told(_model), "Models")
    for stage in _stages(ours):
        options = wording.settings(shareable({key: own for key, own in stage.options.items() if own not in (None, "")}))
        sentences = [stage.description or "Its plugin does not describe it.", options and f"Options: {options}."]
        document.paragraph(sentences, f"The {stage.kind} {stage.name}", "stages", *of_classes * (stage.kind == "model"))
    fitting = [*_whose(comparison, lambda run: account_of(run).fitting), *told(partial(_choices, workspace))]
    document.paragraph(fitting, "Fitting", "stages", *of_classes)
    evaluation = [*told(partial(_evaluation, workspace)), *_whose(comparison, lambda run: [division_of(run).method()])]
    document.paragraph([*evaluation, *_safeguards(workspace, runs)], "Evaluation")
    left_out = ["Whoever lacked the outcome, or the input that a run needs, was left out of that run."] * bool(ours)
    document.paragraph([*left_out, *_whose(comparison, lambda run: account_of(run).filled_in)], "Missing data")
    document.paragraph(_controls(runs), "Controls")
    document.paragraph(_analysis(comparison), "Statistical analysis")
    document.paragraph(told(_software), "Software")


def add_further_methods(document: Document, workspace: Workspace, comparison: Comparison) -> None:
    ours = [entry.run for entry in comparison.scored if not entry.run.is_imported]
    document.paragraph(dict.fromkeys(_output(workspace, run) for run in ours), "Output")
    if len(ours) == len(comparison.scored):
        document.paragraph(["No model was updated or recalibrated on the people who tested it."], "Updating")
    methods = (one["confound"]["method"] for run in ours for one in run.controls if "confound" in one)
    document.paragraph(dict.fromkeys(methods), "Confounds")


def runs_named(comparison: Comparison, names: Sequence[str]) -> str:
    return "Every run" if len(names) == len(comparison.entries) > 1 else listed(names)


def _holders(comparison: Comparison, facts: Callable[[Run], Facts]) -> dict[str, list[str]]:
    """Each fact, with the names of the runs that it is true of."""
    return grouped((fact, f"“{entry.name}”") for entry in comparison.scored for fact in facts(entry.run) if fact)


def _told(comparison: Comparison, facts: Callable[[Run], Facts]) -> Iterator[str]:
    """The facts follow a subject."""
    for who, own in grouped((tuple(who), fact) for fact, who in _holders(comparison, facts).items()).items():
        yield f"{runs_named(comparison, who)} {listed(own)}."


def _whose(comparison: Comparison, sentences: Callable[[Run], Facts]) -> list[str]:
    """Whole sentences. Those that are not true of every run come last, after the names of theirs."""
    said = grouped((tuple(who), sentence) for sentence, who in _holders(comparison, sentences).items())
    common = said.pop(tuple(f"“{entry.name}”" for entry in comparison.scored), [])
    return [" ".join(common), *(f"In {listed(who)}: {' '.join(own)}" for who, own in said.items())]


def _data(workspace: Workspace, runs: Sequence[Run]) -> Iterator[str]:
    citations = {name: cited for run in reversed(runs) for name, cited in account_of(run).citations.items()}
    for number in dict.fromkeys(number for run in runs for number in (run.corpus_id, run.scored_corpus_id)):
        corpus, people = corpus_by_id(workspace, number), workspace.corpora.people(number)
        ids = [one.id for one in people]
        seconds, recordings = sum(one.seconds for one in people), sum(one.recording_count for one in people)
        yield (
            f"The {'synthetic ' * corpus.synthetic}corpus {corpus.name} was read in the {corpus.format} format, and "
            f"holds {wording.count(recordings, 'recording or text', 'recordings or texts')} of "
            f"{headcount(count_people(ids), count_visits(ids))}"
            + (f", with {wording.duration(seconds)} of audio." if seconds else ".")
        )
        if cited := citations.get(corpus.format):
            yield f"Its source is {cited}."
        yield f"The import's checks of its files and labels noted {wording.count(len(corpus.problems), 'problem')}."


def _outcome(run: Run) -> str:
    target = target_of(run)
    kind = f"has {len(target.classes)} classes" if target.classes else "is a number"
    return account_of(run).outcome or f"The outcome {target.name} {kind}. {NEVER_STORED} how it was defined."


def _model(run: Run) -> Facts:
    if run.is_imported:
        return ["holds predictions that were made by another tool"]
    account, llm, covariates = account_of(run), run.recipe["llm"], run.recipe.get("covariates")
    models = [f"{shareable(name)} (revision {revision[:8]})" for name, revision in run.provenance["models"].items()]
    encoders = dict.fromkeys(stage.name for stage in account.stages if stage.kind == "encoder")
    facts = [
        f"used the model {run.recipe['model']['name']}",
        f"took its features from {listed(encoders)}" if encoders else None,
        f"read only the task {listed(tasks)}" if (tasks := run.recipe.get("tasks")) else None,
        covariates and f"had the covariates {listed(covariates)} joined to the model inside each fold",
        "had recordings transcribed by a speech recogniser" if run.transcriber else None,
        llm and f"had the interviews scored by {shareable(llm['model'])} with the {llm['strategy']['name']} strategy",
        f"used the pretrained {listed(models)}" if models else None,
    ]
    if run.recipe.get("role") == "covariates alone" and covariates:
        facts = [f"was a regression on the covariates {listed(covariates)} alone"]
    earlier = "came from a release that did not store how its stages worked, or what they weighted, filled in or chose"
    return [*facts, None if account.is_stored else earlier]


def _stages(runs: Sequence[Run]) -> list[StageAccount]:
    """With the options of the first run to have each. The supplement says how the others differ."""
    owners, found = {}, []
    for run in runs:
        for stage in account_of(run).stages:
            if owners.setdefault((stage.kind, stage.name, stage.description), run.id) == run.id and stage not in found:
                found.append(stage)
    return found


def _choices(workspace: Workspace, run: Run) -> Facts:
    chosen, said = (shareable(fold.chosen) for fold in workspace.runs.folds(run.id)), []
    for name, own in grouped(choice for fold in chosen for choice in fold.items()).items():
        if len({*map(str, own)}) > 1 and all(isinstance(value, int | float) for value in own):
            said.append(f"{name} {_short(min(own))} to {_short(max(own))} (median {_short(median(own))})")
        else:
            said.append(f"{name} {' or '.join(dict.fromkeys(map(_short, own)))}")
    return [f"chose, across its folds, {'; '.join(said)}"] if said else []


def _short(value: object) -> str:
    return f"{float(f'{value:.3g}'):g}" if isinstance(value, float) else str(value)


def _evaluation(workspace: Workspace, run: Run) -> Facts:
    corpus = corpus_by_id(workspace, run.corpus_id)
    how = "" if run.is_imported else f", evaluated by {wording.protocol(run)} (seed {run.recipe['seed']})"
    left_out = f", after {len(run.excluded)}{' visits' * bool(run.visits)} were left out" if run.excluded else ""
    return [f"predicted {run.target['name']} in the corpus {corpus.name}{how} on {wording.scored_on(run)}{left_out}"]


def _safeguards(workspace: Workspace, runs: Sequence[Run]) -> Iterator[str]:
    if ours := [run for run in runs if not run.is_imported]:
        yield (
            f"{'No' if ours == runs else 'In the runs that Ablatory fitted, no'} person was on both sides of a split"
            f"{', with any of their visits' * any(run.visits for run in ours)}, and everything fitted was fitted on "
            "training people alone."
        )
    for name in dict.fromkeys(corpus_by_id(workspace, run.scored_corpus_id).name for run in runs):
        if scorings := workspace.runs.test_scorings(name):
            yield wording.test_scorings(name, scorings)


def _controls(runs: Sequence[Run]) -> Iterator[str]:
    controls = [one for run in runs for one in run.controls[1:]]
    yield "Guessing gives everyone the best constant for each metric, such as the training median for MAE."
    if checked := dict.fromkeys(name for one in controls for name in one.get("confound", {}).get("checked", ())):
        yield f"Possible confounds were fitted on the same folds, and the strongest is reported: {listed(checked)}."
    if others := dict.fromkeys(one["name"] for one in controls if "confound" not in one):
        yield f"The other controls were {listed(others)}. Their verdicts and guessing's had Holm's correction."
    if names := dict.fromkeys(one["name"] for one in controls if one.get("filled_in")):
        yield f"Among the controls, {listed(names)} gave someone who lacked the input the training people's average."


def _output(workspace: Workspace, run: Run) -> str:
    if not run.target["classes"]:
        return f"For {run.target['name']}, a model gives a number on the outcome's own scale."
    said = f"For {run.target['name']}, a model gives each class a score, and predicts the one that scores highest."
    rules = [rule for fold in workspace.runs.folds(run.id) for rule in fold.rules.values()]
    calibrated = " Probabilities came from Platt's curve, fitted to predictions for held-back training people."
    return said + calibrated * any(rule.get("calibrates") for rule in rules)


def _analysis(comparison: Comparison) -> Iterator[str]:
    metric, first = TITLES[comparison.metric], comparison.entries[0]
    yield f"Runs were measured by {listed(TITLES[name] for name in comparison.metrics)}, and judged by {metric}."
    yield from _whose(comparison, lambda run: [division_of(run).intervals()])
    if any(entry.run.visits for entry in comparison.scored):
        yield "Each visit was scored, and a person's visits were resampled together."

    def against_controls(run: Run) -> Facts:
        own = target_of(run).primary_metric
        first, test = (division_of(run).test_name(own, run.people or 1, of_guessing=it) for it in (True, False))
        if first == test:
            return [f"Differences in {TITLES[own]} from guessing and the controls were tested with {test}."]
        return [f"Differences in {TITLES[own]} were tested from guessing with {first}, and from controls with {test}."]

    said = _whose(comparison, against_controls)
    yield from said
    # Sites are the same folds whatever the target.
    by_site = bool(division_of(first.run).column)
    same_folds = [one for one, _ in comparison.tested if by_site or one.run.target["name"] == comparison.targets[0]]
    pairs = ([first.predictions, entry.predictions] for entry in same_folds)
    tests = (judging([*filter(None, pair)]).test_name(comparison.metric, first.run.people or 1) for pair in pairs)
    for test in dict.fromkeys(tests):
        named = "the same test" if test in said[0] else test
        yield f"Differences in {metric} from “{first.name}” were tested with {named}, whose t intervals they have."
    if len(same_folds) < len(comparison.tested):
        yield (
            "Runs with different targets were compared by a t-test whose standard error is that of a paired bootstrap "
            "over people, with its variance enlarged by an allowance under cross-validation."
        )
    if comparison.tested:
        yield wording.correction(comparison.family)
    if comparison.grid:
        sizes = " × ".join(str(len(levels)) for levels in comparison.grid.values())
        yield f"The factors {listed(comparison.grid)} were crossed in a {sizes} design."
    if comparison.effects:
        yield "Their main effects and interactions had the same test, and were corrected as a family of their own."


def _software(run: Run) -> Facts:
    if run.is_imported:
        return []
    packages, has_torch = run.provenance["packages"], account_of(run).is_network or run.provenance["models"]
    used = [name for name in _MAIN_PACKAGES if name != "torch" or has_torch]
    return ["ran on " + listed(f"{name} {packages[name]}" for name in used)]
