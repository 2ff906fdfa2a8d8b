-- From version 1.
BEGIN;

-- Under an opening rule, every decision and move.
ALTER TABLE games ADD COLUMN actions TEXT;
-- These two are JSON.
ALTER TABLE games ADD COLUMN ending TEXT;
ALTER TABLE games ADD COLUMN clock TEXT;
ALTER TABLE games ADD COLUMN aside INTEGER NOT NULL DEFAULT 0;
UPDATE games SET ending = '"resigned"' WHERE resigned;
ALTER TABLE games DROP COLUMN resigned;

-- The trees, which are SGF, lie apart so that a step through a library does not write it again.
CREATE TABLE studies (id INTEGER PRIMARY KEY AUTOINCREMENT, player INTEGER NOT NULL REFERENCES players, about TEXT NOT NULL);
CREATE INDEX own_studies ON studies (player);
CREATE TABLE trees (study INTEGER PRIMARY KEY, sgf TEXT NOT NULL);

PRAGMA user_version = 2;
COMMIT;
