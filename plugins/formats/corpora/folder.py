"""A folder of recordings and transcripts, with no table."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ....core import Corpus
from ..roster import Roster
from ..transcripts.roles import Cast
from .entries import entries_by_name, is_spoken, stem_of, study_files
from .meetings import Meeting, is_media, sort_out
from .meetings.names import TRACKS_FOLDER, ZOOM_FOLDER, folder_of, is_captions, recording_of, track_of
from .paperwork import without_paperwork
from .study import Study


class Folder(Study):
    """Audio, video and transcripts, matched by name. Nobody has labels until a table is added."""

    name = "folder"

    def recognises(self, path: Path) -> bool:
        return bool(study_files(path, self.cast))

    def read(self, path: Path) -> Corpus:
        roster, cast = Roster(self.intake), self.cast
        files = [file for file in study_files(path, cast) if file.stem.lower() != "labels"]
        # Beside recordings, a document is nobody's only answer, but one about the study.
        owners = dict.fromkeys(files, "") if any(map(is_media, files)) else _owners_by_name(files, cast)
        files = without_paperwork(files, owners.__getitem__, cast, roster)
        # Where several people's files may lie together, only a meeting program's own names join a meeting.
        found = sort_out(files, lambda f: f.name if _is_stray(f, path) else "", partial(is_spoken, cast=cast))
        owners = _owners_by_name(found.others, cast) | _owners_of_meetings(found.meetings, path)
        for file, reason in found.passed_over.items():
            roster.note(None, f"{file.name} is not read. {reason}")
            roster.pass_over(file, reason)
        by_folder = all(owner in file.parent.parts for file, owner in owners.items())
        roster.note(
            None,
            f"There is no table, so each {'folder' if by_folder else 'file name'} counts as one person, with no "
            "labels; add a labels.csv with a participant column.",
        )
        self.add_entries(entries_by_name(sorted(owners), owners.__getitem__, cast, roster), roster)
        self.account_for(path, roster, "It is about the folder, or is another copy of a recording.")
        return roster.corpus()


def _is_stray(file: Path, root: Path) -> bool:
    is_alone = not (root / TRACKS_FOLDER).is_dir()
    return file.parent == root and is_alone and not (recording_of(file) or is_captions(file) or track_of(file))


def _owners_by_name(files: Sequence[Path], cast: Cast) -> dict[Path, str]:
    stems = {file: cast.split_stem(file.stem)[0] for file in files}
    names_repeat = max(Counter(file.name for file in files).values(), default=0) > 1
    if names_repeat and len({file.parent for file in files}) >= len(set(stems.values())):
        return {file: file.parent.name for file in files}
    # A word such as `audio` stays in the ID, unless the person's files differ in it.
    spellings = Counter(bare for bare, _ in {(stem_of(file, cast), stems[file]) for file in files})
    return {file: bare if spellings[bare := stem_of(file, cast)] > 1 else stems[file] for file in files}


def _owners_of_meetings(meetings: Sequence[Meeting], root: Path) -> dict[Path, str]:
    """A meeting is its folder's, unless all lie in the same one and are not the parts of one call."""

    def home(meeting: Meeting) -> Path:
        folder = folder_of(meeting.first)
        return folder.parent if ZOOM_FOLDER.match(folder.name) and root in folder.parent.parents else folder

    def owner(meeting: Meeting) -> str:
        if len(meetings) == 1 or (len(homes) > 1 and home(meeting) != root):
            return home(meeting).name
        folder = folder_of(meeting.first)
        return folder.name if ZOOM_FOLDER.match(folder.name) else meeting.first.stem

    homes = set(map(home, meetings))
    return {file: owner(meeting) for meeting in meetings for file in (*meeting.files, *meeting.tracks)}
