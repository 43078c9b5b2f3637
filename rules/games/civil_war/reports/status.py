"""Where the war stands, for /status."""

from rules.core.words.text import bold
from rules.games.civil_war.galaxy import SIDES
from rules.games.civil_war.reports.standings import score, stage
from rules.games.civil_war.state import War


def lines(war: War, seat: str | None) -> list[str]:
    found = [stage(war)]
    if seat:
        found.append(score(war, seat))
    else:
        found += [f"{bold(side)} · {score(war, side)}" for side in SIDES]
    for assault in war.unsettled:
        battle = f"The battle at {assault.system}" if len(war.unsettled) > 1 and assault.system else "The battle"
        found.append(f"{battle} is {assault.points} points a side.")
    return found
