"""The one kind of failure that is shown without a traceback."""

import difflib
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
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}{f': {error.filename}' if error.filename else ''}."
    return f"{type(error).__name__}: {' '.join(str(error).split())[:400]}"
