"""Showing the simulated channel in a terminal. Pictures and files are saved, and their paths shown."""

import re
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click
import discord

from bot.demo.player import field_names, form_fields
from bot.demo.server import Server, controls


def _contents(field: dict[str, Any]) -> str:
    if field["type"] == discord.ComponentType.checkbox.value:
        return "Yes (chosen), No" if field.get("default") else "Yes, No (chosen)"
    offered = [
        f"{each['label']} (chosen)" if each.get("default") else each["label"] for each in field.get("options", ())
    ]
    return ", ".join(offered) or field.get("value") or "…"


class Screen:
    def __init__(self, server: Server, folder: Path | None) -> None:
        self._server = server
        self._folder = folder
        self._shown: dict[int, object] = {}
        self._saved = 0

    def unseen(self, name: str) -> list[discord.Message]:
        """The bot's messages that are new or rewritten since the last call, as that member sees them anywhere."""
        member = self._server.member(name)
        history = [each for channel in self._server.channels.values() for each in channel.history(viewer=member)]
        history += member.user.dm_channel.history(viewer=member.user)
        found = []
        for message in sorted(history, key=lambda message: message.id):
            # The pinned board is rewritten after every move, which in Discord nobody sees unless they look.
            looks = "pinned" if message.pinned else (message.content, [embed.to_dict() for embed in message.embeds])
            if message.author.bot and self._shown.get(message.id) != looks:
                self._shown[message.id] = looks
                found.append(message)
        return found

    async def show(self, message: discord.Message) -> None:
        lines = [self._plain(message.content)] if message.content else []
        for embed in message.embeds:
            lines += [click.style(self._plain(embed.title or ""), bold=True), self._plain(embed.description or "")]
            for field in embed.fields:
                lines += [click.style(self._plain(field.name or ""), underline=True), self._plain(field.value or "")]
            lines.append(click.style(embed.footer.text, dim=True) if embed.footer.text else "")
        lines += [f"Saved: {await self._save(attachment)}" for attachment in message.attachments]
        labels = [o.label for each in controls(message) if not each.disabled for o in getattr(each, "options", [each])]
        lines.append(" ".join(click.style(f"[{label}]", fg="cyan") for label in labels))
        heading = f"┌ Adjutant{self._elsewhere(message)}"
        click.echo(f"{heading} (only you can see this)" if message.flags.ephemeral else heading)
        for line in "\n".join(filter(click.unstyle, lines)).splitlines():
            click.echo(f"│ {line}")
        click.echo("└")

    def show_form(self, modal: dict[str, Any]) -> None:
        click.echo(f"┌ Form: {modal['title']}")
        fields = form_fields(modal)
        for id_, field in fields.items():
            click.echo(f"│ {id_.partition(':')[0]}: {field['label']} · {_contents(field)}")
        click.echo(f"└ Answer with: fill {' '.join(f'{name}:…' for name in field_names(fields))}")

    def _elsewhere(self, message: discord.Message) -> str:
        if message.channel.id == self._server.channel.id:
            return ""
        return f", in {self._channel_name(message.channel.id)}"

    def _channel_name(self, id_: int) -> str:
        return next((f"#{name}" for name, channel in self._server.channels.items() if channel.id == id_), "a DM")

    async def _save(self, attachment: discord.Attachment) -> Path:
        self._folder = self._folder or Path(tempfile.mkdtemp(prefix="adjutant-demo-"))
        self._folder.mkdir(parents=True, exist_ok=True)
        self._saved += 1
        path = self._folder / f"{self._saved:03}-{attachment.filename}"
        path.write_bytes(await attachment.read())
        return path

    def _plain(self, text: str) -> str:
        names = {str(user.id): name for name, user in self._server.users.items()}
        text = re.sub(r" \(<t:\d+:R>\)", "", text)
        text = re.sub(
            r"<t:(\d+):\w>", lambda m: f"{datetime.fromtimestamp(int(m[1]), UTC):%a %d %b %Y %H:%M} UTC", text
        )
        text = re.sub(r"<@(\d+)>", lambda m: "@" + names.get(m[1], "someone"), text)
        text = re.sub(r"<#(\d+)>", lambda m: self._channel_name(int(m[1])), text)
        text = re.sub(r"<(/[\w -]+):\d+>", r"\1", text)
        return re.sub(r"(?m)\\(.)|\*\*|`|\u200b|\|\||^-# ", r"\1", text)
