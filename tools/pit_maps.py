"""Plan on random maps with free, slippery moves at discount 1: `python -m tools.pit_maps COUNT`."""

import sys
from collections.abc import Iterator

import numpy as np

import kurs

ROUNDING = 1e-9


def pit_map(size: int, seed: int, pits: float = 0.1) -> str:
    squares = np.where(np.random.default_rng(seed).random((size, size)) < pits, "P", ".")
    squares[0, 0], squares[-1, -1] = "S", "G"
    return "\n".join(map("".join, squares))


def faults(size: int, seed: int) -> Iterator[str]:
    free, costly = (kurs.Grid(pit_map(size, seed), cost, slip=0.1) for cost in (0, 1e-6))
    plan, cautious = kurs.value_iteration(free), kurs.policy_iteration(costly).policy
    gaps = {
        "the solvers differ": abs(kurs.policy_iteration(free).values - plan.values),
        "a backup changes a value": abs(kurs.optimality_backup(free, plan.values) - plan.values),
        "a value is beyond the rewards": abs(plan.values) - 1,
        "the policy misses its values": abs(
            kurs.evaluate_policy(free, plan.policy).values - plan.values
        ),
        "a step cost gives a better policy": (
            kurs.evaluate_policy(free, cautious).values - plan.values
        ),
    }
    for fault, gap in gaps.items():
        if not gap.max() <= ROUNDING:
            yield f"size {size}, seed {seed}: {fault} by {gap.max():.2g}"


if __name__ == "__main__":
    found = [fault for seed in range(int(sys.argv[1])) for fault in faults(8 + seed % 9, seed)]
    print(*found, f"{len(found)} faults", sep="\n")
    sys.exit(bool(found))
