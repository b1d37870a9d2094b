"""The labs. Each takes the names of its controls as keywords, to start from there.

Those that take any world are here. The others lie in their lessons' folders.
"""

from typing import Any

from kurs import contents
from kurs.labs import safe_improvement
from kurs.labs.dashboard import dashboard
from kurs.labs.monte_carlo import monte_carlo
from kurs.labs.planning import planning
from kurs.labs.q_table import q_table
from kurs.labs.repeat import repeat
from kurs.labs.source import source
from kurs.labs.td import td

del safe_improvement  # or the module would hide the lab of the same name

__all__ = ["dashboard", "monte_carlo", "planning", "q_table", "repeat", "source", "td"]
__all__ += contents.offered("lab")


def __getattr__(name: str) -> Any:
    return contents.find("lab", name)


def __dir__() -> list[str]:
    return __all__
