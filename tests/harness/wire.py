"""A loopback stand-in for Discord's REST API and gateway, for running the real `adjutant run` process."""

import asyncio
import json
import os
import re
from asyncio.subprocess import DEVNULL, PIPE, STDOUT
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime

import discord
from aiohttp import web

from tests.harness.process import ADJUTANT

TOKEN = "stand.in.token"
GUILD = 300
CHANNEL = 400
GM = 200
BOT = {"id": "100", "username": "Adjutant", "discriminator": "0", "avatar": None, "bot": True}
PRIVATE = 64


def user(id_):
    return {"id": str(id_), "username": f"member {id_}", "discriminator": "0", "avatar": None}


def answer(body, status=200):
    # discord.py wants exactly this content type, and takes a 429 with no Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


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
        self.faults = []  # the status of each next post to a channel
        self.attempts = 0  # at posting to a channel
        self._events = []
        self._pending = {}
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
        return await self._interact(2, data, by, channel)

    async def click(self, message, label, by):
        (button,) = (each for row in message["components"] for each in row["components"] if each["label"] == label)
        data = {"custom_id": button["custom_id"], "component_type": 2}
        return await self._interact(3, data, by, message["channel_id"], message=message)

    async def _interact(self, type_, data, by, channel, **more):
        id_ = str(next(self._ids))
        reply = asyncio.get_running_loop().create_future()
        self._pending[id_] = (channel, reply)
        member = {"user": user(by), "roles": [], "joined_at": None, "flags": 0, "permissions": "0"}
        place = {"id": str(channel), "type": 0, "name": "campaign", "position": 0, "permission_overwrites": []}
        interaction = {"id": id_, "application_id": "100", "type": type_, "token": id_, "version": 1, "data": data}
        interaction |= {"guild_id": str(GUILD), "channel": place, "member": member, "attachment_size_limit": 10 * 2**20}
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
        path = request.match_info["path"]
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
            if not reply.done():
                reply.set_result(message or body)
            return answer({"interaction": {"id": found[1], "response_message_id": message.get("id")}})
        if found := re.fullmatch(r"webhooks/100/(\d+)", path):
            return answer(self._message(self._pending[found[1]][0], body, files))
        if request.headers.get("Authorization") != f"Bot {TOKEN}":
            return answer({"message": "401: Unauthorized", "code": 0}, 401)
        if found := re.fullmatch(r"channels/(\d+)/messages", path):
            return self._post(found[1], body, files)
        if found := re.fullmatch(r"channels/\d+/messages/(\d+)", path):
            self.messages[found[1]]["components"] = body["components"]
            return answer(self.messages[found[1]])
        return self._about(path, body)

    def _post(self, channel, body, files):
        self.attempts += 1
        if self.faults:
            status = self.faults.pop(0)
            code = 50013 if status == 403 else 0
            return answer({"message": "Fault", "code": code, "retry_after": 0.1, "global": False}, status)
        if not (body.get("enforce_nonce") and body["nonce"] in self._nonces):
            self._nonces[body["nonce"]] = self._message(channel, body, files)
        return answer(self._nonces[body["nonce"]])

    def _about(self, path, body):
        if path == "users/@me":
            return answer(BOT)
        if path == "oauth2/applications/@me":
            application = {"id": "100", "name": "Adjutant", "description": "", "icon": None, "verify_key": ""}
            return answer(application | {"bot_public": True, "bot_require_code_grant": False, "owner": user(GM)})
        if path == "gateway/bot":
            limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
            return answer({"url": self._gateway_url, "shards": 1, "session_start_limit": limit})
        if path == "applications/100/commands":
            self.syncs += 1
            return answer([each | {"id": str(id_), "application_id": "100"} for id_, each in enumerate(body, 1)])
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
