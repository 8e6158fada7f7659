"""Tells transcripts from the consent forms, notes and settings that lie among them in files of the same kinds."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path

from ....core import UserError, person_of
from ..files import DOCUMENTS, File, is_paperwork
from ..roster import Roster
from ..tables.identifiers import id_key
from ..transcripts.documents import text_in
from ..transcripts.roles import QUESTION_MARKS, Cast
from .meetings import is_media

_NO_TRANSCRIPT = "It does not read as a transcript; if it is one, name it in the table's transcript column."


def without_paperwork(files: Sequence[Path], owner: Callable[[Path], str], cast: Cast, roster: Roster) -> list[Path]:
    """A document or a JSON file stays if it is a transcript, or is all that its person has and may be their answer."""
    if not (doubtful := [file for file in files if file.suffix.lower() in DOCUMENTS]):
        return list(files)
    settings = {f for f in doubtful if f.suffix.lower() == ".json" and not cast.readers.recognise(File.loose(f))}
    top = Path(os.path.commonpath([file.parent for file in files]))
    # A folder's name tells of its files, unless it holds the whole study.
    names = {file: f"{file.parent.name * (file.parent != top)} {file.stem}" for file in doubtful}
    candidates: dict[str, list[Path]] = defaultdict(list)
    for file in files:
        if file not in settings and not is_paperwork(names.get(file, "")):
            candidates[owner(file)].append(file)
    is_written = not any(map(is_media, files))

    def is_only_answer(file: Path) -> bool:
        person = owner(file)
        # Answers to several questions differ only in their numbers.
        is_alone = file in candidates[person] and len({re.sub(r"\d+", "", own.name) for own in candidates[person]}) == 1
        return is_alone and (is_written or id_key(file.stem) == id_key(person_of(person)))

    reasons = dict.fromkeys(sorted(settings), "It is not a transcript.")
    for file in doubtful:
        if (
            file not in settings
            and not is_only_answer(file)
            and (reason := _fault_of(file, names[file], owner(file), cast))
        ):
            reasons[file] = reason
    kept = [file for file in files if file not in reasons]
    served = set(map(owner, kept))
    for file, reason in reasons.items():
        roster.pass_over(file, reason)
        if owner(file) in roster.labels and owner(file) not in served:
            roster.note(owner(file), f"{file.name} is not read. {reason}")
    return kept


def _fault_of(file: Path, name: str, person: str, cast: Cast) -> str:
    """Why it is no transcript, or nothing. The name of a form counts against it, unless it holds an interview."""
    try:
        lines = cast.readers.lines(File.loose(file), lambda _: None, is_speaker=lambda n: bool(cast.role(n, person)))
    except UserError as error:
        return str(error)
    order = [name for name, _ in groupby(line.speaker for line in lines)]
    speakers = set(order)
    takes_turns = len(order) > len(speakers) > 1
    asks = len(speakers) > 1 and any(line.text.endswith(QUESTION_MARKS) for line in lines)
    is_timed, is_json = 2 * sum(line.start is not None for line in lines) > len(lines), file.suffix.lower() == ".json"
    if (takes_turns and asks) or (is_timed and is_json):
        return ""
    if is_paperwork(name) or "consent" in text_in(File.loose(file)).lstrip().partition("\n")[0][:60].casefold():
        return _NO_TRANSCRIPT
    is_called_one = re.search("(?i)trans[ck]ri", name) or cast.split_stem(file.stem)[1]
    is_monologue = all(cast.role(name, person) == "participant" for name in speakers)
    is_recognised = is_json and len(lines) == 1
    return "" if takes_turns or asks or is_timed or is_called_one or is_monologue or is_recognised else _NO_TRANSCRIPT
