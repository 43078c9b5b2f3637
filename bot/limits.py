"""How much one member may ask of a hosted bot."""

from collections import Counter

import discord

from rules.core.model import Refused


class Throttle:
    def __init__(self, per_minute: int | None = None) -> None:
        self.per_minute = per_minute
        self._minute = 0
        self._used: Counter[int] = Counter()

    def check(self, user: int) -> None:
        if self.per_minute is None:
            return
        if (minute := int(discord.utils.utcnow().timestamp() // 60)) != self._minute:
            self._minute = minute
            self._used.clear()
        self._used[user] += 1
        if self._used[user] > self.per_minute:
            raise Refused(f"The limit is {self.per_minute} commands a minute for each member. Try again in a minute.")
