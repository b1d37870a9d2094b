"""How much an online experiment may keep and do."""

from kurs import checks
from kurs.learners.experiment import NO_LIMIT, Experiment

MAX_KEPT = 30_000_000  # numbers in one array of the result
MAX_ONLINE_READS = 30_000_000_000  # table cells read in one call: a minute or two
FIRST_EPISODES = 1000


class Limits:
    """Making one refuses what is plainly too much. The rest shows only once episodes are played."""

    def __init__(self, experiment: Experiment, runs: int) -> None:
        world, self._reads = experiment.world, experiment.reads_per_step
        self._runs, self._episodes = runs, experiment.episodes
        self.steps_in_a_run = checks.MAX_STEPS + 1 if experiment.method.remembers_all else NO_LIMIT
        table = experiment.schedule.initial.size
        checks.whole("runs × episodes", runs * self._episodes, 1, MAX_KEPT)
        checks.whole("runs × cells", runs * world.layout.allowed.size, 1, MAX_KEPT)
        checks.whole("runs × snapshots × cells", runs * experiment.snapshots * table, 0, MAX_KEPT)
        if world.horizon * self._reads > checks.MAX_READS:  # an episode cannot be interrupted
            raise ValueError(
                f"One episode could read {world.horizon * self._reads:,} table cells, and the "
                f"limit is {checks.MAX_READS:,}. Use a shorter horizon, or a smaller n or "
                "planning_steps."
            )
        self.check_memory(self._episodes * world.shortest_episode)
        self._check_steps(runs * self._episodes * world.shortest_episode)

    def check_memory(self, steps_in_a_run: float) -> None:
        if steps_in_a_run >= self.steps_in_a_run:
            raise ValueError(
                f'memory="all" holds at most {checks.MAX_STEPS:,} steps. Use fewer episodes.'
            )

    def check_pace(self, share: float, steps: int) -> None:
        """A learner's first episodes are its longest, so they alone do not set the pace."""
        self.check_memory(steps / (int(share * self._runs) + 1))
        settled = share * self._runs * self._episodes >= FIRST_EPISODES
        lasted = steps * self._reads > MAX_ONLINE_READS / 100
        telling = share * self._runs >= 1 or (settled and lasted)
        self._check_steps(steps / share if telling else steps)

    def _check_steps(self, steps: float) -> None:
        if steps * self._reads > MAX_ONLINE_READS:
            raise ValueError(
                f"runs={self._runs:,} of episodes={self._episodes:,} would take about "
                f"{steps:,.0f} steps, and with these settings the limit is "
                f"{MAX_ONLINE_READS // self._reads:,}. Use fewer runs or episodes."
            )
