"""On simulated people: how often a marker's interval covers, and how often an imported run gets a false verdict."""

from collections.abc import Iterator

import numpy as np

from ablatory.core import Target
from ablatory.core.analysis.markers.regression import slopes
from ablatory.core.statistics.differences import difference
from ablatory.core.statistics.divisions import Division, Imported
from ablatory.core.statistics.predictions import Predictions

from .inputs import Inputs

_TRIALS = 1000


def measure(_inputs: Inputs) -> Iterator[str]:
    random = np.random.default_rng(0)
    for people, visits in ((40, 1), (120, 1), (40, 3), (120, 3)):
        covered = np.mean([_covers(random, people, visits) for _ in range(2 * _TRIALS)])
        yield f"{people} people with {visits} visits: intervals cover {covered:.1%}"
    for people in (40, 189):
        against_ours, against_imported = np.mean([_false_verdicts(random, people) for _ in range(_TRIALS)], axis=0)
        yield f"{people} people: false verdicts {against_ours:.1%} with ours, {against_imported:.1%} with imported"


def _covers(random: np.random.Generator, people: int, visits: int) -> bool:
    """The target follows age, most of the noise is the person's own, and the noise grows with the target."""
    owners = np.arange(people).repeat(visits)
    age, trait, voice = random.normal(size=(3, people))[:, owners]
    target = age + trait + random.normal(0, 0.5, len(owners))
    marker = 0.3 * target + age + (voice + random.normal(0, 0.5, len(owners))) * np.exp(target / 5)
    (slope,) = slopes(marker, target[:, None], age[:, None], owners, classes=False)
    return slope.low < 0.3 < slope.high


def _false_verdicts(random: np.random.Generator, people: int) -> list[bool]:
    """Equally good ridge models, each on features and folds of its own. The imported ones do not tell their folds."""
    truth = random.normal(size=people)

    def run(repeats: int, *, imported: bool) -> Predictions:
        features = 0.3 * truth[:, None] + random.normal(size=(people, 10))
        folds = np.array([random.permutation(people) % 5 for _ in range(repeats)])
        outputs = np.zeros((repeats, people, 1))
        for repeat, fold in np.ndindex(repeats, 5):
            known, labels = features[rest := folds[repeat] != fold], truth[rest]
            weights = np.linalg.solve(known.T @ known + 10 * np.eye(10), known.T @ labels)
            outputs[repeat, ~rest, 0] = features[~rest] @ weights
        target, ids = Target(name="score", task="regression"), [*map(str, range(people))]
        return Predictions(
            target, ids, truth, folds * (not imported), outputs, outputs, Imported() if imported else Division(5)
        )

    theirs = run(1, imported=True)
    others = (run(5, imported=False), run(1, imported=True))
    return [difference(other, theirs, "mae").verdict != "cannot tell" for other in others]
