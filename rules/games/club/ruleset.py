"""A club's own rules, as the core sees them."""

from collections.abc import Iterator

from rules.core.context import Context
from rules.core.house import rewards
from rules.core.prompt import Answer, Menu
from rules.core.ruleset import Match, Ruleset, Seating
from rules.core.settings import Set
from rules.core.state import Battle
from rules.core.time.timers import DEADLINE
from rules.core.words.text import command
from rules.games.club import battles, claims, earnings, facts, results, rounds, setup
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

    def menus(self, club: Club) -> Iterator[Menu]:
        if club.phase == "lobby" and club.settings.preset != setup.OWN:
            presets = [Answer(label, Set, {"setting": "preset", "value": key}) for key, label in setup.PRESETS.items()]
            yield Menu("presets", answers=presets, gm=True, menu=f"Rules: {club.settings.preset}. Choose others…")
        if club.phase == "live" and club.playing and (answers := list(_for_players(club))):
            yield Menu("play", answers=answers, seats=tuple(club.playing), owner="you")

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


def _for_players(club: Club) -> Iterator[Answer]:
    """Each form asks only for what these rules use."""
    stake = ["territory"] if club.now.stake != "none" else []
    if club.now.pairing == "free":
        score = ["score"] if club.now.scores else []
        ticks = ["claims"] if any(claim.after for claim in club.book.claims) else []
        # Where there are several scores, the form names them.
        blanks = ", ".join(f"{name} ?-?" for name in club.now.scores)
        values = {"score": blanks} if len(club.now.scores) > 1 else {}
        asked = ("opponent", "result", *score, *stake, *ticks)
        yield Answer("Report a game", battles.Played, values, asked, style="primary")
        yield Answer("Challenge", battles.MakeChallenge, ask=("opponent", *stake))
    if alone := [claim for claim in club.book.claims if not claim.after]:
        amount = ["amount"] if any(rewards.uses(claim.gives, "amount") for claim in alone) else []
        yield Answer("Claim", claims.MakeClaim, ask=("name", *amount, "note"), rolls=any(each.roll for each in alone))
