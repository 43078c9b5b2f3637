"""What a mission pays, with the working."""

from rules.core.words.text import count
from rules.games.pilots.state import Tally


class Earnings:
    """The credits in hand, before the bounty."""

    def __init__(self, tally: Tally, skill: int, *, survived: bool) -> None:
        better = sum(max(0, victim - skill) for victim in tally.kills)
        terms = [
            (tally.hits, count(tally.hits, "hit")),
            (len(tally.kills), count(len(tally.kills), "kill")),
            (better, f"{better} better pilot"),
            (-tally.taken, f"{count(tally.taken, 'hit')} taken"),
            (-tally.friendly, f"{tally.friendly} friendly fire"),
            (int(survived), "1 survived"),
        ]
        self.net = sum(amount for amount, _ in terms)
        self.total = max(0, self.net)  # house: a mission never costs credits
        steps = "".join(f" {'+' if amount > 0 else '−'} {text}" for amount, text in terms if amount)
        self.working = steps.removeprefix(" +").strip() or "0"
