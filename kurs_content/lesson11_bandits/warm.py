"""The online loops that this lesson compiles."""

import kurs


def warm() -> None:
    kurs.learn_online(kurs.book.testbed(1), "bandit", episodes=1, runs=1)
    for method in "bandit", "blind_bandit":
        kurs.learn_online(kurs.FieldVisits(), method, episodes=1, runs=1)
