"""A trace's logged chances, and splitting it."""

import numpy as np
import pytest

import kurs
from kurs.worlds.examples import SHOP_RULE, inventory


def episodes_of(trace):
    columns = [*trace.steps, trace.terminated, trace.probabilities]
    return sorted(np.split(np.column_stack(columns), trace.episode_starts[1:]), key=bytes)


def test_collect_notes_the_chance_of_each_action():
    trace = kurs.collect(inventory(), SHOP_RULE, exploration=0.3)
    offered = np.minimum(5, 8 - trace.states) + 1
    usual = trace.actions == SHOP_RULE[trace.states]
    assert trace.probabilities == pytest.approx(0.7 * usual + 0.3 / offered)


def test_chances_stay_with_their_steps_when_episodes_end_early():
    walk = kurs.book.random_walk()
    trace = kurs.collect(walk, np.tile([0.25, 0.75], (7, 1)))
    assert trace.probabilities.tolist() == (0.25 + 0.5 * trace.actions).tolist()


def test_a_learner_that_acts_leaves_its_chances_unknown():
    runs = kurs.learn_online(kurs.book.cliff(), "sarsa", episodes=3, runs=1)
    assert runs.trace().probabilities is None


@pytest.mark.parametrize(
    ("chances", "cause"), [([0.5, 0], "is 0"), ([0.5, 1.5], "0 to 1"), ([0.5], "shape")]
)
def test_impossible_chances_are_refused(chances, cause):
    layout = kurs.Layout((1,), ("stay",))
    with pytest.raises(ValueError, match=f"probabilities.*{cause}"):
        kurs.Trace(layout, [0, 0], [0, 0], [1, 1], [0, 0], 0.9, [0], probabilities=chances)


@pytest.mark.parametrize(
    "world", [inventory(), kurs.book.random_walk(), kurs.FieldVisits(discount=0)]
)
def test_a_split_deals_every_episode_whole_to_one_part(world):
    trace = kurs.collect(world, world.random_policy, episodes=40)
    first, second = trace.split(0.25)
    assert (len(first.lengths), len(second.lengths)) == (10, 30)
    assert first.layout == second.layout == trace.layout
    dealt = sorted(episodes_of(first) + episodes_of(second), key=bytes)
    assert list(map(bytes, dealt)) == list(map(bytes, episodes_of(trace)))


def test_a_split_is_fixed_by_its_seed():
    trace = kurs.collect(inventory(), SHOP_RULE)
    assert trace.split()[0].rewards.tolist() == trace.split()[0].rewards.tolist()
    assert trace.split()[0].rewards.tolist() != trace.split(seed=1)[0].rewards.tolist()


@pytest.mark.parametrize(("episodes", "share"), [(1, 0.5), (10, 0), (10, 0.99)])
def test_a_split_with_an_empty_part_is_refused(episodes, share):
    with pytest.raises(ValueError, match="Each part needs an episode"):
        kurs.collect(inventory(), SHOP_RULE, episodes=episodes).split(share)
