"""Lesson 10's challenge: the best policy that you can learn from 9,000 steps."""

from collections.abc import Callable
from typing import Any

import numpy as np

import kurs
from kurs.base.own_code import Printed, contained
from kurs.base.results import ActionValues
from kurs.base.tracebacks import briefly, told_briefly
from kurs.base.waiting import saying_how_to_stop
from kurs.engine.approximate import Diverged
from kurs.words import _, ngettext


def challenge(
    learn: Callable[[kurs.Trace], Any], exploration: float = 0.2, data_sets: int = 40
) -> kurs.Table:
    """Score `learn`, a function from a trace to a policy, exactly and over many data sets.

    A data set on which `learn` raises `Diverged` scores as the random policy does.
    """
    from kurs.labs import repeat  # its progress bar is a widget

    if not callable(learn):
        message = _("Give the function itself, with no brackets after its name: challenge(learn).")
        raise briefly(TypeError(message))
    world, printed = kurs.FieldVisits(), Printed()

    def experiment(seed: int) -> list[float]:
        trace = kurs.collect(world, world.hand_rule, exploration, seed=seed)
        cells = kurs.coverage(trace)
        try:
            with contained(printed):
                score = _score(world, learn(trace))
        except Diverged:
            score = np.nan
        return [score, cells.filled, cells.empty, cells.thin]

    with told_briefly(Exception, KeyboardInterrupt), saying_how_to_stop():
        results = repeat(experiment, data_sets)
    if printed:
        print(printed)
    return _report(results[:, 0], *results[:, 1:].mean(axis=0))


def _score(world: kurs.FieldVisits, returned: Any) -> float:
    try:
        return kurs.exact_return(world, returned)
    except (TypeError, ValueError) as error:
        layout = world.layout
        wanted = _(
            "Your function must return a policy: an action from 0 to {last} "
            "for each of the {states} states.",
            last=layout.n_actions - 1,
            states=layout.n_states,
        )
        raise briefly(type(error)(f"{wanted} {_slip(returned, layout, error)}")) from None


def _slip(returned: Any, layout: kurs.Layout, error: Exception) -> str:
    if returned is None:
        return _("It returned nothing. End it with a line such as: return q.greedy()")
    if callable(returned):
        return _("It returned a function. Add the brackets, as in: return q.greedy()")
    if isinstance(returned, ActionValues):
        return _("It returned the table. Add .greedy() to that.")
    shape = getattr(returned, "shape", None)
    if shape == layout.allowed.shape:
        return _("It returned a number for each cell. If those are values, add .argmax(axis=1).")
    if shape and shape != (layout.n_states,):
        return _("It returned an array of shape {shape}.", shape=shape)
    if shape or isinstance(returned, list | dict):
        return _("This one does not fit: {why}.", why=" ".join(str(error).split()))
    return _("It returned something of type {kind}.", kind=type(returned).__name__)


def _report(scores: np.ndarray, filled: float, empty: float, thin: float) -> kurs.Table:
    """A score of NaN is that of a data set that diverged."""
    ladder, diverged = kurs.ladder(), np.isnan(scores)
    remedy = _("Try a smaller step size, or other features.")
    if diverged.all():
        table = ladder.table()
        table.title = " ".join([_("Every data set diverged, so there is no score."), remedy])
        return table

    score = kurs.Estimate(np.where(diverged, ladder.random, scores))
    table = ladder.table(**{_("your mean"): score.mean})
    table.title = _(
        "Your mean is {mean}, and your worst is {worst:.2f}. "
        "Cells on average: {filled:,.0f} filled, {empty:,.0f} empty, {thin:,.0f} thin.",
        mean=str(score),
        worst=score.samples.min(),
        filled=filled,
        empty=empty,
        thin=thin,
    )
    if diverged.any():
        warning = ngettext(
            "{n} of {total} data sets diverged. It scores {random:.2f}, as random actions do.",
            "{n} of {total} data sets diverged. Each scores {random:.2f}, as random actions do.",
            diverged.sum(),
            total=len(scores),
            random=ladder.random,
        )
        table.title = " ".join([warning, remedy, table.title])
    return table
