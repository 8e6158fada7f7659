"""The questions that ask a language model to fill in an instrument, one digit for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ...core import Instrument, Item, Message, Question
from .prompts import fill, fillings_of

INSTRUCTIONS = (
    "You are a clinical psychologist. You read what a person says about themselves and estimate how they would fill "
    "in the {instrument}, a questionnaire on {measures}{time_frame}."
)
_OVERALL_DIGITS = tuple("0123456789")
# They belong to no instrument. Each rating is a share of the way from the first answer to the last.
_WORKED_EXAMPLES = {
    "Work has been a strain and my back aches every single day. I had headaches as a student, but not any more. My "
    "sister gets dizzy spells; I don't.": {"Headaches": 0, "Back pain": 1, "Dizziness": 0, "Cough": 0},
    "It has been a hard year and I'm struggling. Once or twice a week my knee gives way. My hearing is as good as "
    "ever. More often than not I have heartburn.": {
        "Knee trouble": 0.34,
        "Poor hearing": 0,
        "Rash": 0,
        "Indigestion": 0.67,
    },
    "Strong as an ox. I carry crates up three flights all day, and I relish it.": {"Weakness": 0},
}


@dataclass(frozen=True)
class RatingForm:
    """`continues` says whether the model can be given the start of its reply. Questions then differ only in that."""

    instrument: Instrument
    instructions: str
    continues: bool
    may_skim: bool = False

    def question(self, text: str, item: Item | None, sentences: Sequence[str] = ()) -> Question:
        """Without an item, it asks for the whole from 0 to 9. An item's choices are the positions of its answers."""
        name = item.title if item else self._overall
        choices = _OVERALL_DIGITS[: len(self.instrument.answers)] if item else _OVERALL_DIGITS
        if self.continues:
            return Question(
                [*self.preamble, {"role": "user", "content": text}], choices, f"{name}: ", sentences, self.may_skim
            )
        return Question([*self.preamble, _asking(text, name)], choices)

    @property
    def _overall(self) -> str:
        return "Overall severity"

    @cached_property
    def preamble(self) -> list[Message]:
        messages: list[Message] = [{"role": "system", "content": self._system_prompt()}]
        top = len(self.instrument.answers) - 1
        for text, shares in _WORKED_EXAMPLES.items() if self.instrument.items else ():
            ratings = {name: str(max(round(share * top), share > 0)) for name, share in shares.items()}
            if self.continues:
                lines = "\n".join(f"{name}: {rating}" for name, rating in ratings.items())
                messages += [Message(role="user", content=text), Message(role="assistant", content=lines)]
            else:
                for name, rating in list(ratings.items())[::3]:
                    messages += [_asking(text, name), {"role": "assistant", "content": rating}]
        return messages

    def _system_prompt(self) -> str:
        instrument = self.instrument
        layout = "one line for each rating, as a name, a colon and a digit" if self.continues else "one digit"
        paragraphs = [
            fill(self.instructions, **fillings_of(instrument)),
            f"Reply with {layout}.",
            f"{self._overall}: their {instrument.measures} as a whole, from 0 (the best) to 9 (the worst).",
        ]
        if instrument.items:
            answers = ", ".join(f"{place} ({answer.lower()})" for place, answer in enumerate(instrument.answers))
            names = ", ".join(item.title + (f" ({item.asks})" if item.asks else "") for item in instrument.items)
            paragraphs.append(
                f"{names}: each {answers}. A problem is 0 if it is denied, past or someone else's, or if they "
                "describe its opposite. Rate each problem on its own, from what is said about that problem."
            )
        return "\n\n".join(paragraphs)


def _asking(text: str, name: str) -> Message:
    return {"role": "user", "content": f"{text}\n\nRate this: {name}"}
