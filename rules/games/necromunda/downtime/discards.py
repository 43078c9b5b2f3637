"""Discarding down to the territory limit: at once after a takeover, and otherwise after a main battle."""

from rules.core.context import Context
from rules.core.decision import answer
from rules.core.model import Refused
from rules.core.notice import Section
from rules.core.prompt import Answer
from rules.core.words.text import bold, listing
from rules.games.necromunda import holdings
from rules.games.necromunda.downtime import receipts
from rules.games.necromunda.downtime.sequence import Step
from rules.games.necromunda.state import Hive


def _over_limit(hive: Hive, seat: str) -> int:
    return len(hive.gangs[seat].holdings) - hive.settings.territory_limit


class Discard(Step):
    kind = "gang discard"
    text = "discard a territory"
    order = 2
    once = True
    summary = "discard to choose"
    menu = "Discard a territory…"

    number: int = 0

    @classmethod
    def for_takeover(cls, hive: Hive, seat: str, battle: str, ctx: Context) -> None:
        ctx.open(cls(about=battle, number=1), seat)

    @classmethod
    def downtime_begun(cls, hive: Hive, seat: str, ctx: Context) -> None:
        downtime = hive.gangs[seat].downtime
        elsewhere = sum(each.left(hive) for each in cls.open_in(hive, seat=seat) if each.about != downtime.id)
        number = _over_limit(hive, seat) - elsewhere
        if downtime.main and number > 0:
            ctx.open(cls(about=downtime.id, number=number), seat)

    def left(self, hive: Hive) -> int:
        """A gang never discards to below the limit."""
        return max(0, min(self.number, _over_limit(hive, self.seat)))

    def stands(self, hive: Hive) -> bool:
        return self.left(hive) > 0

    @classmethod
    def not_owed(cls, hive: Hive, seat: str | None) -> str:
        return "You have no territory to discard."

    def guidance(self, hive: Hive) -> list[Section]:
        spare = [hive.territories[name].described() for name in holdings.spare(hive, self.seat)]
        default = f"Left unanswered, it is {self._default(hive)} (house rule)."
        return [Section(title="Your territories", lines=[*spare, default])]

    def buttons(self, hive: Hive) -> list[Answer]:
        spare = holdings.spare(hive, self.seat)
        return [self.button(Discard.give_up, f"Discard {name}", {"territory": name}) for name in spare]

    @answer(closes=False)
    def give_up(self, hive: Hive, ctx: Context, territory: str) -> None:
        spare = holdings.spare(hive, self.seat)
        if territory not in spare:
            raise Refused(f"You can give up {listing(spare, 'or')}.")
        self._discard(hive, territory)
        receipts.report(hive, "Discard", ctx)

    def lapse(self, hive: Hive, ctx: Context) -> None:
        while self.left(hive):
            self._discard(hive, self._default(hive), ", by default")

    def _default(self, hive: Hive) -> str:
        """House: the poorest payer, and an old one before a new one."""
        new = {holding.name for holding in hive.gangs[self.seat].holdings if holding.status == "won"}
        return min(holdings.spare(hive, self.seat), key=lambda name: (name in new, hive.territories[name].average))

    def _discard(self, hive: Hive, territory: str, how: str = "") -> None:
        gang = hive.gangs[self.seat]
        self.number = self.left(hive) - 1
        holdings.lose(gang, territory, self.about)
        gang.downtime.note(f"Gave up {bold(territory)}{how}")
