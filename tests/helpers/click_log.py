"""A log of adverts and their clicks."""

import numpy as np
import pandas as pd


def clicks(rows, actions, states=("(all)",)):
    random = np.random.RandomState(0)
    shown = random.randint(actions, size=rows)
    clicked = random.rand(rows) < np.linspace(0.005, 0.03, actions)[shown]
    columns = {"state": random.choice(states, rows), "action": shown + 100, "reward": 1 * clicked}
    return pd.DataFrame(columns).assign(episode=range(rows), terminated=1)
