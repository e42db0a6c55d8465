"""How unlikely a count is. The tails are Chernoff bounds, which overstate the chance and so never add a signal.

A surprise is minus the natural logarithm of a probability.
"""

from math import log

import numpy as np

from casewise.analysis.thresholds import COMMON
from casewise.db.rollup.month_runs import Array

Figure = Array | float
TINY = 1e-9
CHANCE = COMMON("chance")


def ratio(part: Figure, whole: Figure) -> Array:
    return np.asarray(part / np.maximum(whole, 1))


def share_surprise(share: Figure, trials: Figure, usual: Figure) -> Array:
    """Of a share at least this high, in independent trials that each succeed at the usual rate."""
    q, p = np.clip(share, TINY, 1 - TINY), np.clip(usual, TINY, 1 - TINY)
    return np.where(q > p, trials * (q * np.log(q / p) + (1 - q) * np.log((1 - q) / (1 - p))), 0.0)


def count_surprise(count: Figure, expected: Figure) -> Array:
    """Of a Poisson count at least this high."""
    k, mean = np.maximum(count, TINY), np.maximum(expected, TINY)
    return np.where(k > mean, k * np.log(k / mean) - k + mean, 0.0)


def needed_surprise(examined: float, chance: float = CHANCE) -> float:
    """The surprise that one of so many candidates must reach."""
    return log(max(examined, 1) / chance)
