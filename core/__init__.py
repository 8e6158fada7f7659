"""What plugins are written against. Networks also use `core.training` and `core.compute`, which import torch."""

from .data import limits
from .data.audio import SAMPLE_RATE, AudioFile
from .data.corpus import (
    CHINESE,
    Corpus,
    Label,
    Participant,
    Problem,
    Recording,
    Role,
    Speakers,
    Split,
    Turn,
    features_of,
    text_of,
)
from .data.instrument import Instrument, Item
from .data.languages import Languages, UnreadableError
from .data.limits import Refusal
from .data.matching import GIVEN_FEATURES, NAMING_COLUMNS, RowIndex, column_named
from .data.stream import Samples, Stream, slices
from .data.targets import Target, Task, show_label
from .data.visits import person_of, visit_id, visit_of
from .data.words import pieces_of, words_in
from .recipes.hookspecs import hookimpl
from .recipes.recipe import Listed
from .stages.assessment import Asked, Assessment, Finding, Message, Passage, Quotation, Sample
from .stages.calibration import ScoreLine
from .stages.intake import Intake
from .stages.kinds import (
    AudioEncoder,
    Augmenter,
    Backbone,
    CorpusFormat,
    Encoder,
    Encoders,
    Fusion,
    ImageEncoder,
    OpenCorpus,
    PersonEncoder,
    Preview,
    SpeakerSeparator,
    TextEncoder,
    Transcriber,
    WholeTable,
)
from .stages.language import Choice, LanguageModel, Question, Reply, Request, Strategy
from .stages.model import (
    Example,
    Fitted,
    FoldData,
    Labelled,
    Model,
    Paper,
    PublishedFigures,
    RowSplit,
    State,
    Terms,
    refittable,
)
from .stages.schedule import Schedule
from .stages.stacking import Stacking, inner_folds
from .stages.stacking.ensemble import Ensemble
from .stages.stage import Stage, by_name, description_of
from .stages.transcripts import Line, Transcript, TranscriptReader
from .stages.views import COLOURS, FEWEST_SPEAKERS, SUMMARY_SIMILARITY, View
from .support import environment
from .support.dates import date_readings, iso_dates
from .support.devices import Precision, device, dtype, free_memory, hardware
from .support.errors import UserError, shortlist, unknown
from .support.options import Options
from .support.pretrained import ChatPrecision, Pretrained
from .support.spreadsheets import squash
from .support.text_encodings import decode

environment.switch_off_telemetry()

__all__ = [
    "CHINESE",
    "COLOURS",
    "FEWEST_SPEAKERS",
    "GIVEN_FEATURES",
    "NAMING_COLUMNS",
    "SAMPLE_RATE",
    "SUMMARY_SIMILARITY",
    "Asked",
    "Assessment",
    "AudioEncoder",
    "AudioFile",
    "Augmenter",
    "Backbone",
    "ChatPrecision",
    "Choice",
    "Corpus",
    "CorpusFormat",
    "Encoder",
    "Encoders",
    "Ensemble",
    "Example",
    "Finding",
    "Fitted",
    "FoldData",
    "Fusion",
    "ImageEncoder",
    "Instrument",
    "Intake",
    "Item",
    "Label",
    "Labelled",
    "LanguageModel",
    "Languages",
    "Line",
    "Listed",
    "Message",
    "Model",
    "OpenCorpus",
    "Options",
    "Paper",
    "Participant",
    "Passage",
    "PersonEncoder",
    "Precision",
    "Pretrained",
    "Preview",
    "Problem",
    "PublishedFigures",
    "Question",
    "Quotation",
    "Recording",
    "Refusal",
    "Reply",
    "Request",
    "Role",
    "RowIndex",
    "RowSplit",
    "Sample",
    "Samples",
    "Schedule",
    "ScoreLine",
    "SpeakerSeparator",
    "Speakers",
    "Split",
    "Stacking",
    "Stage",
    "State",
    "Strategy",
    "Stream",
    "Target",
    "Task",
    "Terms",
    "TextEncoder",
    "Transcriber",
    "Transcript",
    "TranscriptReader",
    "Turn",
    "UnreadableError",
    "UserError",
    "View",
    "WholeTable",
    "by_name",
    "column_named",
    "date_readings",
    "decode",
    "description_of",
    "device",
    "dtype",
    "features_of",
    "free_memory",
    "hardware",
    "hookimpl",
    "inner_folds",
    "iso_dates",
    "limits",
    "person_of",
    "pieces_of",
    "refittable",
    "shortlist",
    "show_label",
    "slices",
    "squash",
    "text_of",
    "unknown",
    "visit_id",
    "visit_of",
    "words_in",
]
