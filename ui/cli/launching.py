"""Commands that start runs."""

from typing import Annotated, Any

import typer

from ...core.jobs import up_to_date
from ...core.lab.launches import announce_and_start, prepare_added_value, prepare_run, prepare_study
from ...core.lab.results import arms_of
from ...core.recipes import settings
from ...core.runs.launching import prepare_demo
from ...core.statistics.divisions import PROTOCOLS
from .app import Invocation, command, say
from .comparing import report_comparison
from .following import Detach, fail_if_unfinished, follow, report_run, report_study

Corpus = Annotated[str, typer.Option(help="An imported corpus.")]
Target = Annotated[str | None, typer.Option(help="The label to predict. Otherwise the corpus's standard one.")]
Protocol = Annotated[str | None, typer.Option(help=f"One of {', '.join(PROTOCOLS)}.")]
TestCorpus = Annotated[str | None, typer.Option(help="Train on --corpus, and test on this one.")]
Exclude = Annotated[list[str] | None, typer.Option(metavar="ID", help="Leave this person out. Repeatable.")]
Changes = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting. Repeatable.")]
Force = Annotated[bool, typer.Option("--force", help="Start even if a model does not seem to fit in memory.")]
Replace = Annotated[bool, typer.Option("--replace", help="Replace what was saved under this name before.")]


def read_changes(assignments: list[str] | None, **named: Any) -> dict[str, Any]:
    return {key: value for key, value in named.items() if value} | dict(
        map(settings.parse_assignment, assignments or [])
    )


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
    wanted = read_changes(changes, target=target, protocol=protocol, test_corpus=test_corpus, exclude=exclude)
    report_run(
        call,
        announce_and_start(prepare_run(call.lab.workspace, recipe, corpus, wanted, name), force=force).first.id,
        detach,
    )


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
    wanted = read_changes(
        changes, recipe=recipe, target=target, protocol=protocol, test_corpus=test_corpus, exclude=exclude
    )
    report_study(
        call, announce_and_start(prepare_study(call.lab.workspace, study, corpus, wanted), force=force), detach
    )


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
    wanted = read_changes(changes, target=target)
    started = announce_and_start(
        prepare_added_value(call.lab.workspace, corpus, covariates, wanted, recipe=recipe, run=run), force=force
    )
    if detach:
        return report_study(call, started, detach)
    follow(call.lab, [arm.id for arm in started.runs.values()], detach)
    fail_if_unfinished([*arms_of(call.lab.workspace, started).values()], detach)
    report_comparison(call, call.lab.comparison(study=started.study), study=str(started.study))


@command("demo")
def demo(call: Invocation, changes: Changes = None, detach: Detach = False, force: Force = False) -> None:
    """Import the bundled synthetic corpus as `demo`, and run the demo study on it."""
    launch = prepare_demo(up_to_date(call.lab.workspace), read_changes(changes))
    say("The demo corpus is synthetic. `ablatory serve` shows each result as soon as it exists.")
    report_study(call, announce_and_start(launch, force=force), detach)


@command("prefetch")
def prefetch(call: Invocation, recipe: str, changes: Changes = None) -> None:
    """Download a recipe's models, so that it can run without a connection."""
    folders = {name: str(folder) for name, folder in call.lab.prefetch(recipe, read_changes(changes)).items()}
    call.answer({"models": folders}, *(f"{name} is ready." for name in folders or ["Everything"]))
