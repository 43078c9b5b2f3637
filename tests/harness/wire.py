"""A loopback stand-in for Discord's REST API and gateway, for running the real `adjutant run` process."""

import asyncio
import json
from contextlib import asynccontextmanager

from aiohttp import web

TOKEN = "stand.in.token"
BOT = {"id": "100", "username": "Adjutant", "discriminator": "0", "avatar": None, "bot": True}
USER = {"id": "200", "username": "gm", "discriminator": "0", "avatar": None}


def answer(body, status=200):
    # discord.py wants exactly this content type, with no charset.
    return web.Response(body=json.dumps(body).encode(), status=status, headers={"Content-Type": "application/json"})


class Wire:
    def __init__(self):
        self.url = ""
        self.socket = None
        self.syncs = 0
        self.logins = asyncio.Queue()  # each IDENTIFY or RESUME
        self.replies = asyncio.Queue()
        self.sequence = 0

    async def dispatch(self, event, data):
        self.sequence += 1
        await self.socket.send_json({"op": 0, "t": event, "s": self.sequence, "d": data})

    async def slash(self, group, name, /, **options):
        leaf = {"name": name, "type": 1, "options": [{"name": k, "type": 3, "value": v} for k, v in options.items()]}
        member = {"user": USER, "roles": [], "joined_at": None, "flags": 0, "permissions": "0"}
        channel = {"id": "400", "type": 0, "name": "campaign", "position": 0, "permission_overwrites": []}
        interaction = {"id": str(1000 + self.sequence), "application_id": "100", "type": 2, "token": "t", "version": 1}
        interaction |= {"guild_id": "300", "channel": channel, "member": member, "attachment_size_limit": 10 * 2**20}
        data = {"id": "1", "name": group, "type": 1, "options": [leaf]}
        await self.dispatch("INTERACTION_CREATE", interaction | {"data": data})
        return await asyncio.wait_for(self.replies.get(), 20)

    async def gateway(self, request):
        self.socket = socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 45000}})
        async for frame in socket:
            message = frame.json()
            if message["op"] == 1:
                await socket.send_json({"op": 11})
            elif message["op"] == 2:
                ready = {"user": BOT, "guilds": [], "session_id": "s", "shard": [0, 1]}
                ready |= {"resume_gateway_url": self.gateway_url, "application": {"id": "100", "flags": 0}}
                await self.dispatch("READY", ready)
                self.logins.put_nowait(message)
            elif message["op"] == 6:
                await self.dispatch("RESUMED", {})
                self.logins.put_nowait(message)
        return socket

    @property
    def gateway_url(self):
        return self.url.replace("http", "ws").replace("/api/v10", "/socket")

    async def rest(self, request):
        path = request.match_info["path"]
        if path.endswith("/callback"):
            self.replies.put_nowait(await request.json())
            return answer({"interaction": {"id": path.split("/")[1], "response_message_id": "500"}})
        if request.headers.get("Authorization") != f"Bot {TOKEN}":
            return answer({"message": "401: Unauthorized", "code": 0}, 401)
        if path == "users/@me":
            return answer(BOT)
        if path == "oauth2/applications/@me":
            application = {"id": "100", "name": "Adjutant", "description": "", "icon": None, "verify_key": ""}
            return answer(application | {"bot_public": True, "bot_require_code_grant": False, "owner": USER})
        if path == "gateway/bot":
            limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
            return answer({"url": self.gateway_url, "shards": 1, "session_start_limit": limit})
        if path == "applications/100/commands":
            self.syncs += 1
            commands = enumerate(await request.json(), 1)
            return answer([each | {"id": str(id_), "application_id": "100"} for id_, each in commands])
        return answer({"message": "404: Not Found", "code": 0}, 404)


@asynccontextmanager
async def stand_in():
    wire, app = Wire(), web.Application()
    app.add_routes([web.get("/socket{slash:/?}", wire.gateway), web.route("*", "/api/v10/{path:.+}", wire.rest)])
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    wire.url = f"http://127.0.0.1:{runner.addresses[0][1]}/api/v10"
    try:
        yield wire
    finally:
        await runner.cleanup()
