"""What many online runs earned and learned."""

from typing import Any

import numpy as np

from kurs.base import checks
from kurs.base.estimate import Estimate
from kurs.base.plottable import Plottable
from kurs.base.results import ActionValues, SampledValues
from kurs.base.tables import Table, Tabular
from kurs.engine.experiment import Books, Experiment
from kurs.engine.playing import trace_of
from kurs.words import N_, _
from kurs.worlds.collect import Log
from kurs.worlds.trace import Trace


class OnlineRuns(Tabular, Plottable):
    """The results of independent runs of one learner.

    Attributes
    ----------
    returns, lengths, first_actions : [run, episode]. A return is at the world's discount.
    values, counts : [run, state, action], or for state values, [run, state]. Counts are of real
        steps, and never of planned ones.
    snapshots : the values at the episodes asked for, [run, snapshot, state, …]
    """

    def __init__(self, experiment: Experiment, books: Books) -> None:
        self._experiment, self.world = experiment, experiment.world
        self.layout, self._of_states = self.world.layout, bool(experiment.method.policy.size)
        self.returns, self.lengths, self.first_actions = books[:3]
        self.values, self.snapshots = self._shaped(books.values), self._shaped(books.snapshots)
        self.counts = books.counts.sum(axis=2) if self._of_states else books.counts

    @property
    def name(self) -> str:
        n, planned = self._experiment.method[:2]
        name = self._experiment.learn.__name__
        if planned:
            return f"{name}, planning_steps={planned}"
        return f"{name}, n={n}" if n > 1 else name

    def _shaped(self, tables: np.ndarray) -> np.ndarray:
        """State values lose their one column, and a blind bandit's one row serves every state."""
        if self._of_states:
            return tables[..., 0]
        return np.broadcast_to(tables, (*tables.shape[:-2], *self.layout.allowed.shape))

    def _row(self, run: Any) -> int:
        return checks.whole("run", run, -len(self), len(self) - 1) % len(self)

    def __len__(self) -> int:
        return len(self.returns)

    def __iter__(self) -> Any:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, run: int) -> Any:
        """One run's values, beside their samples."""
        row, kind = self._row(run), SampledValues if self._of_states else ActionValues
        return kind(self.layout, self.values[row], self.counts[row])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.returns, dtype, copy=copy)

    def policy(self, run: int = 0, exploration: float = 0.0) -> np.ndarray:
        """A run's greedy policy as chances, [state, action]. Tied actions share the chance."""
        if self._of_states:
            raise ValueError(_("State values give no policy. Use learn_online for action values."))
        table = self.values[self._row(run)]
        best = table == table.max(axis=1, keepdims=True)
        return self.layout.probabilities(best / best.sum(axis=1, keepdims=True), exploration)

    def trace(self, run: int = 0) -> Trace:
        """The steps of one run. No steps are kept, so the run is played again."""
        row = self._row(run)
        lengths = self.lengths[row].astype(np.int64)
        # Translators: this fills {name} in “{name} must be …”.
        steps = checks.whole(N_("the steps of a trace"), lengths.sum(), 1, checks.MAX_STEPS)
        log = Log.of_size(steps)
        self._experiment.play(range(row, row + 1), log=log)
        return trace_of(self.world, log, lengths.cumsum() - lengths)

    def values_after(self, steps: int, run: int = 0) -> np.ndarray:
        """A run's values if it had been cut off after that many steps in all."""
        row = self._row(run)
        steps = checks.whole("steps", steps, 0, int(self.lengths[row].sum()))
        return self._shaped(self._experiment.play(range(row, row + 1), most_steps=steps).values)[0]

    def alone(self, run: int) -> Books:
        """The books of any run with these settings, even one beyond those that were played."""
        run = checks.whole("run", run, 0, checks.MAX_STEPS)
        return self._experiment.play(range(run, run + 1))

    def mean_return(self, last: int | None = None) -> Estimate:
        """Each run's mean return over its `last` episodes, or over all, is one sample."""
        episodes = self.returns.shape[1]
        last = episodes if last is None else checks.whole("last", last, 1, episodes)
        return Estimate(self.returns[:, -last:].mean(axis=1), N_("mean return"))

    def table(self) -> Table:
        episodes, rows = self.returns.shape[1], []
        for part in np.array_split(np.arange(episodes), min(5, episodes)):
            earned = Estimate(self.returns[:, part].mean(axis=1))
            span = _("{first:,} to {last:,}", first=part[0] + 1, last=part[-1] + 1)
            rows.append([span, earned, earned.spread, self.lengths[:, part].mean()])
        header = [_("episodes"), _("mean return"), _("spread over runs"), _("mean steps")]
        title = _("What they earned while learning. Runs: {runs:,}", runs=len(self))
        return Table(header, rows, title, digits=2)
