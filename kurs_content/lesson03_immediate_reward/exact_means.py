"""What the table of mean rewards would hold after endless data."""

from typing import Any

import numpy as np

from kurs.measures.expectation import expected_totals, wait_graph
from kurs.worlds.field_visits import FieldVisits


def exact_mean_rewards(world: FieldVisits, policy: Any, exploration: float) -> np.ndarray:
    """Each cell's mean reward in an endless trace. NaN for a cell that is never tried."""
    chances = world.layout.probabilities(policy, exploration)
    met, earned = expected_totals(world, chances, world.horizon, discount=1.0)
    samples = np.bincount(wait_graph(world.home).state, met)[:, None] * chances
    return earned / np.where(samples > 0, samples, np.nan)
