"""The GM's result: who holds the field and what was lost, previewed before it is published."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Annotated, Any

from rules.core.action import Action, Option, Query
from rules.core.battles import results
from rules.core.battles.fighting import DRAW, BattleRef, WinnerRef
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import GM, Card
from rules.core.prompt import Answer, Prompt
from rules.core.ref import Choice
from rules.core.words.names import find, match
from rules.core.words.text import command, listing
from rules.games.imperial_storm import contacts, sheet, situation, turns, typed, units
from rules.games.imperial_storm.aftermath import settle
from rules.games.imperial_storm.bridge import owed
from rules.games.imperial_storm.choices import Call
from rules.games.imperial_storm.state import Draft, War
from rules.games.imperial_storm.units import Presence

NOBODY = "Nobody"


def _battle(war: War, named: str | None, winner: str | None = None) -> str:
    regions = [region for region, contact in war.contacts.items() if contact.battle]
    if not regions:
        why = "The admirals have not all chosen yet" if war.contacts else "No battle is open"
        mend = "" if war.contacts else f" One that was published wrongly is put right with {command('gm adjust')}."
        raise Refused(f"{why}, so there is no result to enter.{mend} See {command('fleet report')}.")
    if named is not None:
        return match(named, regions, "open battle")
    regions = [region for region in regions if winner and find(winner, units.sides_at(war, region))] or regions
    if len(regions) > 1:
        raise Refused(f"Say which battle: {listing(regions, 'or')}.")
    return regions[0]


def _title(war: War, region: str) -> str:
    return f"{' v '.join(units.sides_at(war, region))} at {region}"


def _is_last(war: War) -> bool:
    """Settling a halt's last contact lets secrets out, and no undo reaches back past that."""
    return len(war.contacts) == 1


def _preview(war: War, region: str, draft: Draft, ctx: Context) -> None:
    trial = War.model_validate_json(war.model_dump_json())
    trial.texts = war.texts
    lines, draft.final = settle(trial, region, draft), _is_last(war)
    turns.proceed(trial, replace(ctx, state=trial, told=[]))
    if trial.phase == "ended":
        lines.append(f"⚠️ Publishing ends the war, and can't be undone or adjusted. {trial.outcome}")
    elif draft.final:
        then = "leads to a new contact" if trial.halted else f"ends turn {war.turn}"
        lines.append(f"⚠️ Publishing {then}, and can't be undone.")
    war.contacts[region].draft = draft
    ctx.tell(GM, Card(title=f"Preview: {_title(war, region)}", lines=lines))


def _close(war: War, title: str, lines: list[str], ctx: Context) -> None:
    """Go on from a contact that the GM has just settled, and say how to mend a mistake."""
    undoable = bool(war.contacts)
    turns.proceed(war, ctx)
    card = Card(title=title, lines=list(lines), sections=[situation.open_contacts(war)])
    if undoable:
        card.lines.append(f"If that is wrong, use {command('undo')} before play moves on.")
    elif war.phase == "live":
        when = " once play resumes" * war.halted
        card.lines.append(f"If that is wrong, {command('gm adjust')} can restore ships and move task forces{when}.")
    ctx.tell(GM, card, ask=owed(war, None, ctx) if war.contacts else ())


WINNER = replace(results.WINNER, suggest=WinnerRef.suggest)
BATTLE = replace(results.BATTLE, suggest=BattleRef.suggest)


class _ByGM(Action[War]):
    slash = False
    secret = True
    by = "gm"


class Result(_ByGM):
    """Stands in for /result and /gm rule."""

    kind = "fleet result"
    replaces = (results.Result, results.Rule)

    winner: Annotated[str, WINNER]
    battle: Annotated[str | None, BATTLE] = None

    def apply(self, war: War, ctx: Context) -> None:
        # Kept, so that a replay lands on the same battle.
        region = self.battle = _battle(war, self.battle, self.winner)
        named = match(self.winner, [*units.sides_at(war, region), DRAW], "side in this battle")
        earlier = war.contacts[region].draft or Draft(id="", winner=None)
        draft = earlier.model_copy(update={"id": ctx.secret_entry, "winner": None if named == DRAW else named})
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
        str | None, Option("Lower the number of each squadron that lost craft", label="Surviving craft", long=True)
    ] = None
    convoy: Annotated[str | None, Option("Only a capture pays", _suggest_captors, label="Convoy captured by")] = None

    def apply(self, war: War, ctx: Context) -> None:
        region = _battle(war, self.battle)
        here, contact = units.present(war, region), war.contacts[region]
        if contact.draft is None:
            raise Refused(f"First say who holds the field, with {command('result')}.")
        draft = Draft(id=ctx.secret_entry, winner=contact.draft.winner)
        if self.lost:
            draft.lost = typed.read_names(self.lost, _losable(here), "ship in this battle")
        squadrons = _squadrons(here)
        for name, left in typed.read_counts(self.survivors or "", squadrons, "squadron in this battle").items():
            if left is None:
                raise Refused(f"Say how many of {name} survived, such as {name}: 0.")
            if left < squadrons[name]:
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
        if _is_last(war) and not draft.final:
            raise Refused(f"That is now the last battle, and can't be undone. Preview it with {command('result')}.")
        _close(war, f"Published: {_title(war, region)}", settle(war, region, draft), ctx)


class Void(_ByGM):
    """Stands in for /gm cancel."""

    kind = "fleet void"
    replaces = (results.Cancel,)

    battle: Annotated[str | None, BATTLE] = None
    reason: Annotated[str | None, Option("Why, for the record", most=200)] = None

    def apply(self, war: War, ctx: Context) -> None:
        region = self.battle = _battle(war, self.battle)
        title, why = _title(war, region), f" ({self.reason})" if self.reason else ""
        lines = [f"The GM has voided the battle of {region}{why}. Forces that stay there meet again next turn."]
        contacts.announce(war, war.contacts[region].sides, lines)
        contacts.close(war, region)
        _close(war, f"Called off: {title}", lines, ctx)


class Sheet(Query[War]):
    """Get a battle's flight groups, orders and tactics, to set up in the game."""

    kind = "fleet sheet"
    by = "gm"

    battle: Annotated[str | None, BATTLE] = None

    def apply(self, war: War, ctx: Context) -> None:
        region = _battle(war, self.battle)
        sheet.tell(war, region, [_prompt_id(war, region)], ctx)


def _prompt_id(war: War, region: str) -> str:
    contact = war.contacts[region]
    return f"result-{contact.id}-{contact.draft.id if contact.draft else ''}"


def _losses_form(war: War, region: str, draft: Draft) -> dict[str, str | None]:
    """What the form starts with. It has only the fields that apply."""
    here = units.present(war, region)
    squadrons = _squadrons(here)
    listed = "\n".join(f"{name}: {left}" for name, left in (squadrons | draft.survivors).items())
    if len(listed) > 4000:
        listed = "\n".join(f"{name}: {left}" for name, left in draft.survivors.items())[:4000]
    form = {"lost": ", ".join(draft.lost) or None}
    form |= {"survivors": listed} if squadrons else {}
    return form | ({"convoy": draft.captor or NOBODY} if region in war.convoys else {})


def _finishing(war: War, region: str, draft: Draft) -> tuple[str, list[Answer]]:
    this, form = {"battle": region}, _losses_form(war, region, draft)
    losses = Answer("Change losses", Losses, {**this, **form}, tuple(form))
    if _is_last(war) and not draft.final:
        again = Answer("Preview it", Result, this | {"winner": draft.winner or DRAW}, style="primary")
        return f"check the result at {region} once more", [again, losses]
    publish = Answer("Publish", Publish, this, style="danger" if draft.final else "success")
    if draft.lost or draft.survivors or draft.captor:
        return f"check the result at {region}, then publish it", [publish, losses]
    publish = replace(publish, label="Publish with no losses", style="danger" if draft.final else "secondary")
    text = f"enter the losses{' and any capture' * (region in war.convoys)} at {region}"
    return text, [replace(losses, label="Enter losses", style="primary"), publish]


def prompts(war: War) -> Iterator[Prompt]:
    regions = [region for region, contact in war.contacts.items() if contact.battle]
    for region in regions:
        draft, this = war.contacts[region].draft, {"battle": region}
        text, answers = _finishing(war, region, draft) if draft else (f"play {_title(war, region)}", [])
        answers.append(Answer("Skirmish sheet", Sheet, this, style="secondary" if draft else "primary"))
        for side in (*units.sides_at(war, region), None):
            if draft is None or draft.winner != side:
                answers.append(Answer(f"{side} won" if side else "Draw", Result, this | {"winner": side or DRAW}))
        if not draft:
            answers.append(Answer("Ping everyone", Call, {"region": region}))
        if len(regions) > 1:
            answers = [replace(each, label=f"{each.label}: {region}") for each in answers]
        menu = f"{_title(war, region)}…" * (len(regions) > 1 and not draft)
        yield Prompt(_prompt_id(war, region), text, answers, gm=True, secret=True, result=True, menu=menu)
