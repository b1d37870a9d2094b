"""A prediction is settled on many data sets, so that its key is not one data set's luck."""

from collections.abc import Callable

import kurs

DATA_SETS = 100


def on_average(experiment: Callable[[int], float], quantity: str) -> tuple[float, str]:
    """The experiment's mean, and a sentence that reports it."""
    found = kurs.Estimate(kurs.over_data_sets(experiment, DATA_SETS, "all"))
    if not found.spread:
        return found.mean, f"In each of {DATA_SETS} data sets, {quantity} is {found.mean:z.2f}."
    sentences = (
        f"Over {DATA_SETS} data sets, {quantity} is {found} on average. "
        f"On data set 0, which the lab uses at first, it is {found.samples[0]:z.2f}."
    )
    return found.mean, sentences.replace("-", "−")
