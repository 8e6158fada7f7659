"""A user's own study: one row for each recording."""

from collections import defaultdict
from pathlib import Path

from ...core import AudioFile, Corpus, CorpusFormat, Label, Participant, Problem, Recording, Split, Turn, UserError
from .sheets import Row, is_missing, number, read_rows
from .transcripts import read_transcript

_NOT_LABELS = ("participant", "audio", "text", "transcript", "image", "split")
_SPLITS: dict[str, Split] = {"train": "train", "dev": "dev", "validation": "dev", "test": "test"}
_SEXES = {"f": "female", "female": "female", "m": "male", "male": "male"}
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class Table(CorpusFormat):
    """A table with `participant`, any of `audio`, `text` and `transcript`, an optional `split`, and labels."""

    name = "table"

    def recognises(self, path: Path) -> bool:
        return path.is_file() and path.suffix.lower() in (".csv", ".tsv")

    def read(self, path: Path) -> Corpus:
        rows = read_rows(path.read_bytes(), path.name)
        if not rows or any("participant" not in row for row in rows):
            raise UserError(f"Every row of {path.name} needs an ID in a column named 'participant'.")
        columns = dict.fromkeys(name for row in rows for name in row if name not in _NOT_LABELS)
        meanings = {name: _meanings(name, {row[name] for row in rows if name in row}) for name in columns}
        by_person = defaultdict(list)
        for row in rows:
            by_person[row["participant"]].append(row)
        corpus = Corpus([])
        for person, own in by_person.items():
            recordings = []
            for row in own:
                try:
                    recordings.append(_recording(row, path.parent))
                except (UserError, OSError) as error:
                    corpus.problems.append(Problem(person, f"{error} The recording is left out."))
            labels = {name: _only(person, name, own, meanings[name]) for name in columns}
            split = _only(person, "split", own, {row["split"]: _split(row["split"]) for row in own if "split" in row})
            if recordings:
                known = {name: value for name, value in labels.items() if value is not None}
                corpus.participants.append(Participant(person, tuple(recordings), known, split))  # pyright: ignore
        return corpus


def _recording(row: Row, folder: Path) -> Recording:
    audio = AudioFile.inspect(folder / row["audio"]) if "audio" in row else None
    if "transcript" in row:
        return Recording(audio, read_transcript((folder / row["transcript"]).read_bytes(), row["transcript"]))
    if not audio and "text" not in row:
        raise UserError("A row has no audio, text or transcript.")
    start, end = (0.0, audio.seconds) if audio else (None, None)
    return Recording(audio, (Turn(start, end, "participant", row.get("text", "")),))


def _meanings(column: str, cells: set[str]) -> dict[str, Label]:
    """What each spelling in a column stands for."""
    cells = {cell for cell in cells if not is_missing(cell)}
    spelled_out = {cell.lower() for cell in cells} <= {"true", "false"}
    if (column in ("depressed", "mci") or spelled_out) and all(cell.lower() in _TRUTHS for cell in cells):
        return {cell: _TRUTHS[cell.lower()] for cell in cells}
    if column == "sex":
        return {cell: _SEXES.get(cell.lower(), cell) for cell in cells}
    numbers = {cell: value for cell in cells if (value := number(cell)) is not None}
    return dict(numbers) if len(numbers) == len(cells) else {cell: cell for cell in cells}


def _split(cell: str) -> Label:
    if cell.lower() not in _SPLITS:
        raise UserError(f"'{cell}' is not a split; write train, dev or test.")
    return _SPLITS[cell.lower()]


def _only(person: str, column: str, rows: list[Row], meanings: dict[str, Label]) -> Label | None:
    values = {meanings[row[column]] for row in rows if row.get(column) in meanings}
    if len(values) > 1:
        raise UserError(f"Participant {person} has more than one {column} ({sorted(values)}); keep one.")
    return next(iter(values), None)
