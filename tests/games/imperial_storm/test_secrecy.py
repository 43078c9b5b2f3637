"""Two wars that differ only in what Red has not seen give Red, a visitor and the channel the same output.

The output is every request that the bot makes of Discord, pictures included. The commands and their autocompletes are
read from the bot's own tree and the buttons from the channel, so one that is added later is covered too.
"""

import hashlib
import json
import random
import re
import secrets
from dataclasses import replace
from itertools import zip_longest

import discord
from discord import app_commands
from simcord.http import router
from simcord.results import to_discord_message

from bot import pictures
from bot.demo.player import Player
from bot.demo.server import controls, simulate
from rules.campaigns.corrections import plans
from rules.campaigns.history import Viewer
from rules.core.lifecycle import Start
from rules.core.model import Refused
from rules.games.imperial_storm import RULESET, intelligence, turns
from rules.games.imperial_storm.fleets import refs
from rules.games.imperial_storm.orders import buying, moves
from rules.games.imperial_storm.reports import StormReports, situation
from rules.games.imperial_storm.reports import map as starmap
from rules.games.registry import RULESETS
from rules.storage.journal import Journal
from tests.games.imperial_storm.game import Game, by_name
from tests.harness.corrections import on_disk
from tests.harness.table import GM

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
    as red
    /fleet buy item:Nebulon
    /fleet buy item:X-wing
    /fleet buy item:Probe
"""
# In both wars: Red's own orders, and what the GM does in public and to Red. Others' secrets come between the lines.
SHARED = """as red
/fleet organise force:Alpha name:Blue
/fleet move force:Blue to:Farwatch
as gm
/deadline extend by:1 hour
/gm adjust seat:Red what:funds value:+500 reason:A bonus
/gm adjust seat:Gold what:victory_points value:3 reason:A handicap
/campaign export
as red
/fleet buy item:Lancer
/fleet move force:Blue to:Brenna"""
# Undoing the extension drops nothing, but replays everyone's orders.
GM_UNDOES = "as gm\n/undo entry:7\npress Undo it\n/fleet hold force:Blue for:Red\n/undo\npress Undo it"
ENTRIES = (
    "6",
    "7",
    "9",
    "13",
    "15",
    "16",
    "17",
    "Red-1",
    "Red-6",
    "Red-9",
    "Blue-1",
    "Blue-9",
    "Gold-1",
    "GM-1",
    "GM-3",
)
READY = "as red\n/fleet submit\nas blue\n/fleet submit\nas gold\n/fleet submit"
# In both wars play halts in turn 2, and Red is elsewhere. Here Blue and Gold meet, and both withdraw.
QUIET = {
    "lobby": "",
    "orders": "as blue\n/fleet move force:Alpha to:Ghost Reef\nas gold\n/fleet move force:Alpha to:Ghost Reef",
    "second": "as gm\n/campaign set setting:turns value:30",
    "choices": "as blue\n/status\npress Withdraw",
    "results": "press Confirm withdrawal\nas gold\n/status\npress Withdraw\npress Confirm withdrawal",
}
# Here they never meet: each fights a neutral fleet, and the GM plays out two battles.
BUSY = {
    "lobby": "as blue\n/fleet buy item:ISD number:2\n/fleet buy item:Corvette at:Halcyr\n"
    "/fleet buy item:Probe number:3\n/fleet organise force:Beta name:Shadow\nas gold\n/fleet buy item:Lancer",
    "orders": "as blue\n/fleet move force:Shadow to:Ironpost\n/fleet probe to:Nethys\n/fleet probe to:Storinal\nas gm\n"
    "/gm adjust seat:Blue what:funds value:+900 reason:Salvage\n"
    "/gm adjust what:neutral fleet at Storinal value:0 reason:Gone",
    "second": "as blue\n/fleet buy item:Corvette\nas gm\n/campaign set setting:turns value:30\n"
    "as blue\n/undo\npress Undo it\n"
    "as gold\n/fleet move force:Alpha to:Upwell\n/fleet hold force:Alpha\nas gm\n/undo entry:{gold}\npress Undo it",
    "choices": "as blue\n/status\npress Fight\n/fleet tactics text:Ram them\nas gm\n/result winner:Blue",
    "results": "press Publish\nas gold\n/status\npress Fight\nas gm\n/result winner:Neutral\npress Publish\n"
    "/status\npress Correct the losses: Ironpost\nfill lost:Neutral Corvette 1\npress Publish correction",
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


def undrawn(*frames):
    return "".join(each.model_dump_json() for each in frames).encode()


def offered_on(stored):
    """Labels by id and value, from the simulator's own record: a `discord.Message` is slow to make."""
    shown = (control for row in stored.components for control in row["components"])
    live = (control for control in shown if "url" not in control and not control.get("disabled"))
    return {
        (control["custom_id"], option.get("value", "")): option["label"]
        for control in live
        for option in control.get("options", [control])
    }


class Watch:
    """What is sent to the channel, and in answer to the watchers, under a label for what brought it about."""

    def __init__(self, monkeypatch, looking_back=("orders", "halted"), only=None):
        self.looking_back = looking_back
        self.only = only
        self.heard, self.label, self.answering = {}, "", False
        dispatch = router.dispatch

        def listen(backend, method, path, *, json=None, files=None, **rest):
            self.hear(method, path, json, files or [])
            return dispatch(backend, method, path, json=json, files=files, **rest)

        monkeypatch.setattr(router, "dispatch", listen)
        # Pictures are compared by all that they are drawn from, which is stricter than by their pixels, and quicker.
        monkeypatch.setattr(pictures, "draw", undrawn)
        monkeypatch.setattr(pictures, "film", lambda frames: (undrawn(*frames), [undrawn(each) for each in frames]))
        # Both wars get the same dice secret, since its seal is posted.
        monkeypatch.setattr(secrets, "token_bytes", lambda size: bytes(32) if size == 32 else random.randbytes(size))

    def tries(self, label):
        """Whether to try the command, autocomplete or button of that label. What is sent next is put under it."""
        self.label = label
        return self.only is None or label in self.only

    def hear(self, method, path, body, files):
        if not isinstance(body, dict):
            return
        private = (body.get("data") or body).get("flags", 0) & 64 or body.get("type") in (7, 8, 9)
        # The edit that finishes a defer is as private as the defer was.
        if private and path.endswith("/callback"):
            self.private_tokens.add(path.split("/")[-2])
        elif path.endswith("/@original"):
            private = path.split("/")[-3] in self.private_tokens
        if private and not self.answering:
            return
        words = json.dumps({key: value for key, value in body.items() if key != "nonce"}, ensure_ascii=False)
        # The simulator's clock runs on in real time, and its ids are made from it.
        words = re.sub(r"<t:(\d+)", lambda at: f"<t:{int(at[1]) // 3600}", words)
        words = re.sub(r"(\d\d):\d\d\b", r"\1", words)
        words = re.sub(r"\d{17,}", lambda id_: self.names.get(id_[0], "id"), words)
        digests = [hashlib.sha256(file.fp.getvalue()).hexdigest() for file in files]
        self.heard.setdefault(self.label if self.answering else "channel", []).append((method, words, digests))

    async def play(self, folder, script, seed, moments, watchers):
        folder.mkdir()
        self.heard, self.names = {}, {}
        self.private_tokens = set()
        async with simulate(folder / "war.db") as server:
            self.names = {str(server.member(who).id): who for who in ("gm", "red", "blue", "gold", "visitor")}
            self.server, stage = server, Player(server)
            await server.keep_boards_current()
            steps = {
                "lobby": f"{OPENING}\n{script['lobby']}",
                "orders": f"as gm\n/campaign start\n{hidden_orders(seed)}\n{SHARED}\n{script['orders']}\n"
                f"{GM_UNDOES}\n{READY}\n"
                f"{script['second']}\n{hidden_orders(seed + 1) * (script is BUSY)}\nrestart",
                "halted": f"{READY}\n{script['choices']}",
                "resumed": f"skip 1 day\n{script['results']}\nas blue\n/fleet submit\nskip 1 day",
            }
            for moment, lines in steps.items():
                for line in lines.splitlines():
                    numbers = await self.numbers()
                    await stage.do(line.replace("{gold}", f"Gold-{numbers.get('Gold')}"))
                for who in watchers if moment in moments else ():
                    await self.sweep(moment, who)
            war = (await server.bot.campaigns.find(server.channel.id)).state
        assert (war.turn, war.halted) == (3, False)
        return self.heard, war

    async def numbers(self):
        campaign = await self.server.bot.campaigns.find(self.server.channel.id)
        return campaign.position.numbers if campaign else {}

    async def look_back(self, moment, who, player):
        """Every page of each ledger; entries that are public, Red's and others'; and an undo with its redo."""
        for whose in ("", "player:Red", "player:Blue"):
            self.label = f"{moment}: {who} pages of /history {whose}"
            page = (await player.do(f"/history {whose}")).response.message
            while older := [c for c in controls(page) if getattr(c, "label", "") == "Older ▶" and not c.disabled]:
                await self.server.member(who).click(page, custom_id=older[0].custom_id)
                page = self.now(page)
        for entry in ENTRIES:
            for command in ("history", "undo"):
                self.label = f"{moment}: {who} /{command} of an entry"
                await player.do(f"/{command} entry:{entry}")
        self.label = f"{moment}: {who} undo and redo"
        await player.do("/fleet move force:Blue to:Waymark")
        for _ in range(2):
            preview = (await player.do(f"/undo entry:Red-{(await self.numbers()).get('Red')}")).response.message
            if preview.components:
                await self.server.member(who).click(preview, label="Undo it")
        await player.do("/fleet hold force:Blue")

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
            tries = [needed, needed | known] + ([needed | {"for": "Blue"}] if "for" in options else [])
            for values in {repr(each): each for each in tries}.values():
                if self.tries(f"{moment}: {who} command /{name}"):
                    await actor.slash(server.channel, name, **values)
            for key in (key for key, p in options.items() if p.autocomplete):
                if self.tries(f"{moment}: {who} autocomplete /{name} {key}"):
                    others = {option: value for option, value in known.items() if option != key}
                    await actor.autocomplete(server.channel, name, key, "", **others)
        if moment in self.looking_back:
            await self.look_back(moment, who, player)
        await player.do("/status")
        for control, (message, label) in self.buttons(who).items():
            if not self.tries(f"{moment}: {who} button {label}"):
                continue
            if control not in offered_on(message):
                # An answer has taken its message's place.
                await player.do("/status")
                message, _ = self.buttons(who).get(control, (None, ""))
            if message:
                await self.press(actor, message, *control)
        self.answering = False
        campaign = await server.bot.campaigns.find(server.channel.id)
        assert campaign.seat_of(server.member("red").id) == "Red", "the sweep unseated Red: see UNSWEPT"

    def now(self, message):
        env = self.server.env
        return to_discord_message(env, env.backend.get_message(message.channel.id, message.id))

    async def press(self, actor, stored, id_, value):
        message = to_discord_message(self.server.env, stored)
        if value:
            await actor.select(message, [value], custom_id=id_)
        else:
            await actor.click(message, custom_id=id_)

    def buttons(self, who):
        """Each button and menu entry in the channel, with the newest message that has it and its label."""
        # A visitor who joined would be a visitor no longer.
        skipped = (*UNSWEPT, *(f"Join {team}" for team in ("Red", "Blue", "Gold") if who == "visitor"))
        viewer = self.server.member(who).id
        stored = self.server.env.backend.messages[self.server.channel.id]
        messages = [each for _, each in sorted(stored.items()) if each.components and each.visible_to(viewer)]
        return {
            control: (message, label)
            for message in messages
            for control, label in offered_on(message).items()
            if label not in skipped
        }

    @staticmethod
    def in_play(name):
        return not any(name == a.kind for rules in RULESETS.values() if rules is not RULESET for a in rules.all_actions)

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
    assert "Shadow" in by_name(busy.teams["Blue"].forces) and quiet.teams["Gold"].seen != busy.teams["Gold"].seen
    heard = {label: (first.get(label), second.get(label)) for label in first | second}
    return heard, {label: first_difference(*pair) for label, pair in heard.items() if pair[0] != pair[1]}


async def test_what_red_has_not_seen_changes_nothing_that_red_or_the_channel_is_sent(
    tmp_path, monkeypatch, errors, request
):
    moments, long = ["lobby", "orders", "halted", "resumed"], request.config.getoption("campaigns")
    watch = Watch(monkeypatch, moments) if long else Watch(monkeypatch)
    for seed in range(1 + (long or 0) // 100):
        (folder := tmp_path / str(seed)).mkdir()
        watchers = ["red", "visitor"] if long else ["red"]
        heard, leaks = await differences(watch, folder, seed, moments, watchers)
        assert not leaks, "\n".join(map(str, list(leaks.items())[:4]))
        assert heard["halted: red command /map"][0][-1][2], "the picture was not compared"
        assert len(heard["resumed: red command /campaign chronicle"][0][1][2]) == 2, "the chronicle was not compared"
        assert [words.count("Undone") for _, words, _ in heard["orders: red undo and redo"][0][:5]] == [0, 0, 1, 1, 2]
        ledger = str(heard["orders: red pages of /history player:Red"][0])
        assert "A bonus" in ledger and "gm for Red (undone)" in ledger
        assert {
            "channel",
            "orders: red command /campaign export",
            "halted: red command /deadline show",
            "halted: red autocomplete /gm adjust what",
            "halted: red autocomplete /undo entry",
            "orders: red button Move",
            "orders: red button Strike",
            "orders: red button Probe",
            "orders: red button Review my orders",
            "halted: red button Read my report",
            "lobby: red autocomplete /fleet buy at",
        } <= set(heard)


async def test_the_property_fails_for_each_kind_of_planted_leak(tmp_path, monkeypatch, errors):
    planted = {
        "channel",
        "orders: red pages of /history player:Blue",
        "orders: red /history of an entry",
        "orders: red /undo of an entry",
        "orders: red command /map",
        "orders: red command /fleet buy",
        "orders: red autocomplete /fleet move force",
        "orders: red button Read my report",
    }
    honest = "orders: red command /roster"
    real = {}
    watch = Watch(monkeypatch, only={*planted, honest})
    own = refs.own
    view, card, announce, buy = intelligence.view, starmap.card, turns.announce, buying.Buy.give

    def spying_view(war, seat, gm):
        real["war"] = war
        return view(war, seat, gm)

    def one_counter_too_many(known, seat):
        shown = card(known, seat)
        if seat:
            shown.picture.data = card(real["war"], seat).picture.data
        return shown

    def anyones_team(known, seat):
        return real["war"].teams["Blue"] if watch.answering and "autocomplete" in watch.label else own(known, seat)

    def naming_the_place(war, title, lines, ctx):
        return announce(war, title, [*lines, *war.contacts], ctx)

    def telling_refusal(self, known, team, ctx):
        if self.at in by_name(real["war"].teams["Blue"].ships):
            raise Refused("That ship is not yours.")
        buy(self, known, team, ctx)

    def chatty_report(known, seat):
        return situation.overview(real["war"])

    def everyones_ledger(self, state):
        return state

    monkeypatch.setattr(Viewer, "view", everyones_ledger)
    monkeypatch.setattr(Journal, "visible", lambda self, user: list(range(self.length)))
    monkeypatch.setattr(intelligence, "view", spying_view)
    monkeypatch.setattr(StormReports, "map", staticmethod(one_counter_too_many))
    monkeypatch.setattr(refs, "own", anyones_team)
    monkeypatch.setattr(turns, "announce", naming_the_place)
    monkeypatch.setattr(buying.Buy, "give", telling_refusal)
    monkeypatch.setattr(situation, "report", chatty_report)
    heard, leaks = await differences(watch, tmp_path, 0, ["orders"], ["red"])
    assert planted <= set(leaks)
    assert heard[honest][0] and honest not in leaks


def contact_as_red_hears_it(reserve, blue_at_first, gold_goes_to):
    """Red fights Blue's VSD at Storinal. What else Blue owns, what it first sealed and Gold's doings are hidden."""
    game, heard = Game("VSD, X-wing, Corvette, Probe", "Storinal: VSD, Corvette", "Lancer", start=False), []

    def listen():
        known = game.view("Red")
        heard.extend(
            [RULESET.reports.status(known, "Red"), *(RULESET.reports.roster(known, seat) for seat in known.seats)]
        )
        heard.extend([prompt.shown(game.state) for prompt in game.prompts if prompt.known_to("Red", False)])
        # The ids, decisions, timers and ledger lines of the view itself, whether or not a card shows them yet.
        heard.append((known.model_dump(), known.texts.shared, known.texts.added))
        heard.extend(game.do("Red", situation.Report).notices)

    for item in reserve:
        game.do("Blue", buying.Buy, item=item, at="Bluehome")
    game.do(GM, Start)
    game.move("Red", "Storinal")
    if gold_goes_to:
        game.move("Gold", gold_goes_to)
    game.turn(2)
    for step in (
        lambda: game.press("Blue", blue_at_first),
        lambda: game.press("Red", "Withdraw"),
        lambda: game.press("Blue", "Fight") if blue_at_first != "Fight" else None,
        lambda: game.press("Red", "Fight"),
        lambda: game.fight("Red", lost="Blue Corvette 1", survivors="Red X-wing 1: 5"),
    ):
        step()
        listen()
    assert (game.state.turn, game.squadrons("Red")["X-wing 1"].craft) == (3, 5)
    return heard + [notice for notice in game.notices if notice.reaches("Red", False)]


def test_a_team_in_contact_learns_of_the_force_before_it_and_nothing_else():
    plain = contact_as_red_hears_it([], "Fight", None)
    assert plain == contact_as_red_hears_it(["ISD", "X-wing", "Corvette", "Probe"], "Withdraw", "Side")
    assert "Victory Star Destroyer" in str(plain)


async def undo_as_red_sees_it(folder, *, seed, blue_goes_to):
    """Red has ordered Alpha on to Storinal. Blue is ready, and in one war is coming the other way, so a die is due."""
    game = Game("VSD, X-wing, Probe", "Storinal: VSD", seed=seed)
    game.move("Red", "Storinal")
    game.turn()
    game.do("Red", buying.Buy, item="Corvette")
    game.move("Blue", blue_goes_to)
    game.do("Blue", turns.Submit)
    game.move("Red", "Far")
    game.do("Red", moves.Launch, to="Rim")
    folder.mkdir()
    shown = {}
    async with on_disk(game, folder) as (campaigns, campaign, _):
        journal = await campaigns.journal(campaign)
        for label in (*map(str, range(1, 9)), *(f"{seat}-{n}" for seat in ("Red", "Blue") for n in range(1, 8))):
            try:
                plan = await plans.plan(journal, game.key("Red"), label, None)
                shown[label] = (plan.preview, plan.waiting, plan.audience)
            except Refused as refusal:
                shown[label] = str(refusal)
    return shown


async def test_undo_shows_red_nothing_of_blues_orders_or_of_a_coming_die(tmp_path, monkeypatch):
    async def both(name):
        head_on = await undo_as_red_sees_it(tmp_path / f"{name} 1", seed=1, blue_goes_to="Near")
        return head_on, await undo_as_red_sees_it(tmp_path / f"{name} 2", seed=2, blue_goes_to="Side")

    def telling_facts(known, other):
        """A planted leak: what Red's order would run into."""
        for fact in real_facts(known, other):
            yield (
                replace(fact, value=f"{fact.value}, meeting {whole['Blue']}") if "move to" in str(fact.value) else fact
            )

    def spying_view(war, seat, gm):
        whole["Blue"] = [force.to for force in war.teams["Blue"].forces.values()]
        return real_view(war, seat, gm)

    first, second = await both("honest")
    assert first == second and sum(isinstance(each, tuple) for each in first.values()) == 3
    whole, real_facts, real_view = {}, RULESET.facts, intelligence.view
    monkeypatch.setattr(intelligence, "view", spying_view)
    monkeypatch.setattr(type(RULESET), "facts_unlike", staticmethod(telling_facts))
    first, second = await both("leaking")
    assert first != second
