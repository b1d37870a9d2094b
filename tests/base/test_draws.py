"""Seeded draws."""

import numpy as np
import pytest

from kurs.base.draws import SEED, draw, new_stream, with_chance


@pytest.mark.parametrize("seed", [SEED, 5], ids=["32 bits", "64 bits"])
def test_with_chance_is_a_draw_below_the_chance_to_the_last_bit(seed):
    stream = new_stream(seed, 0)
    for _ in range(200):
        before = stream.copy()
        drawn = draw(stream)
        for chance in 0.0, np.nextafter(drawn, 0), drawn, np.nextafter(drawn, 1), 0.1, 1.0:
            again = before.copy()
            assert with_chance(chance, again) == (drawn < chance)
            assert (again == stream).all()
