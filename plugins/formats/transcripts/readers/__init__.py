"""Readers of transcripts, one module for each family of layouts."""

from .....core import TranscriptReader
from .chat import Chat
from .elan import Elan, ElanText
from .headed import Headed
from .rttm import Rttm
from .subtitles import Subtitles
from .tabular import Tabular
from .textgrid import TextGrid
from .timed_json import TimedJson
from .typed import Typed

# The first that recognises a file reads it, so the most particular come first.
READERS: list[type[TranscriptReader]] = [
    TextGrid,
    Elan,
    Chat,
    Rttm,
    TimedJson,
    Subtitles,
    ElanText,
    Tabular,
    Headed,
    Typed,
]
