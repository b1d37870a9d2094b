"""Reading a Gymnasium environment's transition table through its wrappers."""

from collections.abc import Iterable, Mapping
from inspect import getattr_static
from typing import Any

# These watch, draw or stop an episode. They change no reward and no next state.
HARMLESS = (
    "TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "RecordEpisodeStatistics", "RecordVideo",
    "RenderCollection", "HumanRendering", "Autoreset",
)  # fmt: skip


def read_table(env: Any) -> dict[str, Any]:
    """The arguments of `MDP.from_outcomes` that an environment fixes."""
    import gymnasium

    layers = [env]  # from the outside in
    while isinstance(layers[-1], gymnasium.Wrapper):
        layers.append(layers[-1].env)
    holders = [layer for layer in layers if getattr_static(layer, "P", None) is not None]
    if not holders or not hasattr(env, "observation_space"):
        raise TypeError("env must be a Gymnasium environment with a transition table, P")
    # A wrapper that only hands on an inner table has not put its own changes into it.
    holder = [layer for layer in holders if layer is holders[0] or layer.P is holders[0].P][-1]
    depth = layers.index(holder)

    harmless = [gymnasium.Wrapper, *(getattr(gymnasium.wrappers, name) for name in HARMLESS)]
    for layer in layers[:depth]:
        wrapper: Any = type(layer)
        if not any((wrapper.step, wrapper.reset) == (k.step, k.reset) for k in harmless):
            raise ValueError(
                f"env is wrapped in {wrapper.__name__}, whose changes are not in the transition "
                "table. Give that wrapper a table P of its own, or pass the environment without it."
            )
    if getattr(holder, "fickle_passenger", False):
        raise ValueError("env has a fickle passenger, which its transition table leaves out")

    outcomes = [
        (state, action, *outcome)
        for state, row in _numbered(holder.P)
        for action, possible in _numbered(row)
        for outcome in possible
    ]
    unfinished = {state for state, _, _, *rest in outcomes if rest != [state, 0, True]}
    found = {
        "n_states": holder.observation_space.n,
        "n_actions": holder.action_space.n,
        "outcomes": outcomes,
        "terminal": {state for state, *_ in outcomes} - unfinished,
        "start": _start(layers[depth:]),
    }
    limits = [x._max_episode_steps for x in layers if isinstance(x, gymnasium.wrappers.TimeLimit)]
    return found | ({"horizon": min(limits)} if limits else {})


def _numbered(entries: Any) -> Iterable[tuple[Any, Any]]:
    return entries.items() if isinstance(entries, Mapping) else enumerate(entries)


def _start(layers: list[Any]) -> Any:
    """The outermost start chances, unless a wrapper above them renumbers the states."""
    import gymnasium

    for layer in layers:
        if (chances := getattr(layer, "initial_state_distrib", None)) is not None:
            return chances
        if isinstance(layer, gymnasium.ObservationWrapper) or (
            layer is not layers[-1] and layer.observation_space != layer.env.observation_space
        ):
            raise ValueError(
                f"env is wrapped in {type(layer).__name__}, which renumbers the states. "
                "Give that wrapper an initial_state_distrib of its own."
            )
    return None
