"""What a log says of a policy's return."""

from dataclasses import dataclass
from math import isfinite

import numpy as np

from kurs.base.behaviour import ESTIMATED
from kurs.base.tables import Table, Tabular, as_text
from kurs.words import N_, _, ngettext

METHODS = {
    "importance": N_("importance sampling"),
    "per_decision": N_("per decision"),
    "weighted": N_("weighted"),
    "model": N_("model"),
    "doubly_robust": N_("doubly robust"),
}
CANNOT_TELL = N_("This log cannot tell")
MOST_UNKNOWN = 0.1  # of an episode's weight may go where the log has nothing


@dataclass(frozen=True, repr=False)
class LoggedReturn(Tabular):
    """If the log cannot tell, `interval` has no ends, and `mean` is not to be trusted.

    Attributes
    ----------
    effective_samples : how many episodes of the policy's own the log is worth, to this method
    untried : the share of the policy's decisions that the log never tried. They are followed
        through the counts, up to the first such decision, and discounted as rewards are.
    estimated_chances : True if the log gives no chance for its actions
    doubts : sentences on what weakens the estimate
    reward_range : what a step was taken to be able to pay, as `assumption` says in words
    """

    mean: float
    interval: tuple[float, float]
    effective_samples: float
    untried: float
    method: str
    episodes: int
    horizon: int | None
    estimated_chances: bool
    doubts: tuple[str, ...]
    reward_range: tuple[float, float]
    assumption: str

    @property
    def can_tell(self) -> bool:
        return isfinite(self.interval[0])

    @property
    def notes(self) -> list[str]:
        return [*self.doubts, ESTIMATED] if self.estimated_chances else list(self.doubts)

    def table(self) -> Table:
        header = [_("effective episodes"), _("decisions never tried")]
        effective = _("{some:,.1f} of {all:,}", some=self.effective_samples, all=self.episodes)
        row = [effective, _("{share:.1%}", share=self.untried)]
        if not self.can_tell:
            return Table(header, [row], CANNOT_TELL, notes=self.notes)
        # Enough decimals to show the interval's width, however small the rewards.
        width = self.interval[1] - self.interval[0]
        digits = int(np.clip(np.ceil(1 - np.log10(width or 1)), 1, 12))
        low, high = (as_text(end, digits) for end in self.interval)
        title = _("Return, judged from the log")
        if self.horizon:
            title = ngettext(
                "Return up to {n:,} step, judged from the log",
                "Return up to {n:,} steps, judged from the log",
                self.horizon,
            )
        return Table(
            [_("method"), _("estimate"), _("95% interval"), *header],
            [[METHODS[self.method], self.mean, _("{low} to {high}", low=low, high=high), *row]],
            title,
            digits,
            notes=[*self.notes, self.assumption],
        )
