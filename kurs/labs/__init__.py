"""The lessons' labs. Each takes the names of its controls as keywords, to start from there."""

from kurs.labs.bandits import bandits
from kurs.labs.bellman import bellman
from kurs.labs.beyond_the_table import beyond_the_table
from kurs.labs.changing_maze import changing_maze
from kurs.labs.cliff import cliff
from kurs.labs.dashboard import dashboard
from kurs.labs.dispatch import dispatch
from kurs.labs.dyna import dyna
from kurs.labs.hidden_state import hidden_state
from kurs.labs.immediate_reward import immediate_reward
from kurs.labs.many_data_sets import many_data_sets
from kurs.labs.maximisation_bias import maximisation_bias
from kurs.labs.monte_carlo import monte_carlo
from kurs.labs.n_step import n_step
from kurs.labs.off_policy import off_policy
from kurs.labs.one_episode import one_episode
from kurs.labs.planning import planning
from kurs.labs.q_table import q_table
from kurs.labs.repeat import repeat
from kurs.labs.safe_improvement import safe_improvement
from kurs.labs.source import source
from kurs.labs.td import td
from kurs.labs.td_on_grid import td_on_grid

__all__ = [
    "bandits", "bellman", "beyond_the_table", "changing_maze", "cliff", "dashboard", "dispatch",
    "dyna", "hidden_state", "immediate_reward", "many_data_sets", "maximisation_bias",
    "monte_carlo", "n_step", "off_policy", "one_episode", "planning", "q_table", "repeat",
    "safe_improvement", "source", "td", "td_on_grid",
]  # fmt: skip
