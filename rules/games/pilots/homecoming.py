"""Settling a debrief: pay, kills and ranks, and what is lost with a ship or a life."""

from rules.core.context import Context
from rules.core.notice import EVERYONE, Card
from rules.core.words.text import bold, count, listing
from rules.games.pilots import fitting, ranks, reports, training
from rules.games.pilots.earnings import Earnings
from rules.games.pilots.enlisting import replace_prompt
from rules.games.pilots.ledger import Receipt, signed
from rules.games.pilots.news import EMPORIUM, ENLIST, next_step
from rules.games.pilots.sorties import Mission, Tally
from rules.games.pilots.state import BAD, GOOD, Fallen, Pilot, Squadron

FATAL = "crit"
_REMEMBERED = 40


class Homecoming:
    def __init__(self, squadron: Squadron, mission: Mission, seat: str, tally: Tally, ctx: Context) -> None:
        self._squadron, self._mission, self._seat, self._tally, self._ctx = squadron, mission, seat, tally, ctx
        self._pilot, self._receipt = squadron.pilots[seat], Receipt(squadron, seat, ctx)
        self._bounty = mission.payout

    def land(self, fired: list[str]) -> None:
        earnings = Earnings(self._tally, self._pilot.skill, survived=True)
        floored = earnings.net < 0
        working = "0 earned" if floored else earnings.working
        self._earn(earnings.total, working)
        pay = earnings.total + self._bounty
        lines = [f"{earnings.working} = {signed(earnings.net)}, but earnings stop at 0 (house rule)."] * floored
        if pay or not floored:
            lines.append(f"{bold(f'{pay} GC')} = {working}" + f" + {self._bounty} bounty" * bool(self._bounty))
        lines += [self._receipt.balance, *self._log_kills()]
        if fired:
            lines.append(f"Fired, and gone for good: {listing(fired)}.")
        if 0 < (fee := training.fee(self._pilot)) <= self._pilot.bank:
            lines.append(f"Skill {self._pilot.skill + 1} is on sale, for {fee} GC.")
        self._close(Card(title=f"{self._seat} is home", lines=lines, colour=GOOD), self._mission.timer, EMPORIUM)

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
        pay = f"Only the {bold(f'{self._bounty} GC')} bounty is paid." if self._bounty else "Nothing is paid."
        lines += [pay, self._receipt.balance, *self._log_kills()]
        card = Card(title=f"{self._seat} is shot down", lines=lines, colour=BAD)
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
            f"Skill {pilot.skill} · {count(kills, 'kill')} · {count(missions, 'mission')}",
            "Their ships and credits are lost. A new pilot takes the name, with a fresh grant (house rule).",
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
        kills = f"Killed Skill {listing(map(str, victims))}. Now {bold(count(self._pilot.kills, 'kill'))}."
        return [kills, *(f"⭐ {bold(rank.title)}: once a game, {rank.ability}." for rank in gained)]

    def _close(self, card: Card, *ask: str) -> None:
        squadron, mission = self._squadron, self._mission
        del mission.sorties[self._seat]
        self._ctx.tell(EVERYONE, card, ask=ask)
        if not mission.sorties:
            squadron.file_missions()
            board = reports.board(squadron, f"After {mission.name}")
            self._ctx.tell(EVERYONE, board, ask=[mission.prompt("aces"), next_step(squadron, None)])
