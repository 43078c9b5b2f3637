"""The whole bot on the simulated server, played in the demo's own language."""

import io
import re
import sqlite3
from contextlib import closing

from PIL import Image
from simcord.results import to_discord_message

from bot.demo.player import Player
from bot.demo.server import Result, controls
from bot.servers import definitions
from rules.games.registry import RULESETS


def text(message):
    """A message's words, with bold, escapes and command links reduced to what a reader sees."""
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.title, embed.description, *(each for f in embed.fields for each in (f.name, f.value))]
        parts.append(embed.footer.text)
    return re.sub(r"\\(.)|\*\*|<(/[\w -]+):\d+>", r"\1\2", "\n".join(filter(None, parts)))


def labels(message):
    return [option.label for control in controls(message) for option in getattr(control, "options", [control])]


async def picture(message):
    return Image.open(io.BytesIO(await message.attachments[0].read()))


def titles(reply):
    return [message.embeds[0].title for message in reply.public]


class Reply:
    """What one line brought about."""

    def __init__(self, result, messages, requests):
        self.result = result
        self.messages = messages
        self.requests = requests
        self.public = [message for message in messages if not message.flags.ephemeral]
        self.private = [message for message in messages if message.flags.ephemeral]
        self.text = "\n".join(map(text, messages))
        self.labels = [label for message in messages for label in labels(message)]
        self.form = result.modal if isinstance(result, Result) else None
        bodies = (request.json.get("data") or request.json for request in requests if isinstance(request.json, dict))
        self.pinged = {int(user) for body in bodies for user in body.get("allowed_mentions", {}).get("users", [])}


class Club:
    def __init__(self, server):
        self.server = server
        self.env = server.env
        self.players = {}

    def id(self, who):
        return self.server.member(who).id

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.server.database)) as db, db:
            return db.execute(query, values).fetchall()

    def list_every_game(self):
        """Give the server all the commands, as if its other channels played the other games."""
        every = definitions.of_games(self.server.bot.tree, RULESETS)
        for each in every:
            del each["nsfw"]
        self.env.backend.register_commands(self.server.guild.id, every)

    async def state(self):
        return (await self.server.bot.campaigns.find(self.server.channel.id)).state

    async def do(self, who, line):
        player = self.players.setdefault(who, Player(self.server, who))
        return await self.watch(who, player.do(line))

    async def watch(self, who, doing):
        stored = self.env.backend.messages.setdefault(self.server.channel.id, {})
        before = {id_: (message.content, list(message.embeds)) for id_, message in stored.items()}
        sent = len(self.env.http_requests)
        result = await doing
        if isinstance(result, Result):
            assert result.acknowledged and not result.deferred, "the interaction was left unanswered"
        changed = (m for id_, m in sorted(stored.items()) if before.get(id_) != (m.content, list(m.embeds)))
        news = [to_discord_message(self.env, message) for message in changed if message.visible_to(self.id(who))]
        news = [message for message in news if message.author.bot]
        return Reply(result, news, self.env.http_requests[sent:])

    async def refused(self, who, line):
        """The words of a refusal, having checked that it was private and changed nothing."""
        entries = self.sql("SELECT count(*) FROM journal")
        reply = await self.do(who, line)
        assert reply.private and not reply.public, reply.text
        assert self.sql("SELECT count(*) FROM journal") == entries, reply.text
        return reply.text

    async def script(self, lines):
        player = Player(self.server)
        for line in lines.splitlines():
            result = await player.do(line)
            assert not isinstance(result, Result) or result.acknowledged, line

    async def suggest(self, who, line):
        return await Player(self.server, who).suggest(line)

    async def skip(self, period):
        return await self.do("gm", f"skip {period}")
