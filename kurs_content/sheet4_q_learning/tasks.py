"""The parts of sheet 4's functions, and the mistakes that are named."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from kurs.homework.tasks import Part, Task
from kurs.words import N_
from kurs_content.shared import slips as shared
from kurs_content.shared.episodes import SIZES, replay_parts
from kurs_content.shared.slips import altered
from kurs_content.shared.worlds import Array, Episode
from kurs_content.sheet4_q_learning import answers as right
from kurs_content.sheet4_q_learning import inputs
from kurs_content.sheet4_q_learning.inputs import samples_in

SAME_ACTION = N_("That uses the taken action's value in the next state. The max belongs there.")
LAST_ON_TIE = N_("That takes the last action on a tie. Take the first.")
TOGETHER = N_("all of these together")


def _table(later: Callable[..., float], kind: type | None = float) -> Callable[..., Array]:
    """Q-learning with `later(next row, action)` in place of the max."""

    def slip(episodes: list[Episode], n_states: int, n_actions: int, *settings: Any) -> Array:
        discount, step_size, sweeps, initial = settings
        q = np.full((n_states, n_actions), initial, kind)
        for s, a, r, after, ended in [step for each in episodes for step in each] * sweeps:
            q[s, a] += step_size * (r + (not ended) * discount * later(q[after], a) - q[s, a])
        return q

    return slip


def _one_row(episodes: list[Episode], n_states: int, *settings: Any) -> Array:
    merged = [[(0, a, r, 0, ended) for _, a, r, _, ended in each] for each in episodes]
    return right.q_from_log(merged, 1, *settings) * n_states


def _linear(
    later: Callable[..., float] = lambda row, action: max(row),
    moved: Callable[..., Array] = lambda x: x,
    one_by_one: bool = False,
) -> Callable[..., Array]:
    def slip(episodes: list[Episode], x: Array, n_actions: int, *settings: Any) -> Array:
        discount, step_size, sweeps = settings
        w = np.zeros((x.shape[1], n_actions))
        for s, a, r, after, ended in [step for each in episodes for step in each] * sweeps:
            target = r + (not ended) * discount * later(x[after] @ w, a)
            for i in range(len(w)) if one_by_one else [slice(None)]:
                w[i, a] += step_size * (target - x[s] @ w[:, a]) * moved(x[s])[i]
        return w

    return slip


def _careful(choose: Callable[..., Any]) -> Callable[..., Array]:
    """A policy that takes `choose(row, trusted)` wherever some cell is trusted."""

    def slip(q: Array, episodes: list[Episode], fallback: Array, min_samples: int) -> Array:
        rows = zip(q, samples_in(episodes, q.shape) >= min_samples, fallback, strict=True)
        return [choose(row, trusted) if trusted.any() else own for row, trusted, own in rows]

    return slip


def _last_best(values: Array) -> Array:
    return values.shape[-1] - 1 - np.flip(values, -1).argmax(axis=-1)


def _above_zero(q: Array, episodes: list[Episode], fallback: Array, min_samples: int) -> Array:
    best = right.careful_policy(q, episodes, fallback, min_samples)
    return np.where(q[range(len(q)), best] > 0, best, fallback)


def _empty_as_thin(*case: Any) -> dict[str, float]:
    found = right.expected_decisions(*case)
    return found | {"thin": found["thin"] + found["empty"]}


def _audit(
    promise: Callable[..., float] = lambda q, start: q[start].max(),
    greedy: Callable[..., Array] = lambda q: q.argmax(axis=1),
    margin: Callable[..., float] = lambda x: 2 * x.std(ddof=1) / np.sqrt(len(x)),
    unpaired: Callable[..., float] | None = None,
    sign: int = 1,
) -> Callable[..., dict[str, Array]]:
    def slip(learn: Any, score: Any, data_sets: list[Any], start: int) -> dict[str, Array]:
        said, got = np.array(
            [(promise(q, start), score(greedy(q))) for q in map(learn, data_sets)]
        ).T
        of_gap = unpaired(margin(said), margin(got)) if unpaired else margin(said - got)
        return {
            "promised": [said.mean(), margin(said)],
            "delivered": [got.mean(), margin(got)],
            "gap": [sign * np.mean(said - got), of_gap],
        }

    return slip


TABLE = Task(
    right.q_from_log,
    replay_parts(
        inputs.for_table,
        Part(N_("an initial value"), partial(inputs.for_table, guessed=True)),
        guessed=True,
    ),
    shared.replay_slips(right.q_from_log)
    | {
        shared.FROM_ZERO: altered(right.q_from_log, initial=0),
        shared.INTEGERS: _table(lambda row, action: max(row), kind=None),
        N_("Every state has the same row. A list times a number repeats one row."): _one_row,
        SAME_ACTION: _table(lambda row, action: row[action]),
        N_("The best so far started at 0, but a whole row can be below 0."): _table(
            lambda row, action: max(0, *row)
        ),
    },
    sizes=SIZES,
)
CAREFUL = Task(
    right.careful_policy,
    [
        Part(N_("rows with some empty cells"), partial(inputs.for_careful, kinds="?")),
        Part(N_("rows with no samples"), partial(inputs.for_careful, kinds="+--")),
        Part(N_("a minimum above one sample"), partial(inputs.for_careful, kinds="?", least=6)),
        Part(N_("values below 0"), partial(inputs.for_careful, kinds="?", low=-9)),
        Part(N_("ties"), partial(inputs.for_careful, tied=True)),
        Part(TOGETHER, partial(inputs.for_careful, kinds="+??-", least=6, low=-5)),
    ],
    {
        N_("That is the plain greedy policy. Count the samples of each cell first."): (
            lambda q, *_rest: q.argmax(axis=1)
        ),
        N_("A cell with too few samples can still win here. Leave it out."): _careful(
            lambda row, trusted: row.argmax()
        ),
        N_("That puts 0 in the cells left out, and 0 beats a value below 0."): _careful(
            lambda row, trusted: (row * trusted).argmax()
        ),
        N_("The best so far started at 0, but every trusted cell can be below 0."): _above_zero,
        N_("That is a place among the trusted cells. Give the action's own number."): _careful(
            lambda row, trusted: row[trusted].argmax()
        ),
        LAST_ON_TIE: _careful(lambda row, trusted: _last_best(np.where(trusted, row, -np.inf))),
        N_("A cell with just `min_samples` samples has enough."): altered(
            right.careful_policy, min_samples=lambda given: given["min_samples"] + 1
        ),
        N_("That trusts any tried cell. It needs `min_samples` samples."): altered(
            right.careful_policy, min_samples=1
        ),
        N_("With no trusted cell, that takes action 0. Take the fallback's."): altered(
            right.careful_policy, fallback=lambda given: 0 * given["fallback"]
        ),
    },
)
DECISIONS = Task(
    right.expected_decisions,
    [
        Part(N_("one period"), partial(inputs.for_decisions, long=False)),
        Part(N_("several periods"), inputs.for_decisions, weight=2),
        Part(N_("cells with 1, 4 or 5 samples"), partial(inputs.for_decisions, edges=True)),
        Part(N_("terminal states"), partial(inputs.for_decisions, ends=True)),
        Part(TOGETHER, partial(inputs.for_decisions, ends=True, edges=True)),
    ],
    {
        N_("That goes on deciding in a terminal state. The episode ends there."): altered(
            right.expected_decisions, terminal=lambda given: np.zeros_like(given["terminal"])
        ),
        N_("That is one period too many. The decision at the start is the first."): altered(
            right.expected_decisions, horizon=lambda given: given["horizon"] + 1
        ),
        N_("Five samples is enough. Thin means 1 to 4."): altered(
            right.expected_decisions, counts=lambda given: given["counts"] - (given["counts"] == 5)
        ),
        N_("An empty cell is not thin."): _empty_as_thin,
        N_("That moves the chances backwards. Row s of P says where s leads."): altered(
            right.expected_decisions,
            P=lambda given: np.broadcast_to(
                given["P"][range(len(given["P"])), given["policy"]].T[:, None], given["P"].shape
            ),
        ),
    },
)
LINEAR = Task(
    right.linear_q_weights,
    replay_parts(
        inputs.for_linear,
        Part(N_("features that states share"), partial(inputs.for_linear, shared=True), weight=2),
        shared=True,
    ),
    shared.replay_slips(right.linear_q_weights)
    | {
        SAME_ACTION: _linear(later=lambda row, action: row[action]),
        N_("Every feature that is not 0 moved alike. Multiply each move by its feature."): _linear(
            moved=lambda x: x != 0
        ),
        N_("All the action's weights moved alike. Multiply each move by its feature."): _linear(
            moved=np.ones_like
        ),
        N_("Q changes as each weight moves. Work out the TD error once, before any does."): _linear(
            one_by_one=True
        ),
    },
    sizes=SIZES,
)
AUDIT = Task(
    right.audit_promises,
    [
        Part(
            N_("one state, and data sets that are all alike"), partial(inputs.for_audit, alike=True)
        ),
        Part(N_("tables of several states"), partial(inputs.for_audit, alike=True, rows=True)),
        Part(N_("ties"), partial(inputs.for_audit, alike=True, tied=True)),
        Part(
            N_("the margins, when only the promises differ"),
            partial(inputs.for_audit, one_policy=True),
        ),
        Part(
            N_("the margins, when the policies differ too"),
            partial(inputs.for_audit, rows=True),
            weight=2,
        ),
    ],
    {
        N_("That is the largest cell of the whole table. Use the start state's row."): _audit(
            promise=lambda q, start: q.max()
        ),
        N_("That averages the start state's row. The promise is its largest cell."): _audit(
            promise=lambda q, start: q[start].mean()
        ),
        N_("The sign is reversed. The gap is the promise minus the delivery."): _audit(sign=-1),
        LAST_ON_TIE: _audit(greedy=_last_best),
        shared.BY_COUNT: _audit(margin=lambda x: 2 * x.std() / np.sqrt(len(x))),
        shared.SPREAD: _audit(margin=lambda x: 2 * x.std(ddof=1)),
        N_("That treats promise and delivery as independent. Take each table's gap first."): _audit(
            unpaired=np.hypot
        ),
        N_("Margins do not subtract. Take each table's gap first."): _audit(unpaired=np.subtract),
    },
)
