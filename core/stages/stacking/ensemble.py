"""A model that is made of other recipes' models."""

import json
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator

from ...data.corpus import Speakers
from ...data.targets import Target
from ...support.errors import UserError
from ...support.options import Options
from ...support.pretrained import Pretrained
from ..kinds import Encoder
from ..model import Fitted, FoldData, Model, State
from ..schedule import Schedule
from ..stage import by_name
from . import Stacking


class Member(Options):
    """A launch fills in the `model` from the `recipe`, and for a network its `train`."""

    recipe: str
    model: Model | None = None
    train: Schedule | None = None


def _by_recipe(value: Any) -> Any:
    given = [part.strip() for part in value.split(",")] if isinstance(value, str) else value or ()
    return [{"recipe": one} if isinstance(one, str) else one for one in given if one]


class Ensemble(Model):
    thorough: bool = False
    """Also use the language model and the pretrained speech models, and transcribe where there is no transcript."""
    members: Annotated[tuple[Member, ...], BeforeValidator(_by_recipe)] = ()
    """The recipes to blend, as in `[tfidf, markers]`. Empty means every suggested one that suits the corpus."""

    def models(self) -> dict[str, Model]:
        return {member.recipe: member.model for member in self.members if member.model}

    def stacking(self, covariates: Sequence[str] = ()) -> Stacking:
        shared = {_sameness(encoder): name for name, encoder in self.encoders().items()}
        features = {
            name: {key: shared[_sameness(encoder)] for key, encoder in model.encoders().items()}
            for name, model in self.models().items()
        }
        schedules = {member.recipe: member.train for member in self.members if member.train}
        return Stacking(self.models(), covariates, features, schedules)

    def encoders(self) -> dict[str, Encoder]:
        """Members that read the same features share them."""
        everyones = (encoder for model in self.models().values() for encoder in model.encoders().values())
        return by_name({_sameness(encoder): encoder for encoder in everyones}.values())

    def reads_words_of(self) -> Speakers | None:
        whose: set[Speakers] = {own for model in self.models().values() if (own := model.reads_words_of())}
        return "both" if len(whose) > 1 else next(iter(whose), None)

    def reads_audio(self) -> bool:
        return any(model.reads_audio() for model in self.models().values())

    def reads_attributes(self) -> Sequence[str]:
        return [name for model in self.models().values() for name in model.reads_attributes()]

    def needs_llm(self) -> bool:
        return any(model.needs_llm() for model in self.models().values())

    def chooses_features(self) -> bool:
        return any(model.chooses_features() for model in self.models().values())

    def pretrained(self) -> list[Pretrained]:
        return [own for model in self.models().values() for own in model.pretrained()]

    def fit(self, data: FoldData) -> Fitted:
        if not self.models():
            raise UserError(f"The model {self.name} has no members yet; they are found when it is launched.")
        return self.stacking().fit(data)

    def restore(self, state: State, target: Target) -> Fitted:
        return self.stacking().restore(state, target)


def _sameness(encoder: Encoder) -> str | int:
    """An encoder that serves a corpus's own features learns their names as it goes, so it is like no other."""
    return json.dumps(encoder.settings(), sort_keys=True) if encoder.computes else id(encoder)
