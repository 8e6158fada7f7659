"""The languages that a corpus is in: those that its files state, and otherwise those of its words."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

from ..support.errors import UserError
from .corpus import Participant

_LETTERS_READ, _TEXTS_POOLED = 1000, 50
_SURE_FROM = 0.9
# A few people who answered in another language do not choose the models for all.
_SMALLEST_SHARE = 0.1


class UnreadableError(UserError):
    def __init__(self, model: str, code: str, remedy: str) -> None:
        self.cause = f"The model {model} cannot read {language_name(code)}"
        super().__init__(f"{self.cause}; {remedy}, or correct the corpus's language if that is wrong.")


class Languages:
    """Nothing is detected until something is asked, since most recipes never ask."""

    def __init__(self, people: Sequence[Participant]) -> None:
        self._people = people

    @cached_property
    def codes(self) -> list[str]:
        """Such as `en`, the commonest first. It is empty where nothing tells."""
        counts, unsure = Counter[str](), []
        for person in self._people:
            stated, text = {own.language for own in person.recordings if own.language}, _opening(person)
            if found := stated or _detected(text):
                counts.update(found)
            elif text:
                unsure.append(text)
        # One short answer says little, and many together say enough.
        counts.update(dict.fromkeys(_detected(" ".join(unsure[:_TEXTS_POOLED])), len(unsure)))
        return [code for code, count in counts.most_common() if count >= _SMALLEST_SHARE * counts.total()]

    @property
    def sample(self) -> str:
        """Some of the words, from all over the corpus."""
        return " ".join(map(_opening, self._people[:: 1 + len(self._people) // _TEXTS_POOLED]))

    def __str__(self) -> str:
        return " and ".join(map(language_name, self.codes))


def language_name(code: str) -> str:
    from babel import Locale

    return Locale("en").languages.get(code, code)


def release_detector() -> None:
    """It takes 0.1 GB, and half a second to load again."""
    _detector.cache_clear()


def _opening(person: Participant) -> str:
    return " ".join(turn.text for turn in person.turns if turn.text and turn.role == "participant")[:_LETTERS_READ]


def _detected(text: str) -> set[str]:
    code, chance = _detector().classify(text) if text else ("", 0)
    return {code} if chance >= _SURE_FROM and len(code) == 2 else set()


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    detector = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Longer codes are of dialects and creoles, which take short texts from their neighbours. zxx is no language.
    detector.set_languages([code for code in detector.labels if len(code) == 2 or code == "zxx"])
    return detector
