"""Different seeds, and different uses of one seed, give independent draws."""

from itertools import islice

import numpy as np
from scipy import stats

import kurs
from kurs.base.draws import CHOOSING, EXPLORING, draw, new_stream
from kurs.measures.returns import FRESH_SEED
from tools import plain

ROUND = range(0, 20_000, 1000)


def draws(seed, use, count):
    stream = new_stream(seed, use)
    return tuple(draw(stream) for _ in range(count))


def test_the_second_implementation_gives_splitmix64s_published_numbers():
    expected = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert list(islice(plain.splitmix(1234567), 3)) == expected


def test_no_two_streams_coincide():
    seeds = {*range(kurs.SEED - 20, kurs.SEED + 1020), *ROUND, *range(20), FRESH_SEED, 2**32 - 1}
    seeds |= {kurs.SEED + gap for gap in ROUND}
    starts = [draws(seed, use, 2) for seed in seeds for use in (EXPLORING, CHOOSING, *range(40))]
    assert len(set(starts)) == len(starts)


def test_draws_are_uniform_and_unrelated_to_their_neighbours():
    table = np.array([[draws(seed, use, 20) for use in range(-2, 38)] for seed in range(40)])
    assert stats.kstest(table.ravel(), "uniform").pvalue > 0.01
    for axis in range(3):
        link = np.corrcoef(table.ravel(), np.roll(table, 1, axis).ravel())[0, 1]
        assert abs(link) < 3 / table.size**0.5


def test_round_seeds_share_no_episode_and_vary_as_independent_samples_do(world):
    runs = [kurs.sampled_return(world, world.hand_rule, seed=1000 * k) for k in range(200)]
    assert len({*runs[1].samples, *runs[2].samples}) == 600
    means = np.array([run.mean for run in runs])
    assert 0.85 < means.std() / np.mean([run.standard_error for run in runs]) < 1.15
    assert abs(means.mean() - 20.748) < 3 * means.std() / 200**0.5


def test_one_data_sets_choices_are_not_anothers_exploration():
    assert draws(kurs.data_set_seed(0), EXPLORING, 5) != draws(kurs.data_set_seed(2), CHOOSING, 5)
