"""An interval that is shown holds the truth at least 90 times in 100, and aims at 95."""

from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from pytest import approx
from scipy import stats

import kurs
from kurs import labs
from kurs.worlds.examples import SMALL_MAP

GRID = kurs.Grid(SMALL_MAP)
EXACT = kurs.evaluate_policy(GRID, GRID.random_policy).values
WORLDS = {
    "rare wins": kurs.MDP.from_gymnasium(gymnasium.make("FrozenLake-v1")),
    "long walks": GRID,
    "rare wins among small costs": kurs.Grid("S..P\n.#..\nP..G", step_cost=0.001, slip=0.2),
    "a rare jackpot": kurs.Grid("S.P.\n.P..\n...+100", discount=0.99),
}
SAMPLERS = {
    "normal": (lambda rng, shape: rng.normal(size=shape), 0),
    "exponential": (lambda rng, shape: rng.exponential(size=shape), 1),
    "lognormal": (lambda rng, shape: rng.lognormal(size=shape), np.exp(0.5)),
    "one in ten": (lambda rng, shape: rng.random(shape) < 0.1, 0.1),
    "one in a hundred": (lambda rng, shape: rng.random(shape) < 0.01, 0.01),
}


def share_held(estimates, truth):
    held = [abs(e.mean - truth) <= e.margin for e in estimates if not np.isnan(e.margin)]
    assert len(held) >= 100
    return np.mean(held)


@pytest.mark.parametrize("count", [30, 100, 500])
@pytest.mark.parametrize("name", SAMPLERS)
def test_samples_of_known_mean(name, count):
    sample, truth = SAMPLERS[name]
    estimates = map(kurs.Estimate, sample(np.random.default_rng(count), (1000, count)))
    assert share_held(estimates, truth) >= 0.9


@pytest.mark.parametrize("episodes", [30, 300])
@pytest.mark.parametrize("name", WORLDS)
def test_sampled_returns(name, episodes):
    world = WORLDS[name]
    estimates = [kurs.sampled_return(world, world.random_policy, episodes, s) for s in range(500)]
    assert share_held(estimates, kurs.exact_return(world, world.random_policy)) >= 0.9


@pytest.mark.parametrize("episodes", [30, 500])
@pytest.mark.parametrize("first_visit", [True, False])
def test_monte_carlo_on_every_square(first_visit, episodes):
    traces = (kurs.collect(GRID, GRID.random_policy, 0, episodes, seed) for seed in range(1000))
    found = [kurs.monte_carlo(trace, first_visit) for trace in traces]
    errors, margins = np.array([(abs(v.values - EXACT), v.margins) for v in found]).swapaxes(0, 1)
    held, shown = (errors <= margins).sum(axis=0), np.isfinite(margins).sum(axis=0)
    assert shown[0] == 1000 and (held >= 0.9 * shown)[shown >= 200].all()
    if episodes == 500:
        assert held.sum() / shown.sum() == approx(0.95, abs=0.02)


def test_every_visit_intervals_are_never_the_narrower():
    for data_set in range(100):
        trace = kurs.collect(GRID, GRID.random_policy, 0, 30, kurs.data_set_seed(data_set))
        assert kurs.monte_carlo(trace, False).margins[0] >= kurs.monte_carlo(trace).margins[0]


def test_bell_shaped_samples_get_students_t():
    samples = np.random.default_rng(0).normal(5, 2, 200)
    expected = stats.ttest_1samp(samples, 0).confidence_interval()
    assert kurs.Estimate(samples).interval == approx(tuple(expected))


@pytest.mark.parametrize("samples", [[1], [1, 2, 3], range(29), [0] * 300, [0.1] * 77])
def test_too_few_samples_get_no_interval(samples):
    estimate = kurs.Estimate(samples)
    assert estimate.mean == approx(np.mean(samples)) and np.isnan(estimate.interval).all()
    assert "too few samples" in str(estimate) and "too few samples" in repr(estimate)
    assert "±" not in str(estimate) and "nan" not in str(estimate) + repr(estimate)


@pytest.mark.parametrize("episodes", [5, 10])
def test_too_few_episodes_show_as_such(episodes):
    found = kurs.monte_carlo(kurs.collect(GRID, GRID.random_policy, 0, episodes), False)
    assert np.isnan(found.margins).all() and "too few samples" in repr(found)
    for world in "3×3 grid", "field visits":
        picture = labs.monte_carlo(episodes=episodes, visits="every", world=world).view.html
        assert "too few samples" in picture and "±" not in picture and "misses" not in picture


@pytest.mark.needs("09-coverage")
def test_data_sets_that_all_score_the_same_show_no_margin():
    lab = labs.many_data_sets(sweeps=0, data_sets=50)
    lab.run()
    lab.worker.join()
    assert lab.view.html.count(" in all<") == 5 and "±" not in lab.view.html


@pytest.mark.needs("10-beyond-the-table")
def test_episodes_that_all_earn_the_same_show_no_margin(monkeypatch):
    eight = kurs.FieldVisits(kurs.WEAR)
    idle = SimpleNamespace(greedy=lambda: [eight.home] * eight.layout.n_states)
    monkeypatch.setattr(kurs, "linear_q_learning", lambda *_: idle)
    assert ">0.00 in all<" in labs.beyond_the_table().view.html


@pytest.mark.parametrize("samples", [np.ones((10, 2)), [], 3, [1, np.nan], ["1"]], ids=range(5))
def test_what_is_not_a_list_of_numbers_is_refused(samples):
    with pytest.raises((ValueError, TypeError), match="samples"):
        kurs.Estimate(samples)
