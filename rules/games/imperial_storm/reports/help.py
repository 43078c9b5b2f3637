"""What /help says of the rules."""

from rules.core.words.text import command

TOPICS = {
    "overview": [
        "Two or three teams give secret fleet orders under fog of war. When fleets meet, the GM plays the battle out "
        "in X-Wing Alliance.",
        f"Join Red or Blue, and press Build my fleet or leave it to get a ready-made one. For a third team, the GM "
        f"first uses {command('campaign set setting:teams value:3')}.",
        "Each turn, press Read my report, give orders with its buttons, then press Ready. Planets pay resource points "
        "and victory points.",
    ],
    "secrecy": [
        "Public: the scenario, who controls each planet, the score, who is ready, and that play is halted.",
        "Secret: fleets, orders, funds, and who met whom where. You know your own forces, and what your probes and "
        "battles showed, with the turn. When the war ends, all is revealed.",
        "A halt pings every team, whoever is in it. Then the channel stays silent until the deadline, unless someone "
        "in a contact presses Call the GM, which pings everyone without saying who asked.",
    ],
    "buying": [
        f"In the lobby, {command('fleet buy')} spends your budget and deploys at planets that you control. What you "
        "don't spend, you keep. A team that buys nothing gets a ready-made fleet.",
        "Later, a purchase is paid at once, arrives at the end of the next turn, and takes orders the turn after. If "
        "its planet was lost it goes to your nearest, or is refunded (house rule).",
        "Squadrons and probes are bought for a ship, and join it when it ends a turn at a planet of yours. A ship "
        "carries one wing, and a wing of any size has at most one bomber squadron (house rule).",
    ],
    "orders": [
        "A task force moves one region a turn. A far destination is a standing order along the shortest route. Enemies "
        "that swap regions meet in one of them, by a roll (house rule).",
        "A strike reaches the region that its mothership starts in, or the next, and rejoins it wherever it moved. If "
        "the ship is gone it needs a spare carrier or a planet of yours within two regions (house rule).",
        f"Until the turn locks, {command('undo')} takes back an order or a purchase, in secret.",
        "A probe flies one region a turn, reports the first enemy team's force exactly, and is destroyed. The enemy "
        "learns only where it was probed.",
    ],
    "planets": [
        "Most victory points after the last turn wins, and so does the last team with a capital ship (house rule).",
        "A capital ship that arrives in turn 3 and stays unopposed through turn 4 takes control at the end of 4, and "
        "is paid for it. Any contact there restarts the count. Starfighters never take control.",
        "You hold a planet while a capital ship is there, but control alone pays.",
        "A neutral planet has a small fleet, which gives way to four times its value (house rule).",
        "Convoys come at set turns and regions, with an escort. Only a capture pays.",
    ],
    "contact": [
        "Choices are sealed, and no answer by the deadline means fight (house rule).",
        "Withdraw: give up a rearguard worth a quarter of the enemy. If all withdraw, nobody pays (house rule).",
        "Clause 1: if you give up every starfighter and are short by less than 20, a capital ship is damaged and not "
        "lost. It is immobile for 3 turns, and fights with No Orders.",
        "An Interdictor bars withdrawal. Hit and fade: destroy every Interdictor, and your survivors leave.",
        "Scuttle is open to ships that can't withdraw, and Surrender to a force worth less than a quarter of the "
        "enemy. Both lose the force.",
        "A force retreats the way it came, else to a neighbour not known to hold an enemy. It never retreats twice in "
        "a turn (house rule).",
    ],
    "results": [
        f"Anyone on a team may send {command('fleet tactics')}: text, a .SKM file, or orders for flight groups. "
        f"{command('fleet role')} makes a member a tactical officer, who can do only that and read reports.",
        f"The GM sets the skirmish up from {command('fleet sheet')}, says who holds the field with "
        f"{command('result')}, enters the losses, checks the preview, and publishes it to the teams in the battle.",
        f"The preview says when publishing can't be undone. The GM's {command('status')} then has Correct the losses, "
        "which brings ships and craft back as themselves. Until the next turn locks, it can change the winner too.",
        "The losers' survivors retreat with no rearguard; after a draw, every team does (house rule).",
        "A wing whose mothership is destroyed goes to a spare carrier, else to your nearest planet, else is lost. "
        "A wing on a planet may board a spare carrier that calls there (house rule).",
    ],
}
