"""Two kinds of fact that the core does not have."""

from collections.abc import Callable
from dataclasses import dataclass

from rules.core.context import Context
from rules.core.fact import Fact
from rules.core.words.names import match

_YES_NO = ("yes", "no")


def yes_or_no(seat: str, what: str, value: bool, set_: Callable[[bool], None]) -> Fact:
    def read(typed: str) -> None:
        set_(match(typed, _YES_NO, f"value for {what}") == "yes")

    return Fact(seat, what, "yes" if value else "no", read, _YES_NO, absent="no")


@dataclass(kw_only=True)
class EntryFact(Fact):
    """Adjusting it makes something that is known by the adjustment's entry, such as a ship."""

    change: Callable[[str, str], None]  # given the entry, and what was typed

    @property
    def adjustable(self) -> bool:
        return True

    def adjust(self, typed: str, reason: str, ctx: Context) -> None:
        self.change(ctx.entry, typed)
