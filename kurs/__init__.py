"""Worlds, learners and measures for a course on value functions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kurs.base.draws import SEED
from kurs.base.estimate import Estimate
from kurs.base.layout import Layout
from kurs.base.plottable import Plottable
from kurs.base.tables import Table
from kurs.engine.approximate import Diverged, linear_q_learning
from kurs.engine.averaging import episode_returns, monte_carlo
from kurs.engine.online import evaluate_online, learn_online
from kurs.engine.playing import Episode, collect
from kurs.engine.solving import evaluate_policy, policy_iteration, value_iteration, value_sweeps
from kurs.engine.tabular import double_q_learning, q_learning, td_values
from kurs.learners.bellman import action_values, expectation_backup, optimality_backup
from kurs.learners.linear import indicator_features
from kurs.learners.q import mean_rewards
from kurs.measures.coverage import coverage, mean_coverage
from kurs.measures.data_sets import data_set_seed, over_data_sets
from kurs.measures.endless_data import endless_data_model
from kurs.measures.ladder import behaviour_value, ladder
from kurs.measures.returns import exact_return, sampled_return
from kurs.measures.search import hill_climb
from kurs.words import _, grouped, percent
from kurs.words import use as use_language
from kurs.worlds import book
from kurs.worlds.bandit import Bandit
from kurs.worlds.changing import Changing
from kurs.worlds.field_visits import WEAR, FieldVisits
from kurs.worlds.grid import Grid
from kurs.worlds.mdp import MDP
from kurs.worlds.trace import Trace

if TYPE_CHECKING:
    from kurs.logs.judging.logged import logged_return
    from kurs.logs.learning.safe import safe_policy
    from kurs.logs.reading import read_log

__version__ = "0.3.0"

__all__ = [
    "MDP", "SEED", "WEAR", "Bandit", "Changing", "Diverged", "Episode", "Estimate", "FieldVisits",
    "Grid", "Layout", "Table", "Trace", "action_values", "behaviour_value", "book", "collect",
    "coverage", "data_set_seed", "double_q_learning", "endless_data_model", "episode_returns",
    "evaluate_online", "evaluate_policy", "exact_return", "expectation_backup", "grouped",
    "hill_climb", "indicator_features", "ladder", "learn_online", "linear_q_learning",
    "logged_return", "mean_coverage", "mean_rewards", "monte_carlo", "optimality_backup",
    "over_data_sets", "percent", "policy_iteration", "q_learning", "read_log", "safe_policy",
    "sampled_return", "td_values", "use_language", "value_iteration", "value_sweeps",
]  # fmt: skip
_ON_FIRST_USE = {
    "logged_return": "kurs.logs.judging.logged",
    "read_log": "kurs.logs.reading",
    "safe_policy": "kurs.logs.learning.safe",
}

if not TYPE_CHECKING:  # to a type checker, this would make any name valid

    def __getattr__(name: str) -> Any:
        if name not in _ON_FIRST_USE:
            raise AttributeError(_("kurs has nothing called {name!r}", name=name))
        return getattr(import_module(_ON_FIRST_USE[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *_ON_FIRST_USE]


def _plot(result: Plottable, ax: Any) -> Any:
    from kurs.plots.results import plot  # only now, so that `import kurs` loads no matplotlib

    return plot(result, ax)


Plottable.plotter = _plot
