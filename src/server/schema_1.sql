BEGIN;

CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);

-- A browser proves who it is with its token. Player 1, the host, has none.
CREATE TABLE players (id INTEGER PRIMARY KEY, token TEXT UNIQUE, name TEXT);
INSERT INTO players (id) VALUES (1);

CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    started INTEGER NOT NULL DEFAULT (unixepoch()),
    setup TEXT NOT NULL,
    -- The computer is NULL, and plays at `level`.
    black INTEGER REFERENCES players,
    white INTEGER REFERENCES players,
    black_name TEXT NOT NULL,
    white_name TEXT NOT NULL,
    level INTEGER,
    moves TEXT NOT NULL DEFAULT '',
    result TEXT CHECK (result IN ('black', 'white', 'draw', 'abandoned')),
    resigned INTEGER NOT NULL DEFAULT 0,
    helped INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX unfinished ON games (black, white) WHERE result IS NULL;

PRAGMA user_version = 1;
COMMIT;
