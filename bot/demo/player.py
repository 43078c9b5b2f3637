"""Playing on the simulated server by typed lines: slash commands as in Discord, and words for what a finger does."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import discord
from discord import app_commands

from bot.demo.server import Member, Result, Server, SetupError, User, controls
from bot.ui.long_lists import box_id
from rules.core.model import Refused
from rules.core.time.periods import length, read_period
from rules.core.words.names import find, fold, match

HELP = """\
/attack system name:Naboo   a slash command, as in Discord (a file option takes a path)
suggest /attack system name:Na   what autocomplete offers for the last option
press Confirm               the newest button, or menu entry, with that label
fill name:Naboo             answer the form that is open
as imperial                 become another member; any new name joins the server
say TEXT                    an ordinary message; @Adjutant mentions the bot
dm /status                  a command, press or message in your DMs with the bot
in lounge                   go to another channel; any new name creates one
leave rebel                 that member leaves the server
pins                        show the channel's pinned board
skip 3 days                 let time pass
outage 3 days               let time pass while the bot is off
restart                     stop the bot and start it again
help, quit"""
_PRESS = ("press", "click", "choose")


def _pairs(text: str, names: Iterable[str]) -> dict[str, str]:
    """`a:one two b:three`. Only a known name starts an option, so values need no quotes."""
    names = list(names)
    head, *rest = re.split(rf"(?:^|\s)({'|'.join(map(re.escape, names)) or '(?!)'})[:=]", text)
    pairs = {
        name: re.sub(r'^"([^"]*)"$', r"\1", value.strip()) for name, value in zip(rest[::2], rest[1::2], strict=True)
    }
    if head.strip():
        spare = [name for name in names if name not in pairs]
        if not spare or re.match(r"\s*[a-z_]+:", head):
            raise Refused(f"Cannot place “{head.strip()}”. The options are: {', '.join(names) or 'none'}.")
        pairs = {spare[0]: head.strip()} | pairs
    return pairs


def _file(path: str) -> tuple[str, bytes]:
    try:
        return Path(path).name, Path(path).expanduser().read_bytes()
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from None


def _seconds(period: str, verb: str) -> float:
    try:
        return length(read_period(period)).total_seconds()
    except ValueError as error:
        raise Refused(f"After “{verb}”, {error}.") from None


def form_fields(modal: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return {
        label["component"]["custom_id"]: label["component"] | {"label": label["label"]} for label in modal["components"]
    }


def field_names(fields: Iterable[str]) -> list[str]:
    """A long list is one field, with several controls."""
    return list(dict.fromkeys(id_.partition(":")[0] for id_ in fields))


def _is_yes(typed: str) -> bool:
    return match(typed, ["true", "false", "yes", "no", "on", "off"], "answer") in ("true", "yes", "on")


def _ticking(field: dict[str, Any], chosen: list[str]) -> list[str] | str | None:
    if field["type"] == discord.ComponentType.radio_group.value and len(chosen) <= 1:
        return next(iter(chosen), None)
    return chosen


def _as_it_opened(field: dict[str, Any]) -> Any:
    if "options" in field:
        return _ticking(field, [each["value"] for each in field["options"] if each.get("default")])
    return field.get("value", field.get("default"))


def _enter(name: str, typed: str, own: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """The value of each of a field's controls. What a long list's menus lack is typed in its box."""
    first_id, first = next(iter(own.items()))
    if first["type"] == discord.ComponentType.file_upload.value:
        return {name: [_file(typed)]}
    if first["type"] == discord.ComponentType.checkbox.value:
        return {name: _is_yes(typed)}
    menus = {id_: field for id_, field in own.items() if "options" in field}
    if not menus:
        return {first_id: typed.replace("\\n", "\n")}
    homes = {}
    for id_, menu in menus.items():
        for option in menu["options"]:
            homes[option["value"]] = (id_, option["value"])
            homes[option["label"]] = (id_, option["value"])
    words = [typed] if find(typed, homes) else [word.strip() for word in typed.split(",") if word.strip()]
    values: dict[str, Any] = {}
    if box_id(name) in own:
        values[box_id(name)] = ", ".join(word for word in words if not find(word, homes))
        words = [word for word in words if find(word, homes)]
    picks = [homes[match(word, homes, "choice")] for word in words]
    for id_, menu in menus.items():
        values[id_] = _ticking(menu, [value for home, value in picks if home == id_])
    return values


class Player:
    """Whoever is at the keyboard. A line that can't be carried out raises Refused."""

    def __init__(self, server: Server, name: str = "gm") -> None:
        self.server = server
        self.name = name
        self.form: Result | None = None
        self._form_opener: Member | User | None = None

    async def do(self, line: str) -> Result | str | list[discord.Message] | None:
        """Carry out one line, and return the interaction that it made or anything to print."""
        verb, _, rest = line.strip().partition(" ")
        verb = verb.lower()
        rest = rest.strip()
        try:
            if verb.startswith("/"):
                command, options = self.command(line)
                return self._noting_form(await self._actor.slash(self.server.channel, command, **options), self._actor)
            if verb in _PRESS:
                return await self._press(rest, self._actor, self.server.with_controls(self.name))
            if verb == "dm":
                return await self._in_dm(rest)
            if verb == "fill":
                return await self._fill(rest)
            if verb == "suggest":
                return "\n".join(each["name"] for each in await self.suggest(rest)) or "(no suggestions)"
            return await self._stage(verb, rest)
        except SetupError as error:
            raise Refused(str(error)) from None

    async def suggest(self, line: str) -> list[dict[str, Any]]:
        command, options = self.command(line)
        if not options:
            raise Refused("End the line with the option to complete, such as name:Na")
        option, typed = options.popitem()
        return await self._actor.autocomplete(self.server.channel, command, option, str(typed), **options)

    @property
    def _actor(self) -> Member:
        return self.server.member(self.name)

    async def _in_dm(self, line: str) -> Result | None:
        user = self._actor.user
        verb, _, rest = line.partition(" ")
        if not line:
            raise Refused("Say what to do in the DM, such as: dm /status")
        if line.startswith("/"):
            command, options = self.command(line)
            return self._noting_form(await user.slash(command, **options), user)
        if verb.lower() in _PRESS:
            return await self._press(rest.strip(), user, reversed(user.dm_channel.history(viewer=user)))
        if verb.lower() == "fill":
            return await self._fill(rest.strip())
        await user.send_dm(rest.strip() if verb.lower() == "say" else line)
        return None

    async def _leave(self, typed: str) -> str:
        name = match(typed, self.server.members, "member") if typed else self.name
        if len(self.server.members) == 1:
            raise Refused("Somebody must stay. Bring in another member first, such as with: as newcomer")
        await self.server.leave(name)
        if name == self.name:
            self.name = next(iter(self.server.members))
            self.form = None
        return f"{name} has left the server, and “as {name}” brings them back."

    async def _stage(self, verb: str, rest: str) -> str | list[discord.Message] | None:
        if verb == "as" and rest:
            self.name = find(rest, [*self.server.members, *self.server.users]) or rest[:32]
            self.form = None
            self.server.member(self.name)
        elif verb == "skip":
            await self.server.skip(_seconds(rest, verb))
        elif verb == "outage":
            await self.server.restart(down_for=_seconds(rest, verb))
        elif verb == "in":
            name = "-".join(rest.removeprefix("#").lower().split())[:100]
            if not name:
                raise Refused(
                    f"Name a channel. A new name creates one, and there are: {', '.join(self.server.channels)}."
                )
            await self.server.enter(name)
            self.form = None
        elif verb == "pins":
            return self.server.channel.pinned_messages() or "Nothing is pinned in this channel."
        elif verb == "leave":
            return await self._leave(rest)
        elif verb == "say":
            assert self.server.bot.user is not None
            await self._actor.send(self.server.channel, re.sub("(?i)@adjutant", self.server.bot.user.mention, rest))
        elif verb == "restart":
            await self.server.restart()
        elif verb in ("help", "note"):
            return HELP if verb == "help" else rest
        elif verb and not verb.startswith("#"):
            raise Refused(f"“{verb}” is not a demo command. Type help to see them.")
        return None

    def command(self, line: str) -> tuple[str, dict[str, Any]]:
        """The slash command on a line, and its options."""
        every = {
            c.qualified_name: c for c in self.server.bot.tree.walk_commands() if isinstance(c, app_commands.Command)
        }
        typed = line.strip().removeprefix("/")
        name = next((name for name in every if f"{typed.lower()} ".startswith(f"{name} ")), None)
        name = name or match(" ".join(typed.split()[:2]), every, "command")
        root = name.split()[0]
        if not self.server.env.backend.find_command(root, self.server.guild.id):
            raise Refused(f"/{root} is for another game. A server lists it only while it has a campaign of that game.")
        parameters = {each.display_name: each for each in every[name].parameters}
        pairs = _pairs(typed[len(name) :], parameters)
        return name, {key: self._value(parameters[key], value) for key, value in pairs.items()}

    def _value(self, parameter: app_commands.Parameter, typed: str) -> Any:
        kinds = discord.AppCommandOptionType
        if parameter.type is kinds.boolean:
            return _is_yes(typed)
        if parameter.type is kinds.integer:
            if not re.fullmatch("-?[0-9]{1,15}", typed):
                raise Refused(f"{parameter.display_name} takes a whole number.")
            return int(typed)
        if parameter.type is kinds.user:
            return self.server.member(typed.removeprefix("@"))
        return _file(typed) if parameter.type is kinds.attachment else typed

    async def _press(self, label: str, actor: Member | User, newest_first: Iterable[discord.Message]) -> Result:
        offered = []
        exact = []
        for message in newest_first:
            for control in controls(message):
                for option in [] if control.disabled else getattr(control, "options", [control]):
                    offered.append((getattr(option, "label", "") or "", message, control, option))
                    if fold(offered[-1][0]) == fold(label):
                        exact.append(offered[-1])
            if exact:
                break
        found = exact or [each for each in offered if label and fold(each[0]).startswith(fold(label))]
        if not found:
            labels = ", ".join(dict.fromkeys(each[0] for each in offered)) or "none"
            raise Refused(f"There is no button “{label}”. The buttons in the channel are: {labels}.")
        _, message, control, option = found[0]
        if option is control:
            result = await actor.click(message, custom_id=control.custom_id)
        else:
            result = await actor.select(message, [option.value], custom_id=control.custom_id)
        self.form = None
        return self._noting_form(result, actor)

    def _noting_form(self, result: Result, actor: Member | User) -> Result:
        if result.modal:
            self.form = result
            self._form_opener = actor
        return result

    async def _fill(self, text: str) -> Result:
        if self.form is None or self.form.modal is None:
            raise Refused("No form is open. Press a button that opens one.")
        fields = form_fields(self.form.modal)
        values = {id_: _as_it_opened(field) for id_, field in fields.items()}
        for name, typed in _pairs(text, field_names(fields)).items():
            own = {id_: field for id_, field in fields.items() if id_.partition(":")[0] == name}
            values |= _enter(name, typed, own)
        # What is left out is sent empty, and a form with a required field empty can't be sent.
        values = {id_: value for id_, value in values.items() if value not in ("", [], None)}
        result: Result = await (self._form_opener or self._actor).submit_modal(self.form, values)
        self.form = None
        return result
