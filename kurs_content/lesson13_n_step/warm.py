"""The online loops that this lesson compiles."""

import kurs


def warm() -> None:
    kurs.evaluate_online(kurs.book.maximisation_bias(), episodes=1, runs=1)
    for method, n in ("sarsa", 1), ("sarsa", 2), ("q_learning", None):
        kurs.learn_online(kurs.FieldVisits(), method, n=n, episodes=1, runs=1)
