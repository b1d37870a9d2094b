"""The online loops that this lesson compiles."""

import kurs
from kurs.learners.q import largest


def warm() -> None:
    for method in "sarsa", "expected_sarsa", "q_learning", "double_q_learning", "monte_carlo":
        for world in kurs.book.cliff(), kurs.book.maximisation_bias():
            kurs.learn_online(world, method, episodes=1, runs=1)
    for method in "sarsa", "q_learning":
        runs = kurs.learn_online(kurs.FieldVisits(), method, episodes=1, runs=1)
    largest(runs.values[0, 0])  # a row that is read-only is another type
