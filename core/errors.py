"""The one kind of failure that is shown without a traceback."""

import difflib
import errno
import sys
import traceback
from collections.abc import Iterable


class UserError(Exception):
    """Something that the user can put right. The message is one sentence, with the cause and the remedy."""


def unknown(what: str, name: object, known: Iterable[str]) -> UserError:
    choices = sorted(known)
    if close := difflib.get_close_matches(str(name), choices, n=1):
        return UserError(f"There is no {what} named '{name}'; did you mean '{close[0]}'?")
    remedy = f"choose from {shortlist(choices, 20)}" if choices else "there are none yet"
    return UserError(f"There is no {what} named '{name}'; {remedy}.")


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
    said = isinstance(error, RuntimeError) and any(w in str(error) for w in ("out of memory", "can't allocate memory"))
    return said or isinstance(error, MemoryError)


def log(error: BaseException | None) -> None:
    """Write where an error arose to standard error. Its message is left out, since any may quote a transcript."""
    while error:
        print(f"{type(error).__name__} in\n", *traceback.format_tb(error.__traceback__), sep="", file=sys.stderr)
        error = error.__cause__
