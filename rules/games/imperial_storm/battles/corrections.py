"""Correct the losses: the GM's way back into a result that has been published."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated

from rules.core.action import Action, Option
from rules.core.battles import amendments
from rules.core.battles.fighting import DRAW
from rules.core.context import Context
from rules.core.decision import answer
from rules.core.model import Refused
from rules.core.notice import EVERYONE, GM, Card, Section, only
from rules.core.prompt import Answer, Menu, Topic
from rules.core.ref import Filled
from rules.core.words.names import match
from rules.core.words.text import bold, command
from rules.games.imperial_storm.battles import form, record
from rules.games.imperial_storm.battles.aftermath import Outcome
from rules.games.imperial_storm.battles.amends import Amends, amend, is_fresh
from rules.games.imperial_storm.battles.form import Battlefield, LostRef, SurvivorsRef
from rules.games.imperial_storm.orders.replies import EARLIER, LATEST
from rules.games.imperial_storm.state import COLOURS, Published, War
from rules.games.imperial_storm.turns import UntilLock

_LABEL = "Correct the losses"


def _winners(war: War, seat: str | None, filled: Filled) -> list[str]:
    return [*Battlefield.behind(war, filled).here, DRAW]


def _published(war: War, id_: str) -> Published:
    if war.halted:
        raise Refused("Rearguards and battles count on the forces as they are. Correct that once the halt is over.")
    for each in war.results:
        if each.id == id_:
            return each
    raise Refused(f"That result is no longer kept. Put it right with {command('gm adjust')}.")


def _title(published: Published) -> str:
    return f"{published.region}, turn {published.turn}"


def _gist(outcome: Outcome) -> object:
    return outcome.winner, set(outcome.lost), outcome.survivors, outcome.captor


def _by_side(amends: Amends) -> list[Section]:
    return [Section(title=f"What changes for {side}", lines=lines) for side, lines in amends.changes.items()]


class Correct(Action[War]):
    kind = "fleet correct"
    slash = False
    secret = True
    by = "gm"

    result: str
    winner: Annotated[str | None, Option("Any other team retreats", _winners, label="Who held the field")] = None
    lost: Annotated[LostRef | None, form.LOST] = None
    survivors: Annotated[SurvivorsRef | None, form.SURVIVORS] = None
    convoy: Annotated[str | None, form.CAPTOR] = None

    def apply(self, war: War, ctx: Context) -> None:
        published = _published(war, self.result)
        field, standing = form.recorded(war.texts[published.record])
        named = match(self.winner or standing.winner or DRAW, [*field.here, DRAW], "side in this battle")
        winner = None if named == DRAW else named
        outcome = form.read(war, ctx, winner, self.lost, self.survivors, self.convoy, result=self.result)
        if _gist(outcome) == _gist(standing):
            raise Refused("That is the result as it stands, so there is nothing to correct.")
        apart = ctx.trial()
        assert isinstance(apart.state, War)
        amends = amend(apart.state, _published(apart.state, self.result), outcome, apart)
        ctx.close(*Correction.open_in(war))
        ctx.open(Correction(about=self.result, outcome=outcome))
        told = "Only the teams that fought are told."
        if amends.scores:
            told = "The teams that fought are told, and everyone is told of the change in victory points."
        lines = [*amends.result, f"Later battles, orders and planets stand. {told}"]
        card = Card(title=f"Preview of a correction: {_title(published)}", lines=lines, sections=_by_side(amends))
        ctx.tell(GM, card)


def _form_button(war: War, published: Published, label: str, outcome: Outcome | None = None) -> Answer:
    """It opens the form, filled in with `outcome` or else with the result that stands."""
    field, standing = form.recorded(war.texts[published.record])
    outcome = outcome or standing
    values = field.form(outcome)
    if is_fresh(war, published):
        values = {"winner": outcome.winner or DRAW, **values}
    return Answer(label, Correct, {**values, "result": published.id}, ask=tuple(values))


class Correction(UntilLock):
    """A correction that the GM has been shown. Once fleets have moved, it would do something else."""

    kind = "fleet correction"
    by = "gm"
    secret = True
    order = 5

    outcome: Outcome

    def question(self, war: War) -> str:
        return f"check the correction of {_title(_published(war, self.about))}, then publish it"

    def buttons(self, war: War) -> Sequence[Answer]:
        change = _form_button(war, _published(war, self.about), "Change losses", self.outcome)
        return [self.button(Correction.publish), change, self.button(Correction.discard)]

    @answer("Publish correction", style="success")
    def publish(self, war: War, ctx: Context) -> None:
        published = _published(war, self.about)
        title = f"Corrected: {_title(published)}"
        record.correct_winner(war, published, self.outcome.winner)
        amends = amend(war, published, self.outcome, ctx)
        if amends.scores:
            lines = [f"{bold(seat)}: {before} → {war.scores[seat]}" for seat, before in amends.scores.items()]
            ctx.tell(EVERYONE, Card(title="The GM has corrected the victory points", lines=lines))
        for seat, changes in amends.changes.items():
            if seat in war.teams:
                card = Card(title=f"{seat}: {title}", lines=[*amends.result, *changes], colour=COLOURS[seat])
                ctx.tell(only(seat), card)
        # The result's entry told only the GM of the battle, so a mark on it would show others when one was fought.
        amendments.note(war, self.about, GM, amends.result)
        lines = [*amends.result, "Nobody was pinged. The teams that fought read of it in their reports."]
        ctx.tell(GM, Card(title=title, lines=lines, sections=_by_side(amends)), ask=[Topic(LATEST, about=self.about)])

    @answer("Discard")
    def discard(self, war: War, ctx: Context) -> None:
        ctx.tell(GM, Card(title="Correction discarded", lines=["The result stands as it was."]))


def in_history(war: War) -> Iterator[Menu]:
    if war.halted:
        return
    for each in war.results:
        change = replace(_form_button(war, each, _LABEL), style="primary")
        yield Menu("fleet result in history", "", [change], gm=True, secret=True, about=each.id)


def menus(war: War) -> Iterator[Menu]:
    """The GM's: a button for each of the last turn's results, and a menu of those before."""
    if war.halted:
        return
    latest = [each for each in war.results if is_fresh(war, each)]
    for each in latest:
        label = _LABEL if len(latest) == 1 else f"{_LABEL}: {each.region}"
        yield Menu(LATEST, "", [_form_button(war, each, label)], gm=True, secret=True, about=each.id, order=6)
    earlier = [_form_button(war, each, _title(each)) for each in reversed(war.results) if each not in latest]
    if earlier:
        yield Menu(EARLIER, "", earlier, gm=True, secret=True, menu=f"{_LABEL} of an earlier battle…", order=7)
