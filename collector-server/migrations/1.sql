-- Runs on SQLite and PostgreSQL alike, so it has only TEXT and BIGINT. Times are Unix milliseconds.

CREATE TABLE studies (
    name TEXT PRIMARY KEY,
    revision BIGINT NOT NULL,
    closed BIGINT NOT NULL,
    sessions BIGINT NOT NULL
);

-- Never changed, so that a session keeps the definition that it ran under.
CREATE TABLE definitions (
    study TEXT NOT NULL,
    revision BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (study, revision)
);

CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    study TEXT NOT NULL,
    revision BIGINT NOT NULL,
    assigned TEXT NOT NULL,
    simulated BIGINT NOT NULL,
    seed BIGINT NOT NULL,
    code TEXT NOT NULL,
    -- What the log said when it was last judged.
    status TEXT NOT NULL,
    created_ms BIGINT NOT NULL,
    seen_ms BIGINT NOT NULL,
    loads BIGINT NOT NULL,
    events BIGINT NOT NULL,
    bytes BIGINT NOT NULL,
    -- Every stored event's (load, number) is below this pair.
    end_load BIGINT NOT NULL,
    end_number BIGINT NOT NULL
);

CREATE INDEX sessions_of_study ON sessions (study, id);

CREATE TABLE plans (
    session TEXT PRIMARY KEY,
    body TEXT NOT NULL
);

-- Recruiters' IDs. Only resuming and the payment list read them.
CREATE TABLE identities (
    session TEXT PRIMARY KEY,
    study TEXT NOT NULL,
    participant TEXT NOT NULL,
    submission TEXT NOT NULL,
    UNIQUE (study, participant)
);

-- The SHA-256 of each secret that may append to a session.
CREATE TABLE credentials (
    digest TEXT PRIMARY KEY,
    session TEXT NOT NULL
);

CREATE TABLE loads (
    session TEXT NOT NULL,
    nonce TEXT NOT NULL,
    number BIGINT NOT NULL,
    browser TEXT NOT NULL,
    PRIMARY KEY (session, nonce)
);

-- Events with consecutive numbers, as JSON, one on each line. `arrival` orders events that claim one number.
CREATE TABLE runs (
    session TEXT NOT NULL,
    page_load BIGINT NOT NULL,
    first_number BIGINT NOT NULL,
    arrival BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (session, page_load, first_number, arrival)
);

-- An eye tracker's fixations within one recording, as JSON.
CREATE TABLE gaze (
    session TEXT NOT NULL,
    recording TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (session, recording)
);
