"""The online loops that this lesson compiles."""

import kurs


def warm() -> None:
    kurs.learn_online(kurs.book.shortcut_maze(), "dyna_q", episodes=1, runs=1)
    for world in kurs.book.dyna_maze(), kurs.FieldVisits():
        for method in "q_learning", "dyna_q":
            kurs.learn_online(world, method, episodes=1, runs=1)
