"""Readers of corpora."""

from .daic_woz import DaicWoz
from .table import Table

FORMATS = [DaicWoz, Table]
ENCODERS = []
LANGUAGE_MODELS = []
