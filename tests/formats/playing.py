"""Playing a stored campaign on, with its buttons alone."""

from contextlib import suppress

from tests.formats.product import Refused

# Chosen less often, since they put off the end.
SLOW = ("Dispute", "Extend", "Record a death", "Change", "Ping", "Call the GM")


def choose_press(played, rng, prompt_at, prompt, label):
    """Who presses a button, and what they fill in. The GM acts for a seat that nobody holds."""
    seat = rng.choice(prompt["seats"]) if prompt["seats"] else None
    players = played.players(seat) if seat else []
    if not seat and not prompt["gm"]:
        players = [user for each in played.seats for user in played.players(each)]
    user = players[0] if players else played.gm
    form = played.form(rng, prompt_at, label, user, seat)
    return {"label": label, "user": user, "for_seat": None if players else seat, "form": form}


def by_bot(labels):
    return [label for label in labels if not label.endswith("(table dice)")]


async def play_on(played, rng, now, moves):
    """Press owed buttons, and skip time when they lead nowhere. Returns the time, and how many moves were made."""
    made = 0
    refusals = 0
    while made < moves and not played.ended and refusals < 40:
        owed = [
            (at, prompt, label)
            for at, prompt in enumerate(played.prompts())
            if not prompt["optional"]
            for label in by_bot(prompt["buttons"])
            if not played.only_looks(at, label) and (not label.startswith(SLOW) or rng.random() < 0.2)
        ]
        if played.wake and (not owed or refusals > 10 or rng.random() < 0.03):
            now = max(now, played.wake)
            await played.tick(now)
            made += 1
            refusals = 0
            continue
        refusals += 1
        if owed:
            at, prompt, label = rng.choice(owed)
            with suppress(Refused):
                await played.press(at, now=now, **choose_press(played, rng, at, prompt, label))
                made += 1
                refusals = 0
    return now, made
