"""What may leave the workspace in a document: no ID, nobody's words, and no group small enough to point to someone."""

import re
from pathlib import PureWindowsPath
from typing import Any

from ...storage.cache import fingerprint
from ..data.words import words_in

FEWEST_SHOWN = 5
_MOST_WORDS, _LONGEST_LIST = 4, 20


def is_prose(text: str) -> bool:
    """More than a name for something. A name such as owner/some-model-v2 is one word."""
    return len(text.split() if text.isascii() else words_in(text)) > _MOST_WORDS


def shareable(value: Any, key: str = "") -> Any:
    """A setting. `exclude` names people, a prompt may quote them, and a path or an address may name anyone."""
    if isinstance(value, dict):
        return {inner: shareable(held, str(inner)) for inner, held in value.items()}
    if key.endswith("exclude") and value:
        return "(some IDs)"
    if isinstance(value, list | tuple):
        return [shareable(one, key) for one in value] if len(value) <= _LONGEST_LIST else f"(a list of {len(value)})"
    if not isinstance(value, str) or not value:
        return value
    if re.fullmatch(r"\w+://\S+", value):
        return "(an address)"
    if re.match(r"[/~\\]|\.+[/\\]|[A-Za-z]:[/\\]", value) and not is_prose(name := PureWindowsPath(value).name):
        return name
    is_prompt = "prompt" in key and not key.startswith("version of ")
    return f"(a text, digest {fingerprint(value)[:6]})" if is_prompt or is_prose(value) else value
