"""Maps with free, slippery moves, solved with no safeguards and no code from `kurs`.

With 300 digits, a discount of 1 − 10⁻¹⁰⁰ stands in for 1 and plain policy iteration is enough.
It must be that close: on a 10×10 map, a policy can put off a pit for some 10³⁸ steps.
"""

from collections import defaultdict
from decimal import Decimal, localcontext

DIGITS = 300
MOVES = (-1, 0), (0, 1), (1, 0), (0, -1)
PRIZES = {"G": 1, "P": -1}


def model(text, slip):
    """For each state and action, the mean reward and the discounted chance of each next state."""
    rows, slip, discount = text.splitlines(), Decimal(str(slip)), 1 - Decimal("1e-100")
    width, squares = len(rows[0]), "".join(rows)

    def move(state, action):
        reward, going = Decimal(0), defaultdict(Decimal)
        for turn, chance in (0, 1 - slip), (1, slip / 2), (-1, slip / 2):
            down, right = MOVES[(action + turn) % 4]
            row, column = state // width + down, state % width + right
            after = row * width + column if 0 <= row < len(rows) and 0 <= column < width else state
            reward += chance * PRIZES.get(squares[after], 0)
            going[after] += discount * chance
        return (Decimal(0), {}) if squares[state] in PRIZES else (reward, going)

    return [[move(state, action) for action in range(4)] for state in range(len(squares))]


def evaluate(moves, policy):
    solved = []  # each state's value, as a constant plus shares of later states' values
    for state, action in enumerate(policy):
        constant, shares = moves[state][action][0], defaultdict(Decimal, moves[state][action][1])
        while (first := min(shares, default=state)) < state:
            share = shares.pop(first)
            constant += share * solved[first][0]
            for later, amount in solved[first][1].items():
                shares[later] += share * amount
        rest = 1 - shares.pop(state, 0)
        solved.append((constant / rest, {s: share / rest for s, share in shares.items()}))
    values = {}
    for state, (constant, shares) in reversed(list(enumerate(solved))):
        values[state] = constant + sum(share * values[s] for s, share in shares.items())
    return [values[state] for state in range(len(policy))]


def policy_values(text, slip, policy):
    with localcontext(prec=DIGITS):
        return list(map(float, evaluate(model(text, slip), policy)))


def best_values(text, slip):
    with localcontext(prec=DIGITS):
        moves = model(text, slip)
        policy, before = [0] * len(moves), None
        while policy != before:
            values, before = evaluate(moves, policy), list(policy)
            for state, row in enumerate(moves):
                q = [r + sum(p * values[s] for s, p in going.items()) for r, going in row]
                if max(q) > q[policy[state]] + Decimal("1e-170"):
                    policy[state] = q.index(max(q))
        return list(map(float, values))
