"""The commands that every game has, on the campaign that its tour has left."""

from benchmarks.club import Club


async def tour(club: Club, player: str) -> None:
    rules, seat = club.campaign.rules, club.campaign.seat_of(club.server.member(player).id)
    fact = next(each for each in rules.facts(club.state) if each.set and each.seat and isinstance(each.value, int))
    for hours in (24, 36, 72):
        await club.script(f"""
            as {player}
            /status
            /roster
            /standings
            /standings format:csv
            /map
            /help
            press Help: results
            /help topic:commands
            /history
            press Older
            /history player:{seat}
            /history entry:2
            /campaign settings
            /deadline show
            /reminders
            press Mute
            press Ping me
            /privacy
            press Never mind
            /roll expression:2d6+3
            press Roll again
            /odds expression:{hours // 12}d6
            as gm
            /campaign set setting:confirm_hours value:{hours}
            /gm adjust what:{fact.what} value:+1 reason:Miscounted seat:{fact.seat}
            /undo
            press Undo it
            /campaign pause
            /campaign resume
            /gm deputy member:helper
            /gm handover member:helper
            as helper
            /gm handover member:gm
            as gm
            /gm seat name:{seat} member:substitute
            /gm seat name:{seat} member:substitute remove:true
        """)
        if club.state.deputies:
            await club.do("gm", "/gm deputy member:helper remove:true")
        if "deadline" in club.state.timers:
            await club.script(f"/deadline set when:in {hours} days\n/deadline extend by:1 day")
    if rules.seating.founded and len(club.state.playing) < rules.seating.most:
        await club.script("/gm seat name:Guest\n/gm retire name:Guest")
    await club.do("gm", "/campaign news text:The club meets upstairs next week")
    await club.script("/night set when:tuesday 7pm\n/night show\n/night cancel all:true")
    await club.do(player, "/campaign link url:https://lists.example/squad")
    await club.do("staff", "/gm takeover")
    await club.script("as staff\n/gm handover member:gm\nas gm\n/campaign chronicle")
    export = await (await club.do("gm", "/campaign export")).response.attachments[0].read()
    await club.do(player, "/campaign leave")
    name, home = club.state.name, club.server.channel
    club.server.channel = club.server.guild.create_text_channel("elsewhere")
    await club.script(f"""
        /campaign import file:{club.file("campaign.jsonl.gz", export)}
        /campaign delete
        press Delete the campaign
        /campaign move name:{name}
        /campaign end
        press End the campaign
    """)
    club.server.channel = home
