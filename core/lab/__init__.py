"""The one door. Whatever a button, a command or a notebook does, it does through `Lab`, with these values."""

from ...storage.records import Person, Review, Run, Scorer, StoredCorpus
from ..analysis.case import Case
from ..analysis.clinical import ClinicalFigures
from ..analysis.cohort import Cohort
from ..analysis.comparison import Comparison
from ..analysis.course import Course
from ..analysis.markers import Markers, Standing
from ..analysis.predicting import Prediction
from ..analysis.prompting import Trial
from ..analysis.raters import SETTLED
from ..analysis.review import FILTERS, ORDERS, Reading
from ..analysis.review_changes import VERDICTS, Change
from ..analysis.sample_size import Detectable
from ..analysis.validity import Validity
from ..catalogue.changes import Changes, RemovalError
from ..catalogue.preview import Contents, Look
from ..contracts import Outcome
from ..recipes.form import Form
from ..runs.follow_ups import SHUFFLES, STEPS
from ..runs.launching import Launch, Started
from ..workspace.consent import UnconfirmedHostError
from ..workspace.presets import NameInUseError
from .frames import Frames
from .handing_over import HandingOver
from .modelling import Modelling
from .plugins import Plugins
from .predicting import Predicting
from .rating import Rating

__all__ = [
    "FILTERS",
    "ORDERS",
    "SETTLED",
    "SHUFFLES",
    "STEPS",
    "VERDICTS",
    "Case",
    "Change",
    "Changes",
    "ClinicalFigures",
    "Cohort",
    "Comparison",
    "Contents",
    "Course",
    "Detectable",
    "Form",
    "Lab",
    "Launch",
    "Look",
    "Markers",
    "NameInUseError",
    "Outcome",
    "Person",
    "Prediction",
    "Reading",
    "RemovalError",
    "Review",
    "Run",
    "Scorer",
    "Standing",
    "Started",
    "StoredCorpus",
    "Trial",
    "UnconfirmedHostError",
    "Validity",
]


class Lab(Frames, Modelling, Rating, HandingOver, Plugins, Predicting):
    """A corpus is known by its name, and a run by its number. `changes` take the keys that `--set` does."""
