"""Whether others want the cores, as on a server that a class shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter, process_time

USUAL_WAIT = 0.75  # for each second of work. A browser on the same machine causes about so much.
PATIENCE = 0.03  # seconds of waiting beyond that
FIRST_PAUSE, LONGEST_PAUSE, CALM = 2, 60, 20  # seconds


class Crowding:
    """It goes by this process's own waits, since a container sees the load of its whole host."""

    def __init__(self) -> None:
        self.worked = self._waited = self._pause = 0.0
        self._until = -float(CALM)

    @property
    def pause(self) -> float:
        """For how many more seconds the cores are left to the others."""
        return max(self._until - perf_counter(), 0)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Afterwards, `worked` has the processor's seconds."""
        start, work = perf_counter(), process_time()
        yield
        self.worked = process_time() - work
        beyond = perf_counter() - start - (1 + USUAL_WAIT) * self.worked
        self._waited = min(max(self._waited + beyond, 0), PATIENCE)
        if self._waited == PATIENCE:
            again = start < self._until + CALM
            self._pause = min(4 * self._pause, LONGEST_PAUSE) if again else FIRST_PAUSE
            self._until = perf_counter() + self._pause
