"""A look before an import, in words."""

from collections.abc import Iterator

from ..catalogue.changes import Changes
from ..catalogue.preview import Column, Contents, Look, Speaker
from ..stages.kinds import OpenCorpus
from ..support.errors import shortlist
from ..support.grouping import grouped
from ..support.text_encodings import ENCODINGS
from .wording import count, participants_in

UNCHANGED = "The people, labels and recordings are the same as before."
_FEATURES_AT_EACH_END = 50


def headline(look: Look) -> str:
    size = "" if look.recordings is None else f": {participants_in(look.ids)}, {count(look.recordings, 'recording')}"
    return f"{look.name}, in the {look.format} format{size}."


def terms(corpus: type[OpenCorpus]) -> list[str]:
    return [f"{corpus.name}: {corpus.about}", f"Terms: {corpus.terms}", f"Cite: {corpus.citation}."]


def contents(found: Contents) -> list[str]:
    said = [f"Language: {found.language}."] * bool(found.language)
    said += [f"Tasks: {shortlist(found.tasks)}."] * bool(found.tasks)
    return said + [f"It has {count(found.features, 'feature')}."] * bool(found.features)


def left_to_the_import(look: Look) -> str:
    if not look.unopened:
        return ""
    return f"To be quick, {count(look.unopened, 'recording')} stayed closed, so the import may find further problems."


def changes(found: Changes | None) -> dict[str, list[str]]:
    kinds = {"Adds": found.added, "Changes": found.changed, "Removes": found.removed} if found else {}
    return {verb: own for verb, own in kinds.items() if own}


def change_lines(found: Changes | None) -> list[str]:
    """Nothing for a new corpus."""
    said = [f"{verb} {'; '.join(own)}." for verb, own in changes(found).items()]
    return said or ([UNCHANGED] if found else [])


def columns_shown(look: Look) -> list[Column]:
    """Of thousands of features, the first and the last, since that is where a label may have been taken for one."""
    features = [column.name for column in look.columns if column.meaning == "feature"]
    passed_over = set(features[_FEATURES_AT_EACH_END:-_FEATURES_AT_EACH_END])
    return [column for column in look.columns if column.name not in passed_over]


def columns_not_shown(look: Look) -> list[str]:
    more = len(look.columns) - len(columns_shown(look))
    return [f"Not listed, from the middle of the table: {count(more, 'feature')}."] * bool(more)


def roles(speaker: Speaker) -> str:
    return ", ".join(f"{role} in {count(times, 'recording')}" for role, times in speaker.roles.items()) or "not heard"


def encoding(name: str) -> str:
    return ENCODINGS.get(name, name)


def encodings_to_choose(look: Look) -> dict[str, tuple[str, list[str]]]:
    """By file or pattern: each encoding that was given or guessed, with words that show whether it is right."""
    given = {pattern: (name, []) for pattern, name in look.given_encodings.items()}
    return given | {text.file: (text.encoding, text.words) for text in look.encodings if text.words}


def files_by_encoding(look: Look) -> dict[str, list[str]]:
    """Those that have no words to show."""
    return grouped((encoding(text.encoding), text.file) for text in look.encodings if not text.words)


def files_by_reason(look: Look) -> dict[str, list[str]]:
    return grouped((unused["reason"], unused["file"]) for unused in look.unused)


def people_by_problem(look: Look) -> dict[str, list[str]]:
    people = grouped((problem.message, problem.participant) for problem in look.problems)
    return {message: [*filter(None, who)] for message, who in people.items()}


def lines(look: Look) -> Iterator[str]:
    yield f"Nothing was stored. {headline(look)} {left_to_the_import(look)}".strip()
    if look.ids:
        yield from (f"People: {shortlist(look.ids)}", f"Labels: {', '.join(look.targets) or 'none'}")
        yield from contents(look.contents)
    shown = columns_shown(look)
    columns = [f"{c.name}: {c.meaning or 'another label'}, {c.filled} filled ({c.holds or 'nothing'})" for c in shown]
    sections = {
        f"What it does to the corpus {look.name}": change_lines(look.changes),
        "Columns": columns + columns_not_shown(look),
        "Speakers": [f"{speaker.name}: {roles(speaker)}" for speaker in look.speakers],
        **{
            f"First turns of {one.participant}{', with guessed roles' * one.guessed}": [
                f"{turn['role']}{' ({speaker})'.format(**turn) * bool(turn['speaker'])}: {turn['text']}"
                for turn in one.turns
            ]
            for one in look.openings
        },
        "Encodings": [
            *(f"{encoding(own.encoding)}: {own.file} ({', '.join(own.words)})" for own in look.encodings if own.words),
            *(f"{name}: {shortlist(files)}" for name, files in files_by_encoding(look).items()),
        ],
        "Files not used": [f"{shortlist(files, 50)}: {reason}" for reason, files in files_by_reason(look).items()],
        "Problems": [f"{shortlist(who) or 'Corpus'}: {what}" for what, who in people_by_problem(look).items()],
    }
    for title, own in sections.items():
        yield from ("", title, *(f"  {line}" for line in own)) if own else ()
