"""How far reviewers agree, for pages, commands and papers alike."""

from collections.abc import Callable

from ..analysis.raters import Raters
from .tables import Table
from .wording import count, interval

_KAPPA = "Kappa is agreement beyond chance, with quadratic weights for items. Intervals are 95%."


def named(rater: str) -> str:
    return rater or "Unnamed"


def agreement(raters: Raters, name: Callable[[str], str] = named) -> tuple[Table, Table]:
    """With the model, and with each other."""
    alone = [["Rater", "People", "Share of “agree”", "Same item answer", "Kappa of items"]]
    for own in raters.with_model:
        alone.append([name(own.rater), str(own.people), *map(interval, (own.agrees, own.items.same, own.items.kappa))])
    pairs = [["Raters", "People", "Same verdict", "Kappa of verdicts", "Same item answer", "Kappa of items"]]
    for pair in raters.pairs:
        figures = map(interval, (pair.verdicts.same, pair.verdicts.kappa, pair.items.same, pair.items.kappa))
        pairs.append([f"{name(pair.first)} and {name(pair.second)}", str(pair.verdicts.people), *figures])
    with_model = Table(f"Raters' agreement with the model ({raters.scorer})", alone, _KAPPA)
    return with_model, Table(f"Raters' agreement with each other ({raters.scorer})", pairs, _KAPPA)


def uncounted(raters: Raters) -> list[str]:
    late = "after being shown the others' reviews of the same people. These figures leave those out."
    return [f"{named(rater)} gave {count(number, 'verdict')} {late}" for rater, number in raters.uncounted.items()]
