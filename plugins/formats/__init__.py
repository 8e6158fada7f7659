"""Readers of corpora."""

from .androids import Androids
from .ciedep_release import CIEDepRelease
from .daic_woz import DaicWoz
from .e_daic import EDaic
from .eatd import Eatd
from .folder import Folder
from .precomputed import PrecomputedAnswers, PrecomputedSpeech, PrecomputedText
from .table import Table
from .taukadial import Taukadial

# The first that recognises a path reads it, so the most particular come first.
FORMATS = [CIEDepRelease, EDaic, DaicWoz, Taukadial, Eatd, Androids, Table, Folder]
ENCODERS = [PrecomputedSpeech, PrecomputedText]
LANGUAGE_MODELS = [PrecomputedAnswers]
