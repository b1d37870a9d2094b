import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium import wrappers
from gymnasium.envs.toy_text import FrozenLakeEnv
from gymnasium.utils.env_checker import check_env
from pytest import approx

import kurs


def test_frozen_lake():
    mdp = kurs.MDP.from_gymnasium(gymnasium.make("FrozenLake-v1"), discount=0.99)
    for solve in kurs.value_iteration, kurs.policy_iteration:
        assert solve(mdp).values[:4].round(4).tolist() == [0.5420, 0.4988, 0.4707, 0.4569]
    assert mdp.horizon == 100


def test_frozen_lake_without_discount():
    mdp = kurs.MDP.from_gymnasium(gymnasium.make("FrozenLake-v1"), discount=1)
    plan = kurs.value_iteration(mdp)
    assert plan[0] == approx(14 / 17)
    assert kurs.evaluate_policy(mdp, plan.policy)[0] == approx(14 / 17)


@pytest.mark.parametrize("name", ["CliffWalking", "Taxi"])
def test_the_plan_earns_its_value_in_the_real_environment(name):
    env = gymnasium.make(max(key for key in gymnasium.registry if key.startswith(f"{name}-")))
    plan = kurs.value_iteration(kurs.MDP.from_gymnasium(env, discount=1))
    for seed in range(10):
        state, _ = env.reset(seed=seed)
        promised, earned, ended = plan[state], 0, False
        for _ in range(50):
            if not ended:
                state, reward, ended, *_ = env.step(int(plan.policy[state]))
                earned += reward
        assert ended and earned == approx(promised)


def short_lake():
    return gymnasium.make("FrozenLake-v1", desc=["SFG"], is_slippery=False)


def start_value(env):
    mdp = kurs.MDP.from_gymnasium(env, discount=1)
    return kurs.exact_return(mdp, kurs.value_iteration(mdp).policy)


class Costly(gymnasium.RewardWrapper):
    def reward(self, reward):
        return reward - 1


class Windy(gymnasium.Wrapper):
    def step(self, action):
        return super().step(0)


class Mirrored(gymnasium.ObservationWrapper):
    def observation(self, state):
        return 2 - state


def rewritten(env, state=lambda s: s, reward=lambda r: r):
    """The lake's table, changed, and made of lists."""
    return [
        [[[p, state(after), reward(r), end] for p, after, r, end in row[a]] for a in range(4)]
        for row in (env.unwrapped.P[state(s)] for s in range(3))
    ]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda env: wrappers.TransformReward(env, lambda r: r - 1),
        lambda env: wrappers.TransformAction(env, lambda a: 3 - a, env.action_space),
        wrappers.NormalizeReward,
        Costly,
        Windy,
        Mirrored,
    ],
)
def test_a_wrapper_that_may_change_the_steps_is_refused_by_name(wrap):
    wrapper = wrap(short_lake())
    with pytest.raises(ValueError, match=type(wrapper).__name__):
        start_value(wrappers.TimeLimit(wrapper, 10))
    wrapper.P = wrapper.unwrapped.P
    with pytest.raises(ValueError, match=type(wrapper).__name__):
        start_value(wrapper)


def test_a_table_of_lists_on_a_wrapper_is_read():
    assert start_value(wrappers.RecordEpisodeStatistics(gymnasium.Wrapper(short_lake()))) == 1
    costly = Costly(short_lake())
    costly.P = rewritten(costly, reward=costly.reward)
    assert start_value(wrappers.TimeLimit(costly, 10)) == -1


def test_a_wrapper_that_renumbers_states_needs_its_own_start():
    mirrored = Mirrored(short_lake())
    mirrored.P = rewritten(mirrored, state=mirrored.observation)
    with pytest.raises(ValueError, match="Mirrored.*initial_state_distrib"):
        start_value(mirrored)
    mirrored.initial_state_distrib = [0, 0, 1]
    assert start_value(mirrored) == 1


def test_the_smallest_time_limit_is_read_from_gymnasiums_private_max_episode_steps():
    limit = wrappers.TimeLimit
    envs = {
        10: limit(FrozenLakeEnv(), 10),
        7: limit(limit(FrozenLakeEnv(), 7), 50),
        100: limit(short_lake(), 500),
        1000: short_lake().unwrapped,
    }
    assert [kurs.MDP.from_gymnasium(env).horizon for env in envs.values()] == list(envs)


def test_field_visits_pass_the_checker():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make("kurs.gym:kurs/FieldVisits-v0").unwrapped)


def test_the_environment_plays_the_traces_episodes(world, trace):
    env, rewards = gymnasium.make("kurs.gym:kurs/FieldVisits-v0"), []
    for seed in kurs.SEED, None:
        (state, _), cut = env.reset(seed=seed), False
        while not cut:
            state, reward, ended, cut, _ = env.step(np.array(world.hand_rule[state]))
            rewards.append(reward)
            assert not ended
    assert rewards == trace.rewards[:60].tolist()


def episodes(env, count):
    """The next few episodes under a fixed plan, each as its first state and its rewards."""
    return [(env.reset()[0], *(env.step(t % 5)[1] for t in range(30))) for _ in range(count)]


def test_different_seeds_give_different_episodes():
    env, played = gymnasium.make("kurs.gym:kurs/FieldVisits-v0"), []
    for seed in 0, 1000, 2**32, 2**32 + 1000:
        env.reset(seed=seed)
        played += episodes(env, 20)
    assert len(set(played)) == 80


def test_episodes_follow_np_random():
    env, played = gymnasium.make("kurs.gym:kurs/FieldVisits-v0"), []
    env.reset(seed=5)
    for seed in 5, 6, 5:
        env.np_random = np.random.default_rng(seed)
        played.append(episodes(env, 3))
    assert played[0] == played[2] != played[1]
    state = env.np_random.bit_generator.state
    first = episodes(env, 2)
    env.np_random.bit_generator.state = state
    assert episodes(env, 2) == first
