"""Readers of corpora, one module for each format."""

from .androids import Androids
from .ciedep_release import CIEDepRelease
from .daic_woz import DaicWoz
from .e_daic import EDaic
from .eatd import Eatd
from .folder import Folder
from .open_access import OPEN_CORPORA
from .table import Table
from .taukadial import Taukadial

# The first that recognises a path reads it, so the most particular come first.
FORMATS = [*OPEN_CORPORA, CIEDepRelease, EDaic, DaicWoz, Taukadial, Eatd, Androids, Table, Folder]
