"""The last look at a bundle. What its author wrote, in a prompt or a plugin, may hold what must not leave."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from ..data.corpus import Participant, Turn, words_of
from ..data.twins import FEWEST_RECITING
from ..data.visits import by_person
from ..support.errors import UserError

# Fewer words in a row coincide by chance, and what many people said was given to them to read.
_QUOTED_WORDS = 10
_SHORTEST_SECRET = 12
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD")
_SECRET_FORM = re.compile(r"\b(sk-[\w-]{20,}|hf_[A-Za-z0-9]{30,})")


def screen(written: Mapping[str, str], people: Sequence[Participant], folders: Iterable[Path]) -> None:
    """`written` gives texts by what they are called. `folders` are those of this machine that none may name."""
    secrets = [own for name, own in os.environ.items() if _SECRET_NAME.search(name) and len(own) >= _SHORTEST_SECRET]
    places = [str(folder) for folder in folders if len(folder.parts) > 2]
    passages = {
        name: set(_passages(words_of([Turn(None, None, "participant", text)]))) for name, text in written.items()
    }
    everything = set().union(*passages.values())
    said = {
        person: everything.intersection(passage for visit in visits for passage in _passages(words_of(visit.turns)))
        for person, visits in by_person(people).items()
    }
    speakers = Counter(passage for own in said.values() for passage in own)
    for name, text in written.items():
        rare = {passage for passage in passages[name] if 0 < speakers[passage] < FEWEST_RECITING}
        if rare:
            quoted = max(said, key=lambda person: len(said[person] & rare))
            raise _refusal(name, f"quotes participant {quoted}", "take the quotation out")
        if _SECRET_FORM.search(text) or any(secret in text for secret in secrets):
            raise _refusal(name, "holds a key or a password", "read it from an environment variable")
        if place := next((place for place in places if place in text), None):
            raise _refusal(name, f"names this machine's folder {place}", "make the path an option of its own")


def _refusal(name: str, fault: str, remedy: str) -> UserError:
    return UserError(f"{name} {fault}, which a bundle may not hand on; {remedy}, and launch the study again.")


def _passages(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(_QUOTED_WORDS)), strict=False)
