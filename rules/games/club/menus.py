"""The buttons that stand open. Each form asks only for what the campaign's rules use."""

from collections.abc import Iterator

from rules.core import settings
from rules.core.house import rewards
from rules.core.prompt import Answer, Menu
from rules.games.club import battles, claims, earnings, rounds, setup
from rules.games.club.state import PLAY, REPORT, Club


def menus(club: Club) -> Iterator[Menu]:
    if club.phase == "lobby":
        yield from _in_the_lobby(club)
    elif club.playing:
        yield from _in_play(club)


def _in_the_lobby(club: Club) -> Iterator[Menu]:
    if club.settings.preset != setup.OWN:
        presets = [
            Answer(label, settings.Set, {"setting": "preset", "value": key}) for key, label in setup.PRESETS.items()
        ]
        yield Menu("presets", answers=presets, gm=True, menu=f"Rules: {club.settings.preset}")
    yield Menu("rules", answers=[Answer("Read the rules", setup.ShowRules)])
    yield settings.menu(club)


def _in_play(club: Club) -> Iterator[Menu]:
    everyone = tuple(club.playing)
    stake = ("territory",) if club.now.stake != "none" else ()
    answers = []
    if club.now.pairing == "free":
        yield Menu(REPORT, answers=[_report(club, stake)], seats=everyone, owner="you")
        answers.append(Answer("Challenge", battles.MakeChallenge, ask=("opponent", *stake)))
    if alone := [claim for claim in club.book.claims if not claim.after]:
        amount = ["amount"] if any(rewards.uses(claim.gives, "amount") for claim in alone) else []
        rolls = any(each.roll for each in alone)
        answers.append(Answer("Claim", claims.MakeClaim, ask=("name", *amount, "note"), rolls=rolls))
    if answers:
        yield Menu(PLAY, answers=answers, seats=everyone, owner="you")
    # These are secret only so that they stay off the public cards, and are left to /status.
    yield Menu("seldom", answers=list(_seldom(club)), seats=everyone, secret=True, menu="Rules and extras…")
    # It is about its round, so that a button left on an old /status can't end a later one.
    yield Menu("running", answers=list(_for_the_gm(club)), gm=True, secret=True, about=str(club.round))


def _report(club: Club, stake: tuple[str, ...]) -> Answer:
    score = ["score"] if club.now.scores else []
    ticks = ["claims"] if any(claim.after for claim in club.book.claims) else []
    # Where there are several scores, the form names them.
    blanks = ", ".join(f"{name} ?-?" for name in club.now.scores)
    values = {"score": blanks} if len(club.now.scores) > 1 else {}
    asked = ("opponent", "result", *score, *stake, *ticks)
    return Answer("Report a game", battles.Played, values, asked, style="primary")


def _seldom(club: Club) -> Iterator[Answer]:
    yield Answer("Read the rules", setup.ShowRules)
    if club.book.tables:
        yield Answer("Roll on a table", earnings.RollOnClubTable, ask=("name",))
    if rounds.pairings_to_come(club):
        yield Answer("Sit out the next round, or come back in", rounds.SitOut)


def _for_the_gm(club: Club) -> Iterator[Answer]:
    if club.book.rounds and not club.closing:
        yield Answer(f"End round {club.round}", rounds.Next)
    territory = ("territory",) if club.book.territories else ()
    yield Answer("Pair a battle", battles.Pair, ask=("players", *territory))
