"""Two wars that differ only in what Red has not seen give Red, a visitor and the channel the same output.

The output is every request that the bot makes of Discord, pictures included. The commands and their autocompletes are
read from the bot's own tree and the buttons from the channel, so one that is added later is covered too.
"""

import hashlib
import json
import random
import re
import secrets
from itertools import zip_longest

import discord
from discord import app_commands
from simcord.http import router

from bot.demo.player import Player
from bot.demo.server import controls, simulate
from rules.campaigns.registry import RULESETS
from rules.core.model import Refused
from rules.imperial_storm import RULESET, bridge, buying, cards, intelligence, starmap, turns

# Red asks after things that exist in only one of the two wars.
TYPED = {"force": "Shadow", "to": "Ghost Reef", "item": "Corvette", "player": "Blue", "winner": "Blue", "at": "ISD 2"}
TYPED |= {"battle": "Ghost Reef", "role": "admiral", "text": "Attack", "ruleset": "imperial-storm"}
# These would move the game on, unseat Red, or roll dice.
UNSWEPT = ("fleet submit", "campaign leave", "roll", "Ready", "Erase my name and id")
OPENING = """
    /campaign create ruleset:imperial-storm name:Fog
    /campaign set setting:teams value:3
    /gm seat name:Red member:red
    /gm seat name:Blue member:blue
    /gm seat name:Gold member:gold
"""
READY = "as red\n/fleet submit\nas blue\n/fleet submit\nas gold\n/fleet submit"
# In both wars play halts in turn 2, and Red is elsewhere. Here Blue and Gold meet, and both withdraw.
QUIET = {
    "lobby": "",
    "orders": "as blue\n/fleet move force:Alpha to:Ghost Reef\nas gold\n/fleet move force:Alpha to:Ghost Reef",
    "second": "",
    "choices": "as blue\n/status\npress Withdraw",
    "results": "press Confirm withdrawal\nas gold\n/status\npress Withdraw\npress Confirm withdrawal",
}
# Here they never meet: each fights a neutral fleet, and the GM plays out two battles.
BUSY = {
    "lobby": "as blue\n/fleet buy item:ISD number:2\n/fleet buy item:Corvette at:Halcyr\n"
    "/fleet buy item:Probe number:3\n/fleet organise force:Beta name:Shadow\nas gold\n/fleet buy item:Lancer",
    "orders": "as blue\n/fleet move force:Shadow to:Ironpost\n/fleet probe to:Nethys",
    "second": "as gold\n/fleet move force:Alpha to:Upwell",
    "choices": "as blue\n/status\npress Fight\n/fleet tactics text:Ram them\nas gm\n/result winner:Blue",
    "results": "press Publish\nas gold\n/status\npress Fight\nas gm\n/result winner:Neutral\npress Publish",
}


def hidden_orders(seed):
    """Secret business that brings nobody into contact, and some that is refused."""
    rng = random.Random(seed)
    lines = []
    for _ in range(rng.randint(4, 9)):
        item = rng.choice(["Corvette", "Carrier", "X-wing", "Probe", "Nonsense"])
        order = rng.choice([f"buy item:{item}", f"buy item:{item}", "orders", "probe to:Storinal", "role role:admiral"])
        lines += [f"as {rng.choice(['blue', 'gold'])}", f"/fleet {order}"]
    return "\n".join(lines)


class Watch:
    """What is sent to the channel, and in answer to the watchers, under a label for what brought it about."""

    def __init__(self, monkeypatch):
        self.heard, self.label, self.answering = {}, "", False
        dispatch = router.dispatch

        def listen(backend, method, path, *, json=None, files=None, **rest):
            self.hear(method, path, json, files or [])
            return dispatch(backend, method, path, json=json, files=files, **rest)

        monkeypatch.setattr(router, "dispatch", listen)
        # Both wars get the same dice secret, since its seal is posted.
        monkeypatch.setattr(secrets, "token_bytes", lambda size: bytes(32) if size == 32 else random.randbytes(size))

    def hear(self, method, path, body, files):
        if not isinstance(body, dict):
            return
        private = (body.get("data") or body).get("flags", 0) & 64 or body.get("type") in (7, 8, 9)
        if private and not self.answering:
            return
        words = json.dumps({key: value for key, value in body.items() if key != "nonce"}, ensure_ascii=False)
        # The simulator's clock runs on in real time, and its ids are made from it.
        words = re.sub(r"<t:(\d+)", lambda at: f"<t:{int(at[1]) // 3600}", words)
        words = re.sub(r"\d{17,}", lambda id_: self.names.get(id_[0], "id"), words)
        pictures = [hashlib.sha256(file.fp.getvalue()).hexdigest() for file in files]
        self.heard.setdefault(self.label if self.answering else "channel", []).append((method, words, pictures))

    async def play(self, folder, script, seed, moments, watchers):
        folder.mkdir()
        self.heard, self.names = {}, {}
        async with simulate(folder / "war.db") as server:
            self.names = {str(server.member(who).id): who for who in ("gm", "red", "blue", "gold", "visitor")}
            self.server, stage = server, Player(server)
            steps = {
                "lobby": f"{OPENING}\n{script['lobby']}",
                "orders": f"as gm\n/campaign start\n{hidden_orders(seed)}\n{script['orders']}\n{READY}\n"
                f"{script['second']}\n{hidden_orders(seed + 1) * (script is BUSY)}\nrestart",
                "halted": f"{READY}\n{script['choices']}",
                "resumed": f"skip 1 day\n{script['results']}\nas blue\n/fleet submit\nskip 1 day",
            }
            for moment, lines in steps.items():
                for line in lines.splitlines():
                    await stage.do(line)
                for who in watchers if moment in moments else ():
                    await self.sweep(moment, who)
            war = (await server.bot.campaigns.find(server.channel.id)).state
        assert (war.turn, war.halted) == (3, False)
        return self.heard, war

    async def sweep(self, moment, who):
        server, self.answering = self.server, True
        actor, player = server.member(who), Player(server, who)
        for command in server.bot.tree.walk_commands():
            name = command.qualified_name
            if not isinstance(command, app_commands.Command) or name in UNSWEPT or not self.in_play(name):
                continue
            options = {p.display_name: p for p in command.parameters}
            needed = {key: self.value(p) for key, p in options.items() if p.required}
            known = {key: TYPED[key] for key in options if key in TYPED}
            tries = [needed, needed | known] + [needed | {"for": "Blue"}] * ("for" in options)
            for values in {repr(each): each for each in tries}.values():
                self.label = f"{moment}: {who} command /{name}"
                await actor.slash(server.channel, name, **values)
            for key in (key for key, p in options.items() if p.autocomplete):
                self.label = f"{moment}: {who} autocomplete /{name} {key}"
                await actor.autocomplete(server.channel, name, key, "", **{k: v for k, v in known.items() if k != key})
        await player.do("/status")
        for id_, (_, label) in self.buttons(who).items():
            self.label = f"{moment}: {who} button {label}"
            if not (found := self.buttons(who).get(id_)):
                # An answer has taken its message's place.
                await player.do("/status")
                found = self.buttons(who).get(id_)
            if found:
                await actor.click(found[0], custom_id=id_)
        self.answering = False
        campaign = await server.bot.campaigns.find(server.channel.id)
        assert campaign.seat_of(server.member("red").id) == "Red", "the sweep unseated Red: see UNSWEPT"

    def buttons(self, who):
        shown = ((m, c) for m in self.server.history(who) for c in controls(m))
        return {c.custom_id: (m, c.label) for m, c in shown if c.label not in UNSWEPT and not c.disabled}

    @staticmethod
    def in_play(name):
        return not any(name == a.kind for rules in RULESETS.values() if rules is not RULESET for a in rules.actions)

    def value(self, parameter):
        kinds = discord.AppCommandOptionType
        others = {kinds.attachment: ("plan.skm", b"plan"), kinds.integer: 1, kinds.user: self.server.member("blue")}
        text = TYPED.get(parameter.display_name, parameter.choices[0].value if parameter.choices else "Shadow")
        return others.get(parameter.type, True if parameter.type is kinds.boolean else text)


def first_difference(first, second):
    one, other = next(map(str, pair) for pair in zip_longest(first or (), second or ()) if pair[0] != pair[1])
    at = max(0, next(i for i, pair in enumerate(zip_longest(one, other)) if pair[0] != pair[1]) - 100)
    return one[at : at + 300], other[at : at + 300]


async def differences(watch, folder, seed, moments, watchers):
    first, quiet = await watch.play(folder / "quiet", QUIET, 4 * seed, moments, watchers)
    second, busy = await watch.play(folder / "busy", BUSY, 4 * seed + 2, moments, watchers)
    assert "Shadow" in busy.teams["Blue"].forces and quiet.teams["Gold"].seen != busy.teams["Gold"].seen
    heard = {label: (first.get(label), second.get(label)) for label in first | second}
    return heard, {label: first_difference(*pair) for label, pair in heard.items() if pair[0] != pair[1]}


async def test_what_red_has_not_seen_changes_nothing_that_red_or_the_channel_is_sent(
    tmp_path, monkeypatch, errors, request
):
    watch, long = Watch(monkeypatch), request.config.getoption("campaigns")
    for seed in range(1 + (long or 0) // 100):
        (folder := tmp_path / str(seed)).mkdir()
        watchers = ["red", "visitor"] if long else ["red"]
        heard, leaks = await differences(watch, folder, seed, ["lobby", "orders", "halted", "resumed"], watchers)
        assert not leaks, "\n".join(map(str, leaks.items()))
        assert heard["halted: red command /map"][0][-1][2], "the picture was not compared"
        assert {
            "channel",
            "orders: red button Move",
            "halted: red button Read my report",
            "lobby: red autocomplete /fleet buy at",
        } <= set(heard)


async def test_the_property_fails_for_each_kind_of_planted_leak(tmp_path, monkeypatch, errors):
    real = {}
    view, picture, call, buy = intelligence.view, starmap.picture, turns.call, buying.Buy.give

    def spying_view(war, seat, gm):
        real["war"] = war
        return view(war, seat, gm)

    def one_counter_too_many(known, seat):
        honest = picture(known, seat)
        return honest.model_copy(update={"data": picture(real["war"], seat).data}) if seat else honest

    def anyones_team(known, seat):
        return real["war"].teams["Blue"]

    def naming_the_place(war, title, lines, ctx):
        call(war, title, [*lines, *war.contacts], ctx)

    def telling_refusal(self, known, team, ctx):
        if self.at in real["war"].teams["Blue"].ships:
            raise Refused("That ship is not yours.")
        buy(self, known, team, ctx)

    def chatty_report(known, seat):
        return cards.overview(real["war"])

    monkeypatch.setattr(intelligence, "view", spying_view)
    monkeypatch.setattr(starmap, "picture", one_counter_too_many)
    monkeypatch.setattr(bridge, "own", anyones_team)
    monkeypatch.setattr(turns, "call", naming_the_place)
    monkeypatch.setattr(buying.Buy, "give", telling_refusal)
    monkeypatch.setattr(cards, "report", chatty_report)
    _, leaks = await differences(Watch(monkeypatch), tmp_path, 0, ["orders"], ["red"])
    assert {
        "channel",
        "orders: red command /map",
        "orders: red command /fleet buy",
        "orders: red autocomplete /fleet move force",
        "orders: red button Read my report",
    } <= set(leaks)
    assert "orders: red command /roster" not in leaks
