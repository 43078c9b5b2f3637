"""Where each kind of prompt comes in /status. The lowest is first, and the core's open battles precede them all."""

from enum import IntEnum

from rules.games.necromunda.state import Hive

FOUNDING = 0
CHALLENGES = 1
WARNINGS = 2
_BATTLES = 10
_DOWNTIMES = 800
INCOME = 900
REWARDS = 901
PLEAS = 902
MAIN_BATTLES = 903
MENUS = 904
SEASON = 905


class BeforePlay(IntEnum):
    EQUALISER = 0
    COUNTER = 1
    WORKSHOP = 2
    CALLING_OFF = 3
    MENU = 4

    def of(self, hive: Hive, battle: str) -> int:
        """Each battle's prompts stay together."""
        return _BATTLES + len(BeforePlay) * list(hive.fights).index(battle) + self


def downtime_of(hive: Hive, seat: str) -> int:
    return _DOWNTIMES + list(hive.gangs).index(seat)
