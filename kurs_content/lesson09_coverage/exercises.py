"""Coverage."""

from bisect import bisect
from collections import Counter
from itertools import groupby, product
from random import Random

import kurs
from kurs.exercises.kinds import Code, Exercise, Number, Prediction
from kurs.exercises.trials import Case
from kurs.words import N_, _
from kurs_content.shared.experiments import on_average


def full_steps() -> tuple[int, str]:
    world = kurs.FieldVisits()

    def experiment(seed: int) -> float:
        trace = kurs.collect(world, world.hand_rule, 0.4, seed=seed)
        usual, bold = (kurs.q_learning(trace, step_size).greedy() for step_size in (0.1, 1))
        return kurs.exact_return(world, bold) - kurs.exact_return(world, usual)

    change = on_average(experiment)
    measured = change.report(_("On average, the exact return changes by {mean}.", mean=change))
    return bisect([-1, 1], change.mean), measured


def count_cells(steps: list[tuple[int, int]], n_cells: int, sweeps: int) -> tuple[int, int, int]:
    # Sweeps replay these same steps, so they add nothing.
    samples = [steps.count(cell) for cell in set(steps)]
    thin = sum(count < 5 for count in samples)
    return len(samples), n_cells - len(samples), thin


def _shifted(counts: tuple[int, int, int], without_thin: bool) -> tuple[int, int, int]:
    filled, empty, thin = counts
    return (filled - thin, empty, thin) if without_thin else (filled, empty, thin + empty)


UPDATES = N_(
    "That counts updates as samples. A sweep replays the same steps and brings no new ones."
)


def _held_back(sweeps: int, discount: float = 0.9) -> float:
    """Each sweep closes the same share of the gap to where the cell would settle."""
    return 7 / (1 - discount) * (1 - (1 - 0.1 * (1 - discount)) ** sweeps)


def inputs(rng: Random, size: int) -> Case:
    states, actions = rng.randint(1, size), rng.randint(2, 2 + size // 3)
    cells = list(product(range(states), range(actions)))
    met = rng.sample(cells, rng.randint(1, min(size, len(cells))))
    steps = [cell for cell in met for _ in range(rng.randint(1, size))]
    return rng.sample(steps, len(steps)), len(cells), rng.choice([1, 2, 40])


EXERCISES: dict[str, Exercise] = {
    "samples": Number(
        N_("A cell occurs 3 times in a trace. After 40 sweeps, how many samples does it have?"),
        3,
        N_("samples in the trace"),
        {UPDATES: 3 * 40, N_("That is the number of sweeps. Count what the trace holds."): 40},
        [
            N_("A sample is one step that happened in the world."),
            N_("Does a sweep visit the world?"),
        ],
        digits=0,
        title=N_("Sweeps and samples"),
    ),
    "empty": Number(
        N_("A table of 1,458 cells has 600 filled and 380 thin. How many are empty?"),
        1458 - 600,
        "1458 − 600",
        {
            N_("The thin cells were taken off twice. They are among the filled ones."): 1458
            - 600
            - 380,
            N_("Those are the well-sampled cells."): 600 - 380,
            N_("Those are the empty and the thin cells together."): 1458 - 600 + 380,
        },
        [
            N_("A thin cell has 1 to 4 samples. Is it filled?"),
            N_("Every cell is either filled or empty."),
        ],
        digits=0,
        title=N_("Counting empty cells"),
    ),
    "code": Code(
        count_cells,
        [
            ([(0, 1), (0, 1)], 4, 40),
            ([(0, 0)] * 5 + [(0, 1)], 6, 1),
            ([(1, 0)] * 4 + [(0, 1)] * 6 + [(1, 1)], 4, 2),
        ],
        {
            UPDATES: lambda steps, n, sweeps: count_cells(steps * sweeps, n, 1),
            N_("Thin cells are filled too."): lambda steps, n, _: _shifted(
                count_cells(steps, n, 1), True
            ),
            N_("An empty cell is not thin."): lambda steps, n, _: _shifted(
                count_cells(steps, n, 1), False
            ),
            N_("That counts runs of equal steps. A cell's samples need not be side by side."): (
                lambda steps, n, _: count_cells(
                    [(run, 0) for run, (_, alike) in enumerate(groupby(steps)) for _ in alike], n, 1
                )
            ),
            N_("Five samples is enough. Thin means 1 to 4."): lambda steps, n, sweeps: (
                *count_cells(steps, n, 1)[:2],
                sum(count <= 5 for count in Counter(steps).values()),
            ),
        },
        [
            N_("`collections.Counter(steps)` counts each cell's samples."),
            N_("Do you need `sweeps` at all?"),
        ],
        generate=inputs,
        title=N_("Coding coverage"),
    ),
    "predict": Prediction(
        N_(
            "At exploration 0.4, raise the step size from 0.1 to 1. What happens to the greedy "
            "policy's exact return, on average over data sets?"
        ),
        {
            N_("It falls by more than 1"): "",
            N_("It moves by less than 1"): N_(
                "Coverage is the same, but each cell now keeps only its last sample."
            ),
            N_("It rises by more than 1"): N_(
                "A larger step learns faster, and also forgets faster."
            ),
        },
        full_steps,
        [
            N_("With α = 1, an update replaces the cell with its target."),
            N_("How many samples then count?"),
        ],
        title=N_("A larger step size"),
    ),
    "untried": Number(
        N_(
            "A trace meets a state 20 times, at exploration 0.3. A random action is any of the "
            "six, with equal chances. Take one action that is not the rule's. What is the chance "
            "that its cell stays empty? Give two decimals."
        ),
        (1 - 0.3 / 6) ** 20,
        "(1 − 0.3 / 6)²⁰",
        {
            N_("That is the chance of no random action at all. Most of them miss this cell."): (
                (1 - 0.3) ** 20
            ),
            N_("A random action can be the rule's too. Share the 0.3 among six."): (
                (1 - 0.3 / 5) ** 20
            ),
            N_("That is the chance that the cell is filled."): 1 - (1 - 0.3 / 6) ** 20,
            N_("That is for one meeting. The cell must be missed all 20 times."): 1 - 0.3 / 6,
        },
        [
            N_("At one meeting, what is the chance that this action is taken?"),
            N_("The meetings draw independently, so their chances multiply."),
        ],
        title=N_("An action never tried"),
    ),
    "held": Number(
        N_(
            "A cell starts at 0. Its only sample paid 7 and led back to the same state, where no "
            "other cell is larger. With α = 0.1 and γ = 0.9, what does it hold after 40 sweeps? "
            "A short loop will do the sums. Give two decimals."
        ),
        _held_back(40),
        "Q ← 0.99 × Q + 0.7 ⇒ Q = 70 × (1 − 0.99⁴⁰)",
        {
            N_("Endless sweeps would take it there. It gets only one update in each."): (
                7 / (1 - 0.9)
            ),
            N_("The target is more than the reward. It adds γ times the cell itself."): (
                _held_back(40, discount=0)
            ),
            N_("The TD error does not stay at 7. It shrinks as the cell grows."): 40 * 0.1 * 7,
        },
        [
            N_("The target is 7 + 0.9 × Q, so it rises as Q does."),
            N_("Repeat `q += 0.1 * (7 + 0.9 * q - q)` forty times. Then try 400."),
        ],
        title=N_("One sample, many sweeps"),
    ),
}
