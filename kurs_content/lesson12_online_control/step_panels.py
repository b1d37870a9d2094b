"""One step of an online run on a board: the move, the two rows that it reads, and the update."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from kurs.plots import maps, tilings
from kurs.plots.colours import BLUE, GREY, INK, ORANGE, WALKED
from kurs.plots.digits import brief, shown, term
from kurs.plots.panels import Card, Cards, Key, Panel, Phrase, Rows, Text, Words, figure, marked
from kurs.plots.scales import Scale
from kurs.plots.tiles import Maps, TileMap
from kurs.words import _, number, said
from kurs_content.lesson12_online_control.one_step import Moment

HEIGHT, CARD = 12.5, 8  # ems


def path(moment: Moment, title: str) -> Maps:
    layout = moment.before.layout
    arrows = np.zeros(layout.allowed.shape, bool)
    arrows[moment.states, moment.actions] = True
    ahead = np.arange(layout.n_states) == moment.next_state
    tile_map = TileMap(
        "", tilings.of_states(layout), ahead.astype(int), arrows.any(axis=1) & ~ahead,
        dotted=ahead, arrows=arrows, picked=moment.state,
    )  # fmt: skip
    key = [Key("▲", INK, _("moves so far")), Key("▣", INK, "s"), Key("●", ORANGE, "s′")]
    return Maps(title, [tile_map], colours=[WALKED, ORANGE], legend=key, height=HEIGHT)


def best_cells(moment: Moment, scale: Scale) -> Maps:
    table = moment.before
    best = np.arange(len(table.values)), table.greedy()
    values, counts = table.values[best], table.counts[best]
    lines = maps.numbers(values, counts, partial(shown, digits=0))
    tile_map = maps.tile_map(
        "", tilings.of_states(table.layout), values, lines, counts, picked=moment.state
    )
    return maps.panel(_("Each state's best value"), [tile_map], scale, height=HEIGHT)


def move(moment: Moment) -> Text:
    layout = moment.before.layout
    gaps = {
        "action": tilings.action_labels(layout)[moment.action],
        "reward": brief(moment.reward),
        "state": layout.name(moment.next_state),
    }
    title = (
        _("A greedy move: {action}", **gaps)
        if moment.greedy
        else _("An exploring move: {action}", **gaps)
    )
    if not moment.discount:
        outcome = _("It pays {reward} and reaches the goal, so nothing follows.", **gaps)
    elif moment.next_action is None:
        outcome = _(
            "It pays {reward}. The episode is cut off at {state}, which still counts.", **gaps
        )
    elif moment.reward < -1:
        outcome = _("It falls off the cliff, pays {reward} and is back at {state}.", **gaps)
    else:
        outcome = _("It pays {reward} and leads to {state}.", **gaps)
    notes = [_("A random draw that lands on a best action counts as greedy here.")]
    if moment.next_action is None:
        return Text(title, [outcome], notes=notes)
    action = tilings.action_labels(layout)[moment.next_action]
    if moment.next_greedy:
        following = _("The next move is greedy: {action}.", action=action)
    else:
        following = _("The next move explores: {action}.", action=action)
    return Text(title, [" ".join([outcome, following])], notes=notes)


def rows(moment: Moment, exact: np.ndarray, note: str) -> list[Panel]:
    """This state's row and the next state's, as they stood before the update."""
    table, layout = moment.before, moment.before.layout

    def cards(state: int, taken: int | None) -> Iterator[Card]:
        for action, name in enumerate(tilings.action_labels(layout)):
            value, samples = shown(table.values[state, action]), table.counts[state, action]
            lines: list[Words] = [
                marked(name, action == taken, "✓"),
                figure(f"{value} (n={number(samples, ',')})", BLUE if samples else GREY),
                _("exact {value}", value=shown(exact[state, action])),
            ]
            yield Card(lines, "lit" if action == taken else "boxed")

    title = _("The row of s = {state}, before the update", state=layout.name(moment.state))
    here = Cards(title, list(cards(moment.state, moment.action)), CARD)
    title = _("The row of s′ = {state}", state=layout.name(moment.next_state))
    notes = [" ".join([_("✓ marks the action taken."), note])]
    if not moment.discount:
        return [here, Text(title, [_("A terminal state is worth 0.")], notes=notes)]
    ahead = list(cards(moment.next_state, moment.next_action))
    return [here, Cards(title, ahead, CARD, notes=notes)]


def targets(moment: Moment, names: Mapping[str, str]) -> Rows:
    """What each method would aim at, with this table and this step."""
    uses = {
        "sarsa": _("the next action's"),
        "expected_sarsa": _("the ε-greedy mean"),
        "q_learning": _("the largest"),
    }
    lines: list[list[Words]] = []
    for method, name in names.items():
        own, worked = method == moment.method, "–"
        if method in moment.next_values:
            later = term(shown(moment.next_values[method]))
            worked = f"{brief(moment.reward)} + {later} = {shown(moment.target(method))}"
        use = uses[method] if moment.discount else _("none")
        lines.append([Phrase(said(name), strong=own), use, figure(worked, strong=own)])
    header = ["", _("value from s′"), _("reward + value")]
    return Rows(_("The target, by each method"), header, lines, list(names).index(moment.method))


def update(moment: Moment) -> Text:
    old, target = moment.before.values[moment.state, moment.action], moment.target(moment.method)
    action = tilings.action_labels(moment.before.layout)[moment.action]
    sum_ = f"{shown(old)} + {moment.step_size:g} × ({shown(target)} − {term(shown(old))})"
    title = _("The update of Q(s, {action}): old + α × (target − old)", action=action)
    return Text(title, [figure(f"{sum_} = {shown(moment.after)}", BLUE, strong=True)])
