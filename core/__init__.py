"""What plugins are written against. Networks also use `ablatory.core.training`, which imports torch."""

from . import phq8
from .assessment import Assessment, Finding, Message, Quotation, Sample
from .audio import SAMPLE_RATE, AudioFile
from .corpus import Corpus, Label, Participant, Problem, Recording, Role, Speakers, Split, Turn, text_of
from .devices import Precision, device, dtype
from .errors import UserError
from .hookspecs import hookimpl
from .kinds import (
    AudioEncoder,
    Augmenter,
    Backbone,
    CorpusFormat,
    Encoder,
    Fusion,
    SpeakerSeparator,
    TextEncoder,
    Transcriber,
)
from .language import LanguageModel, Question, Reply, Request, Strategy
from .model import Example, Fitted, FoldData, Labelled, Model, Schedule
from .pretrained import Pretrained
from .recipe import Listed
from .stage import Options, Stage
from .targets import Target

__all__ = [
    "phq8",
    "Assessment",
    "Finding",
    "Message",
    "Quotation",
    "Sample",
    "SAMPLE_RATE",
    "AudioFile",
    "Corpus",
    "Label",
    "Participant",
    "Problem",
    "Recording",
    "Role",
    "Speakers",
    "Split",
    "Turn",
    "text_of",
    "Precision",
    "device",
    "dtype",
    "UserError",
    "hookimpl",
    "AudioEncoder",
    "Augmenter",
    "Backbone",
    "CorpusFormat",
    "Encoder",
    "Fusion",
    "SpeakerSeparator",
    "TextEncoder",
    "Transcriber",
    "LanguageModel",
    "Question",
    "Reply",
    "Request",
    "Strategy",
    "Example",
    "Fitted",
    "FoldData",
    "Labelled",
    "Model",
    "Schedule",
    "Pretrained",
    "Listed",
    "Options",
    "Stage",
    "Target",
]
