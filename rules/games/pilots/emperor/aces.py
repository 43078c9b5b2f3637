"""Imperial aces, who stay dead in every ship."""

from typing import Annotated

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.decision import Decision
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Topic
from rules.core.ref import Filled
from rules.core.words.names import find, match
from rules.core.words.text import bold, listing
from rules.games.pilots.catalogue import several
from rules.games.pilots.news import ACE_FATES, DEBRIEF, EMPORIUM, next_steps
from rules.games.pilots.state import IMPERIAL_COLOUR, Squadron


class AceFates(Decision[Squadron]):
    """The GM says which of a mission's aces died. Recording any deaths, or none, closes it."""

    kind = ACE_FATES
    text = "say which aces died"
    by = "gm"
    once = True
    order = 5

    def in_doubt(self, squadron: Squadron) -> list[str]:
        return [name for name in squadron.mission_with(self.about).aces if name not in squadron.dead_aces]

    def stands(self, squadron: Squadron) -> bool:
        return bool(self.in_doubt(squadron))

    def buttons(self, squadron: Squadron) -> list[Answer]:
        return [
            Answer("No ace died", AcesKilled, {"aces": "none"}),
            Answer("Name the dead", AcesKilled, {"form": True}, ask=("aces",)),
        ]

    def due_by(self, squadron: Squadron) -> str:
        return squadron.mission_with(self.about).timer


def suggest_aces(view: Squadron, seat: str | None, filled: Filled) -> list[str]:
    """Those who flew come first. Keeps the names that are listed already, and completes the last."""
    in_doubt = [name for fates in AceFates.open_in(view) for name in fates.in_doubt(view)]
    if filled.get("form"):
        return in_doubt
    if filled.get("revive"):
        return view.dead_aces
    earlier = several(str(filled.get("aces", "")).rpartition(",")[0])
    flew = in_doubt + [enemy.pilot for mission in view.missions for enemy in mission.enemy]
    living = (name for name in (*flew, *view.shop.aces) if name in view.shop.aces and name not in view.dead_aces)
    return [", ".join([*earlier, name]) for name in living if name not in earlier]


def _named(squadron: Squadron, typed: str) -> list[str]:
    if find(typed, ["none"]):
        return []
    aces = dict.fromkeys([*squadron.shop.aces, *squadron.dead_aces])
    return list(dict.fromkeys(match(each, aces, "Imperial ace") for each in several(typed)))


def kill(squadron: Squadron, typed: str, ctx: Context) -> str:
    """Record the aces that are named, and return the news."""
    names = ctx.memory.once("aces", lambda: _named(squadron, typed))
    if again := [name for name in names if name in squadron.dead_aces]:
        ctx.forbid(f"Dead already: {listing(again)}.")
    squadron.dead_aces += [name for name in names if name not in again]
    return f"🪦 Gone for good: {listing(map(bold, names))}." if names else "No Imperial ace was killed."


class AcesKilled(Action[Squadron]):
    """Record the Imperial aces who were killed."""

    kind = "emperor aces"
    by = "gm"

    aces: Annotated[str, Option("Who died, or none. If you type several, use commas", suggest_aces, many=True)]
    revive: Annotated[bool, Option("They were recorded by mistake, and live")] = False
    form: bool = False  # a form offers only those who flew

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        if self.revive:
            names = [match(name, squadron.dead_aces, "dead ace") for name in _named(squadron, self.aces)]
            squadron.dead_aces = [name for name in squadron.dead_aces if name not in names]
            news = f"Back in the deck: {listing(map(bold, names))}."
        else:
            news = kill(squadron, self.aces, ctx)
            ctx.close(*AceFates.open_in(squadron))
        card = Card(title="Imperial aces", lines=[news], colour=IMPERIAL_COLOUR)
        last = squadron.last_mission
        ctx.tell(
            EVERYONE, card, ask=[Topic(DEBRIEF, about=last.id if last else None), EMPORIUM, *next_steps(squadron, None)]
        )
