"""Slash commands, by subject."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bot.cogs import actions, adjust, campaign, deadlines, dice, guide, history, privacy, prompts, reports, undo

if TYPE_CHECKING:
    from bot.client import Adjutant


async def add_all(bot: Adjutant) -> None:
    for cog in (
        campaign.Lifecycle,
        prompts.Prompts,
        reports.Reports,
        deadlines.Deadlines,
        history.History,
        undo.Undo,
        adjust.Adjustments,
        dice.Dice,
        privacy.Privacy,
        guide.Guide,
    ):
        await bot.add_cog(cog(bot))
    actions.add_commands(bot)
