"""How far a language model's scores agree with people's own answers to an instrument."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import product

import numpy as np

from ..catalogue import StoredCorpus
from ..data.corpus import Label
from ..data.instrument import Instrument
from ..data.targets import numeric_target
from ..data.visits import count_people, count_visits, inseparable
from ..stages.views import SUMMARY_SIMILARITY
from ..statistics import psychometrics
from ..statistics.metrics import UNDEFINED, Estimate, estimate, weights_for
from ..statistics.predictions import Predictions
from ..statistics.psychometrics import FEWEST_PEOPLE
from ..statistics.splits import Splitter
from ..statistics.subgroups import Breakdown, break_down, thirds_of_length
from ..support.grouping import grouped
from ..workspace import Workspace
from . import review

_FOLDS = 5
# With fewer people, the ends of an interval are single people's errors, and so give their labels away.
_FEWEST_HIDDEN = 10
Labels = Mapping[str, Mapping[str, Label]]


@dataclass(frozen=True)
class ItemAgreement:
    """`people` gave their own answer and were given one by the model. `coverage` is the share that it answered for.

    `kappa` is None where it is withheld.
    """

    people: int
    kappa: Estimate | None
    coverage: float


@dataclass(frozen=True)
class OtherInstrument:
    """The score's correlation with another instrument, and by how much that with its own is stronger.

    Both are over the people with both totals, and `between` is the correlation of those totals.
    """

    title: str
    people: int
    r: Estimate
    lead: Estimate
    between: Estimate

    @property
    def follows(self) -> str:
        low, high = self.lead["low"] or 0, self.lead["high"] or 0
        return "its own" if low > 0 else "the other" if high < 0 else "cannot tell"


@dataclass(frozen=True)
class Validity:
    """`points` has each labelled person's true total and score. A rate is None where nothing was counted.

    `metrics` are of the raw score. `calibrated` and `groups` are of the score once it is calibrated inside folds.
    `corrected` are of the raw score with this reviewer's item answers, which they gave for the `corrected_people`.
    Where there are visits, `read`, `labelled` and `points` are of visits, and `p` cautiously counts each person once.
    It is `withheld` where it rests on so few people that it would tell their labels, and then has no figures of those.
    """

    scorer: str
    title: str
    instrument: Instrument
    read: int
    labelled: int
    people: int
    visits: int | None
    points: dict[str, tuple[float, float]]
    metrics: dict[str, Estimate]
    calibrated: dict[str, Estimate]
    corrected: dict[str, Estimate]
    corrected_people: list[str]
    groups: list[Breakdown]
    guessing_mae: float | None
    p: float | None
    others: dict[str, OtherInstrument]
    alpha: Estimate
    items: dict[str, ItemAgreement]
    coverage: float | None
    failure_rate: float | None
    invented_rate: float | None
    bertscore: dict[str, Estimate]
    withheld: bool = False

    @property
    def tells_labels(self) -> bool:
        return self.people < _FEWEST_HIDDEN

    def to_document(self) -> dict[str, object]:
        others = {name: {**asdict(other), "follows": other.follows} for name, other in self.others.items()}
        plain = {"instrument": self.instrument.name, "others": others, "corrected_people": len(self.corrected_people)}
        return asdict(self) | plain


def validities(workspace: Workspace, corpus: StoredCorpus) -> list[Validity]:
    """One for each scorer that has read the corpus. An official test split is left out, so that it stays unseen."""
    people = workspace.corpora.people(corpus.id)
    labels = {person.id: person.labels for person in people if person.split != "test"}
    return [_validity(workspace, corpus, scorer, labels) for scorer in workspace.assessments.scorers(corpus.id)]


def discreet(validity: Validity, revealed: Collection[str]) -> Validity:
    """Without any figure from which a reviewer could read labels that they have not been shown."""
    if not (unseen := validity.points.keys() - revealed):
        return validity
    withheld = count_people(unseen) < _FEWEST_HIDDEN

    def tells(people: int) -> bool:
        return withheld or people < _FEWEST_HIDDEN

    items = {
        key: replace(own, kappa=None) if own.people and tells(own.people) else own
        for key, own in validity.items.items()
    }
    validity = replace(
        validity,
        groups=[own for own in validity.groups if not tells(min(own.people.values()))],
        others={name: own for name, own in validity.others.items() if not tells(own.people)},
        items=items,
        # Each correction would show which way that person's label lies.
        corrected={} if unseen & set(validity.corrected_people) else validity.corrected,
    )
    if not withheld:
        return validity
    metrics = dict.fromkeys(validity.metrics, UNDEFINED)
    return replace(validity, points={}, metrics=metrics, calibrated={}, guessing_mae=None, p=None, withheld=True)


def _validity(workspace: Workspace, corpus: StoredCorpus, scorer: review.Scorer, labels: Labels) -> Validity:
    instrument = review.instrument_of(scorer)
    entries = [entry for person, entry in review.entries(workspace, corpus, scorer).items() if person in labels]
    points = {e.participant: (e.truth, e.score) for e in entries if e.truth is not None and e.score is not None}
    truth, scores = np.array([*points.values()], dtype=float).reshape(-1, 2).T
    outlines = [entry.outline for entry in entries]
    answers = [answer for outline in outlines for answer in outline.answers.values()]
    metrics = psychometrics.agreement(truth, scores, [*points])
    totals = {e.participant: e.corrected for e in entries if e.corrected is not None and e.participant in points}
    corrected = np.array([totals.get(person, score) for person, (_, score) in points.items()])
    fitted = _calibrate(instrument, [entry for entry in entries if entry.participant in points])
    lengths = thirds_of_length({e.participant: e.outline.words for e in entries if e.outline.words is not None})
    items = instrument.item_labels.items() if answers else ()
    return Validity(
        scorer=scorer.key,
        title=scorer.title,
        instrument=instrument,
        read=len(entries),
        labelled=sum(entry.truth is not None for entry in entries),
        people=count_people(points),
        visits=count_visits(points),
        points=points,
        metrics=metrics,
        calibrated=psychometrics.agreement(fitted.truth, fitted.decisions(), fitted.people) if fitted else {},
        corrected=psychometrics.agreement(truth, corrected, [*points]) if totals else {},
        corrected_people=[*totals],
        groups=break_down(fitted, labels, ["mae", "bias"], {"length": lengths}) if fitted else [],
        guessing_mae=float(np.abs(fitted.guesses[0, :, 0] - truth).mean()) if fitted else None,
        p=None if (r := metrics["r"]["value"]) is None else psychometrics.pearson_p(r, count_people(points)),
        others=_other_instruments(instrument, workspace.registry.instruments.values(), points, labels),
        alpha=_alpha(instrument, entries),
        items={item.key: _agreement(entries, labels, name, item.key) for name, item in items},
        coverage=_rate(sum(answer is not None for answer in answers), len(answers)),
        failure_rate=_rate(sum(one.failures for one in outlines), sum(one.samples for one in outlines)),
        invented_rate=_rate(sum(one.invented for one in outlines), sum(one.quotations for one in outlines)),
        bertscore=_bertscore(workspace, corpus, scorer.key),
    )


def _calibrate(instrument: Instrument, entries: Sequence[review.Entry]) -> Predictions | None:
    """Each person's score through a line that was fitted without them, or anyone who said the same."""
    people, target = [entry.participant for entry in entries], numeric_target(instrument.name, [instrument])
    truth, scores = np.array([(entry.truth, entry.score) for entry in entries], dtype=float).reshape(-1, 2).T
    alike = grouped(((one.score, one.outline.summary or one.participant), one.participant) for one in entries)
    if len(inseparable(people, alike.values())) < _FOLDS:
        return None
    hands = Splitter(dict(zip(people, truth, strict=True)), target, 0, alike.values()).deal(people, _FOLDS, ())
    fold_of = {person: number for number, hand in enumerate(hands) for person in hand}
    folds = np.array([fold_of[person] for person in people])
    outputs = target.on_scale(psychometrics.calibrated(truth, scores, folds))
    medians = np.array([np.median(truth[folds != number]) for number in range(_FOLDS)])
    return Predictions(target, people, truth, folds[None], outputs[None, :, None], medians[None, folds, None])


def _other_instruments(
    own: Instrument, known: Collection[Instrument], points: Mapping[str, tuple[float, float]], labels: Labels
) -> dict[str, OtherInstrument]:
    others = {}
    for other in known:
        totals = {person: labels[person].get(other.name) for person in points}
        both = [person for person, total in totals.items() if isinstance(total, int | float)]
        if other.name != own.name and count_people(both) >= FEWEST_PEOPLE:
            truth, scores, theirs = np.array([(*points[person], totals[person]) for person in both], dtype=float).T
            with_own, with_other = (psychometrics.correlations(scores, column, both) for column in (truth, theirs))
            lead = with_own - with_other * (1 if other.worse == own.worse else -1)
            figures = map(estimate, (with_other, lead, psychometrics.correlations(truth, theirs, both)))
            others[other.name] = OtherInstrument(other.title, count_people(both), *figures)
    return others


def _alpha(instrument: Instrument, entries: Sequence[review.Entry]) -> Estimate:
    given = [entry.outline.ratings or entry.outline.estimates or entry.outline.answers for entry in entries]
    answers = np.full((len(given), len(instrument.items)), np.nan)
    for (row, own), (column, item) in product(enumerate(given), enumerate(instrument.items)):
        if (answer := own.get(item.key)) is not None:
            answers[row, column] = instrument.points(item, answer)
    return psychometrics.cronbach_alpha(answers, [entry.participant for entry in entries])


def _agreement(entries: Sequence[review.Entry], labels: Labels, label: str, item: str) -> ItemAgreement:
    pairs = {one.participant: (labels[one.participant].get(label), one.outline.answers.get(item)) for one in entries}
    both = {person: pair for person, pair in pairs.items() if all(isinstance(one, int | float) for one in pair)}
    own, given = np.array([*both.values()], dtype=float).reshape(-1, 2).T
    coverage = sum(answer is not None for _, answer in pairs.values()) / len(pairs)
    return ItemAgreement(count_people(both), psychometrics.weighted_kappa(own, given, [*both]), coverage)


def _rate(count: int, total: int) -> float | None:
    return count / total if total else None


def _bertscore(workspace: Workspace, corpus: StoredCorpus, scorer: str) -> dict[str, Estimate]:
    for run in workspace.runs.measured_with(corpus.id, scorer):
        views = [view for row in workspace.runs.views(run.id, "") if row.repeat == 0 for view in row.views]
        if rows := [row for view in views if view["title"] == SUMMARY_SIMILARITY for row in view["table"]]:
            weights = weights_for([row["participant"] for row in rows])
            return {key: estimate(weights.means(np.array([row[key] for row in rows]))) for key in ("own", "other")}
    return {}
