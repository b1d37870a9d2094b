"""A study of any world whose model is known."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

import kurs
from kurs.labs import controls
from kurs.labs.study import WorldStudy
from kurs.plots.evidence import Score
from kurs.plots.panels import Words
from kurs.words import N_, _, ngettext

EPISODES = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000)
USUAL_STEPS, MOST_STEPS = 30_000, 300_000


def best_return(mdp: kurs.MDP) -> float:
    """The most that any policy earns up to the horizon: one backup for each step."""
    values = np.zeros(mdp.layout.n_states)
    for _step in range(mdp.horizon):
        before, values = values, kurs.optimality_backup(mdp, values)
        if np.abs(values - before).max() <= 1e-12 * np.abs(values).max():
            break
    return float(mdp.start @ values)


class MDPStudy(WorldStudy):
    def __init__(self, world: kurs.MDP, policy: Any = None) -> None:
        super().__init__(world, world.random_policy if policy is None else policy)
        self.is_random = np.allclose(self.policy, world.random_policy)
        self.score_title = ngettext(
            "Exact return, up to {n:,} step", "Exact return, up to {n:,} steps", world.horizon
        )
        self._exact = lru_cache(128)(self._evaluate)
        # Episodes may last one step or thousands. Offer numbers of them that a slider can bear.
        tries = max(1, min(20, MOST_STEPS // world.horizon))
        length = max(len(self.trace(rate, 0, tries)) / tries for rate in (0, 1))
        self.episode_options = [n for n in EPISODES if n == 1 or n * length <= MOST_STEPS]
        self.episodes = max(n for n in EPISODES if n == 1 or n <= min(300, USUAL_STEPS / length))

    def data_controls(self, exploration: float) -> dict[str, Any]:
        episodes = controls.steps(_("Episodes"), self.episodes, self.episode_options)
        return super().data_controls(exploration) | {"episodes": episodes}

    def _evaluate(self, exploration: float) -> np.ndarray | None:
        try:
            return kurs.evaluate_policy(
                self.world, self.layout.probabilities(self.policy, exploration)
            ).values
        except ValueError:  # at discount 1, a start has no finite value
            return None

    def exact_values(self, exploration: float = 0, **data: Any) -> np.ndarray | None:
        return self._exact(0 if self.is_random else exploration)

    def start_value(self, **data: Any) -> float | None:
        """Over the trace's own starts, as TD's mean is."""
        values = self.exact_values(**data)
        return None if values is None else float(values[self.trace(**data).start_states].mean())

    @cached_property
    def exact_q(self) -> Mapping[str, np.ndarray]:
        try:
            return {_("exact Q*"): kurs.policy_iteration(self.world).q}
        except ValueError:
            return {}

    def data_notes(self, trace: kurs.Trace) -> list[Words]:
        same = _("The behaviour policy is already random, so exploration changes only the draws.")
        return super().data_notes(trace) + ([same] if self.is_random else [])

    @cached_property
    def rungs(self) -> Mapping[str, Score]:
        rungs: dict[str, Score] = {N_("random"): self.score(self.world.random_policy)}
        if not self.is_random:
            rungs[N_("given policy")] = self.score(self.policy)
        return rungs | {N_("best possible"): Score(best_return(self.world))}
