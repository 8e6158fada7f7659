"""Corpora that anyone may download from their makers. Only their addresses and checksums are kept here."""

from .cinderella import Cinderella
from .feelings import Feelings
from .minsk_als import MinskAls
from .mmpsy import MMPsy

OPEN_CORPORA = [Feelings, MMPsy, Cinderella, MinskAls]
