"""What was entered in a form, and the way back into a form that was refused.

The entries travel in a file on the private refusal. So they outlast a restart, and the bot stores none of them.
"""

import asyncio
import io
import json
from typing import Any

import discord

from bot.ui import controls
from bot.ui.replies import UNREACHABLE, Interaction
from rules.core.model import Refused

Draft = dict[str, list[str]]  # by the id of each control but an upload: its text, or the values chosen
FILE = "what-you-entered.json"
_PATIENCE = 2  # seconds; the form must open within Discord's 3


def submitted(interaction: Interaction) -> list[dict[str, Any]]:
    data: Any = interaction.data
    return [label["component"] for label in data.get("components", ())]


def entered(interaction: Interaction) -> Draft:
    draft: Draft = {}
    for control in submitted(interaction):
        if control["type"] == discord.ComponentType.checkbox.value:
            draft[control["custom_id"]] = ["yes" if control.get("value") else "no"]
        elif control["type"] != discord.ComponentType.file_upload.value:
            values = control.get("values") or [control.get("value")]
            draft[control["custom_id"]] = [value for value in values if value]
    return draft


def way_back(interaction: Interaction) -> dict[str, Any]:
    """What to send with the refusal of a form. The button has the form's own id, so the same method handles both."""
    data: Any = interaction.data
    again = controls.button("Open the form again", data["custom_id"], "primary")
    parts: dict[str, Any] = {"view": controls.Layout([[again]])}
    if draft := entered(interaction):
        parts["file"] = discord.File(io.BytesIO(json.dumps(draft, ensure_ascii=False).encode()), FILE)
    return parts


async def kept(interaction: Interaction) -> Draft:
    """What the refusal that was pressed holds, if anything."""
    attachments = interaction.message.attachments if interaction.message else []
    file = discord.utils.get(attachments, filename=FILE)
    if file is None:
        return {}
    try:
        draft: Draft = json.loads(await asyncio.wait_for(file.read(), _PATIENCE))
    except UNREACHABLE:
        raise Refused("Discord was slow to hand back what you entered. Press that button again.") from None
    return draft
