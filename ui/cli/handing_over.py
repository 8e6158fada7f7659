"""Commands that write results out, rerun a bundle, and use a trained model."""

from pathlib import Path
from typing import Annotated

import typer

from ...core import UserError
from ...core.lab.results import export_cohort
from ...core.reporting import cohort, reproduction, wording
from .app import Changes, Force, Invocation, Phases, assigned, can_ask, command, say


@command("export")
def export(
    call: Invocation,
    run: Annotated[str | None, typer.Argument()] = None,
    study: Annotated[str | None, typer.Option(help="A study's number, in place of a run, for --bundle.")] = None,
    bundle: Annotated[
        Path | None, typer.Option(metavar="FILE", help="All that `reproduce` needs, and nothing of the participants.")
    ] = None,
    folds: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Its folds, for `folds_file`.")] = None,
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Its prediction for each person.")
    ] = None,
    model: Annotated[Path | None, typer.Option(metavar="DIR", help="Its trained models, for `predict`.")] = None,
) -> None:
    """Write a run's predictions, trained models or folds, or the bundle of a study or a run."""
    if (not run and (predictions or model or folds or not bundle)) or (study and not bundle):
        raise UserError("Name a run and what to write of it, or give a study with --study N --bundle FILE.")
    advice = ["Its README.md says what it holds of the participants."] * bool(model)
    if bundle:
        advice += reproduction.contents(call.lab.export_bundle(bundle, study=study, run=run))
    if run and (predictions or model or folds or not bundle):
        call.lab.export(run, predictions=predictions, model=model, folds=folds)
    files = {"predictions": predictions, "model": model, "folds": folds, "bundle": bundle}
    written = {key: str(path) for key, path in files.items() if path}
    call.answer(written, *(f"Wrote {path}." for path in written.values()), *advice)


@command("reproduce")
def reproduce(
    call: Invocation,
    file: Annotated[Path, typer.Argument(help="A bundle that `export --bundle` wrote.")],
    corpus: Annotated[str | None, typer.Option(help="Your import of the study's corpus.")] = None,
    test_corpus: Annotated[str | None, typer.Option(help="And of its test corpus, if it had one.")] = None,
    show: Annotated[bool, typer.Option("--show", help="Print what it holds and its plugins, and run nothing.")] = False,
    trust: Annotated[bool, typer.Option("--trust-plugins", "--yes", help="Run its plugins without asking.")] = False,
    use_cache: Annotated[bool, typer.Option("--use-cache", help="Take features and replies from your cache.")] = False,
    local: Annotated[
        list[str] | None, typer.Option(metavar="NAME=PATH", help="Where a file is that it names and does not hold.")
    ] = None,
    changes: Changes = None,
    force: Force = False,
) -> None:
    """Run a bundled study again, and say which figures match and what differs."""
    bundle = call.lab.open_bundle(file)
    plugins = bundle.shown_plugins()
    code = [f"\n===== {name} =====\n{text}\n" for name, text in plugins.items()]
    if show:
        recipes = {name: arm.recipe for name, arm in bundle.manifest.arms.items()}
        document = {"study": bundle.manifest.study, "recipes": recipes, "plugins": plugins}
        return call.answer(document | {"local": list(bundle.manifest.local)}, *reproduction.contents(bundle), *code)
    if not corpus:
        raise UserError("Say which corpus to run it on with --corpus NAME, or see what it holds with --show.")
    call.lab.corpus(corpus)
    say(*reproduction.contents(bundle), *([] if trust else code))
    if plugins and not trust and can_ask():
        trust = typer.confirm("These plugins would run as you, and could read or send anything. Run them?", err=True)
    found = call.lab.reproduce(
        bundle,
        corpus,
        test_corpus,
        trust_plugins=trust,
        use_cache=use_cache,
        local=assigned(local),
        changes=assigned(changes),
        force=force,
        report=Phases().begin,
    )
    call.answer(
        found.to_document(),
        reproduction.cells([figure for figure in found.figures if figure.is_main]),
        reproduction.headline(found),
        *(f"{difference.kind.capitalize()}: {difference.message}" for difference in found.differences),
        *reproduction.notes(found),
    )


@command("predict")
def predict(
    call: Invocation,
    run: Annotated[str, typer.Argument(help="A run, or the folder of an exported model.")],
    audio: Annotated[Path | None, typer.Argument()] = None,
    corpus: Annotated[str | None, typer.Option(help="Score everyone in this corpus, and validate on it.")] = None,
    table: Annotated[
        Path | None, typer.Option("--export", metavar="FILE.csv", help="Write a corpus's predictions.")
    ] = None,
    transcript: Path | None = None,
    text: Annotated[str, typer.Option(help="A written answer.")] = "",
    swap_roles: Annotated[bool, typer.Option("--swap-roles", help="The other speaker is the participant.")] = False,
    voices: Annotated[
        int | None, typer.Option(min=1, max=2, help="How many speak in audio without a transcript.")
    ] = None,
    image: Annotated[Path | None, typer.Option(help="The picture that is described.")] = None,
    features: Annotated[Path | None, typer.Option(help="Their table, for a model of a table of features.")] = None,
    fold: Annotated[int | None, typer.Option(help="Use one fold's model, and not the mean of all.")] = None,
    labels: Annotated[
        list[str] | None, typer.Option("--label", metavar="NAME=VALUE", help="A covariate, such as age=70. Repeatable.")
    ] = None,
) -> None:
    """Score a new recording, of which nothing is kept, or a whole corpus."""
    if corpus and any((audio, transcript, text, swap_roles, voices, image, labels)):
        raise UserError("--corpus brings its own recordings and labels; give either it or one recording.")
    if corpus:
        return _predict_corpus(call, run, corpus, fold, table, features)
    if table:
        raise UserError("--export writes a corpus's predictions; name one with --corpus.")
    known = assigned(labels)
    heard = {"swap_roles": swap_roles, "voices": voices}
    made = call.lab.predict(
        run, audio, transcript, fold, text=text, image=image, features=features, labels=known, **heard
    )
    document = {key: getattr(made, key) for key in ("prediction", "low", "high", "probabilities", "notices")}
    findings = made.assessment.findings if made.assessment else []
    call.answer(
        {**document, "corpus": made.card.corpus, "assessment": made.assessment and made.assessment.model_dump()},
        f"{made.card.target.name}: {wording.prediction(made)}",
        *filter(None, [made.card.corpus and f"Trained on {made.card.corpus}."]),
        *(
            f"{f.item}: {wording.rating(f)} {f.status}" + (f', "{f.quotation.text}"' if f.quotation else "")
            for f in findings
        ),
        *made.notices,
        "This is a research estimate, and not a diagnosis.",
    )


def _predict_corpus(
    call: Invocation, run: str, corpus: str, fold: int | None, table: Path | None, features: Path | None
) -> None:
    phases = Phases()
    made = call.lab.predict_corpus(
        run, corpus, fold, features=features, report=lambda progress: phases.begin(progress["phase"])
    )
    if table:
        export_cohort(call.workspace, made, table)
    call.answer(
        made.to_document(),
        f"Wrote {table}." if table else cohort.prediction_cells(made, made.rows),
        *(block for own in cohort.sections(made) for block in ("", own.title, own.rows, own.note)),
        "",
        *cohort.notes(made),
        "These are research estimates, and not a diagnosis of anyone.",
    )
