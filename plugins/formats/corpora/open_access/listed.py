"""What the built-in open corpora share."""

import csv
import hashlib
from abc import abstractmethod
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from .....core import Corpus, OpenCorpus, Recording, Turn, UserError, shortlist
from ...roster import Roster


class Listed(OpenCorpus):
    """One whose files are in checksums.csv."""

    @classmethod
    def files(cls) -> Mapping[str, str]:
        return {row["path"]: row["sha256"] for row in _checksums() if row["corpus"] == cls.name}

    @abstractmethod
    def add_people(self, folder: Path, roster: Roster) -> None: ...

    def read(self, path: Path) -> Corpus:
        roster, files = Roster(), self.files()
        try:
            self.add_people(path, roster)
        except (LookupError, ValueError, TypeError, NotImplementedError, EOFError, OSError):
            raise UserError(
                f"The files in {path} are not laid out as {self.name}'s are; download them again."
            ) from None
        found = {name: path / name for name in files if (path / name).is_file()}
        if altered := [name for name in found if hashlib.sha256(found[name].read_bytes()).hexdigest() != files[name]]:
            roster.note(None, f"These are not the files that its makers published: {shortlist(altered, 3)}.")
        roster.used |= dict.fromkeys(found.values())
        return roster.corpus()


def answer(text: str, language: str, task: str | None = None) -> Recording:
    return Recording(None, (Turn(None, None, "participant", text.strip()),), language, task=task)


@cache
def _checksums() -> list[dict[str, str]]:
    return [*csv.DictReader(Path(__file__).with_name("checksums.csv").read_text(encoding="utf-8").splitlines())]
