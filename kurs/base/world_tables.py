"""The table that each kind of world, and a trace, shows as."""

from typing import Any

from kurs.base.tables import Table
from kurs.words import _, ngettext


def of_mdp(mdp: Any) -> Table:
    sizes = mdp.layout.n_states, mdp.layout.n_actions, len(mdp.real_rewards)
    header = [_("states"), _("actions"), _("outcomes"), _("discount")]
    return Table(header, [[*sizes, f"{mdp.discount:g}"]])


def of_field_visits(world: Any) -> Table:
    good, fair, poor = world.pay
    title = ngettext(
        "A visit pays {good:g}, {fair:g}, {poor:g} by condition. Discount {discount:g}, "
        "{n} period.",
        "A visit pays {good:g}, {fair:g}, {poor:g} by condition. Discount {discount:g}, "
        "{n} periods.",
        world.horizon, good=good, fair=fair, poor=poor, discount=world.discount,
    )  # fmt: skip
    header = [_("subscriber"), *world.layout.action_names[:-1]]
    return Table(header, [[_("wear"), *world.wear]], title, digits=2)


def of_bandit(bandit: Any) -> Table:
    row = [*bandit.means.shape, f"{bandit.spread:g}"]
    return Table([_("problems"), _("arms"), _("noise")], [row])


def of_changing(world: Any) -> Table:
    header = [_("states"), _("actions"), _("discount"), _("changes at episode")]
    row = [world.layout.n_states, world.layout.n_actions, f"{world.discount:g}", world.at]
    return Table(header, [row])


def of_trace(trace: Any, steps: int = 6) -> Table:
    name, actions = trace.layout.name, trace.layout.action_names
    rows = [
        [t, name(s), actions[a], f"{r:g}", "?" if trace.unrecorded[t] else name(after)]
        for t, s, a, r, after in zip(range(steps), *trace.steps[:4], strict=False)
    ]
    title = _(
        "Steps: {steps:,}. Episodes: {episodes:,}. The first steps:",
        steps=len(trace),
        episodes=len(trace.episode_starts),
    )
    return Table([_("step"), _("state"), _("action"), _("reward"), _("next state")], rows, title)
