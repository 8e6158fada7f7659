"""Picks one recording's lines from a file that holds several recordings."""

from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import TypeVar

from ....core import Transcript, UserError, shortlist
from .names import key_of

Item = TypeVar("Item")


def of_this_recording(items: Sequence[tuple[str, Item]], transcript: Transcript) -> list[Item]:
    """Each item comes with the name of its recording, which is that of the audio file or of the person."""
    names = list(dict.fromkeys(name for name, _ in items))
    if len(names) < 2:
        return [item for _, item in items]
    for owner in transcript.owners:
        for spelt in (str, key_of, lambda name: key_of(PureWindowsPath(name).stem)):
            if len(own := [name for name in names if spelt(name) in (owner, key_of(owner))]) == 1:
                return [item for name, item in items if name == own[0]]
    raise UserError(
        f"{transcript.name} holds several recordings ({shortlist(names, 3)}), and none is named "
        f"{' or '.join(dict.fromkeys(transcript.owners)) or 'as this one'}; name them as their audio files are named."
    )
