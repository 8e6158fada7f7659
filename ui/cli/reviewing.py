"""Commands on what language models said."""

import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ...core import Instrument
from ...core.analysis.raters import SETTLED
from ...core.analysis.review import FILTERS, ORDERS, Reading
from ...core.analysis.review_changes import VERDICTS
from ...core.analysis.validity import Validity
from ...core.data.targets import show_label
from ...core.lab.display import Block
from ...core.lab.people import reading_of, validities_of
from ...core.reporting import wording
from ...core.reporting.raters import agreement, named, uncounted
from ...core.stages.assessment import Assessment
from ...core.statistics.metrics import TITLES
from ...core.workspace.consent import confirmed_hosts
from .app import Changes, Invocation, Replace, assigned, command

Reviewer = Annotated[str, typer.Option(help="Your name, where there are several. Otherwise $ABLATORY_REVIEWER.")]
ScorerKey = Annotated[str, typer.Option(help="A key that `validity` lists. Otherwise the newest.")]


@command("validity")
def validity(call: Invocation, corpus: str) -> None:
    """Show how each language model's scores agree with a corpus's own answers to an instrument."""
    ask = bool(call.workspace.reviews.is_blind(corpus)) and not call.as_json
    results = validities_of(call.workspace, call.lab.corpus(corpus), ask=ask)
    telling = (result for result in results if call.as_json or result.tells_labels)
    call.workspace.reviews.reveal(corpus, [person for result in telling for person in result.points])
    header = ["Scorer", "Key", "People", "r", "p", "MAE", "Guessing", "CCC", "Coverage", "Failed", "Invented"]
    rows = [
        [
            v.title,
            v.scorer[:8],
            wording.people_cell(v.people, v.visits),
            wording.interval(v.metrics["r"]),
            wording.p_value(v.p),
            wording.interval(v.metrics["mae"]),
            wording.figure(v.guessing_mae),
            wording.interval(v.metrics["ccc"]),
            *map(wording.percent, (v.coverage, v.failure_rate, v.invented_rate)),
        ]
        for v in results
    ]
    empty = "No language model has read this corpus yet; run the llm-score recipe on it."
    call.answer(
        {"scorers": [v.to_document() for v in results]},
        [header, *rows] if rows else empty,
        *(line for v in results for line in _in_detail(v)),
    )


@command("course")
def course(call: Invocation, corpus: str, participant: str) -> None:
    """Show one person's labels, language models' scores and runs' predictions at each of their visits."""
    found = call.lab.course(corpus, participant)
    rows = ([own.title, own.of, *("–" if v is None else show_label(v) for v in own.values)] for own in found.series)
    call.answer(asdict(found), [[found.participant, "Of", *found.visits], *rows])


@command("queue")
def queue(
    call: Invocation,
    corpus: str,
    scorer: ScorerKey = "",
    order: Annotated[str, typer.Option(help=", ".join(ORDERS) + ". Otherwise error, or id in a blind review.")] = "",
    only: Annotated[str, typer.Option(help=", ".join(FILTERS))] = "all",
    search: Annotated[str, typer.Option(help="Words in a transcript, a reply or a note.")] = "",
    export: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write the corpus's reviews.")] = None,
    reviewer: Reviewer = "",
) -> None:
    """List the people whom a language model has read, the most doubtful first."""
    call.reviewer = reviewer
    if export:
        call.lab.export_reviews(corpus, export)
    found = call.lab.queue(corpus, scorer, order=order, only=only, search=search)
    name, title = found.instrument.name, found.instrument.title
    people = [
        {"id": e.participant, name: e.truth, "score": e.score, "verdict": e.verdict or None, "split": e.split}
        for e in found.entries
    ]
    rows = (
        [p["id"], wording.figure(p[name]), wording.figure(p["score"]), p["verdict"] or "", p["split"] or ""]
        for p in people
    )
    table = [["Participant", title, "Model", "Verdict", "Split"], *rows]
    call.answer({"people": people, "unread": found.unread}, table, f"Not read: {found.unread}.")


@command("review")
def review_person(
    call: Invocation,
    corpus: str,
    participant: str,
    scorer: ScorerKey = "",
    verdict: Annotated[str | None, typer.Option(help=", ".join(VERDICTS))] = None,
    items: Annotated[list[str] | None, typer.Option("--item", metavar="KEY=ANSWER", help="Correct an item.")] = None,
    note: str | None = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the last change.")] = False,
    reveal: Annotated[bool, typer.Option("--reveal", help="Show their ID and labels instead.")] = False,
    reviewer: Reviewer = "",
) -> None:
    """Show what a language model said about one person, and change the parts of their review that are given."""
    call.reviewer = reviewer
    if undo:
        call.lab.undo_review(corpus, participant, scorer)
    corrected = {key: answer or "" for key, answer in assigned(items).items()}
    call.lab.review(corpus, participant, verdict, items=corrected, note=note, scorer=scorer)
    if reveal:
        person = call.lab.reveal(corpus, participant, scorer).person
        return call.answer({"id": person.id, "labels": person.labels}, person.id, person.labels.items())
    reading = reading_of(call.workspace, call.lab.corpus(corpus), participant, scorer)
    _show(call, reading.assessment, reading.instrument)


@command("blind")
def blind(
    call: Invocation, corpus: str, off: Annotated[bool, typer.Option("--off")] = False, reviewer: Reviewer = ""
) -> None:
    """Hide a corpus's labels in the pages and the queue until each verdict is in, or stop hiding them."""
    call.reviewer = reviewer
    call.lab.choose_blind(corpus, not off)
    call.answer({"blind": not off}, f"The review of {corpus} is {'no longer' if off else 'now'} blind.")


@command("raters")
def raters(
    call: Invocation,
    corpus: str,
    scorer: ScorerKey = "",
    claim: Annotated[bool, typer.Option("--claim", help="Make the unnamed reviews this reviewer's.")] = False,
    reviewer: Reviewer = "",
) -> None:
    """Show how far reviewers agree, and where they do not. `review --reviewer settled` settles a disagreement."""
    call.reviewer = reviewer
    if claim:
        call.lab.claim_reviews(corpus)
    found, differences = call.lab.raters(corpus, scorer), call.lab.disagreements(corpus, scorer)
    unsettled = (
        [one.participant, field, "; ".join(f"{named(rater)}: {value}" for rater, value in said.items())]
        for one in differences
        for field, said in one.differing.items()
        if not one.settled[field]
    )
    tables = (block for own in agreement(found) for block in (own.title, own.rows, ""))
    lines = [*tables, *uncounted(found), unsettled]
    if call.workspace.reviews.reviewer != SETTLED:
        lines.append("Only people whom you have rated are listed; `--reviewer settled` lists everyone.")
    call.answer(asdict(found) | {"disagreements": [*map(asdict, differences)]}, *lines)


@command("try-prompt")
def try_prompt(
    call: Invocation,
    corpus: str,
    participant: str,
    recipe: str = "llm-score",
    changes: Changes = None,
    save_as: Annotated[str | None, typer.Option(metavar="NAME", help="Keep the strategy under this name.")] = None,
    replace: Replace = False,
) -> None:
    """Have a recipe's language model read one person, and store nothing."""
    wanted, shown = assigned(changes), ""
    trial = call.lab.try_prompt(corpus, participant, recipe, wanted)
    if save_as:
        call.lab.save_strategy(save_as, recipe, wanted, replace=replace)
    for news in trial:
        if isinstance(news, Reading):
            print(file=sys.stderr)
            _show(call, news.assessment, news.instrument)
        elif news[0].startswith(shown):
            print(news[0][len(shown) :], end="", file=sys.stderr, flush=True)
            shown = news[0]


@command("allow-host")
def allow_host(call: Invocation, host: str, revoke: Annotated[bool, typer.Option("--revoke")] = False) -> None:
    """Confirm that this workspace's transcripts may be sent to a language model on another machine."""
    call.lab.allow_host(host, allowed=not revoke)
    hosts = sorted(confirmed_hosts(call.workspace))
    call.answer({"hosts": hosts}, f"Transcripts may be sent to: {', '.join(hosts) or 'no other machine'}.")


def _in_detail(result: Validity) -> Iterator[Block]:
    interval = wording.interval
    rows = [
        ["Mean error, raw", interval(result.metrics["bias"])],
        *([f"{TITLES[key]}, calibrated in folds", interval(result.calibrated.get(key))] for key in ("mae", "ccc")),
        *(
            [f"{TITLES[key]}, with your corrections", interval(result.corrected[key])]
            for key in ("mae", "r")
            if result.corrected
        ),
        ["Cronbach's alpha of the items", interval(result.alpha)],
        *([f"r with {o.title}", f"{interval(o.r)}; follows more closely: {o.follows}"] for o in result.others.values()),
        *(
            [f"MAE, {own.attribute} {group} ({own.people[group]})", interval(value)]
            for own in result.groups
            for group, value in own.groups.items()
            if own.metric == "mae"
        ),
    ]
    yield f"\n{result.title}"
    yield "Its figures rest on so few people that they would give labels away." if result.withheld else rows


def _show(call: Invocation, assessment: Assessment, instrument: Instrument) -> None:
    score = f"Score: {wording.total(assessment.score, instrument)} on the {wording.scale(instrument)}"
    findings = [[f.item, f.status, wording.rating(f)] for f in assessment.findings]
    call.answer(assessment.model_dump(), score, *filter(None, [assessment.summary, findings]))
