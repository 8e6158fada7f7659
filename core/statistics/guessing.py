"""What knowing only the training labels would score. Each metric gets the constant that suits it best."""

from dataclasses import replace

import numpy as np

from .metrics import METRICS, Estimate
from .predictions import Predictions


def guess(own: Predictions, medians: np.ndarray, metric: str) -> Predictions:
    """`own.guesses` are each fold's training mean or class shares, and `medians` its training median.

    A fold's constant leans away from its own test people, which would put r and AUC below chance. Such metrics are
    therefore given one constant for everyone.
    """
    one = np.broadcast_to(own.guesses.mean(axis=(0, 1)), own.guesses.shape)
    return replace(own, outputs={"median": medians, "mean": own.guesses, "one": one}[METRICS[metric].guess])


def guessing_metrics(own: Predictions, medians: np.ndarray) -> dict[str, Estimate]:
    """`own` holds only labelled people."""
    figures = guess(own, medians, own.target.association_metric).metrics()
    if own.target.classes:
        return figures
    by_guess = {METRICS[name].guess: guess(own, medians, name).metrics() for name in ("mae", "rmse")} | {"one": figures}
    # A constant has no correlation, and 0 is what any guess that ignores the person comes to.
    chance = Estimate(value=0.0, low=0.0, high=0.0)
    return {name: by_guess[METRICS[name].guess][name] for name in figures} | {"r": chance}
