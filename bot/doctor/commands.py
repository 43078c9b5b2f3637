"""Comparing the commands that Discord has with those that the bot registers."""

from collections.abc import Mapping, Sequence
from typing import Any

import discord

from bot.doctor.findings import Finding, failed, passed
from rules.core.words.text import count, listing

Definition = Mapping[str, Any]
_FIX = "Stop the bot, and start it once with adjutant run --sync. No other program may use the same token."
_FIELDS = ("name", "type", "min_value", "max_value", "min_length", "max_length")


async def registered(client: discord.Client, held: Sequence[Definition], guild: discord.Guild | None = None) -> Finding:
    """For one server's own commands or, without a server, the global ones."""
    assert client.application_id is not None
    if guild is None:
        fetched = await client.http.get_global_commands(client.application_id)
    else:
        fetched = await client.http.get_guild_commands(client.application_id, guild.id)
    theirs = {_label(each): each for each in fetched}
    ours = {_label(each): each for each in held}
    both = ours.keys() & theirs.keys()
    faults = {
        "Missing": ours.keys() - theirs.keys(),
        "Out of date": {name for name in both if not _same(ours[name], theirs[name], is_global=guild is None)},
        "Left over": theirs.keys() - ours.keys(),
    }
    lines = [f"{kind}: {listing(sorted(names))}." for kind, names in faults.items() if names]
    subject = f"The commands of {guild.name}" if guild else "The global commands"
    if lines:
        return failed("\n".join([f"{subject} are not those of this version.", *lines]), _FIX)
    return passed(f"{subject} are up to date ({count(len(ours), 'command')}).")


def _label(definition: Definition) -> str:
    is_slash = definition.get("type") == discord.AppCommandType.chat_input.value
    return f"/{definition['name']}" if is_slash else f"“{definition['name']}”"


def _same(ours: Definition, theirs: Definition, *, is_global: bool) -> bool:
    # These apply only to global commands, and Discord fills in any that are not given.
    places = [key for key in ("contexts", "integration_types") if is_global and ours.get(key)]
    if any(set(ours[key]) != set(theirs.get(key) or ()) for key in places):
        return False
    return _shape(ours) == _shape(theirs)


def _shape(definition: Definition) -> dict[str, Any]:
    """What a member would notice of a command or an option. Discord leaves out whatever is false or empty."""
    return {
        **{field: definition.get(field) for field in _FIELDS},
        # A message menu's entry is sent without one, and comes back with an empty one.
        "description": definition.get("description") or "",
        "required": bool(definition.get("required")),
        "autocomplete": bool(definition.get("autocomplete")),
        # It is sent as a number, and comes back as text.
        "permissions": str(definition.get("default_member_permissions")),
        "choices": [(each["name"], each["value"]) for each in definition.get("choices") or ()],
        "options": [_shape(each) for each in definition.get("options") or ()],
    }
