"""A club's own rules, as the core sees them."""

from rules.core.context import Context
from rules.core.prompt import Answer
from rules.core.ruleset import Match, Ruleset, Seating
from rules.core.state import Battle
from rules.core.time.timers import DEADLINE
from rules.core.words.text import command
from rules.games.club import battles, claims, earnings, facts, menus, results, rounds, setup
from rules.games.club.reports import ClubReports
from rules.games.club.state import Club


class ClubRules(Ruleset[Club]):
    key = "club"
    title = "Your club's own league or campaign (any game)"
    state = Club
    reports = ClubReports()
    seating = Seating("player", most=64, reserved=(battles.GUEST, facts.UNCLAIMED), holds="territories")
    groups = {"club": "Your club's own rules"}
    house_rules = False
    actions = (
        battles.Played,
        battles.MakeChallenge,
        battles.Pair,
        claims.MakeClaim,
        earnings.RollOnClubTable,
        rounds.Next,
        rounds.SitOut,
        setup.ShowRules,
        setup.ProposeRules,
    )

    set_up = staticmethod(setup.set_up)
    start = staticmethod(setup.start)
    seat_founded = staticmethod(setup.seat_founded)
    seat_left = staticmethod(setup.seat_left)
    setting_changed = staticmethod(setup.setting_changed)
    battle_decided = staticmethod(results.settle)
    move_on = staticmethod(rounds.move_on)
    facts = staticmethod(facts.facts)
    menus = staticmethod(menus.menus)

    def match(self, club: Club, seat: str, rival: str) -> Match | None:
        if battles.why_no_challenge(club, seat, rival):
            return None
        values = {"opponent": battles.Challenged.to(club.seats[rival].id)}
        stake = ("territory",) if club.now.stake != "none" else ()
        challenge = Answer(f"Challenge {rival}", battles.MakeChallenge, values, stake)
        return Match(challenge, battles.challenges_left(club, seat))

    def chapter(self, club: Club) -> str:
        return club.round_title

    def battle_cancelled(self, club: Club, battle: Battle, ctx: Context) -> None:
        del club.fixtures[battle.id]

    def no_battle(self, club: Club, seat: str | None) -> str:
        return f"No battle is open. Report a game that needed no pairing or challenge with {command('club played')}."

    def timer_due(self, club: Club, timer: str, ctx: Context) -> None:
        if timer == DEADLINE:
            rounds.close(club, ctx)

    def ended(self, club: Club, ctx: Context) -> None:
        club.fixtures = {}
        club.closing = False
        rounds.ended_by_gm(club, ctx)
