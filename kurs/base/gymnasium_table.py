"""Reading a Gymnasium environment's transition table through its wrappers."""

from collections.abc import Iterable, Mapping
from inspect import getattr_static
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs import toy_text
from gymnasium.wrappers import TimeLimit

from kurs.base.board import MOVES, Board
from kurs.base.layout import Layout
from kurs.base.outcomes import Listing
from kurs.words import N_, _

# These watch, draw or stop an episode. They change no reward and no next state.
HARMLESS = (
    "TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "RecordEpisodeStatistics", "RecordVideo",
    "RenderCollection", "HumanRendering", "Autoreset",
)  # fmt: skip


def read_table(env: Any) -> tuple[Listing, set[int], Any, int | None]:
    """The outcomes, terminal states, start and limit on steps that an environment fixes."""
    layers = [env]  # from the outside in
    while isinstance(layers[-1], gymnasium.Wrapper):
        layers.append(layers[-1].env)
    holders = [layer for layer in layers if getattr_static(layer, "P", None) is not None]
    if not holders or not hasattr(env, "observation_space"):
        raise TypeError(_("env must be a Gymnasium environment with a transition table, P"))
    # A wrapper that only hands on an inner table has not put its own changes into it.
    holder = [layer for layer in holders if layer is holders[0] or layer.P is holders[0].P][-1]
    depth = layers.index(holder)

    harmless = [gymnasium.Wrapper, *(getattr(gymnasium.wrappers, name) for name in HARMLESS)]
    for layer in layers[:depth]:
        wrapper: Any = type(layer)
        if not any((wrapper.step, wrapper.reset) == (k.step, k.reset) for k in harmless):
            raise ValueError(
                _(
                    "env is wrapped in {wrapper}, whose changes are not in the transition table. "
                    "Give that wrapper a table P of its own, or pass the environment without it.",
                    wrapper=wrapper.__name__,
                )
            )
    if getattr(holder, "fickle_passenger", False):
        raise ValueError(_("env has a fickle passenger, which its transition table leaves out"))

    outcomes = [
        (state, action, *outcome)
        for state, row in _numbered(holder.P)
        for action, possible in _numbered(row)
        for outcome in possible
    ]
    unfinished = {state for state, _, _, *rest in outcomes if rest != [state, 0, True]}
    terminal = {state for state, *_ in outcomes} - unfinished
    listing = Listing(_layout(holder, outcomes), outcomes)
    # Gymnasium keeps the limit private, for an environment that `make` did not build.
    limits = [layer._max_episode_steps for layer in layers if isinstance(layer, TimeLimit)]
    return listing, terminal, _start(layers[depth:]), min(limits, default=None)


def _layout(holder: Any, outcomes: list[tuple]) -> Layout:
    """Gymnasium's own worlds have names and maps. A wrapper's table may be numbered otherwise."""
    n_states, n_actions = holder.observation_space.n, holder.action_space.n
    names: tuple[str, ...] = tuple(map(str, range(n_actions)))
    symbols = None
    if isinstance(holder, toy_text.TaxiEnv) and n_actions == 6:
        names = N_("south"), N_("north"), N_("east"), N_("west"), N_("pick up"), N_("drop off")
    elif isinstance(holder, toy_text.FrozenLakeEnv) and n_actions == 4:
        names, letters = tuple(MOVES)[::-1], np.array(holder.desc, str)
        symbols = np.where(letters == "H", "P", np.where(letters == "F", ".", letters))
        paid = {after: pay for state, _, _, after, pay, end in outcomes if end and after != state}
        prizes = np.reshape([paid.get(state, 0) for state in range(symbols.size)], symbols.shape)
    elif isinstance(holder, toy_text.CliffWalkingEnv) and n_actions == 4:
        # A step into the cliff leads back to the start, so those squares are never entered.
        entered = [after for _, _, _, after, _, _ in outcomes]
        cliff = ~np.isin(np.arange(np.prod(holder.shape)), entered).reshape(holder.shape)
        names, symbols, prizes = tuple(MOVES), np.where(cliff, "P", "."), np.where(cliff, -100, 0)
        symbols.flat[holder.start_state_index], symbols[-1, -1] = "S", "G"
    if symbols is None or symbols.size != n_states:
        return Layout((n_states,), names)
    return Layout((n_states,), names, board=Board(symbols, prizes, tuple(MOVES[n] for n in names)))


def _numbered(entries: Any) -> Iterable[tuple[Any, Any]]:
    return entries.items() if isinstance(entries, Mapping) else enumerate(entries)


def _start(layers: list[Any]) -> Any:
    """The outermost start chances, unless a wrapper above them renumbers the states."""
    for layer in layers:
        if (chances := getattr(layer, "initial_state_distrib", None)) is not None:
            return chances
        if isinstance(layer, gymnasium.ObservationWrapper) or (
            layer is not layers[-1] and layer.observation_space != layer.env.observation_space
        ):
            raise ValueError(
                _(
                    "env is wrapped in {wrapper}, which renumbers the states. Give that wrapper "
                    "an initial_state_distrib of its own.",
                    wrapper=type(layer).__name__,
                )
            )
    return None
