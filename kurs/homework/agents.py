"""A whole agent as homework. It is apart from other tasks, which need not load Gymnasium."""

from dataclasses import dataclass

from kurs.exercises.agent import AgentJudge
from kurs.homework.tasks import Task


@dataclass(frozen=True)
class AgentTask(AgentJudge, Task):
    """Each part makes `Outing`s."""
