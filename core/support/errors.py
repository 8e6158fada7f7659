"""The one kind of failure that is shown without a traceback."""

import difflib
import errno
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from pydantic import ValidationError

# The last three are from torch on Windows, MPS for one tensor that is too large, and cuBLAS.
_OUT_OF_MEMORY = ("out of memory", "can't allocate memory", "not enough memory", "Invalid buffer size", "ALLOC_FAILED")


class UserError(Exception):
    """Something that the user can put right. The message is one sentence, with the cause and the remedy.

    It is shown on pages too, so it names no command or flag. The command line alone adds what is to be `typed`.
    """

    def __init__(self, *message: object, typed: str | None = None) -> None:
        super().__init__(*message)
        self.typed = typed


def unknown(what: str, name: object, known: Iterable[str]) -> UserError:
    choices = sorted(known)
    if close := difflib.get_close_matches(str(name), choices, n=1):
        return UserError(f"There is no {what} named '{name}'; did you mean '{close[0]}'?")
    remedy = f"choose from {shortlist(choices, 20)}" if choices else "there are none yet"
    return UserError(f"There is no {what} named '{name}'; {remedy}.")


def listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def shortlist(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def explain(error: BaseException) -> str:
    """One line for any failure."""
    if isinstance(error, UserError):
        return str(error)
    if is_out_of_memory(error):
        return "Memory ran out; close other programs or choose a smaller model. What was finished is kept."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        place = f" at {error.filename}" if error.filename else ""
        return f"The disk is full{place}; free some space, and try again. What was finished is kept."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}{f': {error.filename}' if error.filename else ''}."
    return f"{type(error).__name__}: {' '.join(str(error).split())[:400]}"


def is_out_of_memory(error: BaseException) -> bool:
    """torch's CPU and MPS allocators, and CTranslate2, raise a plain RuntimeError."""
    said = isinstance(error, RuntimeError) and any(words in str(error) for words in _OUT_OF_MEMORY)
    return said or isinstance(error, MemoryError)


def log(error: BaseException | None) -> None:
    """Write where an error arose to standard error. Its message is left out, since any may quote a transcript."""
    while error:
        print(f"{type(error).__name__} in\n", *traceback.format_tb(error.__traceback__), sep="", file=sys.stderr)
        error = error.__cause__


@contextmanager
def plain_errors(prefix: list[str]) -> Iterator[None]:
    """Turns pydantic's report into one sentence. `prefix` is the path to what is being validated."""
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join([*prefix, *map(str, first["loc"])])
        if first["type"] == "extra_forbidden":
            raise UserError(f"There is no setting named '{key}'; check its spelling.") from None
        if first["type"] == "missing":
            raise UserError(f"The setting '{key}' is missing; add it.") from None
        reason = first["msg"].removeprefix("Value error, ")
        if not key and first["type"] == "value_error":
            raise UserError(f"{reason}.") from None
        what = f"'{key}'" if key else "The file"
        raise UserError(f"{what} cannot be {first['input']!r:.80}: {reason[0].lower()}{reason[1:]}.") from None
