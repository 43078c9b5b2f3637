"""Imperial Storm II: three teams with a ready-made fleet each, or with ten each, which is the largest budget."""

from benchmarks.club import Club

TEAMS = ("red", "blue", "gold")
# By team: outposts and colonies beside its home, which its first task forces take and then patrol.
NEIGHBOURS = {"red": ("Farwatch", "Caldris"), "blue": ("Outreach", "Lumeris"), "gold": ("Upwell", "Tessaly")}


async def tour(club: Club, scale: int) -> str:
    await _lobby(club, scale)
    for team in TEAMS:
        await club.do(team, f"/fleet move force:Beta to:{NEIGHBOURS[team][1]}")
        await club.do(team, f"/fleet move force:Gamma to:{NEIGHBOURS[team][0]}")
    await club.do("red", "/fleet move force:Alpha to:Storinal")
    await club.do("blue", "/fleet move force:Alpha to:Storinal")
    # Every Star Destroyer goes to the battle.
    with club.untimed():
        for team in ("red", "blue"):
            own = club.state.teams[team.title()]
            for force in [
                own.forces[ship.force].name for ship in own.ships.values() if ship.kind == "Imperial Star Destroyer"
            ][1:]:
                await club.do(team, f"/fleet organise force:{force} into:Alpha")
    for _ in range(3):
        await _turn(club)
    await _battle(club)
    await club.do("red", "/fleet move force:Alpha to:Ghost Reef")
    await _turn(club)
    await _turn(club)
    # A convoy has come to Ghost Reef.
    await club.script("""
        as red
        /status
        press Fight
        as gm
        /gm cancel reason:The game crashed
        as red
        /fleet move force:Alpha to:Storinal
    """)
    await _turn(club)
    with club.untimed():
        await club.do("gm", "skip 6 days")
    await _turn(club)
    return "red"


async def _lobby(club: Club, scale: int) -> None:
    await club.script("""
        /campaign create ruleset:imperial-storm name:Timed
        /campaign set setting:teams value:3
        /fleet scenario
    """)
    await club.do("gm", f"/fleet upload file:{club.file('ours.toml', club.state.table('scenario'))}")
    if scale > 1:
        await club.do("gm", f"/campaign set setting:budget value:{10_000 * scale}")
    for team in TEAMS:
        await club.do(team, f"/campaign join name:{team}")
        await club.do(team, f"/fleet buy item:Balanced fleet number:{scale}")
    await club.script("""
        as blue
        /fleet cancel item:Interdictor 1
        /fleet buy item:Carrier
        as officer
        /campaign join name:Red
        /fleet role role:tactical officer
        as gm
        /campaign start
    """)


async def _turn(club: Club) -> None:
    """Each team reads its report, tries out its orders, and is ready."""
    for team in TEAMS:
        regions = {force.name: force.region for force in club.state.teams[team.title()].forces.values()}
        await club.script(f"""
            as {team}
            /fleet report
            /fleet strike force:Beta to:{regions["Beta"]}
            /fleet hold force:Wing 2
            /fleet organise force:Delta name:Reserve
            /fleet organise force:Reserve name:Delta
            /fleet orders
        """)
        if club.state.turn == 2:
            await club.script(f"""
                as {team}
                /fleet probe to:Storinal
                /fleet buy item:Probe at:ISD 1
                /fleet buy item:Probe at:VSD 1
                /fleet cancel item:Probe for VSD 1
                press Buy
                fill item:Probe at:Cruiser 1
            """)
        await club.do(team, "/fleet submit")


async def _battle(club: Club) -> None:
    """Red beats Blue at Storinal. The wing of Blue's lost ISD has spare carriers to choose from."""
    plan = club.file("plan.skm", bytes(range(256)) * 40)
    await club.script(f"""
        as red
        /fleet report
        press Withdraw
        press Change rearguard
        fill
        press Fight
        as blue
        /status
        press Fight
        press Call the GM
        /fleet tactics text:Bombers first groups:TIE Bomber 1 order:Strike
        as officer
        /fleet tactics file:{plan}
        as gm
        /fleet report
        /fleet sheet
        /result winner:Red
        press Enter losses
        fill lost:Blue ISD 1 survivors:Blue TIE Fighter 1: 0\\nRed TIE Fighter 1: 5
        press Publish
        press Correct the losses
        fill survivors:Red TIE Fighter 1: 7
        press Discard
        /status
        press Correct the losses
        fill survivors:Blue TIE Fighter 1: 0\\nRed TIE Fighter 1: 6
        press Publish correction
        as blue
        /status
        press Wing 1 to Carrier
        /battle report story:We lost the flagship.
    """)
