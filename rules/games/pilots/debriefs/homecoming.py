"""Settling a debrief: pay, kills and ranks, and what is lost with a ship or a life."""

from rules.core.context import Context
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Topic, Wanted
from rules.core.purse import signed
from rules.core.words.text import bold, count, listing
from rules.games.pilots import fitting, ranks
from rules.games.pilots.debriefs.earnings import Earnings
from rules.games.pilots.enlisting import Enlistment, Replacement
from rules.games.pilots.news import ACE_FATES, DEBRIEF, EMPORIUM, ROLL_CALL, next_steps
from rules.games.pilots.reports.map import board
from rules.games.pilots.state import BAD, GOOD, Fallen, Mission, Payment, Pilot, Squadron, Tally

FATAL = "crit"
_REMEMBERED = 40


class Homecoming:
    def __init__(self, squadron: Squadron, mission: Mission, seat: str, tally: Tally, ctx: Context) -> None:
        self._squadron = squadron
        self._mission = mission
        self._seat = seat
        self._tally = tally
        self._ctx = ctx
        self._pilot = squadron.pilots[seat]
        self._bounty = mission.payout

    def land(self, fired: list[str]) -> None:
        earnings = Earnings(self._tally, self._pilot.skill, survived=True)
        floored = earnings.net < 0
        working = "0 earned" if floored else earnings.working
        self._earn(earnings.total, working)
        pay = earnings.total + self._bounty
        lines = []
        if floored:
            lines.append(f"{earnings.working} = {signed(earnings.net)}, but earnings stop at 0 (house rule).")
        if pay or not floored:
            bounty = f" + {self._bounty} bounty" if self._bounty else ""
            lines.append(f"{bold(f'{pay} GC')} = {working}{bounty}")
        lines += [self._pilot.purse.now, *self._log_kills()]
        if fired:
            lines.append(f"Fired, and gone for good: {listing(fired)}.")
        if self._squadron.can_train(self._pilot) and (fee := self._pilot.training_fee) <= self._pilot.bank:
            lines.append(f"Skill {self._pilot.skill + 1} is on sale, for {fee} GC.")
        signing_up = Topic(ROLL_CALL, seat=self._seat)
        self._close(Card(title=f"{self._seat} is home", lines=lines, colour=GOOD), EMPORIUM, signing_up)

    def crash(self, faces: list[str], news: list[str]) -> None:
        """`faces` has the pilot's survival die, then one for each crew card."""
        shop = self._squadron.shop
        pilot = self._pilot
        ship = pilot.hangar.pop(0)
        dead = [name for name, face in zip(fitting.crew(shop, ship), faces[1:], strict=True) if face == FATAL]
        if mourned := [shop.upgrades[name].name for name in dead if shop.upgrades[name].unique]:
            self._squadron.dead_crew = list(dict.fromkeys([*self._squadron.dead_crew, *mourned]))
            news = [*news, f"🪦 Gone for good: {listing(map(bold, mourned))}."]
        if faces[0] == FATAL:
            self._die(news)
            return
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
        lines += [pay, pilot.purse.now, *self._log_kills()]
        card = Card(title=f"{self._seat} is shot down", lines=lines, colour=BAD)
        self._close(card, Topic(Replacement, seat=self._seat))

    def _die(self, news: list[str]) -> None:
        squadron = self._squadron
        pilot = self._pilot
        kills = pilot.kills + len(self._tally.kills)
        missions = pilot.missions + 1
        fallen = Fallen(
            name=self._seat,
            career=pilot.career,
            skill=pilot.skill,
            kills=kills,
            missions=missions,
            earned=pilot.earned,
            mission=self._mission.name,
        )
        squadron.fallen = [*squadron.fallen, fallen][-_REMEMBERED:]
        squadron.deaths += 1
        lines = [
            *news,
            f"Skill {pilot.skill} · {count(kills, 'kill')} · {count(missions, 'mission')}",
            "Their ships and credits are lost. A new pilot takes the name, with a fresh grant (house rule).",
        ]
        pilot.purse.add(-pilot.bank, f"Killed in {self._mission.name}", self._ctx)
        squadron.pilots[self._seat] = Pilot(career=pilot.career + 1, purse=pilot.purse)
        for mission in squadron.missions_of(self._seat):
            if mission is not self._mission:
                del mission.sorties[self._seat]
        self._close(Card(title=f"🪦 {self._seat} is killed in action", lines=lines, colour=BAD), Enlistment)

    def _earn(self, amount: int, working: str) -> None:
        self._pilot.purse.add(amount, f"{self._mission.name}: {working}", self._ctx)
        if self._bounty:
            self._pilot.purse.add(self._bounty, f"{self._mission.name}: bounty", self._ctx)
        self._mission.paid.append(Payment(seat=self._seat, career=self._pilot.career, amount=self._bounty))
        self._pilot.earned += amount + self._bounty
        self._pilot.missions += 1
        if not self._mission.sorties[self._seat].trained:
            self._pilot.may_train = True

    def _log_kills(self) -> list[str]:
        before = self._pilot.kills
        victims = self._tally.kills
        if not victims:
            return []
        self._pilot.kills += len(victims)
        gained = ranks.ranks(self._pilot.kills)[len(ranks.ranks(before)) :]
        kills = f"Killed Skill {listing(map(str, victims))}. Now {bold(count(self._pilot.kills, 'kill'))}."
        return [kills, *(f"⭐ {bold(rank.title)}: once a game, {rank.ability}." for rank in gained)]

    def _close(self, card: Card, *own_steps: Wanted) -> None:
        mission = self._mission
        del mission.sorties[self._seat]
        self._ctx.tell(EVERYONE, card, ask=[*own_steps, Topic(DEBRIEF, about=mission.id)])
        if not mission.sorties:
            after = board(self._squadron, f"After {mission.name}")
            # The digest and the picture push the pilot's own card off a phone's screen.
            ask = [*own_steps, EMPORIUM, ACE_FATES, *next_steps(self._squadron, None)]
            self._ctx.tell(EVERYONE, after, ask=ask)
