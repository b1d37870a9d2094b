"""How much an online experiment may keep and do."""

from kurs.base import checks
from kurs.engine.experiment import Experiment
from kurs.words import N_, _

MAX_KEPT = 30_000_000  # numbers in one array of the result
MAX_ONLINE_READS = 30_000_000_000  # table cells read in one call: a minute or two
FIRST_EPISODES = 1000


class Limits:
    """Making one refuses what is plainly too much. The rest shows only once episodes are played."""

    def __init__(self, experiment: Experiment, runs: int) -> None:
        world, self._reads = experiment.world, experiment.reads_per_step
        self._runs, self._episodes = runs, experiment.episodes
        table = experiment.schedule.initial.size
        checks.whole("runs × episodes", runs * self._episodes, 1, MAX_KEPT)
        # Translators: this fills {name} in “{name} must be …”.
        checks.whole(N_("runs × cells"), runs * world.layout.allowed.size, 1, MAX_KEPT)
        kept = runs * experiment.snapshots * table
        # Translators: this fills {name} in “{name} must be …”.
        checks.whole(N_("runs × snapshots × cells"), kept, 0, MAX_KEPT)
        if world.horizon * self._reads > checks.MAX_READS:  # an episode cannot be interrupted
            raise ValueError(
                _(
                    "One episode could read {reads:,} table cells, and the limit is {limit:,}. "
                    "Use a shorter horizon, or a smaller n or planning_steps.",
                    reads=world.horizon * self._reads,
                    limit=checks.MAX_READS,
                )
            )
        self._check_steps(runs * self._episodes * world.shortest_episode)

    def check_pace(self, share: float, steps: int) -> None:
        """A learner's first episodes are its longest, so they alone do not set the pace."""
        settled = share * self._runs * self._episodes >= FIRST_EPISODES
        lasted = steps * self._reads > MAX_ONLINE_READS / 100
        telling = share * self._runs >= 1 or (settled and lasted)
        self._check_steps(steps / share if telling else steps)

    def _check_steps(self, steps: float) -> None:
        if steps * self._reads > MAX_ONLINE_READS:
            raise ValueError(
                _(
                    "runs={runs:,} of episodes={episodes:,} would take about {steps:,.0f} steps, "
                    "and with these settings the limit is {limit:,}. Use fewer runs or episodes.",
                    runs=self._runs,
                    episodes=self._episodes,
                    steps=steps,
                    limit=MAX_ONLINE_READS // self._reads,
                )
            )
