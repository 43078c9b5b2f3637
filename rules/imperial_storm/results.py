"""The GM's result: who holds the field and what was lost, previewed before it is published."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from rules.core import battles
from rules.core.actions import Action, Choice, Option, Query
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.names import find, match
from rules.core.notices import GM, Card
from rules.core.prompts import Answer, Prompt
from rules.core.text import command, listing
from rules.imperial_storm import cards, contacts, sheet, turns, units
from rules.imperial_storm.aftermath import settle
from rules.imperial_storm.choices import Call
from rules.imperial_storm.state import Draft, War
from rules.imperial_storm.units import Presence

NOBODY = "Nobody"


def _battle(war: War, typed: str | None, winner: str | None = None) -> str:
    regions = [region for region, contact in war.contacts.items() if contact.battle]
    if not regions:
        why = "The admirals have not all chosen yet" if war.contacts else "No battle is open"
        raise Refused(f"{why}, so there is no result to enter. See {command('fleet report')}.")
    if typed is not None:
        return find(typed, regions) or match(typed.removeprefix("Battle of "), regions, "open battle")
    regions = [region for region in regions if winner and find(winner, units.present(war, region))] or regions
    if len(regions) > 1:
        raise Refused(f"Say which battle: {listing(regions, 'or')}.")
    return regions[0]


def _preview(war: War, region: str, draft: Draft, ctx: Context) -> None:
    trial = War.model_validate_json(war.model_dump_json())
    trial.attach(war.texts())
    lines = [*settle(trial, region, draft), "Nothing is applied, and no team is told, until you publish."]
    war.contacts[region].draft = draft
    ctx.tell(GM, Card(title=f"Preview: the battle of {region}", lines=lines))


def _close(war: War, title: str, lines: list[str], ctx: Context) -> None:
    card = Card(title=title, lines=lines)
    turns.proceed(war, ctx)
    ctx.tell(GM, card, ask=cards.prompt_ids(war, None, ctx) if war.contacts else ())
    card.lines += cards.contact_summary(war)


class _ByGM(Action[War]):
    slash = False
    secret = True
    by = "gm"


class Result(_ByGM):
    """Stands in for /result and /gm rule."""

    kind = "fleet result"

    winner: Annotated[str, battles.WINNER]
    battle: Annotated[str | None, battles.BATTLE] = None

    def apply(self, war: War, ctx: Context) -> None:
        # Kept, so that a replay lands on the same battle.
        region = self.battle = _battle(war, self.battle, self.winner)
        named = match(self.winner, [*units.present(war, region), battles.DRAW], "side in this battle")
        earlier = war.contacts[region].draft or Draft(id="", winner=None)
        draft = earlier.model_copy(update={"id": ctx.secret_entry, "winner": None if named == battles.DRAW else named})
        _preview(war, region, draft, ctx)


def _losable(here: Mapping[str, Presence]) -> list[str]:
    return [*(f"All of {side}" for side in here), *(f"{side} {name}" for side in here for name in here[side].ships)]


def _squadrons(here: Mapping[str, Presence]) -> dict[str, int]:
    return {f"{side} {name}": each.craft for side in here for name, each in here[side].squadrons.items()}


def _suggest_ships(known: War, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    return _losable(units.present(known, str(filled.get("battle"))))


def _suggest_captors(known: War, seat: str | None, filled: Mapping[str, Any]) -> list[Choice | str]:
    contact = known.contacts.get(str(filled.get("battle")))
    return [*(contact.sides if contact else ()), NOBODY]


class Losses(_ByGM):
    kind = "fleet losses"

    battle: str
    lost: Annotated[str | None, Option("Or a whole side", _suggest_ships, label="Ships lost", many=True)] = None
    survivors: Annotated[
        str | None, Option("Correct those that changed: Red X-wing 1: 7", label="Surviving craft", long=True)
    ] = None
    convoy: Annotated[str | None, Option("Only a capture pays", _suggest_captors, label="Convoy captured by")] = None

    def apply(self, war: War, ctx: Context) -> None:
        region = _battle(war, self.battle)
        here, contact = units.present(war, region), war.contacts[region]
        if contact.draft is None:
            raise Refused(f"First say who holds the field, with {command('result')}.")
        draft = Draft(id=ctx.secret_entry, winner=contact.draft.winner)
        if self.lost:
            draft.lost = units.read_names(self.lost, _losable(here), "ship in this battle")
        for name, left in units.read_counts(self.survivors or "", _squadrons(here), "squadron in this battle").items():
            if left is None:
                raise Refused(f"Say how many of {name} survived, such as {name}: 0.")
            draft.survivors[name] = left
        if self.convoy and (captor := match(self.convoy, [*contact.sides, NOBODY], "team in this battle")) != NOBODY:
            if region not in war.convoys:
                raise Refused(f"There is no convoy at {region}.")
            draft.captor = captor
        _preview(war, region, draft, ctx)


class Publish(_ByGM):
    kind = "fleet publish"

    battle: str

    def apply(self, war: War, ctx: Context) -> None:
        region = _battle(war, self.battle)
        if (draft := war.contacts[region].draft) is None:
            raise Refused(f"First say who holds the field, with {command('result')}.")
        _close(war, f"Published to the teams at {region}", settle(war, region, draft), ctx)


class Void(_ByGM):
    """Stands in for /gm cancel."""

    kind = "fleet void"

    battle: Annotated[str | None, battles.BATTLE] = None
    reason: Annotated[str | None, Option("Why, for the record", most=200)] = None

    def apply(self, war: War, ctx: Context) -> None:
        region = self.battle = _battle(war, self.battle)
        why = f" ({self.reason})" if self.reason else ""
        lines = [f"The GM has voided the battle of {region}{why}. Forces that stay there meet again next turn."]
        contacts.announce(war, war.contacts[region].sides, lines)
        contacts.close(war, region)
        _close(war, f"Called off: the battle of {region}", lines, ctx)


class Sheet(Query[War]):
    """GM: a battle's flight groups, orders and tactics, to set up in the game."""

    kind = "fleet sheet"
    by = "gm"

    battle: Annotated[str | None, battles.BATTLE] = None

    def apply(self, war: War, ctx: Context) -> None:
        region = _battle(war, self.battle)
        sheet.tell(war, region, [_prompt_id(war, region)], ctx)


def _prompt_id(war: War, region: str) -> str:
    contact = war.contacts[region]
    return f"result-{contact.id}-{contact.draft.id if contact.draft else ''}"


def prompts(war: War) -> Iterator[Prompt]:
    regions = [region for region, contact in war.contacts.items() if contact.battle]
    for region in regions:
        here, draft, this = units.present(war, region), war.contacts[region].draft, {"battle": region}
        at = f": {region}" * (len(regions) > 1)
        answers = []
        if draft:
            squadrons = _squadrons(here)
            listed = "\n".join(f"{name}: {draft.survivors.get(name, craft)}" for name, craft in squadrons.items())
            if len(listed) > 4000:
                changed = {name: left for name, left in draft.survivors.items() if left != squadrons[name]}
                listed = "\n".join(f"{name}: {left}" for name, left in changed.items())[:4000]
            form = {"lost": ", ".join(draft.lost) or None}
            form |= {"survivors": listed} if squadrons else {}
            form |= {"convoy": draft.captor or NOBODY} if region in war.convoys else {}
            answers.append(Answer(f"Enter losses{at}", Losses, {**this, **form}, tuple(form), "primary"))
            answers.append(Answer(f"Publish{at}", Publish, this, style="success"))
        answers.append(Answer(f"Skirmish sheet{at}", Sheet, this, style="secondary" if draft else "primary"))
        for side in (*here, None):
            if draft is None or draft.winner != side:
                label = f"{side} won" if side else "Draw"
                answers.append(Answer(f"{label}{at}", Result, this | {"winner": side or battles.DRAW}))
        if not draft:
            answers.append(Answer(f"Ping everyone{at}", Call, {"region": region}))
        text = f"enter the losses at {region}, then publish" if draft else f"play the battle of {region}"
        yield Prompt(_prompt_id(war, region), text, answers, gm=True, secret=True, result=True)
