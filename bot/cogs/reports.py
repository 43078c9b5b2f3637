"""Looking at a campaign: rosters, standings and the map."""

from typing import Literal
from urllib.parse import urlsplit

import discord
from discord import app_commands
from discord.ext import commands

from bot.lookup import Lookup
from bot.servers.definitions import also_in_dms
from bot.servers.memberships import Memberships
from bot.ui import cards, controls, inputs, messages, replies
from bot.ui.pages import page as html_page
from bot.ui.replies import Interaction
from bot.ui.routing import STRANGE, route
from rules.core.action import seat_names
from rules.core.house import counters
from rules.core.model import Refused
from rules.core.notice import Card, File
from rules.core.words.names import find, handle, match
from rules.core.words.text import command, moment
from rules.lists import seat_sheets
from rules.storage.campaign import Campaign

_MOST_IN_ID = 80  # characters of a name, which leaves room for the rest of a menu's id


class Reports(commands.Cog):
    def __init__(self, lookup: Lookup, memberships: Memberships) -> None:
        self._lookup = lookup
        self._memberships = memberships

    @app_commands.command(description="A player's forces")
    @also_in_dms
    @app_commands.describe(player="Whose; your own if left out", format="csv is for a spreadsheet; print is a page")
    async def roster(
        self, interaction: Interaction, player: str | None = None, format: Literal["card", "csv", "print"] = "card"
    ) -> None:
        if campaign := await self._meant(interaction, "roster", format, player or ""):
            await self._show_roster(interaction, campaign, player, format)

    async def _show_roster(self, interaction: Interaction, campaign: Campaign, player: str | None, format: str) -> None:
        state = campaign.state
        seat = match(player, state.seats, "player", state.playing) if player else campaign.seat_of(interaction.user.id)
        if format != "card":
            if seat is None:
                raise Refused("You have no roster of your own. Say whose, with the option “player”.")
            await self._send(
                interaction, campaign, self._copy(campaign, interaction.user.id, seat, format), private=True
            )
            return
        if seat is not None:
            await self._roster(interaction, campaign, seat, 0)
            return
        if not state.playing:
            raise Refused("Nobody has joined yet, so there is no roster.")
        card = Card(title="Whose roster?", lines=["You have none of your own."])
        (message,) = messages.of_card(card, self._lookup.markup())
        message.rows = _others(campaign, None)
        await replies.send(interaction, [message], private=True)

    @roster.autocomplete("player")
    @inputs.suggesting
    async def _seats(self, interaction: Interaction, typed: str) -> inputs.Suggestions:
        if interaction.guild_id is None:
            campaigns = await self._memberships.current(interaction.user.id)
            return inputs.narrow((seat for each in campaigns for seat in each.state.playing), typed)
        return await self._lookup.suggestions(interaction, typed, seat_names)

    @app_commands.command(description="Who is winning")
    @also_in_dms
    @app_commands.describe(format="csv attaches a file for a spreadsheet")
    async def standings(self, interaction: Interaction, format: Literal["card", "csv"] = "card") -> None:
        if campaign := await self._meant(interaction, "standings", format):
            await self._show_standings(interaction, campaign, format)

    async def _show_standings(self, interaction: Interaction, campaign: Campaign, format: str) -> None:
        # Standings are public, so they come from the view of someone with no seat.
        standings = campaign.rules.reports.standings(campaign.rules.view(campaign.state, None, False))
        if format == "csv":
            standings.card.picture = None
            standings.card.file = File(name="standings.csv", text=seat_sheets.standings(campaign.rules, campaign.state))
        await self._send(interaction, campaign, standings.card, private=False)

    @app_commands.command(description="The campaign's map")
    @also_in_dms
    async def map(self, interaction: Interaction) -> None:
        if campaign := await self._meant(interaction, "map"):
            await self._show_map(interaction, campaign)

    async def _show_map(self, interaction: Interaction, campaign: Campaign) -> None:
        user = interaction.user.id
        card = campaign.rules.reports.map(campaign.view(user), campaign.seat_of(user))
        await self._send(interaction, campaign, card, private=campaign.rules.fog_of_war)

    async def _meant(
        self, interaction: Interaction, report: str, format: str = "", player: str = ""
    ) -> Campaign | None:
        """The channel's campaign or, in a DM, the caller's. If they have several, they are asked which."""
        if interaction.guild_id is not None:
            return await self._lookup.campaign_here(interaction)
        campaigns = await self._memberships.asked(interaction)
        if player:
            campaigns = [each for each in campaigns if find(player, each.state.seats)] or campaigns
        if len(campaigns) == 1:
            return campaigns[0]
        (message,) = messages.of_card(Card(title="Which campaign?"), self._lookup.markup())
        id_ = controls.custom_id("report", report, format, player[:_MOST_IN_ID])
        entries = [(each.id, _with_server(interaction, each)) for each in campaigns[-controls.MENU :]]
        message.rows = [[controls.menu("Choose…", id_, entries)]]
        await replies.send(interaction, [message], private=True)
        return None

    @route("report")
    async def _chosen(self, interaction: Interaction, report: str, format: str, *player: str) -> None:
        id_ = inputs.chosen(interaction) or ""
        if not id_.isdecimal():
            raise Refused(STRANGE)
        campaign = await self._pressed(interaction, int(id_))
        if report == "roster":
            await self._show_roster(interaction, campaign, ":".join(player), format)
        elif report == "standings":
            await self._show_standings(interaction, campaign, format)
        else:
            await self._show_map(interaction, campaign)

    async def _pressed(self, interaction: Interaction, id_: int) -> Campaign:
        if interaction.guild_id is None:
            return await self._memberships.pressed(interaction, id_)
        return await self._lookup.campaign_pressed(interaction, id_)

    def _copy(self, campaign: Campaign, user: int, seat: str, format: str) -> Card:
        rules = campaign.rules
        view = campaign.view(user)
        roster = rules.reports.roster(view, seat)
        if format == "print":
            footer = f"{view.name}, {moment(discord.utils.utcnow())}"
            markup = self._lookup.markup(campaign)
            file = html_page("roster.html", markup, view.settings.timezone, card=roster, footer=footer)
            return Card(title=roster.title, lines=["Open the file in a browser, and print it."], file=file)
        sheet = rules.reports.sheet(view, seat)
        line = "It can be edited, and imported again as a list."
        if sheet is None:
            if not _may_see(campaign, user, seat):
                raise Refused(f"Only {seat} and the GM can have that roster as a file.")
            sheet = seat_sheets.roster(rules, view, seat)
            line = f"It can be edited, and the GM can import it again with {command('gm import')}."
        return Card(title=roster.title, lines=[line], file=File(name="roster.csv", text=sheet))

    async def _send(self, interaction: Interaction, campaign: Campaign, card: Card, *, private: bool) -> None:
        await replies.send(interaction, messages.of_card(card, self._lookup.markup(campaign)), private=private)

    @route("roster")
    async def _turn_page(self, interaction: Interaction, id_: int, seat: int, page: int) -> None:
        campaign = await self._pressed(interaction, id_)
        await self._roster(interaction, campaign, campaign.seat_with(seat), page)

    @route("rosters")
    async def _pick(self, interaction: Interaction, id_: int) -> None:
        campaign = await self._pressed(interaction, id_)
        await self._roster(
            interaction, campaign, match(inputs.chosen(interaction) or "", campaign.state.seats, "player"), 0
        )

    async def _roster(self, interaction: Interaction, campaign: Campaign, seat: str, page: int) -> None:
        card = campaign.rules.reports.roster(campaign.view(interaction.user.id), seat)
        card.lines += counters.lines(campaign.state, seat)
        pages = messages.of_card(card, self._lookup.markup(campaign), most=cards.SCREEN)
        page = max(0, min(page, len(pages) - 1))
        if len(pages) > 1:
            turns = [("◀ Back", page - 1), ("More ▶", page + 1)]
            ids = [(label, controls.custom_id("roster", campaign.id, handle(seat), to), to) for label, to in turns]
            pages[page].rows = [
                [controls.button(label, id_, disabled=not 0 <= to < len(pages)) for label, id_, to in ids]
            ]
        link = campaign.state.seats[seat].link
        if link and _may_see(campaign, interaction.user.id, seat):
            pages[page].rows.append([controls.link(f"The list at {urlsplit(link).hostname}", link)])
        pages[page].rows += _others(campaign, seat)
        # Browsing is private, so that it moves no card that others are reading.
        private = campaign.rules.fog_of_war or interaction.message is not None
        await replies.send(interaction, [pages[page]], private=private, replace=replies.on_private_message(interaction))


def _with_server(interaction: Interaction, campaign: Campaign) -> str:
    return f"{campaign.state.name} ({interaction.client.get_guild(campaign.guild)})"


def _may_see(campaign: Campaign, user: int, seat: str) -> bool:
    return not campaign.rules.fog_of_war or campaign.is_gm(user) or campaign.seat_of(user) == seat


def _others(campaign: Campaign, shown: str | None) -> controls.Rows:
    seats = [(seat, f"Roster: {seat}") for seat in campaign.state.playing if seat != shown][: controls.MENU]
    menu = controls.menu("Another roster…" if shown else "Choose…", controls.custom_id("rosters", campaign.id), seats)
    return [[menu]] if seats else []
