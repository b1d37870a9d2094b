"""The one private name of ipykernel that kurs leans on."""

from typing import Any


def follow_the_browser(comm: Any) -> None:
    """Have ipykernel deal with a comm's messages on the subshell that the browser asks for.

    ipykernel 7.4 would use the one that last sent on that comm, which may be running a cell.
    A kernel that lacks this name never reads it.
    """
    comm._reply_subshell_for = lambda _data, asked_for: asked_for
