"""Scores that come from a log alone."""

from collections.abc import Mapping, Sequence

import numpy as np

from kurs.base.estimate import Estimate
from kurs.logs.judging.judgement import LoggedReturn
from kurs.plots.colours import GREY
from kurs.plots.digits import Format
from kurs.plots.panels import Phrase, Rows, Words, figure
from kurs.words import _, said


def judged_returns(
    logged: Estimate | LoggedReturn,
    scores: Mapping[str, LoggedReturn | None],
    number: Format,
    notes: Sequence[Words] = (),
) -> Rows:
    """The log's own return, then each policy's. None is for a table that overflowed.

    The last policy is the one on show, so the notes say what its score rests on.
    """

    def row(name: str, mean: float, interval: tuple[float, float]) -> list[Words]:
        if not np.isfinite(interval).all():
            return [name, "–", Phrase(_("cannot tell"), strong=True)]
        low, high = map(number, interval)
        return [name, figure(number(mean)), _("{low} to {high}", low=low, high=high)]

    rows = [row(_("as logged"), logged.mean, logged.interval)]
    if isinstance(logged, Estimate) and np.isnan(logged.margin):
        rows[0][1:] = figure(number(logged.mean)), Phrase(_("too few differ"), GREY)
    for name, score in scores.items():
        rows.append(
            row(name, score.mean, score.interval) if score else [name, "–", _("overflowed")]
        )
    notes = list(notes)
    if score:
        rests = _(
            "Last row: {some:,.1f} effective episodes, {share:.0%} untried.",
            some=score.effective_samples,
            share=score.untried,
        )
        if score.can_tell:
            low, high = (f"{end:.4g}" for end in score.reward_range)
            notes += [_("Rewards assumed: {low} to {high}.", low=low, high=high), rests]
        else:
            notes += [rests, *map(said, score.doubts[:1])]
        if score.estimated_chances:
            notes.append(_("The log's chances are estimated."))
    header = [_("policy"), _("estimate"), _("95% interval")]
    return Rows(_("Return, judged from the log"), header, rows, len(rows) - 1, notes=notes)
