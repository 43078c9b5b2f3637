"""Actions that remember what they landed on, so that an undo's replay can't land them on anything else."""

from collections.abc import Iterable

from rules.core.actions import Action
from rules.core.model import Refused
from rules.necromunda.state import Fighter, Hive


class Pinned(Action[Hive]):
    pins: dict[str, str] = {}  # filled in when it is played

    def pin(self, what: str, id_: str) -> None:
        if self.pins.setdefault(what, id_) != id_:
            raise Refused(f"That was meant for another {what}.")

    def pin_fighters(self, fighters: Iterable[Fighter]) -> None:
        self.pin("fighter", " ".join(each.id or each.name for each in fighters))
