"""What a table would learn from endless data. The error that remains is the coarse state's."""

from typing import Any

import numpy as np
from scipy.sparse import coo_array

from kurs.base import checks
from kurs.measures.expectation import expected_totals, wait_graph
from kurs.words import _
from kurs.worlds.field_visits import FieldVisits
from kurs.worlds.mdp import MDP


def endless_data_model(world: FieldVisits, policy: Any, exploration: float) -> MDP:
    """The MDP that an endless trace suggests to a learner who takes the state to be Markov.

    Its optimal Q is where Q-learning heads as data grows and the step size shrinks.
    """
    checks.instance("world", world, FieldVisits)
    chances = world.layout.probabilities(policy, exploration)
    if not chances.all():
        raise ValueError(_("exploration must be above 0, so that every action gets samples"))
    met, earned = expected_totals(world, chances, world.horizon, discount=1.0)
    graph, (n_states, n_actions) = wait_graph(world.home), chances.shape

    visits, waits = np.bincount(graph.state, met, n_states), np.flatnonzero(met)
    pairs = graph.state[waits, None] * n_actions + np.arange(n_actions)
    places = pairs.ravel(), graph.state[graph.successor[waits]].ravel()
    steps = coo_array((met[waits].repeat(n_actions), places))
    steps.sum_duplicates()  # many combinations of waits make the same step between states
    state, action = np.divmod(steps.row, n_actions)
    reward = earned[state, action] / (visits[state] * chances[state, action])
    columns = state, action, steps.data / visits[state], steps.col, reward, 0 * action
    return MDP.from_outcomes(
        n_states,
        n_actions,
        np.column_stack(columns),
        world.discount,
        terminal=visits == 0,
        start=np.bincount(graph.state[graph.starts], minlength=n_states) / len(graph.starts),
        horizon=world.horizon,
    )
