"""The default model."""

from ...core import Ensemble, Target, description_of


class Auto(Ensemble):
    """Tries the methods that suit the corpus, and blends them inside each fold's training people."""

    name = "auto"

    def describe(self, target: Target) -> str:
        said = [f"It blended these models, each with a share of its own: {', '.join(self.models())}."]
        schedules = self.stacking().schedules
        for name, model in self.models().items():
            inputs = " and ".join(encoder.name for encoder in model.encoders().values())
            said += [f"{name}{f', on the encoder {inputs}' * bool(inputs)}: {description_of(model, target)}"]
            said += [schedules[name].describe(target)] if name in schedules else []
        return " ".join(said)
