"""Timed transcripts."""

from ...core import Role, Turn, UserError
from .sheets import Row, number, read_rows

_ROLES: dict[str, Role] = {"participant": "participant", "interviewer": "interviewer", "ellie": "interviewer"}


def read_transcript(content: bytes, source: str) -> tuple[Turn, ...]:
    return tuple(_turn(row, source) for row in read_rows(content, source))


def _turn(row: Row, source: str) -> Turn:
    def cell(*names: str) -> str:
        return next((row[name] for name in names if name in row), "")

    start, end = number(cell("start", "start_time")), number(cell("end", "end_time", "stop_time"))
    if start is None or end is None:
        raise UserError(f"{source} has a row without a start and an end in seconds.")
    speaker = cell("speaker", "role") or "participant"
    if speaker.lower() not in _ROLES:
        raise UserError(f"{source} has the speaker '{speaker}', who is neither participant nor interviewer.")
    return Turn(start, end, _ROLES[speaker.lower()], cell("text", "value"))
