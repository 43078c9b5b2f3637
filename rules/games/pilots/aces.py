"""Imperial aces, who stay dead in every ship."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Prompt
from rules.core.words.names import find, match
from rules.core.words.text import bold, listing
from rules.games.pilots.catalogue import several
from rules.games.pilots.state import IMPERIAL_COLOUR, Squadron


def suggest_aces(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    """Those who flew come first. Keeps the names that are listed already, and completes the last."""
    if asked := view.mission_numbered(str(filled.get("mission"))):
        return asked.aces
    if filled.get("revive"):
        return view.dead_aces
    earlier = several(str(filled.get("aces", "")).rpartition(",")[0])
    flew = [name for mission in view.missions for name in (*mission.aces, *(each.pilot for each in mission.enemy))]
    living = (name for name in (*flew, *view.shop.aces) if name in view.shop.aces and name not in view.dead_aces)
    return [", ".join([*earlier, name]) for name in living if name not in earlier]


def _named(squadron: Squadron, typed: str) -> list[str]:
    if find(typed, ["none"]):
        return []
    aces = dict.fromkeys([*squadron.shop.aces, *squadron.dead_aces])
    return list(dict.fromkeys(match(each, aces, "Imperial ace") for each in several(typed)))


def kill(squadron: Squadron, typed: str) -> str:
    """Record the aces that are named, and return the news."""
    names = _named(squadron, typed)
    if again := [name for name in names if name in squadron.dead_aces]:
        raise Refused(f"Dead already: {listing(again)}.")
    squadron.dead_aces += names
    return f"🪦 Gone for good: {listing(map(bold, names))}." if names else "No Imperial ace was killed."


class AcesKilled(Action[Squadron]):
    """Record the Imperial aces who were killed."""

    kind = "emperor aces"
    by = "gm"

    aces: Annotated[str, Option("Who died; several with commas, or none", suggest_aces, many=True)]
    revive: Annotated[bool, Option("They were recorded by mistake, and live")] = False
    mission: str = ""

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        if self.revive:
            names = [match(name, squadron.dead_aces, "dead ace") for name in _named(squadron, self.aces)]
            squadron.dead_aces = [name for name in squadron.dead_aces if name not in names]
            news = f"Back in the deck: {listing(map(bold, names))}."
        else:
            news = kill(squadron, self.aces)
            for mission in squadron.missions:
                mission.aces = []
            squadron.file_missions()
        ctx.tell(EVERYONE, Card(title="Imperial aces", lines=[news], colour=IMPERIAL_COLOUR))


def prompts(squadron: Squadron) -> Iterator[Prompt]:
    for mission in squadron.missions:
        if mission.aces:
            answers = [
                Answer("No ace died", AcesKilled, {"aces": "none"}, style="primary"),
                Answer("Name the dead", AcesKilled, {"mission": mission.id}, ask=("aces",)),
            ]
            yield Prompt(mission.prompt("aces"), "say which aces died", answers, gm=True, timer=mission.timer)
