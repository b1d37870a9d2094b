"""What matplotlib draws, read back."""

from matplotlib.backends.backend_agg import FigureCanvasAgg

import kurs
from tests.helpers.worlds import WORLDS, robot


def misplaced(figure):
    """Texts that leave the page or lie on another."""
    renderer = FigureCanvasAgg(figure).get_renderer()
    figure.draw(renderer)
    ticks = [
        t for ax in figure.axes if ax.axison for t in ax.get_xticklabels() + ax.get_yticklabels()
    ]
    texts = [
        t
        for t in [*figure.texts, *ticks, *(t for ax in figure.axes for t in ax.texts)]
        if t.get_text()
    ]
    boxes = [text.get_window_extent(renderer).padded(-2) for text in texts]
    return [
        text.get_text()
        for k, (text, box) in enumerate(zip(texts, boxes, strict=True))
        if box.count_overlaps(boxes[:k]) or figure.bbox.count_contains(box.corners()) < 4
    ]


def results():
    world, grid = kurs.FieldVisits(), WORLDS["pit"]()
    trace, walks = kurs.collect(world, world.hand_rule, 0.2), kurs.collect(grid, grid.random_policy)
    learners = kurs.td_values, kurs.q_learning, kurs.mean_rewards, kurs.monte_carlo, kurs.coverage
    return [
        *(learn(data) for learn in (*learners, kurs.episode_returns) for data in (trace, walks)),
        kurs.linear_q_learning(trace), kurs.value_iteration(grid), kurs.policy_iteration(robot()),
        kurs.evaluate_policy(grid, grid.random_policy), kurs.ladder(),
        kurs.hill_climb(robot(), [1, 1]),
    ]  # fmt: skip
