"""A loopback stand-in for Discord's REST API and gateway, for running the real `adjutant run` process."""

import asyncio
import json
import os
import re
from asyncio.subprocess import DEVNULL, PIPE, STDOUT
from collections import defaultdict
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from time import perf_counter

import discord
from aiohttp import web

from bot.permissions import INVITE
from bot.ui.replies import QUEUED
from tests.harness.process import ADJUTANT

TOKEN = "stand.in.token"
GUILD = 300
CHANNEL = 400
GM = 200
BOT = {"id": "100", "username": "Adjutant", "discriminator": "0", "avatar": None, "bot": True}
PRIVATE = 64
BOT_ROLE = 500


def user(id_):
    return {"id": str(id_), "username": f"member {id_}", "discriminator": "0", "avatar": None}


def answer(body, status=200):
    # discord.py wants exactly this content type, and takes a 429 with no Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def refusal(status, code, message):
    return answer({"message": message, "code": code}, status)


def as_stored(definition):
    """Discord gives a command back without what is false or empty, and with its permissions as text."""
    stored = {key: value for key, value in definition.items() if value is not False and value not in (None, [])}
    if "default_member_permissions" in stored:
        stored["default_member_permissions"] = str(stored["default_member_permissions"])
    if "options" in stored:
        stored["options"] = [as_stored(each) for each in stored["options"]]
    return stored


async def until(condition, seconds=30):
    async with asyncio.timeout(seconds):
        while not (found := condition()):
            await asyncio.sleep(0.01)
    return found


def snowflakes():
    last = 0
    while True:
        last = max(last + 1, discord.utils.time_snowflake(datetime.now(UTC)))
        yield last


class Wire:
    def __init__(self):
        self.url = ""
        self.socket = None
        self.syncs = 0
        self.logins = asyncio.Queue()  # each IDENTIFY or RESUME
        self.messages = {}
        self.guilds = [GUILD]  # those that the next session has
        self.home = GUILD  # where interactions come from
        self.faults = []  # the status of each next post to a channel
        self.attempts = 0  # at posting to a channel
        self.commands = {}  # by server; the global ones are under None
        self.application = {"bot_public": False, "privacy_policy_url": "https://example.org/privacy"}
        self.logins_left = 1000
        self.clock_ahead = timedelta(0)
        self.role = discord.Permissions(INVITE.value)  # the bot's, in every server
        self.channels = {}  # by id: what differs from an open text channel
        self.refusals = {}  # by method and path pattern: a status, a code and a message
        self.requests = []  # each one's method and path
        self._events = []
        self._pending = {}
        self._deferred = {}  # the flags of each
        self._followups = defaultdict(asyncio.Queue)  # by interaction
        self._nonces = {}
        self._ids = snowflakes()
        self._processes = []

    async def launch(self, database, *arguments, token=TOKEN, stdin=DEVNULL, command=(*ADJUTANT, "run"), **settings):
        env = os.environ | {"DISCORD_TOKEN": token, "ADJUTANT_API_URL": self.url, "ADJUTANT_DATABASE": str(database)}
        env |= {f"ADJUTANT_{name.upper()}": str(value) for name, value in settings.items()}
        streams = {"stdin": stdin, "stdout": PIPE, "stderr": STDOUT}
        process = await asyncio.create_subprocess_exec(*command, *arguments, env=env, start_new_session=True, **streams)
        self._processes.append(process)
        return process

    async def login(self):
        return await asyncio.wait_for(self.logins.get(), 60)

    def posted(self, channel=CHANNEL):
        return [m for m in self.messages.values() if m["channel_id"] == str(channel) and not m["flags"] & PRIVATE]

    async def slash(self, command, /, *, by=GM, channel=CHANNEL, **options):
        """The bot's first response."""
        root, _, leaf = command.partition(" ")
        given = [{"name": name.removesuffix("_"), "type": 3, "value": value} for name, value in options.items()]
        data = {
            "id": "1",
            "name": root,
            "type": 1,
            "options": [{"name": leaf, "type": 1, "options": given}] if leaf else given,
        }
        return await self.interact(2, data, by, channel)

    async def click(self, message, label, by):
        (button,) = (each for row in message["components"] for each in row["components"] if each["label"] == label)
        data = {"custom_id": button["custom_id"], "component_type": 2}
        return await self.interact(3, data, by, message["channel_id"], message=message)

    async def card_for(self, asking):
        """The answer itself, where the first response only acknowledges or says to wait."""
        first = await asking
        if first["type"] == 5 or first.get("content") == QUEUED:
            return await self._followups[first["token"]].get()
        return first

    async def again(self, interaction):
        """Send one that was recorded on the simulated server."""
        fresh = ("id", "token", "application_id", "type", "data", "channel")
        rest = {key: value for key, value in interaction.items() if key not in fresh}
        return await self.interact(interaction["type"], interaction["data"], GM, interaction["channel_id"], **rest)

    async def interact(self, type_, data, by, channel, **more):
        id_ = str(next(self._ids))
        reply = asyncio.get_running_loop().create_future()
        self._pending[id_] = (channel, reply)
        member = {"user": user(by), "roles": [], "joined_at": None, "flags": 0, "permissions": "0"}
        place = {"id": str(channel), "type": 0, "name": "campaign", "position": 0, "permission_overwrites": []}
        interaction = {"id": id_, "application_id": "100", "type": type_, "token": id_, "version": 1, "data": data}
        interaction |= {"guild_id": str(self.home), "channel": place, "member": member}
        interaction["attachment_size_limit"] = 10 * 2**20
        interaction["app_permissions"] = str(self.role.value)
        await self._dispatch("INTERACTION_CREATE", interaction | more)
        return await asyncio.wait_for(reply, 30)

    async def _dispatch(self, event, data):
        self._events.append({"op": 0, "t": event, "s": len(self._events) + 1, "d": data})
        # What a dropped connection misses is sent again when it resumes.
        with suppress(ConnectionError):
            await self.socket.send_json(self._events[-1])

    async def gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 45000}})
        async for frame in socket:
            if frame.type is not web.WSMsgType.TEXT:
                break
            message = frame.json()
            if message["op"] == 1:
                await socket.send_json({"op": 11})
                continue
            self.socket = socket
            self.transport = request.transport
            if message["op"] == 2:
                self._events = []
                ready = {
                    "user": BOT,
                    "guilds": [{"id": str(id_), "unavailable": True} for id_ in self.guilds],
                    "session_id": "s",
                }
                ready |= {"resume_gateway_url": self._gateway_url, "application": {"id": "100", "flags": 0}}
                await self._dispatch("READY", ready | {"shard": [0, 1]})
                for id_ in self.guilds:
                    await self._dispatch(
                        "GUILD_CREATE", {"id": str(id_), "name": "Club", "unavailable": False, "member_count": 9}
                    )
            elif message["op"] == 6:
                for event in self._events[message["d"]["seq"] :]:
                    await socket.send_json(event)
                await self._dispatch("RESUMED", {})
            self.logins.put_nowait(message)
        return socket

    @property
    def _gateway_url(self):
        return self.url.replace("http", "ws").replace("/api/v10", "/socket")

    def _message(self, channel, body, files=()):
        id_ = str(next(self._ids))
        blank = {"content": "", "embeds": [], "components": [], "flags": 0, "mentions": [], "mention_roles": []}
        shown = {key: body[key] for key in blank if body.get(key)}
        fixed = {"id": id_, "channel_id": str(channel), "author": BOT, "type": 0, "attachments": [], "pinned": False}
        self.messages[id_] = blank | shown | fixed | {"tts": False, "mention_everyone": False, "edited_timestamp": None}
        self.messages[id_]["uploaded"] = [data[:8].hex() for data in files]
        return self.messages[id_]

    async def rest(self, request):
        response = await self._rest(request)
        response.headers["Date"] = format_datetime(datetime.now(UTC) + self.clock_ahead, usegmt=True)
        return response

    async def _rest(self, request):
        path = request.match_info["path"]
        self.requests.append(f"{request.method} {path}")
        body = None
        files = []
        try:
            if request.content_type.startswith("multipart"):
                form = await request.post()
                body = json.loads(form["payload_json"])
                files = [form[k].file.read() for k in form if k != "payload_json"]
            elif request.can_read_body:
                body = await request.json()
        except (ConnectionError, ValueError):
            return answer({"message": "400: Bad Request", "code": 0}, 400)
        if found := re.fullmatch(r"interactions/(\d+)/\d+/callback", path):
            channel, reply = self._pending[found[1]]
            message = self._message(channel, body["data"], files) if body["type"] == 4 else {}
            if body["type"] == 5:
                self._deferred[found[1]] = body.get("data", {}).get("flags", 0)
            if not reply.done():
                reply.set_result((message or body) | {"token": found[1], "arrived": perf_counter()})
            return answer({"interaction": {"id": found[1], "response_message_id": message.get("id")}})
        if found := re.fullmatch(r"webhooks/100/(\d+)(/messages/@original)?", path):
            if found[2]:
                # An edit is as private as the defer that it finishes.
                body["flags"] = self._deferred.get(found[1], 0)
            message = self._message(self._pending[found[1]][0], body, files)
            if message["content"] != QUEUED:
                self._followups[found[1]].put_nowait(message)
            return answer(message)
        if request.headers.get("Authorization") != f"Bot {TOKEN}":
            return answer({"message": "401: Unauthorized", "code": 0}, 401)
        for pattern, refused in self.refusals.items():
            if re.fullmatch(pattern, f"{request.method} {path}"):
                return refusal(*refused)
        if found := re.fullmatch(r"applications/100/(?:guilds/(\d+)/)?commands", path):
            return self._commands(int(found[1]) if found[1] else None, body)
        if found := re.fullmatch(r"channels/(\d+)/messages", path):
            return self._post(found[1], body, files)
        if found := re.fullmatch(r"channels/\d+/messages/(\d+)", path):
            if request.method == "DELETE":
                del self.messages[found[1]]
                return web.Response(status=204)
            if found[1] not in self.messages:
                return refusal(404, 10008, "Unknown Message")
            self.messages[found[1]] |= {key: body[key] for key in ("embeds", "components") if key in body}
            return answer(self.messages[found[1]])
        return self._about(path)

    def _commands(self, guild, body):
        if body is not None:
            self.syncs += guild is None
            added = {"application_id": "100", "version": "1", "description": ""}
            self.commands[guild] = [added | as_stored(each) | {"id": str(next(self._ids))} for each in body]
        return answer(self.commands.get(guild, []))

    def _post(self, channel, body, files):
        self.attempts += 1
        if self.faults:
            status = self.faults.pop(0)
            code = 50013 if status == 403 else 0
            return answer({"message": "Fault", "code": code, "retry_after": 0.1, "global": False}, status)
        if not (body.get("enforce_nonce") and body["nonce"] in self._nonces):
            self._nonces[body["nonce"]] = self._message(channel, body, files)
        return answer(self._nonces[body["nonce"]])

    def _about(self, path):
        if path == "users/@me":
            return answer(BOT)
        if path == "oauth2/applications/@me":
            application = {"id": "100", "name": "Adjutant", "description": "", "icon": None, "verify_key": ""}
            return answer(application | {"bot_require_code_grant": False, "owner": user(GM)} | self.application)
        if path == "gateway/bot":
            limit = {"total": 1000, "remaining": self.logins_left, "reset_after": 0, "max_concurrency": 1}
            return answer({"url": self._gateway_url, "shards": 1, "session_start_limit": limit})
        if path == "users/@me/guilds":
            return answer([{"id": str(id_), "name": "Club"} for id_ in self.guilds])
        if found := re.fullmatch(r"guilds/(\d+)", path):
            everyone = {"id": found[1], "name": "@everyone", "permissions": "0"}
            own = {"id": str(BOT_ROLE), "name": "Adjutant", "permissions": str(self.role.value)}
            return answer({"id": found[1], "name": "Club", "owner_id": str(GM), "roles": [everyone, own]})
        if re.fullmatch(r"guilds/\d+/members/100", path):
            return answer({"user": BOT, "roles": [str(BOT_ROLE)], "joined_at": None, "flags": 0})
        if found := re.fullmatch(r"channels/(\d+)", path):
            channel = {"id": found[1], "guild_id": str(GUILD), "type": 0, "name": "campaign", "position": 0}
            return answer(channel | self.channels.get(int(found[1]), {}))
        return answer({"message": "404: Not Found", "code": 0}, 404)


@asynccontextmanager
async def stand_in():
    wire = Wire()
    app = web.Application(client_max_size=25 * 2**20)
    app.add_routes([web.get("/socket{slash:/?}", wire.gateway), web.route("*", "/api/v10/{path:.+}", wire.rest)])
    runner = web.AppRunner(app, shutdown_timeout=0.1, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    wire.url = f"http://127.0.0.1:{runner.addresses[0][1]}/api/v10"
    try:
        yield wire
    finally:
        for process in wire._processes:
            if process.returncode is None:
                process.kill()
            await process.communicate()
        await runner.cleanup()
