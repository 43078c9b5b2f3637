"""/roll and /odds, the Roll again button, and rolls by mention or DM. None of them needs a campaign."""

import asyncio
import logging
import os
import re
from collections.abc import Sequence
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.limits import Throttle
from bot.lookup import Lookup
from bot.servers import access
from bot.servers.definitions import anywhere
from bot.ui import controls, messages, replies
from bot.ui.markup import Markup
from bot.ui.replies import UNREACHABLE, Interaction
from bot.ui.routing import route
from rules.campaigns import heavy
from rules.core.model import Refused
from rules.core.notice import Card, File
from rules.core.words.text import clean, command, shorten
from rules.dice import chances, effort, notation, rolling, working
from rules.dice.labels import HOLDS_DICE
from rules.dice.tree import MOST_CHARACTERS, Roll

log = logging.getLogger(__name__)
EXPRESSION = "Such as 2D6+3, D66, 10d6 4+, 20d6 3+ 4+, 4d6kh3, or 3 red with focus vs 2 green"
_ONLY_MY_ROLE = (
    "That mentions my role, and Discord lets me read only a message that mentions me. "
    f"After the @, pick the entry with my picture, or use {command('roll')}."
)
_VERB = re.compile(r"^[/!]?r(?:oll)?\s+", re.IGNORECASE)


def _rolled(typed: str, label: str, who: str, markup: Markup) -> messages.Message:
    """Always one message. Working that would not fit in it is attached."""
    typed = notation.tidy(typed)
    label = shorten(clean(label), MOST_CHARACTERS)
    results = [rolling.roll(each, os.urandom) for each in notation.parse(typed)]
    title = f"{clean(who)} rolls"
    if label:
        title += f": {label}"
    lines = [line for result in results for line in ("", *working.lines(result))][1:]
    message, *more = messages.of_card(Card(title=title, lines=lines), markup)
    if more:
        file = File(name="roll.txt", text=markup.plain("\n".join(lines)) + "\n")
        lines = [*map(working.brief, results), "Every face is in the attached file."]
        (message,) = messages.of_card(Card(title=title, lines=lines, file=file), markup)
    assert message.embed is not None
    # Roll again reads this back: a button's id is too short for it, and a footer shows its text exactly as given.
    message.embed.set_footer(text=f"{typed}\n{label}".strip())
    message.rows = [[controls.button("Roll again", "roll")]]
    return message


def _odds_card(rolls: Sequence[Roll]) -> Card:
    # Imported on first use, to keep icepool out of an idle bot's memory.
    from rules.dice.odds import odds

    return chances.card([odds(each) for each in rolls])


def _own_roles(message: discord.Message) -> list[discord.Role]:
    """The bot's own role, if it is mentioned. It has the bot's name, so it is often picked by mistake."""
    return [role for role in message.role_mentions if role.managed and role in role.guild.me.roles]


def _asked(message: discord.Message, bot: int) -> str | None:
    """The roll that a message asks for, if it is meant for the bot."""
    mentions = [f"<@!?{bot}>", *(role.mention for role in _own_roles(message))]
    before, *after = re.split("|".join(mentions), message.content)
    rest = " ".join(after)
    if message.guild and not after:
        return None
    if before.strip() and after and not HOLDS_DICE.search(before):
        # A mention in mid-sentence is only talk about the bot, unless dice follow it.
        before = ""
        if not HOLDS_DICE.search(rest):
            return None
    return _VERB.sub("", f"{before} {rest}".strip().lstrip(",: ")).strip("`")


class Dice(commands.Cog):
    def __init__(self, lookup: Lookup, throttle: Throttle, client: discord.Client) -> None:
        self._lookup = lookup
        self._throttle = throttle
        self._client = client

    @app_commands.command(description="Roll dice, written as your rulebook prints them")
    @anywhere
    @app_commands.describe(expression=EXPRESSION, label="What the roll is for", private="Show it only to you")
    async def roll(self, interaction: Interaction, expression: str, label: str = "", private: bool = False) -> None:
        await self._roll(interaction, expression, label, private=private)

    @app_commands.command(description="The exact chances of a roll, with a chart")
    @anywhere
    @app_commands.describe(expression=EXPRESSION, private="Show it only to you")
    async def odds(self, interaction: Interaction, expression: str, private: bool = False) -> None:
        rolls = notation.parse(expression)
        quick = effort.check(rolls) < effort.MOST_WORK / 10
        drawing = asyncio.create_task(self._odds(rolls, quick=quick))
        if quick:
            await asyncio.wait([drawing], timeout=replies.PATIENCE)
        if not drawing.done():
            await interaction.response.defer(ephemeral=private, thinking=True)
        for parts in await drawing:
            await replies.reply(interaction, ephemeral=private, **parts)

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if message.author.bot or message.is_system() or self._client.user is None:
            return
        typed = _asked(message, self._client.user.id) if message.content else None
        withheld = not message.content and _own_roles(message)
        if typed is None and not withheld:
            return
        markup = self._lookup.markup()
        try:
            self._throttle.check(message.author.id)
        except Refused:
            # Saying so in the channel each time would be a flood of its own.
            return
        try:
            if typed is None:
                raise Refused(_ONLY_MY_ROLE)
            rolled = _rolled(typed, "", message.author.display_name, markup)
            parts = await rolled.parts(attach=access.may_attach(self._client, message.channel.id))
        except Refused as refusal:
            parts = {"content": markup.markdown(str(refusal))}
        try:
            # Not as a reply, which would need the Read Message History permission.
            await message.channel.send(**parts)
        except UNREACHABLE as error:
            log.info("Could not answer a roll in channel %s: %s", message.channel.id, error)

    async def _roll(self, interaction: Interaction, typed: str, label: str, *, private: bool) -> None:
        message = _rolled(typed, label, interaction.user.display_name, self._lookup.markup())
        await replies.send(interaction, [message], private=private)

    @route("roll")
    async def _again(self, interaction: Interaction) -> None:
        embeds = interaction.message.embeds if interaction.message else []
        if not embeds or not embeds[0].footer.text:
            raise Refused("That roll's card has been removed, so I can't tell what it was. Type it again.")
        typed, _, label = embeds[0].footer.text.partition("\n")
        await self._roll(interaction, typed, label, private=replies.on_private_message(interaction))

    async def _odds(self, rolls: Sequence[Roll], *, quick: bool) -> list[dict[str, Any]]:
        async with heavy.turn(brief=quick):
            card = await heavy.run(_odds_card, rolls)
        return [await page.parts() for page in messages.of_card(card, self._lookup.markup())]
