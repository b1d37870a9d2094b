"""What a judge says."""

from collections.abc import Sequence
from dataclasses import dataclass

from kurs.base.own_code import Printed
from kurs.words import _


class Verbatim(str):
    """Code, a formula or a program's output, which runs left to right in any language."""


class Authored(str):
    """A question's own words, with code between backticks and formulas between dollar signs."""


@dataclass(frozen=True)
class Feedback:
    """`mistake` is the id of the known mistake that was made, if one was."""

    right: bool
    headline: str
    details: Sequence[str] = ()
    mistake: str | None = None

    @property
    def message(self) -> str:
        return "\n".join([self.headline, *self.details])


def what_it_printed(printed: Printed) -> list[str]:
    return [_("It printed:"), Verbatim("\n".join(printed.lines)), *printed.rest] if printed else []
