"""Picks one recording's lines from a file that holds several recordings."""

from collections.abc import Iterable, Sequence
from pathlib import PureWindowsPath
from typing import TypeVar

from ....core import Transcript, UserError, shortlist
from .names import key_of

Item = TypeVar("Item")


def of_this_recording(items: Iterable[Item], recordings: Sequence[str], transcript: Transcript) -> list[Item]:
    """`recordings` gives the name of each item's, which is that of the audio file or of the person."""
    if len(names := list(dict.fromkeys(recordings))) < 2:
        return list(items)
    for owner in transcript.owners:
        for spelt in (str, key_of, lambda name: key_of(PureWindowsPath(name).stem)):
            if len(own := [name for name in names if spelt(name) in (owner, key_of(owner))]) == 1:
                return [item for name, item in zip(recordings, items, strict=True) if name == own[0]]
    raise UserError(
        f"{transcript.name} holds several recordings ({shortlist(names, 3)}), and none is named "
        f"{' or '.join(dict.fromkeys(transcript.owners)) or 'as this one'}; name them as their audio files are named."
    )
