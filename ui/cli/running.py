"""Commands that start, list and stop runs."""

from typing import Annotated

import typer

from ...core.lab.launches import announce_and_start, prepare_added_value, prepare_run, prepare_study
from ...core.lab.results import arms_of
from ...core.reporting import wording
from ...core.runs.launching import prepare_demo
from ...core.statistics.divisions import PROTOCOLS
from .app import Changes, Force, Invocation, assigned, command, say
from .following import (
    Detach,
    describe,
    fail_if_unfinished,
    follow,
    report_run,
    report_study,
    show_run,
)
from .results import report_comparison

Corpus = Annotated[str, typer.Option(help="An imported corpus.")]
Target = Annotated[str | None, typer.Option(help="The label to predict. Otherwise the corpus's standard one.")]
Protocol = Annotated[str | None, typer.Option(help=f"One of {', '.join(PROTOCOLS)}.")]
TestCorpus = Annotated[str | None, typer.Option(help="Train on --corpus, and test on this one.")]
Exclude = Annotated[list[str] | None, typer.Option(metavar="ID", help="Leave this person out. Repeatable.")]


@command("run")
def run(
    call: Invocation,
    recipe: Annotated[str, typer.Argument(help="A registered name or a YAML file.")],
    corpus: Corpus,
    target: Target = None,
    protocol: Protocol = None,
    test_corpus: TestCorpus = None,
    exclude: Exclude = None,
    changes: Changes = None,
    name: Annotated[str | None, typer.Option(help="What to call the run.")] = None,
    detach: Detach = False,
    force: Force = False,
) -> None:
    """Run a recipe on a corpus."""
    wanted = assigned(changes, target=target, protocol=protocol, test_corpus=test_corpus, exclude=exclude)
    launch = prepare_run(call.workspace, recipe, corpus, wanted, name)
    report_run(call, announce_and_start(launch, force).first.id, detach)


@command("study")
def study(
    call: Invocation,
    study: Annotated[str, typer.Argument(help="A registered name or a YAML file.")],
    corpus: Corpus,
    recipe: Annotated[str | None, typer.Option(help="The recipe to vary, in place of the study's own.")] = None,
    target: Target = None,
    protocol: Protocol = None,
    test_corpus: TestCorpus = None,
    exclude: Exclude = None,
    changes: Changes = None,
    detach: Detach = False,
    force: Force = False,
) -> None:
    """Run every arm of a study on the same folds."""
    wanted = assigned(
        changes, recipe=recipe, target=target, protocol=protocol, test_corpus=test_corpus, exclude=exclude
    )
    report_study(call, announce_and_start(prepare_study(call.workspace, study, corpus, wanted), force), detach)


@command("added-value")
def added_value(
    call: Invocation,
    run: Annotated[str | None, typer.Argument(help="A run, whose recipe and corpus are then used.")] = None,
    corpus: Annotated[str | None, typer.Option(help="An imported corpus.")] = None,
    recipe: Annotated[
        str | None, typer.Option(help="What reads the speech. Otherwise the quick linear models.")
    ] = None,
    covariates: Annotated[str, typer.Option(metavar="A,B", help="Otherwise age, sex and site, where present.")] = "",
    target: Target = None,
    changes: Changes = None,
    detach: Detach = False,
    force: Force = False,
) -> None:
    """Say what speech adds to covariates such as age, sex and site."""
    wanted = assigned(changes, target=target)
    launch = prepare_added_value(call.workspace, corpus, covariates, wanted, recipe=recipe, run=run)
    started = announce_and_start(launch, force)
    if detach:
        return report_study(call, started, detach)
    follow(call, [arm.id for arm in started.runs.values()], detach)
    fail_if_unfinished([*arms_of(call.workspace, started).values()], detach)
    report_comparison(call, call.lab.comparison(study=started.study), study=str(started.study))


@command("demo")
def demo(call: Invocation, changes: Changes = None, detach: Detach = False, force: Force = False) -> None:
    """Import the bundled synthetic corpus as `demo`, and run the demo study on it."""
    launch = prepare_demo(call.workspace, assigned(changes))
    say("The demo corpus is synthetic. `ablatory serve` shows each result as soon as it exists.")
    report_study(call, announce_and_start(launch, force), detach)


@command("prefetch")
def prefetch(call: Invocation, recipe: str, changes: Changes = None) -> None:
    """Download a recipe's models, so that it can run without a connection."""
    folders = {name: str(folder) for name, folder in call.lab.prefetch(recipe, assigned(changes)).items()}
    call.answer({"models": folders}, *(f"{name} is ready." for name in folders or ["Everything"]))


@command("runs")
def list_runs(call: Invocation) -> None:
    """List the runs, newest first."""
    runs, corpora = call.workspace.runs.newest(), call.workspace.corpora.names()
    rows = [[r.id, r.name, corpora[r.corpus_id], r.status, wording.headline(r) or wording.activity(r)] for r in runs]
    document = {"runs": [{**describe(run), "corpus": corpora[run.corpus_id]} for run in runs]}
    call.answer(document, rows or "There are no runs yet; try `ablatory demo`.")


@command("show")
def show(call: Invocation, run: str) -> None:
    """Show a run's metrics. With --json, also its recipe, folds, learning curves and versions."""
    found = call.lab.result(run)
    keys = ("repeat", "fold", "train", "validation", "test", "copies", "chosen", "curve", "parameters", "seconds")
    folds = [{key: getattr(fold, key) for key in keys} for fold in call.workspace.runs.folds(found.id)]
    show_run(call, found, recipe=found.recipe, provenance=found.provenance, folds=folds)


@command("resume")
def resume(call: Invocation, run: str, detach: Detach = False) -> None:
    """Carry on with a run that failed, was cancelled or was interrupted."""
    report_run(call, call.lab.resume(run).id, detach)


@command("cancel")
def cancel(call: Invocation, run: str) -> None:
    """Stop a run. What it has finished is kept for `resume`."""
    cancelled = call.lab.cancel(run)
    call.answer(describe(cancelled), f"Run {cancelled.id} is cancelled.")
