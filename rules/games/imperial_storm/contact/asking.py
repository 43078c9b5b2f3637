"""What the decisions about a contact have in common. All of them are secret."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from rules.core.decision import Decision
from rules.core.prompt import Answer
from rules.core.ref import Filled
from rules.games.imperial_storm.scenario import TEAMS
from rules.games.imperial_storm.scenario.reading import MOST_ENTRIES
from rules.games.imperial_storm.state import Contact, Side, War

# After the halt come the teams' prompts, and then the GM's.
_TEAMS_FIRST = 10
_GM_FIRST = _TEAMS_FIRST + MOST_ENTRIES * len(TEAMS)


class _AtRegion(Decision[War]):
    secret = True

    region: str

    @classmethod
    def behind(cls, war: War, filled: Filled) -> Self | None:
        """The one whose form is being filled in."""
        return next((each for each in cls.open_in(war) if each.id == filled.get("decision")), None)

    def contact(self, war: War) -> Contact:
        return war.contacts[self.region]

    def told_apart(self, answers: Sequence[Answer], contacts: int) -> Sequence[Answer]:
        """Whoever has several contacts to deal with needs the region on each button."""
        if contacts == 1:
            return answers
        return [replace(each, label=f"{each.label}: {self.region}") for each in answers]

    def _alphabetical(self, war: War) -> int:
        return sorted(war.scenario.regions).index(self.region)


class OfSide(_AtRegion):
    """One team's. It is about that team's side of the contact."""

    @property
    def seat(self) -> str:
        return self.seats[0]

    def side(self, war: War) -> Side:
        return self.contact(war).sides[self.seat]

    def own_contacts(self, war: War) -> int:
        return sum(self.seat in contact.sides for contact in war.contacts.values())

    def menu(self, war: War) -> str:
        """Buttons for more than two contacts would fill a phone's screen."""
        return f"At {self.region}…" if self.own_contacts(war) > 2 else ""

    def place(self, war: War) -> int:
        """Prompts are listed by region, whatever stage each contact is at."""
        return _TEAMS_FIRST + self._alphabetical(war) * len(TEAMS) + TEAMS.index(self.seat)


class OfBattle(_AtRegion):
    """The GM's. Battles stay out of `War.battles`, whose prompts and announcements are public."""

    by = "gm"
    result = True

    def place(self, war: War) -> int:
        return _GM_FIRST + self._alphabetical(war)
