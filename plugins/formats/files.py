"""Finds a corpus's files, loose or in archives. Nothing is ever written beside them."""

import os
import re
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ...core import AudioFile, Intake, Refusal, UserError, decode, limits

_SOUND = ".wav .flac .mp3 .m4a .aac .opus .ogg .oga .wma .aif .aiff .amr .sph"
MEDIA = tuple(f"{_SOUND} .mp4 .m4v .mov .mkv .webm .avi .wmv .mpg .mts .3gp".split())
PICTURES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp")
# Those that hold most come first.
_ANNOTATED = ".csv .xlsx .textgrid .eaf .cha .json .tsv .vtt .srt"
TRANSCRIPTS = tuple(f"{_ANNOTATED} .docx .rtf .html .htm .txt .rttm".split())
# A study keeps much else in files of these kinds.
DOCUMENTS = (".docx", ".rtf", ".html", ".htm", ".json")
_PAPERWORK = re.compile(
    r"(?i)consent|einwilligung|toestemming|notiz|(?<![a-z])(?:icf|(?:field|case|session)?note|form|memo|letter|report|"
    r"summary|protocol|protokoll|questionnaire|demographic|debrief(?:ing)?|referral|intake|screening|info(?:rmation)?|"
    r"invoice|receipt|guide|schedule|codebook|template|log|meta(?:data)?|setting)s?(?![a-z])"
)
TABLES = (".csv", ".tsv", ".xlsx")
_TARS = (".tar", ".tar.gz", ".tgz")
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError)

# Hears of whatever is mended or doubtful in a file.
Note = Callable[[str], None]


@dataclass(frozen=True)
class File:
    """`place` is its path as the user knows it. Text from a tar is held in `content`, and its audio lies at `path`."""

    place: PurePosixPath
    path: Path
    member: str | None = None
    content: bytes | None = None
    # The one that the user named, and who hears in which one the file was read.
    encoding: str | None = None
    on_decoded: Callable[[str], None] = field(default=lambda _: None, compare=False)

    @classmethod
    def loose(cls, path: Path) -> "File":
        return cls(PurePosixPath(path.as_posix()), path)

    @property
    def name(self) -> str:
        return self.place.name

    def read(self) -> bytes:
        if self.content is not None:
            return self.content
        try:
            if self.member is None:
                limits.check_size(self.name, self.path.stat().st_size, limits.TEXT_BYTES)
                return self.path.read_bytes()
            with zipfile.ZipFile(self.path) as archive:
                limits.check_size(self.name, archive.getinfo(self.member).file_size, limits.TEXT_BYTES)
                return archive.read(self.member)
        except _DAMAGE as error:
            raise UserError(f"{self.name} cannot be read ({getattr(error, 'strerror', None) or error}).") from None

    def text(self) -> str:
        text, encoding = decode(self.read(), self.name, self.encoding)
        self.on_decoded(encoding)
        return unicodedata.normalize("NFC", text)

    def audio(self) -> AudioFile:
        return AudioFile.inspect(self.path, self.member, self.name)


def is_litter(name: str) -> bool:
    """What macOS, office programs and version control leave among the real files."""
    return name.startswith((".", "~$")) or name == "__MACOSX"


def is_paperwork(name: str) -> bool:
    """Whether a file or a column is named like a study's forms and notes."""
    return bool(_PAPERWORK.search(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)))


def walk(path: Path) -> Iterator[Path]:
    """A file itself, or the files under a folder, in a fixed order."""
    if path.is_file():
        yield path
    seen, count = set(), 0
    for folder, folders, names in os.walk(path, followlinks=True):
        if (real := Path(folder).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not is_litter(name))
        if (count := count + len(names)) > limits.FILES:
            raise Refusal(f"{path} holds more than {limits.FILES:,} files, the limit; give the corpus's own folder.")
        yield from (Path(folder, name) for name in sorted(names) if not is_litter(name))


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith((".zip", *_TARS))


def unpack(path: Path, wanted: Callable[[PurePosixPath], object], intake: Intake) -> list[File]:
    """An archive's wanted members. A zip's stay where they are, but a tar can only be read from its start."""
    try:
        return list(_from_tar(path, wanted, intake) if path.name.lower().endswith(_TARS) else _from_zip(path, wanted))
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.errno:
            raise
        raise UserError(f"{path.name} is damaged or cut short; download it again.") from None


def _place(archive: Path, member: str) -> PurePosixPath | None:
    place = PurePosixPath(member.replace("\\", "/"))
    if place.is_absolute() or ".." in place.parts or re.match("[A-Za-z]:", member):
        raise Refusal(f"{archive.name} has a member named '{member}', which points outside it; get a sound copy.")
    return None if any(map(is_litter, place.parts)) else place


def _from_zip(path: Path, wanted: Callable[[PurePosixPath], object]) -> Iterator[File]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if (place := _place(path, member.filename)) and not member.is_dir() and wanted(place):
                if member.flag_bits & 1 or member.compress_type not in _ZIP_METHODS:
                    raise UserError(f"{path.name} has a password or an unusual compression; unpack it first.")
                yield File(place, path, member.filename)


def _from_tar(path: Path, wanted: Callable[[PurePosixPath], object], intake: Intake) -> Iterator[File]:
    with tarfile.open(path) as archive:
        for count, member in enumerate(archive):
            limits.check_size(member.name, member.size, limits.MEDIA_BYTES)
            if count > limits.FILES:
                raise Refusal(f"{path.name} holds more than {limits.FILES:,} files, the limit; check the file.")
            if (place := _place(path, member.name)) and member.isfile() and wanted(place):
                source = archive.extractfile(member)
                assert source
                if place.suffix.lower() == ".wav":
                    yield File(place, intake.keep(source, ".wav"))
                else:
                    limits.check_size(place.name, member.size, limits.TEXT_BYTES)
                    yield File(place, path, content=source.read())
        # The checksum comes last.
        while archive.fileobj and archive.fileobj.read(1 << 20):
            pass
