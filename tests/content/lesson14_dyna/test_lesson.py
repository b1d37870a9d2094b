"""Lesson 14: what its labs draw, and what it claims, on seeds that it does not use."""

from functools import cache, partial

import numpy as np
import pytest
from pytest import approx

import kurs
from kurs import book, exercises, labs
from kurs.exercises import EXERCISES
from kurs.measures.routes import route_lengths
from kurs.plots.mazes import maze_values
from tests.helpers.claims import code_of, lesson_says
from tests.helpers.every_lab import assert_names_the_number_in_the_box
from tests.helpers.seen import Seen, number, seen

MAZE, WORLD, FRESH = book.dyna_maze(), kurs.FieldVisits(), 14_000
MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


says = partial(lesson_says, 14)


def moved(maze, state, move):
    row, column = np.add(divmod(state, 9), MOVES[move])
    free = 0 <= row < 6 and 0 <= column < 9 and maze.symbols[row, column] != "#"
    return int(9 * row + column) if free else state


def distances(maze, allowed=None):
    """Steps from each square to the goal, from the map alone."""
    found = {8: 0}
    for steps in range(1, 54):
        found |= {
            state: steps
            for state in np.flatnonzero(~maze.terminal).tolist()
            for action, move in enumerate(MOVES)
            if state not in found and found.get(moved(maze, state, move)) == steps - 1
            if allowed is None or allowed[state, action]
        }
    return found


def walked(maze, q):
    state = int(maze.start.argmax())
    for steps in range(1, 55):
        if (state := moved(maze, state, list(MOVES)[q[state].argmax()])) == 8:
            return steps
    return np.inf


def learned(world=MAZE, **settings):
    return kurs.learn_online(world, "dyna_q", **settings)


def table(panel):
    return {name: [number(cell) for cell in cells] for name, *cells in panel.rows[1:]}


def assert_drawn(panel, tile_map, maze, q, counts):
    panel.assert_shows(tile_map, q.max(axis=1), counts.sum(axis=1))
    assert tile_map.arrows == {
        state: {move for move, value in zip(MOVES, row, strict=True) if value == row.max()}
        for state, row in enumerate(q)
        if row.max() > 0 and not maze.terminal[state]
    }
    assert tile_map.crossed == set(np.flatnonzero(maze.symbols == "#"))
    start = number(tile_map.name.split()[-1])
    assert start == approx(q[maze.start.argmax()].max(), rel=0.05)


def assert_exact(panel, tile_map, maze):
    far, q = distances(maze), np.zeros((54, 4))
    for state in far.keys() - {8}:
        q[state] = [0.95 ** far[moved(maze, state, move)] for move in MOVES]
    assert_drawn(panel, tile_map, maze, q, 5 * (q > 0))


def test_route_lengths_match_a_walk_on_the_map():
    tables = learned(episodes=4, runs=40, snapshots=[1, 4], seed=FRESH).snapshots
    expected = [[walked(MAZE, q) for q in run] for run in tables]
    assert route_lengths(MAZE, tables).tolist() == expected
    assert {14, 16, np.inf} <= set(np.ravel(expected))


@pytest.mark.parametrize(
    ("maze", "shape", "words"),
    [
        (kurs.Grid("S.G", slip=0.1), (3, 4), "one outcome"),
        (kurs.Grid("..G"), (3, 4), "one start"),
        (kurs.Grid("S.G"), (4, 3), "tables must"),
    ],
)
def test_route_lengths_refuse_what_has_no_single_route(maze, shape, words):
    with pytest.raises(ValueError, match=words):
        route_lengths(maze, np.zeros(shape))


@pytest.mark.parametrize(
    ("planning_steps", "exploration", "episodes", "run"), [(5, 0.1, 3, 0), (20, 0.3, 12, 7)]
)
def test_the_maze_lab(planning_steps, exploration, episodes, run):
    lab = labs.dyna(state=(2, 8))
    seen(lab, planning_steps=planning_steps, exploration=exploration, episodes=episodes, run=run)
    lab.wait()
    view = seen(lab)
    pair = [
        kurs.learn_online(MAZE, "q_learning", exploration=exploration, episodes=episodes),
        learned(planning_steps=planning_steps, exploration=exploration, episodes=episodes),
    ]
    q, counts = pair[1].values[run], pair[1].counts[run]
    maps = view["Each square"]
    assert_drawn(maps, maps.tile_maps[0], MAZE, q, counts)
    assert_exact(maps, maps.tile_maps[1], MAZE)
    up = view[r"State \(2,8\)"].rows[1]
    assert list(map(number, up[1:])) == approx([q[26, 0], 0.95, counts[26, 0]], rel=0.05)
    assert f"{np.count_nonzero(counts)} filled" in view["Coverage of 184"].text
    length = walked(MAZE, q)
    assert ("does not arrive" if np.isinf(length) else f"takes {length} steps") in view.text

    chart = view["Steps in an episode: mean of 100 runs"]
    for name, runs in zip(["no planning", "Dyna-Q"], pair, strict=True):
        x, y = chart.series(name)
        assert x == approx(np.arange(1, 31), abs=0.01)
        assert y[:episodes] == approx(runs.lengths.mean(axis=0), rel=0.01)
    assert chart.series("shortest")[1] == approx(14, rel=0.01)

    rows, real = table(view["Over the runs"]), [runs.counts.sum() / 100 for runs in pair]
    routes = np.array([[walked(MAZE, q) for q in runs.values] for runs in pair])
    assert rows["steps in this episode"] == approx([r.lengths[:, -1].mean() for r in pair], abs=0.1)
    assert rows["real steps so far"] == approx(real, abs=0.51)
    assert rows["updates so far"] == approx([real[0], real[1] * (planning_steps + 1)], abs=0.51)
    assert rows["route arrives"] == np.isfinite(routes).sum(axis=1).tolist()
    assert rows["route is shortest"] == (routes == 14).sum(axis=1).tolist()


@pytest.mark.parametrize(
    ("change", "world", "episodes"),
    [
        ("blocked", book.blocking_maze(20), 20),
        ("blocked", book.blocking_maze(20), 21),
        ("shortcut", book.shortcut_maze(20), 70),
    ],
)
def test_the_changing_maze_lab(change, world, episodes):
    view = seen(labs.changing_maze(change=change, episodes=episodes))
    maze, first = (world.after, 20) if episodes > 20 else (world.before, 0)
    maps, chart, rows = view["Each square"], view["Steps in"], table(view["Over the runs"])
    for place, (name, bonus) in enumerate([("Dyna-Q$", 0), (r"Dyna-Q\+", 0.001)]):
        settings = {"planning_steps": 10, "step_size": 1, "bonus": bonus}
        runs = learned(world, episodes=episodes, runs=50, **settings)
        stale = learned(world, episodes=20, runs=1, **settings).counts[0] * bool(first)
        assert_drawn(maps, maps.tile_maps[place], maze, runs.values[0], runs.counts[0] - stale)
        shown = slice(3, episodes)  # the first episodes may lie above the chart
        assert chart.series(name)[1][shown] == approx(runs.lengths.mean(axis=0)[shown], rel=0.01)
        lengths, shortest = runs.lengths[:, first:], distances(maze)[48]
        expected = lengths[:, -1].mean(), lengths.sum() / 50, 2 * np.sum(lengths.min(1) == shortest)
        greedy = 2 * sum(walked(maze, q) == shortest for q in runs.values)
        assert [row[place] for row in rows.values()] == approx([*expected, greedy], abs=0.51)
    assert_exact(maps, maps.tile_maps[2], maze)
    ends = [distances(each)[48] for each in (world.before, world.after)]
    assert f"shortest: {ends[0]}, then {ends[1]}" in chart.key


@cache
def lessons_model():
    (cell,) = [cell for cell in code_of(14) if cell.startswith("def learned_model")]
    exec(cell.split("\n\n\n")[0], names := {"kurs": kurs})
    return names["learned_model"]


def test_the_first_walk():
    says("a shorter one than most", "Only the last step changed", "It takes 18 steps")
    first = kurs.learn_online(MAZE, "q_learning", episodes=1)
    walk, plan = first.trace(5), kurs.value_iteration(lessons_model()(first.trace(5))).q
    assert len(walk) < np.median(first.lengths)
    assert np.argwhere(first.values[5]).tolist() == [[17, 0]] and walk.counts[26, 0]
    assert walked(MAZE, plan) == distances(MAZE, walk.counts)[18] == 18
    picture = maze_values(MAZE, walk, {"Planned": plan}, kurs.value_iteration(MAZE).q)
    maps = Seen(picture.html())["Each square"]
    assert_drawn(maps, maps.tile_maps[0], MAZE, plan, walk.counts)
    assert_exact(maps, maps.tile_maps[1], MAZE)


def test_sweeps_lead_to_the_models_answer():
    says("Sweeps lead to the answer for the *model*, and not to the answer for the world.")
    runs, far, short = learned(episodes=1, runs=10, seed=FRESH), distances(MAZE), 0
    for walk in map(runs.trace, range(10)):
        swept, known = kurs.q_learning(walk, sweeps=1000).values, distances(MAZE, walk.counts)
        for state in known.keys() - {8}:
            assert swept[state].max() == approx(0.95 ** (known[state] - 1))
        short += any(known[state] > far[state] for state in known)
    assert short >= 3


@cache
def in_the_maze(planning_steps):
    settings = {"episodes": 50, "runs": 200, "snapshots": range(1, 51), "seed": FRESH}
    runs = learned(planning_steps=planning_steps, **settings)
    arrives = np.isfinite(route_lengths(MAZE, runs.snapshots))
    assert arrives[:, -1].all()
    real = runs.lengths.cumsum(axis=1)[range(200), arrives.argmax(axis=1)]
    own = route_lengths(MAZE, runs.values)
    return real.mean(), runs.lengths[:, 0].mean(), own, runs.counts


def test_planning_is_not_free():
    says(
        "under a quarter of the real steps, but over five times the updates",
        "Most of those are wasted in episode 1",
        "After it, planning saves updates too.",
        "One planning step saves on both counts.",
    )
    (plain, plain_first, *_), (real, first, *_) = in_the_maze(0), in_the_maze(50)
    assert real < plain / 4 and 51 * real > 5 * plain and first > real / 2
    assert 2 * in_the_maze(1)[0] < plain < 6 * in_the_maze(5)[0]
    for steps in 1, 5, 50:
        real, first, *_ = in_the_maze(steps)
        assert (1 + steps) * (real - first) < 0.8 * (plain - plain_first)


def test_planning_is_not_data():
    says("the model nearly always holds a shortest route", "about as good as its model")
    says("so it left more cells empty")
    own, perfect, filled = {}, {}, {}
    for steps in 0, 50:
        *_, lengths, counts = in_the_maze(steps)
        own[steps], filled[steps] = np.mean(lengths[:60] == 14), np.count_nonzero(counts) / 200
        perfect[steps] = np.mean([distances(MAZE, tried)[18] == 14 for tried in counts[:60]])
    assert perfect[0] > 0.95 and own[0] < 0.6
    assert perfect[50] < 0.85 and own[50] == approx(perfect[50], abs=0.05)
    assert filled[50] < filled[0] - 15


def test_only_a_model_that_is_too_hopeful_is_found_out():
    says("walks into the new wall, and so corrects it", "A small bonus sends it to look.")
    says("A large one keeps it looking, and it neglects the goal.")

    def late(world, bonus, planning_steps=10):
        settings = {"step_size": 1, "episodes": 80, "seed": FRESH, "runs": 50}
        runs = learned(world, bonus=bonus, planning_steps=planning_steps, **settings)
        return runs.lengths[:, -10:].mean()

    blocked, shortcut = book.blocking_maze(20), book.shortcut_maze(20)
    assert late(blocked, 0) < 20
    assert min(late(shortcut, 0), late(shortcut, 0, 20)) > 17 and late(shortcut, 0.001) < 14
    assert min(late(blocked, 0.003), late(shortcut, 0.003)) > 50


def crews(planning_steps, memory, exploration=0.2, initial=0):
    settings = {"planning_steps": planning_steps, "memory": memory, "exploration": exploration}
    runs = learned(WORLD, episodes=300, runs=50, seed=FRESH, initial=initial, **settings)
    return np.array([kurs.exact_return(WORLD, q.greedy()) for q in runs]), runs.counts


def clearly_above(ours, theirs):
    return kurs.Estimate(ours - theirs).interval[0] > 0


def test_planning_gains_nothing_in_the_field_visits():
    says(
        "do clear harm, although those crews filled the most cells",
        "Remembering every step mends this at 40 planning steps. At 5 it does worse",
        "none of the four is clearly better than no planning.",
    )
    plain, _ = crews(0, "last")
    found = {
        (steps, memory): crews(steps, memory) for steps in (5, 40) for memory in ("last", "all")
    }
    scores = {key: score for key, (score, _) in found.items()}
    assert not any(clearly_above(score, plain) for score in scores.values())
    assert clearly_above(plain - 3, scores[40, "last"])
    assert clearly_above(scores[40, "all"] - 3, scores[40, "last"])
    assert clearly_above(scores[5, "last"], scores[5, "all"])
    assert max(found, key=lambda key: np.count_nonzero(found[key][1])) == (40, "last")


@pytest.mark.parametrize("steps", [5, 40])
def test_from_a_start_at_20_remembering_every_step_wins(steps):
    says('Add `"initial": 20` to `settings`, and it wins at both.')
    assert clearly_above(*(crews(steps, memory, initial=20)[0] for memory in ("all", "last")))


def test_the_last_outcomes_lose_on_the_same_steps():
    says("the very same steps", "The coverage is the same, and the last outcomes still lose.")
    (last, counts), (every, same) = crews(40, "last", 1), crews(40, "all", 1)
    assert np.array_equal(counts, same) and clearly_above(every - 2, last)


def test_the_numbers_by_simulation():
    rng, tries = np.random.default_rng(0), 100_000
    hit = (rng.integers(100, size=(tries, 50)) < 2).any(axis=1)
    assert hit.mean() == approx(EXERCISES["14-reach"].answer, abs=0.005)
    a3, a2 = (rng.choice([7, 1, -2], tries, p=p) for p in ([0.6, 0.3, 0.1], [0.2, 0.3, 0.5]))
    assert np.mean(a2 > a3) == approx(EXERCISES["14-last"].answer, abs=0.005)
    targets = 0.001 * np.sqrt(np.arange(10_000)) + 0.95 * 0.6
    assert np.argmax(targets > 0.62 - 1e-12) == EXERCISES["14-bonus"].answer


def test_a_running_mean_passes_the_code_exercise():
    def running(steps, q, state, action, discount):
        mean, n = q[state][action], 0
        for step in steps:
            if step[:2] == (state, action):
                n += 1
                mean += (step[2] + discount * q[step[3]].max() * (1 - step[4]) - mean) / n
        return mean

    assert exercises.check("14-code", running).verdict.right


def test_the_picture_names_the_number_in_the_box():
    assert_names_the_number_in_the_box(labs.dyna(), "run")
