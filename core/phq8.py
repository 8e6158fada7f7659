"""The PHQ-8 questionnaire."""

from dataclasses import dataclass

MAXIMUM = 24
DEPRESSED_FROM = 10
ANSWERS = ("Not at all", "Several days", "More than half the days", "Nearly every day")


@dataclass(frozen=True)
class Item:
    key: str
    title: str

    @property
    def label(self) -> str:
        """The corpus column that holds the person's own answer."""
        return f"phq8_{self.key}"


ITEMS = (
    Item("interest", "Little interest or pleasure"),
    Item("depressed", "Feeling down or hopeless"),
    Item("sleep", "Sleep"),
    Item("tired", "Tiredness"),
    Item("appetite", "Appetite"),
    Item("failure", "Feeling bad about oneself"),
    Item("concentration", "Concentration"),
    Item("moving", "Slowed or restless"),
)

_SEVERITIES = ("none or minimal", "mild", "moderate", "moderately severe", "severe")


def severity(total: float) -> str:
    return _SEVERITIES[min(int(total // 5), len(_SEVERITIES) - 1)]
