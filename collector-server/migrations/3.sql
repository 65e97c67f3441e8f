-- The study's file as its author wrote it, with its comments. Empty where it is not known.
ALTER TABLE definitions ADD COLUMN file TEXT NOT NULL DEFAULT '';

-- The revision whose completion code the person was shown, or 0 if they have been shown none.
ALTER TABLE sessions ADD COLUMN exit_revision BIGINT NOT NULL DEFAULT 0;
UPDATE sessions SET exit_revision = revision WHERE status = 'complete';

-- For a person who withdrew, how many steps they had done when their events were erased. Otherwise -1.
ALTER TABLE sessions ADD COLUMN erased_after BIGINT NOT NULL DEFAULT -1;
CREATE INDEX sessions_to_erase ON sessions (id) WHERE status = 'withdrawn' AND events > 0;

-- P01 and p01 are one person.
ALTER TABLE identities ADD COLUMN lower_case TEXT NOT NULL DEFAULT '';
UPDATE identities SET lower_case = LOWER(participant);
CREATE INDEX identities_in_any_case ON identities (study, lower_case);

-- Files that may still hold removed rows: a table or partition in PostgreSQL, or '' for SQLite's write-ahead log.
-- `mark` is random, and tells one removal from the next.
CREATE TABLE files_to_clear (
    name TEXT NOT NULL,
    mark TEXT NOT NULL
);

-- The sessions that a model was trained on, and how many of them have since been deleted or withdrawn.
CREATE TABLE model_sessions (
    session TEXT NOT NULL,
    model TEXT NOT NULL,
    PRIMARY KEY (session, model)
);
ALTER TABLE models ADD COLUMN lost_people BIGINT NOT NULL DEFAULT 0;

-- An earlier model is taken to have been trained on every participant whom its study then had.
INSERT INTO model_sessions
SELECT s.id, m.id FROM models m JOIN sessions s ON s.study = m.study
WHERE s.simulated = 0 AND s.created_ms < m.trained_ms AND (s.status <> 'withdrawn' OR s.seen_ms > m.trained_ms);
