"""The Civil War."""

from benchmarks.club import Club


async def tour(club: Club, scale: int) -> None:
    await club.script("""
        /campaign create ruleset:civil-war name:Timed
        as rebel
        /campaign join name:Rebels
        press Deal recruits
        as imperial
        /campaign join name:Empire
        as gm
        /campaign start dice:heads
    """)
    for _ in range(10):
        for mover, other in (("rebel", "imperial"), ("imperial", "rebel")):
            await club.do(mover, "/attack system name:Ilum")
            await club.do(mover, "/result winner:draw")
            await club.do(other, "press Confirm")
            await club.do(other, "/status")
