"""A prediction is settled on many data sets, so that its key is not one data set's luck."""

from collections.abc import Callable
from dataclasses import dataclass

import kurs
from kurs.words import _, ngettext

DATA_SETS = 100


@dataclass(frozen=True)
class Average:
    """In a sentence's gap, it reads as the mean with its margin."""

    estimate: kurs.Estimate

    @property
    def mean(self) -> float:
        return self.estimate.mean

    def __str__(self) -> str:
        text = str(self.estimate) if self.estimate.spread else f"{self.mean:z.2f}"
        return text.replace("-", "−")

    def report(self, finding: str) -> str:
        """The sentence that gives the mean, and then what it rests on."""
        samples, n = self.estimate.samples, len(self.estimate.samples)
        if not self.estimate.spread:
            basis = ngettext(
                "{n} data set gives just that.", "All {n} data sets give just that.", n
            )
            return f"{finding} {basis}"
        basis = ngettext("That is over {n} data set.", "That is over {n} data sets.", n)
        first = f"{samples[0]:z.2f}".replace("-", "−")
        own = _("Data set 0, which the lab uses at first, gives {first}.", first=first)
        return f"{finding} {basis} {own}"


def on_average(experiment: Callable[[int], float]) -> Average:
    return Average(kurs.Estimate(kurs.over_data_sets(experiment, DATA_SETS, "all")))
