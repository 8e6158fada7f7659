"""A recipe is an experiment written as data: its stages, their options, and how it is evaluated."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from .corpus import Speakers
from .kinds import AudioEncoder, Augmenter, Encoder, TextEncoder, Transcriber
from .language import LanguageModel
from .model import Model, Schedule
from .stage import Options


def _listed(value: Any) -> Any:
    if isinstance(value, str | int):
        return [part.strip() for part in str(value).split(",") if part.strip()]
    return () if value is None else value


# Lets a list be typed as "a, b".
Listed = BeforeValidator(_listed)


class Augmentation(Options):
    """Altered copies of people in the smaller classes, made for training and never scored."""

    methods: Annotated[tuple[Augmenter, ...], Listed] = Field(min_length=1)
    """Used in turn: a person's first copy takes the first method, the second the next, and so on."""
    max_copies: int = Field(8, ge=1)
    """The most copies of one person. Classes are filled up to the largest, as far as this allows."""


class Recipe(Options):
    description: str = ""

    target: str | None = None
    """The label to predict. Empty means the corpus's standard one."""
    task: Literal["auto", "regression", "classification"] = "auto"
    """`auto` treats numbers as a regression, and text or any two values as classes."""
    protocol: Literal["cv", "official"] = "cv"
    """`cv` is cross-validation over people, without any official test split. `official` uses the corpus's splits."""
    folds: int = Field(5, ge=2)
    """Folds of the cross-validation."""
    repeats: int = Field(1, ge=1)
    """How often everything is fitted again, with other folds and seeds."""
    seed: int = Field(128, ge=0)
    """Decides the folds and the initial weights."""
    exclude: Annotated[tuple[str, ...], Listed] = ()
    """IDs of people to leave out."""

    transcriber: Transcriber | None = None
    """Where the words come from. Without one, only the corpus's own text is used."""
    augment: Augmentation | None = None
    """Altered copies of people in the smaller classes, for training only."""
    llm: LanguageModel | None = None
    """The language model that scores and summarises each interview."""
    model: Model
    """What learns the target."""
    train: Schedule = Schedule()
    """How a network is trained."""

    def encoders(self) -> dict[str, Encoder]:
        """The model's encoders, less those that would read the summary of a language model that is switched off."""
        return {
            name: encoder
            for name, encoder in self.model.encoders().items()
            if self.llm or not (isinstance(encoder, TextEncoder) and encoder.reads == "summary")
        }

    def audio_encoders(self) -> dict[str, AudioEncoder]:
        return {name: encoder for name, encoder in self.encoders().items() if isinstance(encoder, AudioEncoder)}

    def text_encoders(self) -> dict[str, TextEncoder]:
        return {name: encoder for name, encoder in self.encoders().items() if isinstance(encoder, TextEncoder)}

    def words_needed(self) -> set[Speakers]:
        wanted = [encoder.reads for encoder in self.text_encoders().values()] + [self.model.reads_words_of()]
        return {who for who in wanted if who and who != "summary"} | ({"participant"} if self.llm else set())
