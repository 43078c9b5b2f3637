"""The GM's result: who holds the field and what was lost, previewed before it is published."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Self

from rules.core.action import Action, Option, Query
from rules.core.battles import fighting, results
from rules.core.battles.fighting import DRAW
from rules.core.context import Context
from rules.core.decision import Implied, answer
from rules.core.model import Refused
from rules.core.notice import GM, Card
from rules.core.prompt import Answer, Prompt, Topic
from rules.core.ref import Filled, Named, Ref
from rules.core.words.names import find, match
from rules.core.words.text import bold, command, listing
from rules.games.imperial_storm import turns
from rules.games.imperial_storm.battles import form, record, sheet
from rules.games.imperial_storm.battles.aftermath import Outcome, settle
from rules.games.imperial_storm.battles.form import Battlefield, LostRef, SurvivorsRef
from rules.games.imperial_storm.contact import contacts
from rules.games.imperial_storm.contact.asking import OfBattle
from rules.games.imperial_storm.contact.calling import call_everyone
from rules.games.imperial_storm.fleets import units, wings
from rules.games.imperial_storm.orders.replies import LATEST
from rules.games.imperial_storm.reports import situation
from rules.games.imperial_storm.state import War


def _battles(war: War) -> list[str]:
    return [region for region, contact in war.contacts.items() if contact.battle]


def _title(war: War, region: str) -> str:
    return f"{' v '.join(units.sides_at(war, region))} at {region}"


def _is_last(war: War) -> bool:
    """Settling a halt's last contact lets secrets out, and no undo reaches back past that."""
    return len(war.contacts) == 1


class BattleRef(Ref[War, str]):
    """A battle is named, and found, as its region."""

    noun = "open battle"

    @classmethod
    def among(cls, war: War, seat: str | None, filled: Filled) -> list[Named[str]]:
        return [Named(war.contacts[region].id, region, region) for region in _battles(war)]

    @classmethod
    def meant(cls, typed: "BattleRef | None", war: War, ctx: Context, winner: str | None = None) -> str:
        regions = _battles(war)
        if not regions:
            why = "The admirals have not all chosen yet" if war.contacts else "No battle is open"
            mend = "" if war.contacts else f" Correct a published one from {command('status')}."
            raise Refused(f"{why}, so there is no result to enter.{mend} See {command('fleet report')}.")
        if typed is not None:
            return typed.resolve(war, ctx)

        def fitting() -> str:
            theirs = [region for region in regions if winner and find(winner, units.sides_at(war, region))] or regions
            if len(theirs) > 1:
                raise Refused(f"Say which battle: {listing(theirs, 'or')}.")
            return war.contacts[theirs[0]].id

        return cls.assume(war, ctx, fitting)


# The core's suggestions read the battles of a view, and only the GM's has any.
WINNER = replace(results.WINNER, suggest=fighting.WinnerRef.suggest)
BATTLE = replace(results.BATTLE, suggest=fighting.BattleRef.suggest)


class Result(Action[War]):
    """Stands in for /result and /gm rule."""

    kind = "fleet result"
    slash = False
    secret = True
    by = "gm"
    replaces = (results.Result, results.Rule)

    winner: Annotated[str, WINNER]
    battle: Annotated[BattleRef | None, BATTLE] = None

    def apply(self, war: War, ctx: Context) -> None:
        region = BattleRef.meant(self.battle, war, ctx, self.winner)
        named = match(self.winner, [*units.sides_at(war, region), DRAW], "side in this battle")
        # Losses that have been entered are kept.
        earlier = Preview.open_in(war, about=war.contacts[region].id)
        outcome = earlier[0].outcome if earlier else Outcome(winner=None)
        outcome.winner = None if named == DRAW else named
        _preview(war, region, outcome, ctx)


_VOID_REASON = Option("The forces stay where they are. To void a halt's last battle can't be undone", most=200)


class Void(Action[War]):
    """Stands in for /gm cancel."""

    kind = "fleet void"
    slash = False
    secret = True
    by = "gm"
    replaces = (results.Cancel,)

    battle: Annotated[BattleRef | None, BATTLE] = None
    reason: Annotated[str | None, _VOID_REASON] = None

    def apply(self, war: War, ctx: Context) -> None:
        region = BattleRef.meant(self.battle, war, ctx)
        title = _title(war, region)
        why = f" ({self.reason})" if self.reason else ""
        lines = [f"The GM has voided the battle of {region}{why}. Forces that stay there meet again next turn."]
        contacts.add_news(war, war.contacts.pop(region).sides, lines)
        _go_on(war, f"Called off: {title}", lines, ctx)


class Sheet(Query[War]):
    """Get a battle's flight groups, orders and tactics, to set up in the game."""

    kind = "fleet sheet"
    by = "gm"

    battle: Annotated[BattleRef | None, BATTLE] = None

    def apply(self, war: War, ctx: Context) -> None:
        region = BattleRef.meant(self.battle, war, ctx)
        for card in sheet.cards(war, region):
            ctx.tell(GM, card)
        ctx.add_buttons(Topic(OfBattle, about=war.contacts[region].id))


def _won(label: str, asked: OfBattle, winner: str | None) -> Answer:
    return Answer(label, Result, {"battle": BattleRef.to(asked.about), "winner": winner or DRAW})


def _winners(war: War, asked: OfBattle) -> dict[str | None, Answer]:
    answers: dict[str | None, Answer] = {
        side: _won(f"{side} won", asked, side) for side in units.sides_at(war, asked.region)
    }
    answers[None] = _won("Draw", asked, None)
    return answers


def _sheet(asked: OfBattle) -> Answer:
    return Answer("Skirmish sheet", Sheet, {"battle": BattleRef.to(asked.about)})


class PlaySkirmish(OfBattle, Implied[War]):
    kind = "fleet skirmish"

    @classmethod
    def arising(cls, war: War) -> list[Self]:
        previewed = {each.region for each in Preview.open_in(war)}
        return [cls(region=each, about=war.contacts[each].id) for each in _battles(war) if each not in previewed]

    def question(self, war: War) -> str:
        return f"play {_title(war, self.region)}"

    def buttons(self, war: War) -> Sequence[Answer]:
        answers = [
            replace(_sheet(self), style="primary"),
            *_winners(war, self).values(),
            self.button(PlaySkirmish.call),
            Answer("Void the battle", Void, {"battle": BattleRef.to(self.about)}, ask=("reason",)),
        ]
        return self.told_apart(answers, len(_battles(war)))

    def prompts(self, war: War) -> Iterator[Prompt]:
        menu = f"{_title(war, self.region)}…" if len(_battles(war)) > 1 else ""
        yield self.prompt(war, menu=menu, order=self.place(war))

    @answer("Ping everyone", closes=False)
    def call(self, war: War, ctx: Context) -> None:
        ctx.tell(GM, call_everyone(war, ctx), ask=[OfBattle])


class Preview(OfBattle):
    """A result that the GM has been shown. Each change opens another, so only what was shown can be published."""

    kind = "fleet preview"

    outcome: Outcome
    final: bool  # it was shown as the last of its halt, with the warning that it can't be undone

    @property
    def has_losses(self) -> bool:
        return bool(self.outcome.lost or self.outcome.survivors or self.outcome.captor)

    def lacks_warning(self, war: War) -> bool:
        return _is_last(war) and not self.final

    def question(self, war: War) -> str:
        if self.lacks_warning(war):
            return f"check the result at {self.region} once more"
        if self.has_losses:
            return f"check the result at {self.region}, then publish it"
        capture = " and any capture" if self.region in war.convoys else ""
        return f"enter the losses{capture} at {self.region}"

    def buttons(self, war: War) -> Sequence[Answer]:
        values = Battlefield.at(war, self.region).form(self.outcome)
        losses = self.button(Preview.losses, "Change losses", values, ask=tuple(values))
        if self.lacks_warning(war):
            answers = [replace(_won("Preview it", self, self.outcome.winner), style="primary"), losses]
        elif self.has_losses:
            answers = [self.button(Preview.publish, "Publish", style="danger" if self.final else "success"), losses]
        else:
            publish = self.button(
                Preview.publish, "Publish with no losses", style="danger" if self.final else "secondary"
            )
            answers = [replace(losses, label="Enter losses", style="primary"), publish]
        others = [each for winner, each in _winners(war, self).items() if winner != self.outcome.winner]
        return self.told_apart([*answers, _sheet(self), *others], len(_battles(war)))

    def prompts(self, war: War) -> Iterator[Prompt]:
        yield self.prompt(war, order=self.place(war))

    def stands(self, war: War) -> bool:
        return any(contact.id == self.about for contact in war.contacts.values())

    @answer(kind="fleet losses", closes=False)
    def losses(
        self,
        war: War,
        ctx: Context,
        lost: Annotated[LostRef | None, form.LOST] = None,
        survivors: Annotated[SurvivorsRef | None, form.SURVIVORS] = None,
        convoy: Annotated[str | None, form.CAPTOR] = None,
    ) -> None:
        outcome = form.read(war, ctx, self.outcome.winner, lost, survivors, convoy, decision=self.id)
        _preview(war, self.region, outcome, ctx)

    @answer(kind="fleet publish")
    def publish(self, war: War, ctx: Context) -> None:
        if self.lacks_warning(war):
            raise Refused(f"That is now the last battle, and can't be undone. Preview it with {command('result')}.")
        title = f"Published: {_title(war, self.region)}"
        battle = record.keep(war, self.region, self.outcome, ctx)
        _go_on(war, title, settle(war, self.region, self.outcome, ctx), ctx)
        ctx.offer_write_up(battle)
        if war.phase == "live":
            ctx.battles.append(self.about)
            if war.halted:
                ctx.add_lines("Once play resumes, Read my report has Correct the losses.")
            ctx.add_buttons(LATEST)


def _orphans(war: War, settled: War) -> list[tuple[str, str]]:
    """The wings that a result leaves with no base, each with its team."""
    return [
        (seat, wing.id)
        for seat, team in settled.teams.items()
        for wing in team.wings.values()
        if wing.adrift and not war.teams[seat].wings[wing.id].adrift
    ]


def _fate(war: War, later: War, seat: str, id_: str) -> str:
    """For the GM alone. `later` is the war once its wings have come home."""
    team = later.teams[seat]
    was = war.teams[seat].wings[id_]
    line = f"{bold(seat)}'s {was.name} loses its base"
    if wing := team.wings.get(id_):
        line += f", and moves to {team.name_of(wing.ship or wing.planet)}"
    squadrons = units.squadrons_of(war.teams[seat], was)
    if stranded := {each.id: team.stranded[each.id] for each in squadrons if each.id in team.stranded}:
        worth = units.value(war.scenario, war.teams[seat], stranded)
        return f"☠️ {line}. Lost with nowhere to land: {units.tally(war.teams[seat], stranded)} ({worth} points)."
    return f"{line}."


def _preview(war: War, region: str, outcome: Outcome, ctx: Context) -> None:
    apart = ctx.trial()
    trial = apart.state
    assert isinstance(trial, War)
    lines = settle(trial, region, outcome, apart)
    orphans = _orphans(war, trial)
    turns.proceed(trial, apart)
    if trial.halted:
        for seat in trial.teams:
            wings.come_home(trial, seat, apart)
    lines += [_fate(war, trial, seat, wing) for seat, wing in orphans]
    if trial.phase == "ended":
        lines.append(f"⚠️ Publishing ends the war, and can't be undone or corrected. {trial.outcome}")
    elif _is_last(war):
        then = "leads to a new contact" if trial.halted else f"ends turn {war.turn}"
        lines.append(f"⚠️ Publishing {then}, and can't be undone.")
    about = war.contacts[region].id
    ctx.close(*Preview.open_in(war, about=about))
    ctx.open(Preview(region=region, about=about, outcome=outcome, final=_is_last(war)))
    ctx.tell(GM, Card(title=f"Preview: {_title(war, region)}", lines=lines))


def _go_on(war: War, title: str, lines: list[str], ctx: Context) -> None:
    """Go on from a contact that the GM has just settled, and say how to mend a mistake."""
    undoable = bool(war.contacts)
    turns.proceed(war, ctx)
    ctx.tell(GM, Card(title=title, lines=lines, sections=[situation.open_contacts(war)]), ask=[OfBattle])
    if undoable:
        ctx.add_lines(f"If that is wrong, use {command('undo')} before play moves on.")
