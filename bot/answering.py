"""What goes before and after every command, press and form, so that each gets an answer whatever goes wrong."""

import logging
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands

from bot.delivery import Delivery
from bot.expiry import DiscordClock, Expiry
from bot.limits import Throttle
from bot.lookup import Lookup
from bot.presence import NotInvited, Presence
from bot.repair import Repair
from bot.scheduler import Scheduler
from bot.ui import controls, drafts, inputs, more, replies
from bot.ui.labels import Labels, Offers
from bot.ui.replies import UNREACHABLE, Interaction
from rules.campaigns import heavy, status
from rules.campaigns.buttons import Stale
from rules.campaigns.callers import Late, check_in_time
from rules.core.model import Refused
from rules.storage.files import Unreadable

log = logging.getLogger(__name__)
Handle = Callable[[Interaction], Awaitable[None]]


class Answering:
    def __init__(
        self,
        lookup: Lookup,
        presence: Presence,
        scheduler: Scheduler,
        delivery: Delivery,
        repair: Repair,
        throttle: Throttle,
    ) -> None:
        self._lookup = lookup
        self._presence = presence
        self._scheduler = scheduler
        self._delivery = delivery
        self._repair = repair
        self._throttle = throttle
        self._clock = DiscordClock()
        self._offers = Offers()

    def wrap(self, command: app_commands.Command[Any, ..., Any] | app_commands.ContextMenu) -> None:
        """Have a command answered as a press is. A refusal is an answer, so it must not reach the tree as an error."""
        callback: Any = command.callback
        labels = Labels(command, self._offers)

        async def answered(*args: Any, **values: Any) -> None:
            interaction = next(each for each in args if isinstance(each, discord.Interaction))
            await self.answer(
                interaction, lambda _: labels.run(interaction, values, lambda meant: callback(*args, **meant))
            )

        # discord.py has no public way to go around a command, or to run one again.
        command._callback = answered

    async def answer(self, interaction: Interaction, handle: Handle) -> None:
        if not await self._admit(interaction):
            return
        try:
            await handle(interaction)
        except Late:
            await self._handle_again(interaction, handle)
        except Exception as error:
            await self.explain(interaction, error)
        await self._delivery.warn_gm(interaction)

    async def _admit(self, interaction: Interaction) -> bool:
        """Whether to go on. If not, the caller has been told why."""
        try:
            self._throttle.check(interaction.user.id)
            expiry = Expiry(interaction, self._clock, replayed=self._presence.replaying(interaction.guild_id))
            self._lookup.lost_cards.note(interaction.id)
            # No command may meet a timer that ran on through an outage.
            await self._presence.heard_from(interaction.guild_id)
            if not inputs.by_user_install(interaction):
                await self._scheduler.restart_clocks(interaction.guild_id)
            await self._lookup.locate(interaction)
        except Exception as error:
            await self.explain(interaction, error)
            return False
        interaction.extras["expiry"] = expiry
        check_in_time.set(expiry.check)
        heavy.asker.set(heavy.Asker(interaction.user.id, lambda: replies.say_queued(interaction)))
        return True

    async def _handle_again(self, interaction: Interaction, handle: Handle) -> None:
        """It looked old when it came to be saved. It is played only if Discord still takes an answer to it."""
        try:
            await interaction.extras["expiry"].acknowledge()
        except UNREACHABLE as error:
            log.info("Did not play a command that had expired: %s", error)
            return
        try:
            await handle(interaction)
        except Exception as error:
            await self.explain(interaction, error)

    async def explain(self, interaction: Interaction, error: Exception) -> None:
        try:
            if isinstance(error, Stale):
                await self._show_what_is_open(interaction, error)
                return
            text = await self._words_for(interaction, error)
            if isinstance(error, Unreadable) and error.campaign is not None:
                with suppress(Refused, Unreadable, discord.HTTPException):
                    await self._repair.offer(interaction, error.campaign)
                    return
        except Exception as second:
            text = await self._words_for(interaction, second)
        try:
            await replies.say(interaction, text, **_way_on(interaction))
        except UNREACHABLE as failure:
            log.warning("Could not answer an interaction: %s", failure)

    async def _show_what_is_open(self, interaction: Interaction, stale: Stale) -> None:
        campaign = stale.campaign
        notice = status.status(campaign, interaction.user.id)
        notice.card.lines.insert(0, str(stale))
        pages = more.after_status(notice, campaign, self._lookup.markup(campaign))
        await replies.send(interaction, pages, private=True)

    async def _words_for(self, interaction: Interaction, error: Exception) -> str:
        """What the caller is told. A fault is logged too."""
        if isinstance(error, Refused):
            markup = await self._lookup.markup_here(interaction)
            return markup.markdown(str(error))
        if isinstance(error, NotInvited):
            return f"This server has my commands but not me, so I could post nothing here. Invite me first: <{error}>"
        if isinstance(error, discord.HTTPException):
            log.warning("Discord refused a reply: %s", error)
            return "Discord would not take my answer. `/status` shows where things stand."
        if isinstance(error, sqlite3.OperationalError):
            log.error("The database refused a command", exc_info=error)
            return f"I could not save that ({error}), so nothing has changed. Try again, or tell whoever runs this bot."
        if isinstance(error, Unreadable):
            log.warning("Something stored is damaged (%s). Run adjutant check", error)
            return "Part of what that needs is damaged on my disk, so nothing has changed. Tell whoever runs this bot."
        log.error("Unexpected error in %s", getattr(interaction.command, "qualified_name", "a button"), exc_info=error)
        return "Something went wrong on my side, and nothing has changed. The fault is logged."


def _way_on(interaction: Interaction) -> dict[str, Any]:
    """The button to send with a refusal, so that whoever was playing by taps can go on that way."""
    if replies.is_form(interaction):
        return drafts.way_back(interaction)
    data: Any = interaction.data or {}
    if data.get("custom_id", "").startswith("answer:"):
        return {"view": controls.Layout([[controls.status_button()]])}
    return {}


class Tree(app_commands.CommandTree[Any]):
    answering: Answering  # set by the client, since discord.py builds the tree

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        """What goes wrong before a command runs, such as one that Discord still lists and the bot has dropped."""
        await self.answering.explain(interaction, error)
