"""Each lesson with nothing compiled, against the same lesson run again. Needs Linux."""

from collections.abc import Iterator
from tempfile import TemporaryDirectory

from benchmarks.kernels import cells_of, run
from benchmarks.rows import Row, judged
from benchmarks.timing import one_core
from kurs.work.lessons import lessons

ONE_CALL = "import kurs\nkurs.learn_online(kurs.book.cliff(), 'q_learning', episodes=1, runs=1)"


def first_and_later(sources: list[str]) -> list[float]:
    """The kernel's processor time, which other work on the machine changes little."""
    with one_core(), TemporaryDirectory() as cache:
        return [run(sources, NUMBA_CACHE_DIR=cache).processor for _turn in range(2)]


def measure() -> Iterator[Row]:
    first, later = first_and_later([ONE_CALL])
    yield Row("compiling for one call of learn_online", f"{first - later:.1f} s")
    for path in lessons()[1:]:
        first, later = first_and_later(cells_of(path))
        row = Row(path.stem, f"{first:.1f} s", f"{later:.1f} s", f"{first / later:.2f}×")
        yield judged(row, "≤ 2×", first <= 2 * later)
