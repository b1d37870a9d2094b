"""Scoring a policy: exactly, or from sampled episodes."""

from collections import defaultdict
from collections.abc import Callable
from itertools import product
from math import ceil, log
from random import Random
from typing import Any

import numpy as np

from kurs import checks
from kurs.estimate import Estimate
from kurs.learners.bellman import evaluate_policy, policy_chain
from kurs.learners.monte_carlo import episode_returns
from kurs.measures.expectation import expected_totals, require_small
from kurs.worlds.collect import World, collect
from kurs.worlds.dynamics import START_WAITS
from kurs.worlds.field_visits import Episode, FieldVisits
from kurs.worlds.mdp import MDP

FRESH_SEED = 3_000_000_001  # no data set's
NEGLIGIBLE_WEIGHT = 1e-9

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
            raise ValueError("exploration and unlimited need a policy that is an array")
        return _exact_rule_return(world, policy)
    chances = world.layout.probabilities(policy, exploration)
    if isinstance(world, MDP):
        return _exact_mdp_return(world, chances, unlimited)
    periods = world.horizon
    if unlimited:
        if world.discount == 1:
            raise ValueError("unlimited needs a discount below 1, because this world never ends")
        periods = ceil(log(NEGLIGIBLE_WEIGHT, max(world.discount, NEGLIGIBLE_WEIGHT)))
    _, earned = expected_totals(world, chances, periods, world.discount)
    return float(earned.sum())


def _exact_mdp_return(mdp: MDP, chances: np.ndarray, unlimited: bool) -> float:
    if unlimited:
        return float(mdp.start @ np.where(mdp.start > 0, evaluate_policy(mdp, chances).values, 0))
    chain, rewards = policy_chain(mdp, chances), (chances * mdp.expected_rewards).sum(axis=1)
    checks.whole("horizon", mdp.horizon, 1, checks.MAX_READS // (chain.nnz + len(rewards)))
    values = np.zeros(len(rewards))
    for _ in range(mdp.horizon):
        values = rewards + mdp.discount * (chain @ values)
    return float(mdp.start @ values)


def _exact_rule_return(world: FieldVisits, rule: WaitRule) -> float:
    """Waits move without chance, so follow every start, merging the starts that meet."""
    require_small(world)
    chances = dict.fromkeys(
        product(range(START_WAITS), repeat=world.home), START_WAITS**-world.home
    )
    pay, total, answers = world.expected_pay.tolist(), 0.0, dict[tuple[int, ...], int]()
    for period in range(world.horizon):
        following: dict[tuple[int, ...], float] = defaultdict(float)
        for waits, chance in chances.items():
            if waits not in answers:
                answers[waits] = checks.whole("policy's action", rule(waits), 0, world.home)
            action, older = answers[waits], [wait + 1 for wait in waits]
            if action != world.home:
                total += world.discount**period * chance * pay[action][waits[action]]
                older[action] = 0
            following[tuple(older)] += chance
        chances = following
    # Following all the starts at once is only right if the waits alone decide the action.
    for waits in Random(0).sample(list(answers), len(answers)):
        if rule(waits) != answers[waits]:
            raise ValueError(
                f"policy gave two different actions for the waits {waits}, so it keeps a memory "
                "or draws by chance. Score it with sampled_return, which plays episodes in order."
            )
    return total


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
    return Estimate(returns, "cut-off return", stake=np.ptp(world.reward_range))
