"""Actions that stand alone, outside any campaign. Each button's id holds its owner and all of its values."""

import contextlib
import re
import secrets
from collections import deque
from collections.abc import Mapping
from typing import Any

from discord.ext import commands

from bot.lookup import Lookup
from bot.ui import controls, drafts, inputs, messages, replies
from bot.ui.forms import Form
from bot.ui.replies import UNREACHABLE, Interaction
from bot.ui.routing import STRANGE, route
from rules.core.action import Standalone
from rules.core.engine import seat_for
from rules.core.model import Refused
from rules.core.prompt import DICE, Answer
from rules.core.rolls import Dice
from rules.core.state import State
from rules.core.words.text import clean, command
from rules.games.registry import RULESETS

_PACKED = re.compile(r"([a-z_]+=[0-9]{1,4}(,|$))*")
_ACTIONS = {each.kind: each for rules in RULESETS.values() for each in rules.actions if issubclass(each, Standalone)}


class Standalones(commands.Cog):
    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        # Messages that have been answered, for the moment until their buttons are gone.
        self._spent: deque[int] = deque(maxlen=500)

    async def answered(
        self, interaction: Interaction, action: type[Standalone[Any]], values: Mapping[str, Any]
    ) -> bool:
        """Answer the command, unless it is a move in this channel's campaign."""
        campaign = await self._lookup.find(interaction)
        view = None
        seat = None
        if campaign and action in campaign.rules.actions:
            view = campaign.view(interaction.user.id)
            seat = seat_for(campaign.state, campaign.key_of(interaction.user.id), values.get("for"))
            if view.phase in action.phases and action.in_play(view, seat):
                return False
        elif values.get("for"):
            raise Refused("There is no player to act for in this channel. Leave out the option “for”.")
        await replies.send(interaction, self._play(interaction, action, values, view, seat), private=False)
        return True

    @route("alone")
    async def _press(self, interaction: Interaction, kind: str, owner: str, form: str, packed: str) -> None:
        if kind not in _ACTIONS or not _PACKED.fullmatch(packed):
            raise Refused(STRANGE)
        action = _ACTIONS[kind]
        message = interaction.message
        if str(interaction.user.id) != owner:
            raise Refused(f"That button is someone else's. Use {command(kind)} for your own.")
        if message and message.id in self._spent:
            raise Refused("That has been answered already. The newest card has your buttons.")
        values: dict[str, Any] = dict(pair.split("=") for pair in packed.split(",") if pair)
        if form:
            dice = Form(Answer("Table dice", action, ask=(DICE,)))
            if not replies.is_form(interaction):
                id_ = controls.custom_id("alone", kind, owner, form, packed)
                await interaction.response.send_modal(dice.modal(id_, await drafts.kept(interaction)))
                return
            values |= dice.filled(interaction)
        pages = self._play(interaction, action, values)
        if message:
            self._spent.append(message.id)
        # Where it has not been invited, the bot can edit a message only in answer to its button.
        visiting = inputs.by_user_install(interaction)
        try:
            if message and visiting:
                await interaction.response.edit_message(view=None)
            await replies.send(interaction, pages, private=False)
        except UNREACHABLE:
            # Nobody saw the roll, so the button must still work.
            if message:
                self._spent.remove(message.id)
            raise
        if message and not visiting and not message.flags.ephemeral:
            with contextlib.suppress(*UNREACHABLE):
                await message.edit(view=None)

    def _play(
        self,
        interaction: Interaction,
        action: type[Standalone[Any]],
        values: Mapping[str, Any],
        view: State | None = None,
        seat: str | None = None,
    ) -> list[messages.Message]:
        dice = Dice(secrets.token_bytes(32), {}, clean(values.get(DICE) or ""))
        fields = {name: value for name, value in values.items() if name not in ("for", DICE)}
        card, answers = action.parse(fields).alone(dice, view, seat)
        dice.finish()
        byline = clean(interaction.user.display_name)
        if dice.thrown:
            byline += f" · table dice: {dice.thrown}"
        pages = messages.of_card(card, self._lookup.markup(), footer=byline)
        pages[-1].rows = controls.in_rows([_button(answer, interaction.user.id) for answer in answers])
        return pages


def _button(answer: Answer, owner: int) -> controls.Control:
    values = ",".join(f"{name}={int(value)}" for name, value in answer.values.items())
    id_ = controls.custom_id("alone", answer.action.kind, owner, "form" if DICE in answer.ask else "", values)
    return controls.button(answer.label, id_, answer.style)
