"""Scoring a policy: exactly, or from sampled episodes."""

from collections import defaultdict
from collections.abc import Callable
from itertools import product
from math import ceil, log
from random import Random
from typing import Any

import numpy as np

from kurs.base import checks
from kurs.base.estimate import Estimate
from kurs.engine import carrying
from kurs.engine.averaging import episode_returns
from kurs.engine.playing import Episode, collect
from kurs.engine.solving import evaluate_policy
from kurs.learners.bellman import policy_chain
from kurs.measures.expectation import expected_totals, require_small
from kurs.words import N_, _
from kurs.worlds.dynamics import START_WAITS
from kurs.worlds.field_visits import FieldVisits
from kurs.worlds.mdp import MDP
from kurs.worlds.world import World

FRESH_SEED = 3_000_000_001  # no data set's
NEGLIGIBLE_WEIGHT = 1e-9
LOST_IN_ROUNDING = 1e-30  # a weight at which even the largest reward adds nothing

WaitRule = Callable[[tuple[int, ...]], int]


def exact_return(
    world: World, policy: Any, exploration: float = 0.0, unlimited: bool = False
) -> float:
    """The expected discounted return up to the world's horizon, or with no horizon.

    `policy` is an action per state, or the chance of each action, [state, action]. For field
    visits it may also be a function from the true waits to an action, with no chance or memory.
    """
    checks.instance("world", world, FieldVisits, MDP)
    checks.instance("unlimited", unlimited, bool)
    if isinstance(world, FieldVisits) and callable(policy):
        if exploration or unlimited:
            raise ValueError(_("exploration and unlimited need a policy that is an array"))
        return _exact_rule_return(world, policy)
    chances = world.layout.probabilities(policy, exploration)
    if isinstance(world, MDP):
        return _exact_mdp_return(world, chances, unlimited)
    assert isinstance(world, FieldVisits)
    periods = world.horizon
    if unlimited:
        if world.discount == 1:
            raise ValueError(_("unlimited needs a discount below 1, because this world never ends"))
        periods = ceil(log(NEGLIGIBLE_WEIGHT, max(world.discount, NEGLIGIBLE_WEIGHT)))
    _visits, earned = expected_totals(world, chances, periods, world.discount)
    return float(earned.sum())


def _exact_mdp_return(mdp: MDP, chances: np.ndarray, unlimited: bool) -> float:
    if unlimited:
        return float(mdp.start @ np.where(mdp.start > 0, evaluate_policy(mdp, chances).values, 0))
    chain, rewards = policy_chain(mdp, chances), (chances * mdp.expected_rewards).sum(axis=1)
    checks.whole("horizon", mdp.horizon, 1, checks.MAX_READS // (chain.nnz + len(rewards)))
    visits, _left = carrying.visits(mdp.discount * chain, mdp.start, mdp.horizon, LOST_IN_ROUNDING)
    return float((visits * rewards).sum())


def _exact_rule_return(world: FieldVisits, rule: WaitRule) -> float:
    total, answers = follow_rule(world, rule)
    # Following all the starts at once is only right if the waits alone decide the action.
    for waits in Random(0).sample(list(answers), len(answers)):
        if rule(waits) != answers[waits]:
            raise ValueError(
                _(
                    "policy gave two different actions for the waits {waits}, so it keeps a "
                    "memory or draws by chance. Score it with sampled_return, which plays "
                    "episodes in order.",
                    waits=waits,
                )
            )
    return total


def follow_rule(world: FieldVisits, rule: WaitRule) -> tuple[float, dict[tuple[int, ...], int]]:
    """The return, and the rule's answers. Waits move without chance, so starts that meet merge."""
    require_small(world)
    chances = dict.fromkeys(
        product(range(START_WAITS), repeat=world.home), START_WAITS**-world.home
    )
    pay, total, answers = world.expected_pay.tolist(), 0.0, dict[tuple[int, ...], int]()
    # Translators: this fills {name} in “{name} must be …”.
    home, name = world.home, N_("policy's action")
    for period in range(world.horizon):
        following: dict[tuple[int, ...], float] = defaultdict(float)
        weight = world.discount**period
        for waits, chance in chances.items():
            if (action := answers.get(waits)) is None:
                action = answers[waits] = checks.whole(name, rule(waits), 0, home)
            older = [wait + 1 for wait in waits]
            if action != home:
                total += weight * chance * pay[action][waits[action]]
                older[action] = 0
            following[tuple(older)] += chance
        chances = following
    return total, answers


def sampled_return(
    world: World, policy: Any, episodes: int = 300, seed: int = FRESH_SEED
) -> Estimate:
    """The mean return of some episodes. By default they are fresh: no data set has them."""
    if not (isinstance(world, FieldVisits) and callable(policy)):
        return episode_returns(collect(world, policy, episodes=episodes, seed=seed))
    returns = np.zeros(checks.whole("episodes", episodes, 1, checks.MAX_STEPS // world.horizon))
    for number in range(len(returns)):
        episode = Episode(world, number, seed)
        for period in range(world.horizon):
            returns[number] += world.discount**period * episode.step(policy(episode.waits))
    return Estimate(returns, N_("cut-off return"), stake=np.ptp(world.reward_range))
