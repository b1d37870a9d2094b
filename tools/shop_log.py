"""Write lesson 17's example log, which is simulated: `python -m tools.shop_log`."""

import numpy as np

import kurs
from kurs.contents import Unit
from kurs.worlds.examples import inventory

MONTHS = 100


def shop_log(seed: int = kurs.SEED) -> str:
    """With one item or none left, the owner fills the shelf to 2, 3, 4 or 5, at random."""
    shop = inventory()
    habit = np.zeros(shop.layout.allowed.shape)
    habit[0, 2:6] = habit[1, 1:5] = 1 / 4
    habit[2:, 0] = 1
    trace = kurs.collect(shop, habit, episodes=MONTHS, seed=seed)
    lines = ["episode,day,state,action,reward,next_state,terminated"]
    for t, (stock, order, profit, left) in enumerate(zip(*trace.steps[:4], strict=True)):
        month, day = divmod(t, shop.horizon)
        action = shop.layout.action_names[order]
        lines.append(f"month {month + 1},{day + 1},{stock},{action},{profit:g},{left},FALSE")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    path = Unit("lesson", "17-your-own-problem").folder / "shop-log.csv"
    path.write_text(shop_log(), encoding="utf-8", newline="\n")
