"""Independent data sets, and experiments repeated over them."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal

import joblib
import numpy as np

from kurs.base import checks
from kurs.base.draws import DATA_SETS, SEED
from kurs.base.plottable import Plottable
from kurs.words import N_, _


def data_set_seed(data_set: int) -> int:
    """The seed of data set 0 to 499. Data set 0 is the course's own."""
    return SEED + 2 * checks.whole("data_set", data_set, 0, DATA_SETS - 1)


def over_data_sets(
    experiment: Callable[[int], Any],
    data_sets: int = 200,
    threads: int | Literal["all"] | None = None,
    progress: Callable[[int], Any] | None = None,
) -> np.ndarray:
    """Call `experiment(seed)` for each data set and stack the results, in order.

    By default this is a plain loop. With `threads`, that many calls run at once, or one for each
    core with "all". They must then share nothing that changes, such as a global table or
    `np.random.seed`. `progress` is called with the number finished. An interrupt, or an exception
    from either function, drops the work not yet begun.
    """
    if not callable(experiment):
        raise TypeError(
            _(
                "experiment must be a function of a seed, not {experiment!r:.60}",
                experiment=experiment,
            )
        )
    seeds = map(data_set_seed, range(checks.whole("data_sets", data_sets, 1, DATA_SETS)))
    if threads == "all":
        threads = joblib.cpu_count()
    # Translators: this fills {name} in “{name} must be …”.
    name = N_('threads, if not "all",')
    workers = 1 if threads is None else checks.whole(name, threads, 1, 1024)
    results = []
    pool = ThreadPoolExecutor(workers)  # compiled loops release Python's lock, so threads suffice
    try:
        calls = pool.map(experiment, seeds) if workers > 1 else (experiment(s) for s in seeds)
        for result in calls:
            results.append(result)
            if progress:
                progress(len(results))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    stacked = np.array(_boxed(results))
    if stacked.dtype == object:
        for place, entry in np.ndenumerate(stacked):
            stacked[place] = entry.result if isinstance(entry, _Box) else entry
    return stacked


@dataclass
class _Box:
    """Hides a result of this package from NumPy, which would keep only its numbers."""

    result: Plottable


def _boxed(result: Any) -> Any:
    if isinstance(result, list | tuple):
        return [_boxed(part) for part in result]
    return _Box(result) if isinstance(result, Plottable) else result
