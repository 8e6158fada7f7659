"""A recipe is an experiment written as data: its stages, their options, and how it is evaluated."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field

from ..data.corpus import Participant
from ..data.languages import Languages
from ..stages.kinds import AudioEncoder, Augmenter, Encoder, ImageEncoder, PersonEncoder, TextEncoder, Transcriber
from ..stages.language import LanguageModel
from ..stages.model import Model
from ..stages.schedule import Schedule
from ..stages.search import Search
from ..stages.stacking import Stacking
from ..stages.stacking.ensemble import Ensemble
from ..statistics.divisions import PROTOCOLS, Division, choose_division
from ..support.options import Options
from .execution import Execution


def listed(value: Any) -> Any:
    if isinstance(value, str | int):
        return [part.strip() for part in str(value).split(",") if part.strip()]
    return () if value is None else value


def _absolute(path: str | None) -> str | None:
    """A run may be resumed from another folder."""
    return str(Path(path).expanduser().absolute()) if path else None


def _not_of_a_corpus(task: Any) -> Any:
    if task not in ("auto", "regression", "classification"):
        raise ValueError("It must be auto, regression or classification; a corpus's own tasks are chosen with 'tasks'")
    return task


def _distinct(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))


# Lets a list be typed as "a, b".
Listed = BeforeValidator(listed)


class Augmentation(Options):
    """Altered copies of people in the smaller classes, made for training and never scored."""

    methods: Annotated[tuple[Augmenter, ...], Listed] = Field(min_length=1)
    """Used in turn: a person's first copy takes the first method, the second the next, and so on."""
    max_copies: int = Field(default=8, ge=1)
    """The most copies of one person. Classes are filled up to the largest, as far as this allows."""


class Recipe(Options):
    description: str = ""
    """A sentence on what the recipe is, shown before it is launched."""
    role: Literal["method", "control", "cheap control", "covariates alone"] = "method"
    """Every method's run also fits the cheap controls on its own folds, and its covariates alone if it has any."""
    suggested: bool = False
    """The model `auto` tries every suggested recipe that suits the corpus."""

    target: str | None = None
    """The label to predict. Empty means the corpus's standard one."""
    task: Annotated[Literal["auto", "regression", "classification"], BeforeValidator(_not_of_a_corpus)] = Field(
        default="auto", title="Kind of target"
    )
    """`auto` treats numbers as a regression, and text or any two values as classes."""
    tasks: Annotated[tuple[str, ...], Listed, AfterValidator(_distinct)] = ()
    """Where people did several tasks, such as answering on mood and on worry, those to read. Empty joins them all."""
    protocol: Literal[PROTOCOLS] = "cv"  # pyright: ignore[reportInvalidTypeForm]
    """`cv` is cross-validation over people, and `holdout` tests on a fixed fifth of them. Both leave out an official
    test split, which only `official` scores."""
    test_corpus: str | None = None
    """Another corpus to test on, in place of the protocol. People who are in both leave the test side."""
    leave_out: str | None = None
    """A column, such as the site, the interviewer or the device. Each of its values is tested on in turn, by a model
    that learned from the others. This replaces `folds`."""
    folds: int = Field(default=5, ge=2)
    """Folds of the cross-validation."""
    folds_file: Annotated[str | None, AfterValidator(_absolute)] = None
    """A CSV file with the columns participant and fold, which then decides the folds and the repeats."""
    repeats: int = Field(default=1, ge=1)
    """How often everything is fitted again, with other folds and seeds."""
    seed: int = Field(default=128, ge=0)
    """Decides the folds and the initial weights."""
    exclude: Annotated[tuple[str, ...], Listed] = ()
    """IDs of people to leave out, or of single visits, as in `p01 @ week 4`."""

    transcriber: Transcriber | None = None
    """Where the words come from. Without one, only the corpus's own text is used."""
    augment: Augmentation | None = Field(default=None, title="Augmentation")
    """Altered copies of people in the smaller classes, for training only."""
    llm: LanguageModel | None = Field(default=None, title="Language model")
    """The language model that scores and summarises each interview."""
    model: Model
    """What learns the target."""
    covariates: Annotated[tuple[str, ...], Listed, AfterValidator(_distinct)] = ()
    """Other columns that join the model's prediction, such as age, sex, site."""
    train: Schedule = Field(default=Schedule(), title="Training")
    """How a network is trained."""
    search: Search | None = None
    """Tune options inside each training fold."""
    execution: Execution = Execution()
    """Where the work is done."""

    def for_people(self, people: Sequence[Participant]) -> Self:
        """With the models that can read these people's languages. It refuses a chosen one that cannot."""
        languages = Languages([person.doing(self.tasks) for person in people])
        return self.rebuilt(lambda stage: stage.for_languages(languages))

    def division(self) -> Division:
        """How its people are divided, unless a file gives the folds."""
        return choose_division(self.protocol, self.folds, self.repeats, self.leave_out, self.test_corpus)

    def learner(self) -> Model | Stacking:
        """What is fitted and restored: the model, joined with the covariates if there are any."""
        if isinstance(self.model, Ensemble):
            return self.model.stacking(self.covariates)
        return Stacking({self.model.name: self.model}, self.covariates) if self.covariates else self.model

    def attributes(self) -> list[str]:
        """The corpus columns that are read."""
        return list(dict.fromkeys([*self.model.reads_attributes(), *self.covariates]))

    def encoders(self) -> dict[str, Encoder]:
        """The model's encoders, less those that would read the summary of a language model that is switched off."""
        return {
            name: encoder
            for name, encoder in self.model.encoders().items()
            if self.llm or not (isinstance(encoder, TextEncoder) and encoder.reads == "summary")
        }

    def encoders_for(self, people: Sequence[Participant]) -> dict[str, Encoder]:
        """Without a picture encoder where nobody has a picture."""
        has_pictures = any(recording.image for person in people for recording in person.recordings)
        return {name: own for name, own in self.encoders().items() if has_pictures or not isinstance(own, ImageEncoder)}

    def computing_encoders(self) -> dict[str, Encoder]:
        return {name: encoder for name, encoder in self.encoders().items() if encoder.computes}

    def audio_encoders(self) -> dict[str, AudioEncoder]:
        return {
            name: encoder for name, encoder in self.computing_encoders().items() if isinstance(encoder, AudioEncoder)
        }

    def needs_audio(self) -> bool:
        return bool(self.audio_encoders()) or self.model.reads_audio()

    def transcriber_for(self, people: Sequence[Participant]) -> Transcriber | None:
        """The transcriber, if it has any work to do on these people."""
        recordings = (recording for person in people for recording in person.recordings)
        reads = self.words_needed() or any(isinstance(own, PersonEncoder) for own in self.computing_encoders().values())
        has_work = self.transcriber and reads and any(map(self.transcriber.applies_to, recordings))
        return self.transcriber if has_work else None

    def words_needed(self) -> set[str]:
        """Whose words are read."""
        wanted = [e.reads for e in self.computing_encoders().values() if isinstance(e, TextEncoder)] + [
            self.model.reads_words_of()
        ]
        if self.llm and self.llm.computes:
            wanted.append("participant")
        return {who for who in wanted if who and who != "summary"}
