"""What the columns of a user's table mean. Several of one kind, such as `audio_a` and `audio_i`, are several tasks."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from ....core import NAMING_COLUMNS, Instrument, UserError, squash, unknown
from ..files import DOCUMENTS, MEDIA, TRANSCRIPTS, is_paperwork
from . import sentences
from .identifiers import is_personal, possible_ids, spread_over_records
from .redcap import EVENTS, INSTANCES, REDCAP
from .sheets import Cells, Sheet, is_missing
from .visits import anyone_returns

CONTENTS = ("audio", "text", "transcript")
SOURCES = (*CONTENTS, "image")
# Any number of columns may have one of these meanings.
REPEATABLE = (*SOURCES, "feature", "ignore")
_OWN_NAMES = ("visit", "task", "feature", *SOURCES, "split", "depressed", "mci", "sex", "age", "language")
# In the order of preference.
_IDS = (
    "participant participant_id subject subject_id patient patient_id person person_id speaker speaker_id id record_id "
    "participant_code participant_number subject_code pid prolific_pid usubjid subjid ptid participant_no "
    "respondent_id study_id"
)
ID_COLUMNS = tuple(_IDS.split())
_ALIASES = {"split": ["partition"], "depressed": ["phq8_binary"], "sex": ["gender"]}
# These stand for the visit only where they give someone more than one.
_VISIT_ALIASES = (
    "visit_id visit_name visit_number visit_no redcap_event_name event_name timepoint wave session session_id "
    "occasion follow_up week month visit_date date"
)
# These stand for the text only where they hold sentences.
_TEXT_ALIASES = "transcript transcription response answer essay narrative post content free_text"
# In a table of features, these say which piece of a recording a row is of.
FRAME_COLUMNS = re.compile("frame(index|time)?|timestamp|start|end|index|take|trial|repetition")
_NOT_FEATURES = {*map(squash, NAMING_COLUMNS), "time", "fold"}
_TOTALS = ("", "_score", "_total", "_sum", "_total_score")
_NUMBERINGS = [(mark, width) for mark in ("", "q", "item") for width in (1, 2)]
_KIND = re.compile(r"(?i)(?<![a-z])(?:text|audio|transcript(?:ion)?|recording|file(?:name)?|path|wav|image)s?(?![a-z])")
# Between a kind of source and its task, in the key of a cell. No heading can hold it.
_OF = "\0"


def standard_names(instruments: Sequence[Instrument]) -> dict[str, list[str]]:
    """Each standard meaning, with the names that its column may have."""
    names = {"participant": [*ID_COLUMNS]} | {name: [name, *_ALIASES.get(name, [])] for name in _OWN_NAMES}
    for instrument in instruments:
        names[instrument.name] = [stem + ending for ending in _TOTALS for stem in _stems(instrument)]
        names |= {label: [label] for label in instrument.item_labels}
    return names


def is_bookkeeping(column: str) -> bool:
    """Whether it tells whose or when a row of features is, and so is never one of them."""
    return squash(column) in _NOT_FEATURES or bool(FRAME_COLUMNS.fullmatch(squash(column)))


def meanings_of(
    sheet: Sheet, given: Mapping[str, str], instruments: Sequence[Instrument], *, has_files: bool = False
) -> dict[str, str]:
    """For each column: a standard name, `ignore`, or its own name as a label.

    `has_files` says that the people's recordings lie beside the table, named after them.
    """
    by_key = {squash(column): column for column in reversed(sheet.columns)}
    meanings: dict[str, str] = {}
    for column, meaning in given.items():
        if column not in sheet.columns and squash(column) not in by_key:
            raise unknown("column", column, sheet.columns)
        meanings[column if column in sheet.columns else by_key[squash(column)]] = meaning.strip().lower()
    for column, meaning in _guesses(sheet, by_key, meanings, instruments):
        if meaning == "ignore" or meaning not in meanings.values():
            meanings.setdefault(column, meaning)
    meanings |= _further_files(sheet, meanings)
    meanings |= _further_texts(sheet, meanings, has_files=has_files)
    meanings = {column: meanings.get(column) or " ".join(column.lower().split()) for column in sheet.columns}
    if twice := [name for name, times in Counter(meanings.values()).items() if times > 1 and name not in REPEATABLE]:
        both = " and ".join(f"'{column}'" for column in meanings if meanings[column] == twice[0])
        raise UserError(f"The columns {both} would both be read as {twice[0]}; give one another meaning.")
    return meanings


def keyed(meanings: Mapping[str, str]) -> dict[str, str]:
    """Where a kind of source has several columns, every source's meaning also names its task."""
    sources = {column: meaning for column, meaning in meanings.items() if meaning in SOURCES}
    if len(set(sources.values())) == len(sources):
        return dict(meanings)
    names = {column: task_name(_KIND.sub(" ", column)) for column in sources}
    times = Counter((meaning, names[column]) for column, meaning in sources.items())
    names = {c: name if times[sources[c], name] == 1 else task_name(c) for c, name in names.items()}
    plain = next((task_name(column) for column in sources if not names[column]), "")
    return {**meanings, **{column: f"{sources[column]}{_OF}{name or plain}" for column, name in names.items()}}


def task_name(text: str) -> str:
    """Without commas, since a recipe lists tasks with them."""
    return " ".join(text.lower().replace(",", " ").split()).strip(" _.-:")


def one_for_each_task(rows: Sequence[Cells]) -> list[Cells]:
    """A row that has several tasks becomes a row for each, and all of these keep its labels."""
    spread = []
    for row in rows:
        shared, by_task = {key: cell for key, cell in row.items() if _OF not in key}, {}
        for key in (key for key in row if _OF in key):
            source, _, task = key.partition(_OF)
            by_task.setdefault(f"{row['task']} {task}" if "task" in row else task, {})[source] = row[key]
        spread += [shared | own | {"task": task} for task, own in by_task.items()] or [row]
    return spread


def _guesses(
    sheet: Sheet, by_key: Mapping[str, str], taken: Mapping[str, str], instruments: Sequence[Instrument]
) -> Iterator[tuple[str, str]]:
    """Columns and their meanings, the surest first. `taken` grows as they are accepted."""

    def named(names: Collection[str], among: Mapping[str, str] = by_key) -> list[str]:
        return [among[key] for key in map(squash, names) if key in among]

    standard = standard_names(instruments)
    by_title = {squash(title): c for c, title in reversed(sheet.titles.items()) if c not in sheet.bookkeeping}
    yield from _numbered_items(by_key, instruments)
    if words := [column for column in named(_TEXT_ALIASES.split()) if sentences.holds_sentences(sheet, column)]:
        standard["transcript"] = [name for name in standard["transcript"] if by_key.get(name) not in words]
    if is_redcap := sheet.program == REDCAP:
        standard["participant"] = [column for column in named(ID_COLUMNS) if all(spread_over_records(sheet, column))]
    for among in (by_key, by_title):
        yield from ((column, meaning) for meaning, names in standard.items() for column in named(names, among))
    if sheet.key:
        # In a survey, a code that comes twice may be someone who answered twice.
        free = [column for column in sheet.columns if column not in (*taken, *sheet.bookkeeping)]
        codes = (list(filter(None, sheet.cells(column))) for column in possible_ids(sheet, free))
        if is_redcap or all(len(set(cells)) == len(cells) for cells in codes):
            yield sheet.key, "participant"
    if ids := next((column for column, meaning in taken.items() if meaning == "participant"), None):
        visits = named(EVENTS if is_redcap and named((*EVENTS, *INSTANCES)) else _VISIT_ALIASES.split())
        people = spread_over_records(sheet, ids)
        yield from ((column, "visit") for column in visits if anyone_returns(people, sheet.cells(column)))
    yield from ((column, "ignore") for column in sheet.bookkeeping)
    if "transcript" not in taken.values():
        yield from ((column, "text") for column in words)


def _further_files(sheet: Sheet, taken: Mapping[str, str]) -> dict[str, str]:
    """Columns of files, whatever their headings."""
    found = {}
    for column in (column for column in sheet.columns if column not in taken and column not in sheet.measured):
        cells = [cell.lower() for cell in sheet.cells(column) if not is_missing(cell)]
        if not cells or (cells[0].endswith(DOCUMENTS) and is_paperwork(f"{column} {cells[0]}")):
            continue
        if all(cell.endswith(MEDIA) for cell in cells):
            found[column] = "audio"
        elif all(cell.endswith(TRANSCRIPTS) for cell in cells):
            found[column] = "transcript"
    return found


def _further_texts(sheet: Sheet, taken: Mapping[str, str], *, has_files: bool) -> dict[str, str]:
    """Where a study has other words or recordings, doubt leaves a column a label, which no model reads."""
    written = [c for c in sheet.columns if c not in taken and sentences.is_free_text(sheet, c)]
    remarks = [column for column in written if sentences.is_remark(sheet, column)]
    texts = [c for c in written if c not in remarks and sentences.may_be_theirs(sheet, c) and not is_personal(sheet, c)]
    if {*CONTENTS} & {*taken.values()}:
        texts = [column for column in texts if sentences.is_surely_theirs(sheet, column)]
    elif has_files:
        texts = []
    return dict.fromkeys(remarks, "ignore") | dict.fromkeys(texts, "text")


def _stems(instrument: Instrument) -> tuple[str, ...]:
    return (instrument.name, instrument.title, *instrument.columns)


def _numbered_items(by_key: Mapping[str, str], instruments: Sequence[Instrument]) -> Iterator[tuple[str, str]]:
    """Whole sets such as gad7_1 to gad7_7. Fewer columns than items are more likely the totals of several visits.

    In phq1 to phq9, the last two are not totals, and the longer questionnaire is the one that is meant.
    """
    used: set[str] = set()
    for instrument in sorted((one for one in instruments if one.items), key=lambda one: -len(one.items)):
        numbers, short = range(1, len(instrument.items) + 1), instrument.name.rstrip("0123456789")
        for stem in (*_stems(instrument), short):
            sets = ([squash(f"{stem}{mark}{n:0{width}}") for n in numbers] for mark, width in _NUMBERINGS)
            if keys := next((own for own in sets if by_key.keys() >= set(own) and used.isdisjoint(own)), None):
                used.update(keys)
                yield from zip(map(by_key.__getitem__, keys), instrument.item_labels, strict=True)
                totals = [squash(stem + ending) for ending in _TOTALS if stem == short]
                yield from ((by_key[key], instrument.name) for key in totals if key in by_key)
                break
