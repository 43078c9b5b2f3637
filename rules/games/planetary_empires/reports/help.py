"""What /help says of the rules."""

from rules.core.words.text import bold, command
from rules.games.planetary_empires.charts import ADVANCES, EFFECTS, HERO_ADVANCES, STRUCTURES

TOPICS = {
    "overview": [
        "Warhammer 40,000 armies fight for a planet, hex by hex. Take 60% of it, or hold the most at the end.",
        f"Begin with {command('campaign join')}, muster a force pool and choose a warlord.",
        "In a round you build, declare one attack, play and report your battles, record losses and advance a unit.",
    ],
    "pools": [
        "Every battle's army comes from one pool of up to 3500 points, which is fixed at the start. It should be "
        "able to field a legal army of 2500.",
        "Bring the text from the official app, New Recruit, WarOrgan or ListForge, a .rosz file, or a spreadsheet. If "
        "it is too long for the form, post it in the channel and choose Apps, then Use as my list, on your message.",
        f"When points change, {command('army import')} reprices your units, and they keep their advances. Adding or "
        "removing a unit then needs the GM (house rule).",
        "Your warlord is a hero, with a trait that is his for life. You may re-roll it once, before his first battle.",
        "Forge World units need their model and their rules. A super-heavy vehicle is only terrain.",
        "Characters, and lone models that join no squad, are heroes. A monstrous creature is one only if it is an HQ "
        f"or named. {command('army edit')} corrects a flag.",
    ],
    "rounds": [
        "Fewest hexes declare first, with ties rolled off. A slot that is left too long lapses to a pass; "
        f"{command('army queue')} declares for you.",
        "Attack any hex next to your territory as the round began, claimed or not (house rule). A hex is declared on "
        "once a round, and a player is attacked once.",
        "A withdrawn attack is spent, and opens the defender again to those who passed.",
        "A round ends when all is played, or at its deadline. The GM then extends it, or calls off what is unplayed.",
        "With no hex at the end of a round, you serve whoever took your last: you may defend for them, and share "
        "their win.",
    ],
    "battles": [
        "The attacker sets the size and type for an unclaimed hex, and the defender for a claimed one: 500 to 2500 "
        "points, and no more than the chooser's own available pool (house rule). The attacker needs a win.",
        "If you are wiped out you lose every unit fielded, and a hex next to the battle. To prevent that, quit the "
        "field with one of your two ceasefires, and report a win for the other side.",
    ],
    "locals": [
        "A city, town or outpost rolls a D6.\n"
        f"{bold('1, Full Rebellion')}: beat the PDF. Your nearest rival may lead them, and claim the hex.\n"
        f"{bold('2, Major Unrest')}: beat the PDF.\n"
        f"{bold('3, Minor Unrest')}: win or draw.\n"
        f"{bold('4, Underground Resistance')}: taken. No income this round; a Troops unit misses the next.\n"
        f"{bold('5 or 6, No Opposition')}: taken.",
        "A jungle, forest, mountain or swamp holds Tyranids or Orks on a 1 or 2, and is otherwise taken.",
        "A plain is taken free (house rule).",
    ],
    "structures": [
        "As a round opens, set units worth 300 points or more to build on a hex of yours. They fight only for that "
        "hex, and finish when the round ends. A structure is razed when its hex is lost.",
        "Two of a kind may not be neighbours, and a hex takes one (house rule).",
        "A defender uses one structure: for 1 of its effect from the next hex, or D3 on its own.",
        *(f"{bold(name)}: {effect.format(f'1 or D3 {noun}s')}" for name, (noun, effect) in STRUCTURES.items()),
    ],
    "units": [
        "A destroyed unit is out at once, misses the next round, and returns without its advances. One that flees "
        "takes no advance. A dead leader takes his unit's advances with him.",
        "At half strength or less, a unit may pass a Leadership test at the start of your turn to withdraw. If it "
        "reaches your edge it lives, takes no advance, and misses the next round.",
        "After each battle one survivor rolls on a table of your choice. A duplicate or illegal result is a free "
        "pick. A unit has two advances at most.",
        *(f"{bold(category)}: {', '.join(advances)}." for category, advances in ADVANCES.items()),
        f"Those are the printed tables. If the GM has replaced them, {command('planet export')} has the ones in use.",
    ],
    "heroes": [
        "A slain hero rolls a D6.\n1: captured\n2: dead\n3 or 4: wounded\n5: escapes; no advance this round\n"
        "6: escapes, and may advance",
        "A captive who is not rescued by the end of the round dies, and you can use no structure the next time that "
        "his captor attacks you.",
        "For a wound, each player protects an attribute, and a D6 takes 1 from one of the other six. At 0 he dies.",
        *(f"{bold(advance)}: {EFFECTS[advance]}" for advance in HERO_ADVANCES),
        "Trusted Ally needs Iron Diplomat. Revered Hero needs two advances, is the third, and comes once an army.",
    ],
    "economy": [
        "At the end of a round a city pays 30 Global Points, a town 20 and any other hex 10 (house rule).",
        f"With {command('army hire')}, 1 GP buys a point of your own codex, PDF or allies for one round (house rule).",
        f"With a Trusted Ally, {command('army borrow')} asks another player for a unit.",
    ],
}
