"""Actions that remember what they landed on, so that an undo's replay can't land them on anything else."""

from rules.core.action import Action
from rules.core.model import Refused
from rules.core.state import S


class Pinned(Action[S]):
    pins: dict[str, str] = {}  # filled in when it is played

    def pin(self, **subjects: object) -> None:
        for noun, subject in subjects.items():
            if self.pins.setdefault(noun, str(subject)) != str(subject):
                raise Refused(f"That was meant for another {noun}.")
