"""The database's tables. A change to them takes a new version and a migration. `codec` numbers what they hold."""

VERSION = 2
APPLICATION_ID = 0x41444A55  # "ADJU"
_SLOTS = """CREATE TABLE slots (  -- messages that are edited in place, and club night's scheduled event
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    name TEXT NOT NULL,
    id INTEGER NOT NULL,
    shown TEXT NOT NULL,
    PRIMARY KEY (campaign, name)
) STRICT, WITHOUT ROWID"""
_STORIES = """CREATE TABLE stories (  -- reports and news. NULL keeps what an earlier row of the same report had
    id INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    entry TEXT NOT NULL,
    member INTEGER NOT NULL,
    battle TEXT NOT NULL,  -- empty for news
    at REAL NOT NULL,
    score TEXT,
    scenario TEXT,
    words TEXT,
    photo BLOB
) STRICT;
CREATE INDEX stories_by_battle ON stories (campaign, battle)"""
# The script that takes a database from each older version to the next. A backup is made first.
MIGRATIONS = {
    1: f"""
{_SLOTS};
{_STORIES};
ALTER TABLE outbox ADD COLUMN format INTEGER NOT NULL DEFAULT 1;
ALTER TABLE journal ADD COLUMN base INTEGER;
ALTER TABLE campaigns ADD COLUMN gm INTEGER;
ALTER TABLE campaigns ADD COLUMN stopped_at REAL;
ALTER TABLE campaigns ADD COLUMN restored INTEGER NOT NULL DEFAULT 0;
UPDATE campaigns SET removed_at = NULL WHERE removed_at IS NOT NULL
    AND removed_at <= (SELECT max(at) FROM journal WHERE campaign = campaigns.id AND member IS NOT NULL);
UPDATE campaigns SET stopped_at = removed_at;
INSERT OR REPLACE INTO meta VALUES ('scrub file', '');
"""
}
REMEMBER = "INSERT OR REPLACE INTO meta VALUES (?, ?)"
BACKUP_MARK = "backup"  # a key in `meta` that only a backup has
NOWHERE = -1  # the server and channel of a deleted campaign whose rows can't be removed from a damaged page

MEMBERS = """CREATE TABLE members (
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    key INTEGER NOT NULL,
    user INTEGER NOT NULL,
    name TEXT NOT NULL,
    reminders TEXT NOT NULL,
    away_until REAL,
    PRIMARY KEY (campaign, key)
) STRICT, WITHOUT ROWID"""
MEMBERS_INDEX = "CREATE INDEX members_by_user ON members (user)"

TABLES = f"""
CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, so a deleted campaign's buttons stay dead
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    arrival INTEGER NOT NULL,  -- its turn in that channel, which shows the last to arrive
    ruleset TEXT NOT NULL,
    secret BLOB NOT NULL,
    revealed TEXT NOT NULL DEFAULT '',  -- the secrets used before, in hex, with a space before each
    live INTEGER NOT NULL DEFAULT 1,
    numbers TEXT NOT NULL DEFAULT '{{}}',
    latest TEXT NOT NULL DEFAULT '',
    wake_at REAL,
    removed_at REAL,  -- when the bot was found not to be in the server, if nobody has moved since
    gm INTEGER,  -- the GM's key, for when the newest snapshot can't be read
    stopped_at REAL,  -- since when its players have been unable to reach the bot
    restored INTEGER NOT NULL DEFAULT 0  -- it comes from a backup, and is yet to get a new secret
) STRICT;
CREATE UNIQUE INDEX one_live_campaign_a_channel ON campaigns (channel) WHERE live;
CREATE INDEX campaigns_by_channel ON campaigns (channel);
CREATE INDEX campaigns_by_guild ON campaigns (guild);
CREATE INDEX campaigns_by_wake ON campaigns (wake_at) WHERE wake_at IS NOT NULL;

CREATE INDEX campaigns_by_removal ON campaigns (removed_at) WHERE removed_at IS NOT NULL;

{MEMBERS};
{MEMBERS_INDEX};

CREATE TABLE texts (
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    digest TEXT NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (campaign, digest)
) STRICT;

CREATE TABLE journal (
    id INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    entry TEXT NOT NULL,
    at REAL NOT NULL,
    member INTEGER,
    seat TEXT,
    kind TEXT NOT NULL,
    action TEXT NOT NULL,
    rolls TEXT NOT NULL,
    move TEXT NOT NULL,  -- the rest of what a replay needs
    format INTEGER NOT NULL,
    notices BLOB NOT NULL,
    state BLOB,  -- NULL for play from before an import
    base INTEGER  -- the earlier row whose state this one is packed against, unless it stands alone
) STRICT;
CREATE INDEX journal_by_campaign ON journal (campaign);

-- A row waits here until it is sent, and stays, with its message, for as long as it has buttons to take away.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    nonce TEXT NOT NULL,
    notice TEXT NOT NULL,
    message INTEGER,
    format INTEGER NOT NULL DEFAULT 1
) STRICT;
CREATE INDEX outbox_by_campaign ON outbox (campaign);

{_SLOTS};

{_STORIES};

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
"""
