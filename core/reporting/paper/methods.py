"""The methods, written from what ran. Each fact is told once, of the runs that it is true of."""

import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product

from ...analysis.comparison import Comparison
from ...catalogue import corpus_by_id
from ...data.visits import count_people, count_visits, headcount
from ...recipes.recipe import Recipe
from ...stages.kinds import CorpusFormat
from ...statistics.differences import judging
from ...statistics.metrics import TITLES
from ...support.errors import UserError
from ...workspace import Workspace
from ...workspace.results import Run, division_of, recipe_of, target_of
from .. import wording
from ..privacy import shareable
from .document import Document

Facts = Iterable[str | None]
_MAIN_PACKAGES = ("ablatory", "torch", "scikit-learn")


def add_methods(document: Document, workspace: Workspace, comparison: Comparison) -> None:
    runs = [entry.run for entry in comparison.scored]
    # Of another tool's predictions, nothing is known but how they were scored.
    ours = [run for run in runs if not run.imported_from]
    told = partial(_told, comparison)
    paragraphs = {
        "Data": _data(workspace, runs),
        "Outcome": dict.fromkeys(_outcome(workspace, run) for run in runs),
        "Models": told(partial(_model, workspace)),
        "Stages": _stages(workspace, ours),
        "Evaluation": [
            *told(partial(_evaluation, workspace)),
            *dict.fromkeys(division_of(run).method() for run in runs),
            *_safeguards(workspace, runs, ours),
        ],
        "Missing data": _missing_data(workspace, ours),
        "Class imbalance": told(partial(_imbalance, workspace), ours),
        "Output": dict.fromkeys(map(_output, ours)),
        "Updating": ["No model was updated or recalibrated on the people who tested it."] * (ours == runs),
        "Statistical analysis": _analysis(comparison),
        "Software": told(_software, ours),
    }
    for lead, sentences in paragraphs.items():
        document.paragraph(sentences, lead)


def installed_recipe(workspace: Workspace, run: Run) -> Recipe | None:
    """None where one of its plugins has since been removed."""
    try:
        return recipe_of(run, workspace.registry)
    except UserError:
        return None


def listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def _told(comparison: Comparison, facts: Callable[[Run], Facts], runs: Sequence[Run] | None = None) -> Iterator[str]:
    names, said = defaultdict(list), defaultdict(list)
    for entry in comparison.scored:
        for fact in filter(None, facts(entry.run) if runs is None or entry.run in runs else ()):
            names[fact].append(f"“{entry.name}”")
    for fact, who in names.items():
        said["Every run" if len(who) == len(comparison.entries) > 1 else listed(who)].append(fact)
    return (f"{who} {listed(own)}." for who, own in said.items())


def _data(workspace: Workspace, runs: Sequence[Run]) -> Iterator[str]:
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
        if cited := workspace.registry.named(CorpusFormat).get(corpus.format, CorpusFormat).citation:
            yield f"Its source is {cited}."
        yield f"The import's checks of its files and labels noted {wording.count(len(corpus.problems), 'problem')}."


def _outcome(workspace: Workspace, run: Run) -> str:
    target = target_of(run)
    if target.classes:
        return f"The outcome {target.name} has {len(target.classes)} classes."
    if instrument := workspace.registry.instruments.get(target.name):
        return (
            f"The outcome {target.name} is the total of the {wording.scale(instrument)}, on which "
            f"{instrument.worse} totals mean more {instrument.measures}."
        )
    return f"The outcome {target.name} is a number."


def _model(workspace: Workspace, run: Run) -> Facts:
    if run.imported_from:
        return ["holds predictions that were made by another tool"]
    recipe, llm, search = installed_recipe(workspace, run), run.recipe["llm"], run.recipe["search"]
    models = [f"{shareable(name)} (revision {revision[:8]})" for name, revision in run.provenance["models"].items()]
    encoders = recipe and dict.fromkeys(encoder.name for encoder in recipe.encoders().values())
    speakers = recipe and sorted("participant and interviewer" if w == "both" else w for w in recipe.words_needed())
    columns, covariates = recipe and recipe.model.reads_attributes(), run.recipe.get("covariates")
    if _is_of_covariates_alone(run):
        return [f"was a regression on the covariates {listed(run.recipe['covariates'])} alone"]
    return [
        f"used the model {run.recipe['model']['name']}",
        f"took its features from {listed(encoders)}" if encoders else None,
        f"read the words of the {listed(speakers)}" if speakers else None,
        f"read only the task {listed(tasks)}" if (tasks := run.recipe.get("tasks")) else None,
        f"read the labels {listed(columns)}" if columns else None,
        covariates and f"had the covariates {listed(covariates)} joined to the model inside each fold",
        "had recordings transcribed by a speech recogniser" if run.transcriber else None,
        llm and f"had the interviews scored by {shareable(llm['model'])} with the {llm['strategy']['name']} strategy",
        search and f"had options tuned with {search['trials']} trials inside each training fold",
        f"used the pretrained {listed(models)}" if models else None,
    ]


def _is_of_covariates_alone(run: Run) -> bool:
    return run.recipe.get("role") == "covariates alone" and bool(run.recipe["covariates"])


def _stages(workspace: Workspace, runs: Sequence[Run]) -> Facts:
    """The models and their encoders, each in the first paragraph of its own description."""
    recipes = filter(None, (installed_recipe(workspace, run) for run in runs if not _is_of_covariates_alone(run)))
    stages = (stage for recipe in recipes for stage in (recipe.model, *recipe.encoders().values()))
    about = {(stage.kind, stage.name): inspect.cleandoc(type(stage).__doc__ or "") for stage in stages}
    firsts = {key: text.partition("\n\n")[0].replace("`", "").rstrip(".") for key, text in about.items() if text}
    return [f"The {kind} {name}: {text}." for (kind, name), text in firsts.items()]


def _evaluation(workspace: Workspace, run: Run) -> Facts:
    corpus = corpus_by_id(workspace, run.corpus_id)
    protocol = wording.protocol(run)
    how = "" if run.imported_from else f", evaluated by {protocol} (seed {run.recipe['seed']})"
    left_out = f", after {len(run.excluded)}{' visits' * bool(run.visits)} were left out" if run.excluded else ""
    return [f"predicted {run.target['name']} in the corpus {corpus.name}{how} on {wording.scored_on(run)}{left_out}"]


def _safeguards(workspace: Workspace, runs: Sequence[Run], ours: Sequence[Run]) -> Iterator[str]:
    if ours:
        yield (
            f"{'No' if ours == runs else 'In the runs that Ablatory fitted, no'} person was on both sides of a split"
            f"{', with any of their visits' * any(run.visits for run in ours)}, and everything fitted was fitted on "
            "training people alone."
        )
    for name in dict.fromkeys(corpus_by_id(workspace, run.scored_corpus_id).name for run in runs):
        if scorings := workspace.runs.test_scorings(name):
            yield wording.test_scorings(name, scorings)


def _missing_data(workspace: Workspace, runs: Sequence[Run]) -> Iterator[str]:
    if runs:
        yield "Whoever lacked the outcome, or the audio or text that a run needs, was left out of that run."
    if any(_lacked_a_reply(workspace, run) for run in runs):
        yield "Where the language model gave no score or summary, the training people's mean stood in."
    if any(_lacked_a_marker(workspace, run) for run in runs):
        yield "A marker that could not be measured was filled in from each fold's training people."
    if any(_lacked_a_covariate(workspace, run) for run in runs):
        yield "A covariate that was missing, or a category that training had not met, counted as the training average."
    if names := dict.fromkeys(own["name"] for run in runs for own in run.controls if own.get("filled_in")):
        yield f"Among the controls, {listed(names)} gave someone who lacked the input the training people's average."


def _lacked_a_reply(workspace: Workspace, run: Run) -> bool:
    corpora = {run.corpus_id, run.scored_corpus_id} if run.scorer else ()
    read = (one for corpus in corpora for one in workspace.assessments.outlines(corpus, run.scorer))
    failed = (one for one in read if None in (one.score, one.outline["summary"]) or run.id in one.unscored_in)
    return any(one.participant not in run.excluded for one in failed)


def _lacked_a_marker(workspace: Workspace, run: Run) -> bool:
    """One that nobody had was left out, and not filled in."""
    columns = zip(*(row.values for row in workspace.runs.measurements(run.id)), strict=True)
    return any(0 < column.count(None) < len(column) for column in columns)


def _lacked_a_covariate(workspace: Workspace, run: Run) -> bool:
    names: list[str] = run.recipe["covariates"]
    if not names:
        return False
    corpora = dict.fromkeys((run.scored_corpus_id, run.corpus_id))
    labels = {one.id: one.labels for corpus in corpora for one in workspace.corpora.people(corpus)}
    for fold, name in product(workspace.runs.folds(run.id), names):
        met, tested = (
            {labels[one].get(name) for one in side if one in labels}
            for side in (fold.train + fold.validation, fold.test)
        )
        if None in met | tested or any(isinstance(value, str) for value in tested - met):
            return True
    return False


def _imbalance(workspace: Workspace, run: Run) -> Facts:
    recipe, has_copies = installed_recipe(workspace, run), any(fold.copies for fold in workspace.runs.folds(run.id))
    methods = [method["name"] for method in run.recipe["augment"]["methods"]] if has_copies else []
    weighs = recipe and run.target["classes"] and recipe.model.follows_schedule and recipe.train.weigh_classes
    return [
        f"had the smaller classes augmented ({listed(methods)}) in training only" if methods else None,
        "made each class count equally in the loss" if weighs else None,
    ]


def _output(run: Run) -> str:
    if run.target["classes"]:
        return f"For {run.target['name']}, a model gives each class a probability, and predicts the likeliest."
    return f"For {run.target['name']}, a model gives a number on the outcome's own scale."


def _analysis(comparison: Comparison) -> Iterator[str]:
    metric, first = TITLES[comparison.metric], comparison.entries[0]
    yield f"Runs were measured by {listed(TITLES[name] for name in comparison.metrics)}, and judged by {metric}."
    yield from dict.fromkeys(division_of(entry.run).intervals() for entry in comparison.scored)
    yield (
        "Among the clinical figures, a share has Wilson's interval, Youden's J has Newcombe's, and the others' come "
        "from a bootstrap's standard error or a bootstrap t. Under cross-validation they were widened likewise."
    )
    if any(entry.run.visits for entry in comparison.scored):
        yield "Each visit was scored, and a person's visits were resampled together."
    # Sites are the same folds whatever the target.
    by_site = bool(division_of(first.run).column)
    shares_folds = {
        entry.name: by_site or entry.run.target["name"] == comparison.targets[0] for entry, _ in comparison.tested
    }
    pairs = ([first.predictions, entry.predictions] for entry, _ in comparison.tested if shares_folds[entry.name])
    tests = (judging([*filter(None, pair)]).test_name(comparison.metric, first.run.people or 1) for pair in pairs)
    for test in dict.fromkeys(tests):
        yield f"Differences in {metric} from “{first.name}” were tested with {test}, whose t intervals they have."
    if False in shares_folds.values():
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
    packages = run.provenance["packages"]
    return ["ran on " + listed(f"{name} {packages[name]}" for name in _MAIN_PACKAGES)]
