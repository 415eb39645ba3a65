CREATE TABLE about (secret TEXT NOT NULL);
INSERT INTO about VALUES (hex(randomblob(16)));

CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    -- The SHA-256 of the token, so that a copy of this file lets nobody play as another.
    token BLOB NOT NULL UNIQUE,
    nickname TEXT NOT NULL,
    banned INTEGER NOT NULL DEFAULT 0,
    -- Controls answered, and answered rightly: true facts, false facts and sentences.
    yes_seen INTEGER NOT NULL DEFAULT 0, yes_right INTEGER NOT NULL DEFAULT 0,
    no_seen INTEGER NOT NULL DEFAULT 0, no_right INTEGER NOT NULL DEFAULT 0,
    sense_seen INTEGER NOT NULL DEFAULT 0, sense_right INTEGER NOT NULL DEFAULT 0,
    -- The run in progress, and the best so far.
    score INTEGER NOT NULL DEFAULT 0, streak INTEGER NOT NULL DEFAULT 0, lives INTEGER NOT NULL DEFAULT 0,
    best INTEGER NOT NULL DEFAULT 0,
    -- For the rate limit.
    minute_began REAL NOT NULL DEFAULT 0, requests INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX players_by_best ON players (best);

-- Items and votes cite members' ids, and so outlive releases.
CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    concept TEXT NOT NULL, kind TEXT NOT NULL, lang TEXT NOT NULL, value TEXT NOT NULL,
    held INTEGER NOT NULL,
    -- A control's right answer.
    known TEXT,
    -- For the operator to read.
    concept_label TEXT NOT NULL, gloss TEXT NOT NULL, label TEXT NOT NULL,
    open INTEGER NOT NULL DEFAULT 1,
    review TEXT CHECK (review IN ('accepted', 'rejected')),
    UNIQUE (concept, kind, lang, value)
);

CREATE TABLE votes (
    item INTEGER NOT NULL REFERENCES items, player INTEGER NOT NULL REFERENCES players,
    -- yes, no, none, pass, or a sense's id.
    answer TEXT NOT NULL,
    PRIMARY KEY (item, player)
) WITHOUT ROWID;

CREATE TABLE tickets (
    ticket TEXT PRIMARY KEY,
    player INTEGER NOT NULL REFERENCES players, item INTEGER NOT NULL REFERENCES items,
    -- JSON: from each answer that the player may send to the vote that it means.
    answers BLOB NOT NULL,
    dealt REAL NOT NULL,
    UNIQUE (item, player)
) WITHOUT ROWID;
CREATE INDEX tickets_by_age ON tickets (dealt);

-- What a release has to ask in one language and kind of round. It goes when a later release is played.
CREATE TABLE shelves (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    release TEXT NOT NULL, lang TEXT NOT NULL, round TEXT NOT NULL, scanned INTEGER NOT NULL,
    UNIQUE (release, lang, round)
);

CREATE TABLE stock (
    shelf INTEGER NOT NULL REFERENCES shelves ON DELETE CASCADE, item INTEGER NOT NULL REFERENCES items,
    synset TEXT NOT NULL, kind TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('open', 'closed', 'control')),
    urgency REAL NOT NULL,
    card BLOB NOT NULL,
    UNIQUE (item, shelf)
);
CREATE INDEX stock_by_urgency ON stock (shelf, state, kind, urgency DESC, item);
CREATE INDEX stock_by_synset ON stock (shelf, synset);
