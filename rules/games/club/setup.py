"""Choosing and changing the rules, and players coming and going."""

from collections.abc import Iterable, Mapping, Sequence
from importlib import resources
from typing import Annotated, Any, Self

from rules.core.action import Action, Option, Query
from rules.core.context import Context
from rules.core.decision import Decision, Implied, answer
from rules.core.house import files, tables
from rules.core.model import Refused
from rules.core.notice import EVERYONE, GM, Card, File, Section
from rules.core.prompt import Answer, Prompt
from rules.core.state import ANY_PHASE
from rules.core.time.timers import OFF
from rules.core.upload import Kept, Upload
from rules.core.words.reports import line_up
from rules.core.words.text import bold, command
from rules.games.club import rounds, territories
from rules.games.club.rulebook import checks, editing, wording
from rules.games.club.state import RULES, Club, Counter, Player

OWN = "own"
PRESETS = {
    "league": "League: play anyone, 3 points for a win",
    "escalation": "Escalation: armies grow, and painting scores",
    "round-robin": "Round robin: everyone meets everyone",
    "swiss": "Swiss: five rounds, paired by the table",
    "ladder": "Ladder: beat those above you",
    "territories": "Territories: fight for cards that pay",
    "team-map": "Team map: two teams and a drawn map",
}


def preset(name: str) -> str:
    return resources.files(__package__).joinpath("presets", f"{name}.toml").read_text("utf-8")


def read_rules(file: Upload) -> Kept:
    text = files.file_text(file)
    checks.read(text, file.name)
    return Kept.of(file, text)


def set_up(club: Club, file: Upload | None, ctx: Context) -> None:
    if file:
        club.settings.preset = "own"
    adopt(club, read_rules(file).read(club) if file else preset(club.settings.preset))


def adopt(club: Club, text: str) -> None:
    """Play by this file from now on. Nothing that has been earned changes."""
    lasted = club.now.lasts if RULES in club.tables else OFF
    club.put_table(RULES, text)
    book = club.book
    tables.keep(club, book.tables)
    for key in editing.HEADINGS:
        setattr(club.settings, key, editing.value(book, key))
    if club.now.lasts != lasted:
        club.settings.round_length = club.now.lasts or OFF
    holders = book.teams if book.map.held_by == "team" else club.players
    club.owners = {name: owner for name, owner in club.owners.items() if name in book.places and owner in holders}
    for player in club.players.values():
        if player.team not in book.teams:
            player.team = ""
        if club.phase == "lobby":
            # Nothing has been earned yet, and the new file may start its counters elsewhere.
            player.counters = {name: each for name, each in player.counters.items() if each.lines}
        _give_counters(club, player)


def _give_counters(club: Club, player: Player) -> None:
    for name, start in club.book.counters.items():
        player.counters.setdefault(name, Counter(name=name, balance=start))


def setting_changed(club: Club, setting: str, ctx: Context) -> None:
    if setting == "preset":
        if club.settings.preset == OWN:
            raise Refused(f"Upload your own rules with {command('club rules')}.")
        # A replay takes the preset as it then was, whatever a later release ships.
        digest = ctx.memory.once("preset", lambda: club.texts.put(preset(club.settings.preset)))
        adopt(club, club.texts[digest])
        ctx.add_lines(f"{bold(PRESETS[club.settings.preset])}.")
    elif setting in editing.HEADINGS:
        adopt(club, editing.with_value(club.table(RULES), setting, getattr(club.settings, setting)))
        if any(setting in each.model_fields_set for each in club.book.rounds):
            ctx.add_lines("A round that has its own value in the rule file keeps it.")


class ShowRules(Query[Club]):
    """The rules in words, with the file to edit. The GM can upload a new one."""

    kind = "club rules"
    by = "anyone"
    phases = ANY_PHASE

    file: Annotated[Kept | None, Option("GM only: the edited rule file, to preview", reads=read_rules)] = None

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Any:
        """With a file the command is a move, and without one only a question."""
        return ProposeRules.parse(values) if values.get("file") else super().parse(values)

    def apply(self, club: Club, ctx: Context) -> None:
        lines = [f"To change them, the GM edits this file and uploads it with {command('club rules')}."]
        file = File(name="rules.toml", text=club.table(RULES))
        card = Card(title=f"Rules: {club.name}", lines=lines, sections=wording.sections(club.book), file=file)
        ctx.tell(EVERYONE, card)


def _differences(club: Club, text: str) -> list[Section]:
    old = wording.sentences(club.book)
    new = wording.sentences(checks.read(text))
    return [
        Section(title="From now on", lines=[line for line in new if line not in old]),
        Section(title="No longer", lines=[line for line in old if line not in new]),
    ]


class ProposeRules(Action[Club]):
    kind = "club propose"
    slash = False
    by = "gm"
    phases = ("lobby", "live")
    secret = True

    file: Annotated[Kept, Option("The edited rule file", reads=read_rules)]

    def apply(self, club: Club, ctx: Context) -> None:
        text = self.file.read(club)
        book = checks.read(text)
        if text == club.table(RULES):
            raise Refused(f"{self.file.name} is the file that is in use. Save your changes, and upload it again.")
        if len(book.stages) <= club.stage:
            raise Refused(f"Play has reached number {club.stage + 1} of the [[rounds]], so the file must keep as many.")
        lines = ["Nothing that has been played is scored again."] if club.phase == "live" else []
        holders = book.teams if book.map.held_by == "team" else club.players
        for name, owner in club.owners.items():
            if name not in book.places or owner not in holders:
                lines.append(f"⚠️ {bold(owner)} would lose {name}.")
        ctx.open(NewRules(file=self.file, base=club.tables[RULES]))
        ctx.tell(GM, Card(title=f"Play by {self.file.name}?", lines=lines, sections=_differences(club, text)))


class NewRules(Decision[Club]):
    kind = "club new rules"
    by = "gm"
    once = True
    secret = True
    optional = True
    phases = ("lobby", "live")
    text = "apply the new rules, or keep the old"

    file: Kept
    base: str  # the digest of the rules that the preview compared it with

    def stands(self, club: Club) -> bool:
        return self.base == club.tables[RULES] and club.stage < len(checks.read(self.file.read(club)).stages)

    @answer("Apply", style="success", secret=False)
    def apply(self, club: Club, ctx: Context) -> None:
        text = self.file.read(club)
        lines = ["They apply from now on."] if club.phase == "live" else []
        ctx.tell(EVERYONE, Card(title=f"New rules: {club.name}", lines=lines, sections=_differences(club, text)))
        club.settings.preset = "own"
        adopt(club, text)

    @answer("Keep the old")
    def discard(self, club: Club, ctx: Context) -> None:
        ctx.tell(GM, Card(title="The rules stay as they were"))


class ChooseTeam(Implied[Club]):
    kind = "club team"
    text = "choose a team"
    phases = ("lobby", "live")

    @classmethod
    def arising(cls, club: Club) -> Iterable[Self]:
        return [cls(seats=[seat]) for seat in club.playing if not club.players[seat].team] if club.book.teams else []

    def buttons(self, club: Club) -> Sequence[Answer]:
        return [self.button(ChooseTeam.join, team, {"team": team}) for team in club.book.teams]

    def prompts(self, club: Club) -> Iterable[Prompt]:
        yield self.prompt(club, menu="Choose a team…" if len(club.book.teams) > 4 else "")

    @answer()
    def join(self, club: Club, ctx: Context, team: str) -> None:
        if team not in club.book.teams:
            raise Refused(f"There is no team called {team}.")
        club.players[ctx.seat].team = team
        ctx.tell(EVERYONE, Card(title=f"{ctx.seat} is with {team}", lines=_teams(club)))
        if club.phase == "live" and club.book.map.held_by == "team":
            ctx.add_lines(*territories.deal(club, [ctx.seat], ctx))


def _teams(club: Club) -> list[str]:
    return [f"{bold(team)}: {', '.join(club.members(team)) or 'nobody yet'}" for team in club.book.teams]


def start(club: Club, ctx: Context) -> None:
    if len(club.playing) < 2 and club.now.pairing in ("swiss", "round robin"):
        ctx.forbid(f"The first round is paired, so it needs two players. They join with {command('campaign join')}.")
    for seat in club.playing if club.book.teams else ():
        if not club.players[seat].team:
            club.players[seat].team = min(club.book.teams, key=lambda team: len(club.members(team)))
    lines = _teams(club) or line_up(club)
    lines += territories.endow(club, club.book.teams if club.book.map.held_by == "team" else club.playing)
    lines += territories.deal(club, club.playing, ctx)
    ctx.tell(EVERYONE, Card(title=f"{club.name} begins", lines=lines))
    rounds.begin(club, ctx)


def seat_founded(club: Club, seat: str, ctx: Context) -> None:
    club.players[seat] = Player()
    club.rungs.append(seat)
    _give_counters(club, club.players[seat])
    if club.phase == "live" and club.book.map.held_by == "player":
        ctx.add_lines(*territories.endow(club, [seat]), *territories.deal(club, [seat], ctx))


def seat_left(club: Club, seat: str, ctx: Context) -> None:
    club.rungs.remove(seat)
    if club.book.map.held_by == "player":
        club.owners = {name: owner for name, owner in club.owners.items() if owner != seat}
