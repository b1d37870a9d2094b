"""The slips that students make on sheet 6. Each function makes the one that it is told to."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from kurs.words import N_
from kurs_content.shared.slips import INTEGERS, NO_DISCOUNT
from kurs_content.shared.worlds import Array, Episode, Step


def _target(slip: str, ahead: Episode, values: Array, n: int, discount: float) -> float:
    discount = 1 if slip == "no discount" else discount
    seen = ahead[: n + (slip == "one more")]
    state, _action, _reward, next_state, terminated = seen[-1]
    fading = 1 if slip == "plain rewards" else discount
    earned = sum(fading**k * step[2] for k, step in enumerate(seen))
    flags = {
        "cut-off ends": len(seen) == len(ahead),
        "never ends": False,
        "last flag": ahead[-1][4],
    }
    ends = flags.get(slip, terminated)
    power = {"once": 1, "n times": n, "too few": len(seen) - 1}.get(slip, len(seen))
    guess = 0 if ends else values[state if slip == "left" else next_state]
    return earned + discount**power * guess


def targets(slip: str, episode: Episode, values: Array, n: int, discount: float) -> list[float]:
    return [_target(slip, episode[t:], values, n, discount) for t in range(len(episode))]


def table(
    slip: str, episodes: list[Episode], states: int, n: int, step_size: float, discount: float
) -> Array:
    values = np.zeros(states, int if slip == "integers" else float)
    for episode in episodes[-1:] if slip == "starts again" else episodes:
        visited = [step[0] for step in episode]
        times = range(len(episode) - (n - 1) * (slip == "no catching up"))
        guesses = values.copy() if slip == "old table" else values
        for t in reversed(times) if slip == "backwards" else times:
            if slip != "first visits" or visited.index(visited[t]) == t:
                target = _target(slip, episode[t:], guesses, n, discount)
                values[visited[t]] += step_size * (target - values[visited[t]])
    return values


def tuning(slip: str, learner: Callable[..., Array], *case: Any) -> dict[str, Array]:
    early, late, exact, lengths, step_sizes = case

    def errors(data_sets: list[Any], n: int, step_size: float) -> Array:
        gaps = np.array([learner(data_set, n, step_size) for data_set in data_sets]) - exact
        if slip == "no squares":
            return np.abs(gaps).mean(axis=1)
        squares = (np.sum if slip == "sum" else np.mean)(gaps**2, axis=1)
        return squares if slip == "no root" else np.sqrt(squares)

    tuned_on = {"on testing": late, "on one": early[:1]}.get(slip, early)
    means = np.array([[errors(tuned_on, n, size).mean() for size in step_sizes] for n in lengths])
    if slip == "one for all":
        means[:] = means.mean(axis=0)
    chosen = [step_sizes[k] for k in np.argmin(-means if slip == "largest" else means, axis=1)]
    scored = partial(errors, early if slip == "scores tuning" else late)
    told = [step_sizes.index(size) for size in chosen] if slip == "places" else chosen
    return {"step_sizes": told, "errors": list(map(scored, lengths, chosen))}


def model(slip: str, steps: list[Step], states: int, actions: int) -> dict[str, Array]:
    R, P = np.zeros((states, actions)), np.zeros((states, actions, states))
    for cell in np.ndindex(states, actions):
        own = [step for step in steps if step[:2] == cell and not (slip == "drops" and step[4])]
        own = own[-1:] if slip == "last" else own
        onward = [step[3] for step in own if slip == "never ends" or not step[4]]
        R[cell] = sum(step[2] for step in own) / (1 if slip == "sum" else len(own) or 1)
        divisor = {"counts": 1, "scaled": len(onward)}.get(slip, len(own))
        P[cell] = np.bincount(np.array(onward, int), minlength=states) / (divisor or 1)
        if slip == "even" and not own:
            P[cell] = 1 / states
    return {"R": R, "P": P}


def dyna(slip: str, steps: list[Step], draws: list[list[float]], *settings: Any) -> Array:
    states, actions, step_size, discount = settings
    discount = 1 if slip == "no discount" else discount
    q = [np.zeros(actions)] * states if slip == "one row" else list(np.zeros((states, actions)))
    memory: dict[Any, Step] = {}
    for t, step in enumerate(steps):
        before, cell = list(memory.values()), {"all": t, "by state": step[0]}.get(slip, step[:2])
        if slip == "moves":
            memory.pop(cell, None)
        memory[cell] = memory.get(cell, step) if slip == "first" else step
        known = before if slip == "remembers late" else list(memory.values())
        planned = [known[int(u * len(known))] for u in draws[t] if known]
        orders = {"plans first": [*planned, step], "only plans": planned}
        for state, action, reward, after, ended in orders.get(slip, [step, *planned]):
            ended = {"never ends": False, "real flag": step[4]}.get(slip, ended)
            target = reward if ended else reward + discount * q[after].max()
            q[state][action] += step_size * (target - q[state][action])
    return np.array(q)


CUT_OFF = N_("An episode that is cut off did not end. Its last targets still need their guess.")
ONCE = N_("The guess is discounted once for each reward before it, not once in all.")
N_TIMES = N_("Near a cut-off, fewer than n steps are left. Discount the guess that many times.")
PLAIN_REWARDS = N_("The rewards inside a target need their discounts too.")
NEVER_ENDS = N_("Nothing follows a terminated step, whatever the table holds for its next state.")
LAST_FLAG = N_("Read `terminated` from the target's own last step, not from the episode's.")

TARGETS = {
    "no discount": NO_DISCOUNT,
    "once": ONCE,
    "too few": N_("The guess needs one more discount than the last reward before it."),
    "plain rewards": PLAIN_REWARDS,
    "cut-off ends": CUT_OFF,
    "n times": N_TIMES,
    "last flag": LAST_FLAG,
    "never ends": NEVER_ENDS,
    "left": N_("The guess is for the state that the last step reached, not the one that it left."),
    "one more": N_("That adds up n + 1 rewards. The step's own reward is the first of the n."),
}
TABLE = {
    "no discount": NO_DISCOUNT,
    "no catching up": N_("The last steps of an episode have fewer than n ahead. Update them too."),
    "old table": N_("Each guess reads the table as it is now, not as the episode found it."),
    "backwards": N_("That goes through an episode backwards. Update its first step first."),
    "first visits": N_("A state that comes again in an episode is updated again."),
    "starts again": N_("Only the last episode counts there. Keep the table between episodes."),
    "cut-off ends": CUT_OFF,
    "once": ONCE,
    "n times": N_TIMES,
    "last flag": LAST_FLAG,
    "integers": INTEGERS,
}
TUNING = {
    "no root": N_("That is the mean square. An RMS error is its root."),
    "no squares": N_("That is the mean size of the errors. Square, average, and take the root."),
    "sum": N_("Average the squares over the states. That adds them up."),
    "on testing": N_("That tunes on `testing`. The data sets that score must have no say."),
    "scores tuning": N_("Those are the errors on `tuning`. Report those on `testing`."),
    "on one": N_("That tunes on the first data set alone. Use the mean over all of `tuning`."),
    "one for all": N_("That picks one step size for every n. Each n needs its own."),
    "largest": N_("That keeps the step size with the largest error."),
    "places": N_("Those are places in `step_sizes`. Return the step sizes themselves."),
}
MODEL = {
    "last": N_("That is the last-outcome model. Use all of a cell's samples."),
    "sum": N_("`R` holds the sum of a cell's rewards there. It should hold their mean."),
    "counts": N_("`P` holds counts there. Divide them by the cell's samples."),
    "never ends": N_("A terminated step goes on to no state, so it adds nothing to `P`."),
    "drops": N_("A terminated step is still a sample, and its reward counts."),
    "scaled": N_("Divide by all of a cell's samples. If some ended, its shares sum to under 1."),
    "even": N_("An untried cell goes on to no state: its shares are all 0."),
}
DYNA = {
    "no discount": NO_DISCOUNT,
    "first": N_("That keeps a cell's first outcome. A new outcome replaces the old one."),
    "all": N_("That remembers every step. This model has one entry for each cell."),
    "by state": N_("That has one entry for each state. A cell is a state and an action."),
    "one row": N_("All the rows of your table are one list. Make it with `np.zeros`."),
    "moves": N_("A cell that is tried again keeps its place in the model."),
    "remembers late": N_("Remember the real step before you plan, so that it can be drawn."),
    "plans first": N_("The real step's update comes before its planning steps."),
    "only plans": N_("The real step makes an update of its own, before any planning."),
    "never ends": NEVER_ENDS,
    "real flag": N_("A planning step uses the `terminated` of its entry, not of the real step."),
}
