"""Names, boards, and the ways to say that an action is not allowed."""

import gymnasium
import numpy as np
import pytest

import kurs
from kurs.words import N_
from tests.helpers.small_worlds import ROBOT_ALLOWED, ROBOT_NAMES, gambler, robot, robot_arrays


def test_a_plain_layout_allows_everything_and_can_be_a_key():
    layout = kurs.Layout((3,), ("go",))
    assert layout.allowed.tolist() == [[True]] * 3 and not layout.allowed.flags.writeable
    assert layout.state_names is layout.coordinate_names is layout.board is None
    unmasked = kurs.Layout((2,), **ROBOT_NAMES)
    grids = [kurs.Grid(text).layout for text in ("S.G", "S.G", "S.P", "S.+2")]
    assert len({layout, kurs.Layout((3,), ["go"]), robot().layout, robot().layout, unmasked}) == 3
    assert len(set(grids)) == 3


def test_each_way_to_forbid_an_action_gives_the_same_world():
    transitions, rewards = robot_arrays()
    rubbish, own_outcome, by_pair = (
        transitions.copy(),
        rewards.copy(),
        (transitions * rewards).sum(2),
    )
    rubbish[0, 2] = np.nan
    rewards[0, 2] = by_pair[0, 2] = own_outcome[0, 2, 0] = own_outcome[0, 1, 1] = -np.inf
    stays = transitions.copy()
    stays[0, 2, 0] = 1
    rows = [(s, a, stays[s, a, n], n, rewards[s, a, n], 0) for s, a, n in np.argwhere(stays)]
    finite = np.nan_to_num(rows, neginf=50)
    for mdp in (
        robot(),
        kurs.MDP(rubbish, rewards),
        kurs.MDP(transitions, by_pair),
        kurs.MDP(stays, own_outcome),
        kurs.MDP.from_outcomes(2, 3, rows),
        kurs.MDP.from_outcomes(2, 3, [row for row in rows if row[:2] != (0, 2)]),
        kurs.MDP.from_outcomes(2, 3, finite, allowed=ROBOT_ALLOWED),
    ):
        assert mdp.layout.allowed.tolist() == ROBOT_ALLOWED
        assert mdp.expected_rewards == pytest.approx(np.array([[3, 1, 0], [0.6, 1, 0]]))
        assert mdp.ending_chances.tolist() == [[0, 0, 1], [0, 0, 0]]


def test_a_stand_in_is_no_reward():
    assert robot(shift=10).reward_range == (7, 13)


def test_terminal_states_allow_everything():
    allowed = gambler().layout.allowed
    assert allowed.sum(axis=1)[[0, 1, 30, 50, 99, 100]].tolist() == [50, 1, 30, 50, 1, 50]


def test_unclear_worlds_are_refused():
    transitions, rewards = robot_arrays()
    with pytest.raises(ValueError, match="state high, action recharge they sum to 0.*allowed="):
        kurs.MDP(transitions, rewards, **ROBOT_NAMES)
    with pytest.raises(ValueError, match="State low has no allowed action"):
        kurs.MDP(transitions, rewards, allowed=[[1, 1, 0], [0, 0, 0]], **ROBOT_NAMES)
    rewards[1, 0, 0] = -np.inf
    with pytest.raises(ValueError, match="state low, action search only some"):
        kurs.MDP(transitions, rewards, allowed=ROBOT_ALLOWED, **ROBOT_NAMES)


@pytest.mark.parametrize(
    "options",
    [
        {"allowed": [True, True]},
        {"allowed": [[1, 2, 0], [1, 1, 1]]},
        {"state_names": ["one"]},
        {"state_names": "ab"},
        {"action_names": ["a", "b", "a"]},
        {"terminal": ["flat"]},
        {"start": "flat"},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises((ValueError, TypeError), match=next(iter(options))):
        kurs.MDP(*robot_arrays(), **{"allowed": ROBOT_ALLOWED} | ROBOT_NAMES | options)


def test_a_count_of_states_is_no_shape():
    with pytest.raises(TypeError, match="state_shape must be of type tuple, not int"):
        kurs.Layout(3, ["go"])


def test_names_stand_for_numbers():
    layout = robot().layout
    assert (layout.index("low"), layout.name(1), layout.action_index("wait")) == (1, "low", 1)
    with pytest.raises(ValueError, match="'high', 'low', not 'flat'"):
        layout.index("flat")
    assert robot(start="low").start.tolist() == [0, 1]
    for policy in ["wait", "recharge"], {"low": "recharge", "high": "wait"}, [1, "recharge"]:
        assert layout.probabilities(policy).tolist() == [[0, 1, 0], [0, 0, 1]]
    with pytest.raises(ValueError, match="no action for state low"):
        layout.probabilities({"high": "wait"})
    ending = robot(terminal=["low"])
    assert ending.terminal.tolist() == [False, True]
    assert ending.layout.actions({"high": "wait"})[0] == 1


def test_only_built_in_names_are_for_translation(world):
    assert world.layout.coordinate_names == ("A1", "A2", "A3", "A4", "A5")
    assert [isinstance(name, N_) for name in world.layout.action_names] == [False] * 5 + [True]
    assert all(isinstance(name, N_) for name in kurs.Grid("SG").layout.action_names)
    assert not isinstance(kurs.Layout((1,), ["home"]).action_names[0], N_)


@pytest.mark.parametrize(
    ("make", "last_row", "prizes"),
    [
        (lambda: kurs.Grid("S..\n...\n#P+3"), "#PG", [0, -1, 3]),
        (lambda: gymnasium.make("FrozenLake-v1", is_slippery=False), "P..G", [0, 0, 0, 1]),
        (lambda: gymnasium.make("CliffWalking-v1"), f"S{'P' * 10}G", [0, *[-100] * 10, 0]),
    ],
)
def test_a_board_moves_as_its_world_does(make, last_row, prizes):
    mdp = make() if isinstance(make(), kurs.MDP) else kurs.MDP.from_gymnasium(make())
    board, names = mdp.layout.board, mdp.layout.action_names
    assert "".join(board.symbols[-1]) == last_row and board.prizes[-1].tolist() == prizes
    columns = board.symbols.shape[1]
    compass = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
    for action, (down, right) in enumerate(board.moves):
        assert compass[names[action]] == (down, right)
        landed = mdp.model.next_state[mdp.model.first[4 * 1 + action]]  # from square (0,1)
        assert landed == max(down, 0) * columns + 1 + right


def test_a_table_in_a_wrapper_has_no_board():
    env = gymnasium.Wrapper(gymnasium.make("FrozenLake-v1"))
    assert kurs.MDP.from_gymnasium(env).layout.state_shape == (16,)
    assert kurs.MDP.from_gymnasium(env).layout.board is not None
    env.P = dict(env.unwrapped.P)
    assert kurs.MDP.from_gymnasium(env).layout.board is None
