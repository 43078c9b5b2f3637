"""What a campaign shows and does, as plain data in the words that players see.

The recorder and the tests share this, and it is their only contact with the program: when the code moves, port this
file, and leave the recordings as they are.
"""

import re
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import Literal, get_args, get_origin

from rules.campaigns import buttons, history, status, transfer
from rules.campaigns.callers import Caller
from rules.campaigns.corrections import undo
from rules.campaigns.service import Campaigns
from rules.campaigns.story import chronicle
from rules.core.action import Query, field_type, options
from rules.core.engine import CORE_ACTIONS
from rules.core.model import Refused
from rules.core.prompt import DICE
from rules.core.ref import Choice
from rules.core.undo.requests import UndoRequest
from rules.core.words.names import handle
from rules.core.words.text import BOLD, MARK
from rules.storage import archive
from rules.storage.verify import verify

OUTSIDER = 999_999
PASTED = {
    "necromunda": "Boss, Leader, 400; Krag, Champion, 300; Zed, Ganger, 200",
    "planetary-empires": "Lord, 200, HQ; Line, 310, Troops; Tank, 400, Elites, vehicle; Guard, 600, Elites",
}
# Every export and import draws a new secret.
# What the core has added to every game since format 1.
NEWER_LINES = ("The GM can give more time", "Nobody plays")
NEWER_PROMPTS = ("cards", "date")
DUE = re.compile(r" (Due [-0-9: ]+|Was due [-0-9: ]+|The clock is paused)\.$")
SEAL = re.compile(r"\b[0-9a-f]{64}\b")


@asynccontextmanager
async def opened(path):
    service = Campaigns(path)
    await service.db.open()
    try:
        await service.db.rows("PRAGMA synchronous=OFF")
        yield service
    finally:
        await service.db.close()


async def load(service, id_):
    return Played(service, await service.get(id_))


async def import_(service, data, channel, now):
    played = await transfer.import_(service, Caller(OUTSIDER - 1, "Importer", 1, channel, now), data)
    return Played(service, played.campaign)


def verified(data):
    verdict = verify(archive.read(data))
    seals = [[entry.label, f"{entry.at:%Y-%m-%d}", seal] for entry, seal in verdict.seals]
    return {"seals": seals, "checked": verdict.checked, "table": verdict.table, "faults": verdict.faults}


def headings(page):
    """A page of history without the few changes that it picks out under each entry."""
    return [line for line in page if not line.startswith("↳")]


def undated(notice):
    """Which line of a status carries a date is a matter of layout. Each prompt's date is compared by itself."""
    return notice | {"words": [DUE.sub("", line) for line in notice["words"]]}


class Played:
    """One stored campaign. Members go by their account's id, and buttons by their labels."""

    def __init__(self, service, campaign):
        self.service = service
        self.campaign = campaign
        self.id = campaign.id

    @property
    def ended(self):
        return self.campaign.state.phase == "ended"

    @property
    def in_lobby(self):
        return self.campaign.state.phase == "lobby"

    @property
    def paused(self):
        return self.campaign.state.paused_at is not None

    @property
    def gm(self):
        return self.campaign.members[self.campaign.state.gm].user

    @property
    def wake(self):
        return self.campaign.position.wake

    @property
    def seats(self):
        return list(self.campaign.state.playing)

    def players(self, seat):
        return [self.campaign.members[key].user for key in self.campaign.state.seats[seat].members]

    def caller(self, user, now):
        key = self.campaign.key_of(user)
        name = self.campaign.members[key].name if key else f"Visitor {user}"
        return Caller(user, name, self.campaign.guild, self.campaign.channel, now)

    def text(self, marked):
        def unmark(mark):
            if mark[1] == "t":
                return f"{datetime.fromtimestamp(int(mark[2]), UTC):%Y-%m-%d %H:%M}"
            if mark[1] == "m":
                return f"@{self.campaign.members[int(mark[2])].name}"
            return mark[2]

        return SEAL.sub("(seal)", MARK.sub(unmark, marked).replace(BOLD, ""))

    def words(self, card):
        lines = [card.title, *card.lines]
        for section in card.sections:
            if section.lines:
                lines += [section.title, *section.lines]
        if card.picture:
            lines.append(f"Picture: {card.picture.alt}")
        if card.file:
            lines.append(f"File: {card.file.name}")
        return self.text("\n".join(lines)).split("\n")

    def notice(self, notice):
        audience = notice.audience
        return {
            "to": "everyone" if audience.everyone else list(audience.seats) or "the GM",
            "words": [line for line in self.words(notice.card) if not line.startswith(NEWER_LINES)],
        }

    def facts(self):
        rules = self.campaign.rules
        return [[fact.seat, fact.what, fact.value] for fact in rules.facts(self.campaign.state)]

    def _prompts(self):
        every = self.campaign.position.prompts_with(self.campaign.state.seats)
        # Format 1 listed the seats' own menus among the rest.
        return sorted((prompt for prompt in every if prompt.name not in NEWER_PROMPTS), key=lambda each: each.order)

    def prompts(self):
        state = self.campaign.state
        return [
            {
                "seats": list(prompt.seats),
                "gm": prompt.gm,
                "optional": prompt.optional,
                "secret": prompt.secret,
                "line": self.text(prompt.line(state)),
                "buttons": [answer.label for answer in prompt.offered(state)],
            }
            for prompt in self._prompts()
        ]

    def shows(self):
        """Everything about the present that anyone can ask to see."""
        campaign = self.campaign
        rules = campaign.rules
        public = campaign.view(OUTSIDER)
        standings = rules.reports.standings(public)
        everyone = {member.user: member.name for member in campaign.members.values() if member.user}
        everyone[OUTSIDER] = "an outsider"
        rosters = {}
        maps = {"an outsider": self.words(rules.reports.map(public, None))}
        for seat in campaign.state.seats:
            rosters[f"{seat}, to an outsider"] = self.words(rules.reports.roster(public, seat))
            if rules.keeps_secrets:
                own = rules.view(campaign.state, seat, False)
                rosters[f"{seat}, to itself"] = self.words(rules.reports.roster(own, seat))
                maps[seat] = self.words(rules.reports.map(own, seat))
        if rules.keeps_secrets:
            maps["the GM"] = self.words(rules.reports.map(rules.view(campaign.state, None, True), None))
        return {
            "facts": self.facts(),
            "standings": self.words(standings.card),
            "rows": [list(row) for row in (standings.columns, *standings.rows)],
            "rosters": rosters,
            "maps": maps,
            "status": {name: undated(self.notice(status.status(campaign, user))) for user, name in everyone.items()},
            "prompts": self.prompts(),
            "wakes": self.wake and self.wake.astimezone(UTC).isoformat(),
        }

    def posts(self):
        """The outbox: what is still to be sent, and the messages that still have buttons."""
        posts = self.campaign.posts
        return {
            "unsent": [self.notice(post.notice) for post in posts if not post.message],
            "sent": [post.message for post in posts if post.message],
        }

    def members(self):
        return [[each.user, each.name, each.reminders, each.away_until] for each in self.campaign.members.values()]

    async def labels(self, user):
        """The numbers of the entries that a member may know of."""
        journal = await self.service.journal(self.campaign)
        return [journal.lines[index].label for index in journal.visible(user)]

    async def entries(self, user, labels):
        """/history entry, for each label. Its first line is its title."""
        journal = await self.service.journal(self.campaign)
        found = {}
        for label in labels:
            index = history.find(journal, user, label)
            card = await history.whole(journal, user, index)
            # Format 1 listed every change in its game's order, where the card now picks the important ones.
            ((_, changed),) = await history.with_changes(history.Viewer.of(journal, user), [index])
            next(each for each in card.sections if each.title == "What changed").lines = list(map(str, changed))
            found[label] = self.words(card)
        return found

    async def history(self, user, most=None):
        """The pages of /history, newest first."""
        journal = await self.service.journal(self.campaign)
        pages = []
        below = None
        while below != 0 and len(pages) != most:
            page = await history.page(journal, user, None, below)
            pages.append(headings(self.words(page.card)))
            below = page.older
        return pages

    async def chronicle(self):
        story = await chronicle.read(self.service, self.campaign)
        told = [event for part in story.parts for event in part.events]
        return {"outcome": self.text(story.view.outcome), "headlines": [self.text(event.headline) for event in told]}

    async def ledgers(self, seats, now):
        """Every page of /pilot ledger, by pilot."""
        found = {}
        for seat in seats:
            pages = found[seat] = []
            while not pages or pages[-1][-1].startswith("Older:"):
                played = await self.command(self.gm, "pilot ledger", now, player=seat, page=len(pages) + 1)
                pages.append(self.words(played.private[0].card))
        return found

    async def command(self, user, kind, now, /, **values):
        action = next(each for each in (*CORE_ACTIONS, *self.campaign.rules.all_actions) if each.kind == kind)
        return await self.service.act(self.caller(user, now), action, values)

    def _button(self, prompt_at, label):
        prompt = self._prompts()[prompt_at]
        return prompt, next(each for each in prompt.offered(self.campaign.state) if each.label == label)

    def only_looks(self, prompt_at, label):
        """Whether a button shows something and changes nothing."""
        return issubclass(self._button(prompt_at, label)[1].action, Query)

    def form(self, rng, prompt_at, label, user, seat):
        """A button's form, filled in at random from its suggestions. The rules may refuse it."""
        _, answer = self._button(prompt_at, label)
        starts = {**answer.values, **answer.starts.get(seat or "", {})}
        filled = {}
        for name in answer.ask:
            if name == DICE:
                continue
            filled[name] = starts.get(name)
            needed = answer.action.model_fields[name].is_required() and name not in starts
            if not needed and rng.random() < 0.5:
                continue
            option = options(answer.action)[name]
            kind = field_type(answer.action, name)
            offered = list(option.suggest(self.campaign.view(user), seat, answer.values)) if option.suggest else []
            if name == "lines":
                filled[name] = PASTED[self.campaign.rules.key]
            elif offered:
                picked = rng.choice(offered)
                filled[name] = picked.value if isinstance(picked, Choice) else picked
            elif get_origin(kind) is Literal:
                filled[name] = rng.choice(get_args(kind))
            elif kind is bool:
                filled[name] = rng.random() < 0.5
            elif kind is int and name not in starts:
                filled[name] = rng.choice([1, 2, 3, 5, 50, 600, 1000])
            elif kind is str and name not in starts:
                filled[name] = f"Name {rng.randrange(100)}"
        return {name: value for name, value in filled.items() if value is not None}

    async def press(self, prompt_at, label, user, for_seat, form, now):
        """Press a button of `prompts()[prompt_at]`, and return the notices. `for_seat` is whom the GM acts for."""
        prompt, answer = self._button(prompt_at, label)
        caller = self.caller(user, now)
        press = buttons.Press(self.campaign.id, prompt.token, answer.key, handle(for_seat) if for_seat else None)
        if answer.action is UndoRequest.respond:
            buttons.resolve(self.campaign, user, press)
            played = await undo.answer(self.service, self.campaign, caller, answer)
        else:
            played = await self.service.press(caller, press, form)
        return self._told(played)

    async def tick(self, now):
        return self._told(await self.service.tick(self.campaign.id, now))

    async def run_clock(self, now, until):
        """Tick at each moment that matters, as a bot that stays up would."""
        notices = []
        while self.wake and self.wake <= until:
            now = max(now, self.wake)
            notices += await self.tick(now)
        return notices

    def _told(self, played):
        public = (post.notice for post in played.posts if not post.notice.digest)
        return [self.notice(notice) for notice in (*public, *played.private)]

    async def result_of(self, move):
        """What an awaitable move announces, which facts it changes, and what is asked afterwards."""
        before = {(seat, what): value for seat, what, value in self.facts()}
        try:
            notices = await move
        except Refused as refusal:
            return {"refused": self.text(str(refusal))}
        after = {(seat, what): value for seat, what, value in self.facts()}
        changed = [[*key, before.get(key), after.get(key)] for key in before | after]
        return {
            "notices": notices,
            "changed": [[seat, what, old, new] for seat, what, old, new in changed if old != new],
            "owed": [prompt for prompt in self.prompts() if not prompt["optional"]],
        }
