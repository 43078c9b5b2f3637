"""Actions that stand alone, outside any campaign. Each button's id holds its owner and all of its values."""

import contextlib
import re
import secrets
from collections import deque
from collections.abc import Mapping
from typing import Any

import discord

from bot.delivery import UNREACHABLE
from bot.ui import controls, forms, inputs, messages, replies
from bot.ui.replies import Interaction
from rules.core.action import Standalone
from rules.core.engine import seat_for
from rules.core.model import Refused
from rules.core.prompt import DICE, Answer
from rules.core.rolls import Dice
from rules.core.state import State
from rules.core.words.text import clean, command
from rules.games.registry import RULESETS

HANDLER = "alone"
_PACKED = re.compile(r"([a-z_]+=[0-9]{1,4}(,|$))*")
_ACTIONS = {each.kind: each for rules in RULESETS.values() for each in rules.actions if issubclass(each, Standalone)}


async def answered(interaction: Interaction, action: type[Standalone[Any]], values: Mapping[str, Any]) -> bool:
    """Answer the command, unless it is a move in this channel's campaign."""
    campaign, user = await interaction.client.campaigns.find(inputs.home_channel(interaction)), interaction.user.id
    view = seat = None
    if campaign and action in campaign.rules.actions:
        view, seat = campaign.view(user), seat_for(campaign.state, campaign.key_of(user), values.get("for"))
        if view.phase in action.phases and action.in_play(view, seat):
            return False
    elif values.get("for"):
        raise Refused("There is no player to act for in this channel. Leave out the option “for”.")
    await replies.send(interaction, _play(interaction, action, values, view, seat), private=False)
    return True


def _play(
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
    byline = clean(interaction.user.display_name) + (dice.thrown and f" · table dice: {dice.thrown}")
    pages = messages.of_card(card, interaction.client.markup(), footer=byline)
    pages[-1].rows = controls.in_rows([_button(answer, interaction.user.id) for answer in answers])
    return pages


def _button(answer: Answer, owner: int) -> controls.Control:
    values = ",".join(f"{name}={int(value)}" for name, value in answer.values.items())
    id_ = controls.custom_id(HANDLER, answer.action.kind, owner, "form" * (DICE in answer.ask), values)
    return controls.button(answer.label, id_, answer.style)


class Buttons:
    def __init__(self) -> None:
        # Messages that have been answered, for the moment until their buttons are gone.
        self._spent: deque[int] = deque(maxlen=500)

    async def press(self, interaction: Interaction, kind: str, owner: str, form: str, packed: str) -> None:
        if kind not in _ACTIONS or not _PACKED.fullmatch(packed):
            raise Refused(replies.STRANGE)
        action, message = _ACTIONS[kind], interaction.message
        if str(interaction.user.id) != owner:
            raise Refused(f"That button is someone else's. Use {command(kind)} for your own.")
        if message and message.id in self._spent:
            raise Refused("That has been answered already. The newest card has your buttons.")
        values: dict[str, Any] = dict(pair.split("=") for pair in packed.split(",") if pair)
        if form:
            answer = Answer("Table dice", action, ask=(DICE,))
            if interaction.type is discord.InteractionType.component:
                id_ = controls.custom_id(HANDLER, kind, owner, form, packed)
                await interaction.response.send_modal(forms.form(answer, id_, None, None))
                return
            values |= forms.filled(interaction, answer)
        pages = _play(interaction, action, values)
        if message:
            self._spent.append(message.id)
        try:
            await replies.send(interaction, pages, private=False)
        except UNREACHABLE:
            # Nobody saw the roll, so the button must still work.
            if message:
                self._spent.remove(message.id)
            raise
        if message:
            with contextlib.suppress(*UNREACHABLE):
                await message.edit(view=None)
