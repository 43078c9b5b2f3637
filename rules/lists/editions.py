"""The X-Wing points lists that are built in. CREDIT.txt says where their tables come from."""

from dataclasses import dataclass
from functools import cache
from importlib import resources

_FIRST_FACTIONS = ("rebel", "imperial", "scum")
_SECOND_FACTIONS = (*_FIRST_FACTIONS, "resistance", "firstorder", "galacticrepublic", "separatistalliance")


@dataclass(frozen=True)
class Edition:
    title: str
    file: str
    standard: int  # the points of a standard game
    factions: tuple[str, ...]
    loadouts: bool = False  # whether upgrades come out of each ship's loadout, and not out of the squad's points

    @property
    def table(self) -> str:
        return _text(self.file)


EDITIONS = {
    "first": Edition("First edition", "cards.csv", 100, _FIRST_FACTIONS),
    "legacy": Edition("Legacy 2.0, December 2025", "legacy.csv", 200, _SECOND_FACTIONS),
    "amg": Edition("AMG 2.5, January 2025", "amg.csv", 20, _SECOND_FACTIONS, loadouts=True),
    "xwa": Edition("XWA, February 2026", "xwa.csv", 50, _SECOND_FACTIONS, loadouts=True),
}


@cache
def _text(file: str) -> str:
    return resources.files(__package__).joinpath(file).read_text("utf-8")


def edition_of(table: str) -> str | None:
    """The name of the built-in list that a stored table is, or None for a group's own or an earlier release's."""
    return next((name for name, edition in EDITIONS.items() if edition.table == table), None)
