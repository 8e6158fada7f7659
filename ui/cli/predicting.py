"""Commands on trained models."""

from pathlib import Path
from typing import Annotated

import typer

from ...core import UserError
from ...core.lab.results import export_cohort
from ...core.recipes import settings
from ...core.reporting import cohort, wording
from .app import Invocation, Phases, columns, command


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
    known = dict(map(settings.parse_assignment, labels or []))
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
        export_cohort(call.lab.workspace, made, table)
    call.answer(
        made.to_document(),
        f"Wrote {table}." if table else columns(cohort.prediction_cells(made, made.rows)),
        *(f"\n{own.title}\n{columns(own.rows)}\n{own.note}" for own in cohort.sections(made)),
        "",
        *cohort.notes(made),
        "These are research estimates, and not a diagnosis of anyone.",
    )
