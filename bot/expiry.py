"""Never playing a command that Discord has told its user has failed."""

from datetime import timedelta

import discord

from rules.campaigns.callers import Late

# Discord waits three seconds. The rest is for the commit and the answer.
FRESH = timedelta(seconds=1.5)
ALREADY_ACKNOWLEDGED = 40060


class DiscordClock:
    """Discord's time, as learnt from the ids that it makes, since the host's clock may be wrong."""

    def __init__(self) -> None:
        self._ahead = timedelta(0)  # of the host's

    def age(self, id_: int) -> timedelta:
        return discord.utils.utcnow() + self._ahead - discord.utils.snowflake_time(id_)

    def saw(self, id_: int) -> None:
        """No id comes from the future."""
        self._ahead -= min(self.age(id_), timedelta(0))

    def just_made(self, id_: int) -> None:
        self._ahead -= self.age(id_)


class Expiry:
    """One interaction's. It is consulted only when something is about to be saved, so a form can still be opened."""

    def __init__(self, interaction: discord.Interaction, clock: DiscordClock, *, replayed: bool) -> None:
        self._interaction = interaction
        self._clock = clock
        # An id from the future shows that the clock is behind, but not by how much.
        self._doubtful = replayed or clock.age(interaction.id) < -FRESH
        self._cleared = False
        clock.saw(interaction.id)

    def check(self) -> None:
        """Raise Late if the interaction may have expired. Once its first change is saved, the rest follow."""
        if self._cleared or self._interaction.response.is_done():
            return
        if self._doubtful or self._clock.age(self._interaction.id) > FRESH:
            raise Late
        self._cleared = True

    async def acknowledge(self) -> None:
        """Discord's own word on it: this raises if the interaction has expired."""
        try:
            if not self._interaction.response.is_done():
                answer = await self._interaction.response.defer(ephemeral=True, thinking=True)
                if answer and answer.message_id:
                    self._clock.just_made(answer.message_id)
        except discord.HTTPException as error:
            # discord.py tried again after losing the answer, and the first try had landed.
            if error.code != ALREADY_ACKNOWLEDGED:
                raise
        self._cleared = True
