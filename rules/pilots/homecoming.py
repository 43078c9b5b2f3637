"""Settling a debrief: pay, kills and ranks, and what is lost with a ship or a life."""

from rules.core.context import Context
from rules.core.notices import EVERYONE, Card
from rules.core.text import bold, command, count, listing
from rules.pilots import cards, fitting, ranks
from rules.pilots.earnings import Earnings
from rules.pilots.enlisting import ENLIST, replace_prompt
from rules.pilots.ledger import Receipt, signed
from rules.pilots.state import BAD, GOOD, Fallen, Mission, Pilot, Squadron, Tally
from rules.pilots.training import EMPORIUM

FATAL = "crit"
_REMEMBERED = 40


class Homecoming:
    def __init__(self, squadron: Squadron, mission: Mission, seat: str, tally: Tally, ctx: Context) -> None:
        self._squadron, self._mission, self._seat, self._tally, self._ctx = squadron, mission, seat, tally, ctx
        self._pilot, self._receipt = squadron.pilots[seat], Receipt(squadron, seat, ctx)
        self._bounty = mission.payout

    def land(self, fired: list[str]) -> None:
        earnings = Earnings(self._tally, self._pilot.skill, survived=True)
        working = earnings.working
        if earnings.net < 0:
            working = f"({working} = {signed(earnings.net)}, which stops at 0: house rule)"
        self._earn(earnings.total, working)
        pay = earnings.total + self._bounty
        lines = [f"{bold(f'{pay} GC')} = {working}" + f" + {self._bounty} bounty" * bool(self._bounty)]
        lines += [self._receipt.balance, *self._log_kills()]
        if self._tally.kills and not self._tally.hits:
            lines.append(f"A round with a kill also counts as a hit. To file it again: {command('undo')}.")
        if fired:
            lines.append(f"Fired, and gone for good: {listing(fired)}.")
        self._close(Card(title=f"{self._seat} is home from {self._mission.name}", lines=lines, colour=GOOD), EMPORIUM)

    def crash(self, faces: list[str], news: list[str]) -> None:
        """`faces` has the pilot's survival die, then one for each crew card."""
        shop, pilot = self._squadron.shop, self._pilot
        ship = pilot.hangar.pop(0)
        if faces[0] == FATAL:
            self._die(news)
            return
        dead = [name for name, face in zip(fitting.crew(shop, ship), faces[1:], strict=True) if face == FATAL]
        for name in dead:
            ship.cards.remove(name)
        saved = [name for name in ship.cards if fitting.personal(shop, name)]
        pilot.reserve += saved
        pilot.lost = ship.type
        lines = [*news, f"Lost: {listing([f'the {ship.name}', *dead, *(n for n in ship.cards if n not in saved)])}."]
        if saved:
            lines.append(f"Safe in reserve: {listing(saved)}.")
        self._earn(0, "shot down")
        bounty = f", but the bounty of {bold(f'{self._bounty} GC')} is paid" * bool(self._bounty)
        lines += [f"The mission's earnings are lost{bounty}.", self._receipt.balance, *self._log_kills()]
        card = Card(title=f"{self._seat} is shot down, and survives", lines=lines, colour=BAD)
        self._close(card, replace_prompt(self._seat, pilot))

    def _die(self, news: list[str]) -> None:
        squadron, pilot = self._squadron, self._pilot
        kills, missions = pilot.kills + len(self._tally.kills), pilot.missions + 1
        fallen = Fallen(
            name=self._seat,
            skill=pilot.skill,
            kills=kills,
            missions=missions,
            earned=pilot.earned,
            mission=self._mission.name,
        )
        squadron.fallen, squadron.deaths = [*squadron.fallen, fallen][-_REMEMBERED:], squadron.deaths + 1
        lines = [
            *news,
            f"Pilot Skill {pilot.skill}, with {count(kills, 'kill')} in {count(missions, 'mission')}.",
            f"Their hangar and their {pilot.bank} GC go back to the Alliance. "
            f"A new pilot takes the name, with a fresh grant of {squadron.settings.grant} GC (house rule).",
        ]
        self._receipt.add(-pilot.bank, f"Killed in {self._mission.name}")
        squadron.pilots[self._seat] = Pilot(career=pilot.career + 1, ledger=pilot.ledger)
        for mission in squadron.missions:
            mission.paid.pop(self._seat, None)
        self._close(Card(title=f"🪦 {self._seat} is killed in action", lines=lines, colour=BAD), ENLIST)

    def _earn(self, amount: int, working: str) -> None:
        self._receipt.add(amount, f"{self._mission.name}: {working}")
        if self._bounty:
            self._receipt.add(self._bounty, f"{self._mission.name}: bounty")
        self._mission.paid[self._seat] = self._bounty
        self._pilot.earned += amount + self._bounty
        self._pilot.missions, self._pilot.may_train = self._pilot.missions + 1, True

    def _log_kills(self) -> list[str]:
        before, victims = self._pilot.kills, self._tally.kills
        if not victims:
            return []
        self._pilot.kills += len(victims)
        gained = ranks.ranks(self._pilot.kills)[len(ranks.ranks(before)) :]
        kills = f"Kills: {before} + {len(victims)} (skill {listing(map(str, victims))}) = {bold(self._pilot.kills)}."
        return [kills, *(f"⭐ {rank.line}" for rank in gained)]

    def _close(self, card: Card, next_step: str) -> None:
        squadron, mission = self._squadron, self._mission
        del mission.sorties[self._seat]
        self._ctx.tell(EVERYONE, card, ask=[next_step, mission.timer])
        if not mission.sorties:
            squadron.file_missions()
            self._ctx.tell(EVERYONE, cards.squadron_card(squadron, f"The squadron after {mission.name}"))
