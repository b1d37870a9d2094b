"""The online loops that this lesson compiles."""

import kurs


def warm() -> None:
    for method in "sarsa", "expected_sarsa", "q_learning", "double_q_learning", "monte_carlo":
        for world in kurs.book.cliff(), kurs.book.maximisation_bias():
            kurs.learn_online(world, method, episodes=1, runs=1)
    for method in "sarsa", "q_learning", "bandit":
        kurs.learn_online(kurs.FieldVisits(), method, episodes=1, runs=1)
