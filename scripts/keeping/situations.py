"""What befalls a campaign outside its game's rules. Each raises Refused if the campaign does not suit it."""

from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from rules.campaigns import privacy
from rules.campaigns.callers import Person
from rules.campaigns.corrections import plans, targets, undo
from rules.core.model import Refused
from rules.core.seats.gms import TakeOver
from rules.core.seats.seating import Join
from rules.core.undo import replay
from scripts.keeping.storing import Kept
from tests.formats.playing import play_on


def _newcomer(kept: Kept, name: str) -> Person:
    campaign = kept.played.campaign
    return Person(campaign.id * 1000 + 100 + len(campaign.members), name)


def _players(kept: Kept) -> list[tuple[str, int]]:
    played = kept.played
    found = [(seat, user) for seat in played.seats for user in played.players(seat) if user != played.gm]
    if len(found) < 2:
        raise Refused("Too few players.")
    return found


async def _press(kept: Kept, label: str, user: int) -> None:
    played = kept.played
    seat = played.campaign.seat_of(user)
    for at, prompt in enumerate(played.prompts()):
        if label in prompt["buttons"] and (seat in prompt["seats"] or user == played.gm):
            await kept.do(played.press(at, label, user, None, {}, kept.now))
            return
    raise Refused(f"No button {label}.")


async def _play(kept: Kept, moves: int) -> None:
    kept.deliver()
    kept.now, _ = await play_on(kept.played, kept.rng, kept.now, moves)


async def _plans(kept: Kept, user: int, winner: str | None = None, skip: int = 0) -> AsyncIterator[plans.Plan]:
    journal = await kept.played.service.journal(kept.played.campaign)
    for index in list(targets.undoable(journal, user))[skip : skip + 40]:
        with suppress(Refused):
            yield await plans.plan(journal, user, journal.lines[index].label, winner)


async def _accept(kept: Kept, plan: plans.Plan) -> None:
    await kept.do(undo.accept(kept.played.service, plan, kept.now))


async def undone_and_redone(kept: Kept) -> None:
    async for plan in _plans(kept, kept.played.gm, skip=1):
        if plan.rewound.phase == "live" and plan.undo.dropped:
            await _accept(kept, plan)
            kept.stop("an undo that drops later entries")
            await _accept(kept, await anext(_plans(kept, kept.played.gm)))
            await _play(kept, 3)
            return
    raise Refused("Nothing to undo.")


async def undone(kept: Kept) -> None:
    """By preference a move with dice, which are then kept for its next try."""
    plans = [plan async for plan in _plans(kept, kept.played.gm) if plan.rewound.phase == "live"]
    if not plans:
        raise Refused("Nothing to undo.")
    await _accept(kept, max(plans, key=lambda plan: bool(plan.rewound.freed)))


async def player_undid(kept: Kept) -> None:
    for _, user in _players(kept):
        async for plan in _plans(kept, user):
            if plan.waiting is None and plan.rewound.phase == "live":
                await _accept(kept, plan)
                return
    raise Refused("No player can undo alone.")


async def winner_changed(kept: Kept) -> None:
    async for plan in _plans(kept, kept.played.gm, winner="draw"):
        if replay.battles_of(plan.target) and plan.target.action.get("winner") != "draw":
            await _accept(kept, plan)
            kept.stop("a changed winner")
            await _play(kept, 3)
            return
    raise Refused("No result to change.")


async def _ask_undo(kept: Kept) -> None:
    for _, user in _players(kept):
        async for plan in _plans(kept, user):
            if plan.waiting is not None and plan.rewound.phase == "live":
                await _accept(kept, plan)
                return
    raise Refused("No undo needs a second person.")


async def undo_requested(kept: Kept) -> None:
    await _ask_undo(kept)
    await _press(kept, "Let it stand", kept.played.gm)
    await _ask_undo(kept)
    await _press(kept, "Agree to undo", kept.played.gm)
    await _ask_undo(kept)


async def disputed(kept: Kept) -> None:
    battles = kept.played.campaign.state.battles.values()
    battle = next((each for each in battles if len(each.seats) == 2 and not each.report), None)
    if battle is None:
        raise Refused("No battle to dispute.")
    for side, seat in battle.sides.items():
        await kept.command(kept.played.gm, "result", winner=side, battle=battle.id, **{"for": seat})


async def applicant(kept: Kept) -> None:
    played = kept.played
    seat, _ = _players(kept)[0]
    await kept.command(played.gm, "gm seat", name=seat, remove=True)
    kept.stop("an empty seat")
    for name, answer in (("Zoë", "Turn away"), ("Björn_*", "Welcome"), ("Latecomer", None)):
        person = _newcomer(kept, name)
        if answer is None and played.campaign.rules.seating.founded:
            seat, _ = _players(kept)[-1]
            await kept.command(played.gm, "gm seat", name=seat, remove=True)
        caller = replace(played.caller(person.user, kept.now), name=name)
        await kept.do(played.service.act(caller, Join, {"name": seat}))
        if answer:
            await _press(kept, answer, played.gm)


async def paused(kept: Kept) -> None:
    played = kept.played
    await kept.command(played.gm, "campaign set", setting="timezone", value="Europe/London")
    every = {"every": "1 week"} if played.campaign.rules.period_setting else {}
    await kept.command(played.gm, "deadline set", when=kept.now + timedelta(days=5), **every)
    await kept.command(played.gm, "deadline extend", extra="2 days")
    await kept.command(played.gm, "campaign pause")
    kept.now += timedelta(days=3)
    await kept.command(played.gm, "campaign resume")
    (_, first), (_, second), *_ = _players(kept)
    await played.service.prefer(played.campaign, played.caller(first, kept.now), "dm", "")
    await played.service.prefer(played.campaign, played.caller(second, kept.now), "mute", "2 weeks")
    await kept.command(played.gm, "campaign pause")


async def new_gm(kept: Kept) -> None:
    played = kept.played
    await kept.command(played.gm, "gm deputy", member=_newcomer(kept, "Deputy"))
    await kept.command(played.gm, "gm handover", member=_newcomer(kept, "Heir"))
    staff = replace(played.caller(_newcomer(kept, "").user, kept.now), name="Staff", manages_server=True)
    await kept.do(played.service.act(staff, TakeOver, {}))


async def erased(kept: Kept) -> None:
    _, user = _players(kept)[-1]
    await kept.do(privacy.erase(kept.played.service, user, kept.now))
    await _play(kept, 2)


async def retired(kept: Kept) -> None:
    await kept.command(kept.played.gm, "gm seat", name="Guest")
    await kept.command(kept.played.gm, "gm retire", name="Guest")


async def ended_by_gm(kept: Kept) -> None:
    await kept.command(kept.played.gm, "campaign end")


async def claimed_after_import(kept: Kept) -> None:
    kept.stop("just imported")
    seat = kept.played.seats[0]
    await kept.command(kept.played.gm, "gm seat", name=seat, member=_newcomer(kept, "Returner"))
    await _play(kept, 5)


# Those that leave something open come late, so that nothing closes it.
IN_ORDER = (
    winner_changed,
    undone_and_redone,
    player_undid,
    undone,
    new_gm,
    retired,
    erased,
    undo_requested,
    disputed,
    applicant,
    paused,
    ended_by_gm,
)
# Not every game has them: some have no battles between players, or no seats to retire.
WHERE_POSSIBLE = (winner_changed, undone_and_redone, retired, undo_requested, disputed)
