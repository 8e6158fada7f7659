"""Turns the bytes of a user's file into text."""

from typing import NamedTuple

from .errors import UserError

# What editors and spreadsheets save today. Each rarer one that is allowed makes more short files be misread.
ENCODINGS = {
    "ascii": "Plain ASCII",
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8 with a byte order mark",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, little-endian",
    "utf-16-be": "UTF-16, big-endian",
    "utf-32": "UTF-32",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac Roman)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "gb18030": "Simplified Chinese (GBK)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift-JIS)",
    "cp949": "Korean (Windows-949)",
}
# chardet holds all encodings equally likely, whereas most older files are in this one.
_WEIGHTS = {"cp1252": 1.5}


class Decoded(NamedTuple):
    text: str
    encoding: str


def is_older(encoding: str) -> bool:
    """Whether it is one that a file's bytes cannot prove."""
    return not encoding.lower().startswith(("utf", "ascii"))


def decode(content: bytes, name: str, encoding: str | None = None) -> Decoded:
    """In the encoding that the user named, or else in the one that chardet finds."""
    encoding = encoding or _likeliest(content)
    if not encoding:
        raise UserError(f"{name} does not hold text in a usual encoding; save it as UTF-8, or name its encoding.")
    try:
        return Decoded(content.decode(encoding).removeprefix("\ufeff"), encoding)
    except LookupError:
        raise UserError(f"There is no encoding '{encoding}'; give one such as utf-8, cp1252 or gbk.") from None
    except ValueError:
        raise UserError(f"{name} is not written in {encoding}; name another encoding, or save it as UTF-8.") from None


def _likeliest(content: bytes) -> str | None:
    import chardet

    guesses = chardet.detect_all(
        # CHAT transcripts put this control character around times, which would make them look binary.
        content.replace(b"\x15", b" "),
        ignore_threshold=True,
        max_bytes=len(content) + 1,
        include_encodings=ENCODINGS,
        no_match_encoding=None,
        compat_names=False,
    )
    return max(guesses, key=lambda guess: guess["confidence"] * _WEIGHTS.get(guess["encoding"] or "", 1))["encoding"]
