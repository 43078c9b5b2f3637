"""What /help says of the rules."""

from rules.core.words.text import command
from rules.games.necromunda import giant_killer
from rules.games.necromunda.downtime import injury_table

TOPICS = {
    "overview": [
        "Gangs fight over the underhive for as long as you like, with no arbitrator: cycles turn by themselves, and "
        "underdogs are helped back into the fight.",
        f"Begin with {command('campaign join')} and {command('gang found')}, which rolls your territories.",
        f"In each cycle, challenge a gang with {command('gang battle')}, play it and give the {command('result')}. "
        f"Then follow the buttons to your income, or finish at home with {command('gang downtime')}.",
    ],
    "cycles": [
        "A gang's first battles in a cycle (two, by default) are main, unless it chooses a side battle instead. "
        "Slots don't carry over, and a battle belongs to the cycle that it was opened in.",
        "A side battle brings no income, pits or healing. Everything else applies.",
        "Either gang can ask to call off an open battle. It is off when the other agrees, or stays silent for "
        "confirm_hours (house rule).",
        "The standings go by main battles won, then reputation earned. A season ends with honours and fresh standings, "
        f"by {command('gang season')} or after season_cycles (house rule).",
    ],
    "downtime": [
        "After a main battle your recoveries clear. Then come injuries, income and the doctors, so that the pay can "
        "save a fighter. Income is the hideout's D6×10, which you may re-roll once, and each territory's.",
        "Playing again loses nothing: a battle's rewards, casualties and income can be entered until the end of the "
        "next cycle, oldest battle first. Income that is left then is collected for you, with no optional rolls.",
        f"With nobody fit to fight, use {command('gang regroup')} for a downtime with no battle, or "
        f"{command('gang found')} to start again (house rule).",
    ],
    "fighters": [
        f"Listing fighters is optional. {command('gang import')} reads a builder's file, a sheet or pasted lines.",
        f"After a battle, {command('gang xp')} adds the whole crew's XP. {command('gang fighter')} rewrites a "
        "fighter's gear, skills, advances and notes.",
        f"{command('gang spend')} buys for a fighter or for the stash, which {command('roster')} shows. "
        f"{command('gang give')} hands gear out, and {command('gang sell')} sells it.",
    ],
    "takeovers": [
        f"Once a cycle, name an opponent's territory with {command('attack territory')}. Win, and it is yours. They "
        "may counter. You can't try a gang that is under the territory limit, or one that you tried last cycle.",
        "Against a lower rating you stake 1 reputation for each 250 of the gap. The defender gains it if you lose.",
        "The winner discards down to the limit, and the loser rolls a replacement. Both new territories count from "
        f"that gang's next main battle. {command('gang territories')} shows the table.",
    ],
    "injuries": [
        "The injury table is a house rule, on D66:\n" + "\n".join(each.described() for each in injury_table.BUILT_IN),
        f"The GM can replace it with {command('gang upload')}. {command('gang injuries')} shows the one in use.",
        "The chirurgeon (house rule) costs 2D6×10. On 1 the fighter dies, and half the fee comes back; 2–5 is a "
        "permanent injury and recovery; 6 is recovery.",
        "The rogue doc is free. On 1–3 the fighter dies; 4–6 is a permanent injury and recovery.",
    ],
    "reputation": [
        f"Spend it with {command('gang reputation')}. For 1: search for a territory, once a downtime; halve the "
        "chirurgeon's fee, at -1 to the roll; or get back half the items of a fighter who died on the battlefield, if "
        "your rating is no more than the start plus half.",
        "At 100 or more below the starting rating, each point buys 100 rebuilding credits. They can't buy for the "
        "stash or lift you past the start, and they end with the downtime.",
    ],
    "underdogs": [
        "Giant Killer pays the gang with the lower rating. By the gap, as credits/reputation:\n"
        + "\n".join(
            "From {}: win {}/{} · worthy {}/{}".format(row.gap, *row.win, *row.worthy) for row in giant_killer.TABLE[1:]
        ),
        "\n".join([f"{giant_killer.WORTHY.title}:", *giant_killer.WORTHY.lines]),
        "A draw pays as a worthy defeat (house rule).",
        f"{command('gang equaliser')} gives the cheaper crew the gap in crew costs, to spend on boons for that battle.",
    ],
}
