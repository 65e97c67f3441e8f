-- Sessions that the researcher has left out of the results.
CREATE TABLE exclusions (
    session TEXT PRIMARY KEY,
    reason TEXT NOT NULL
);

-- Models trained on a study of this store. `kind` is that study's, and at most one of a kind is published.
CREATE TABLE models (
    id TEXT PRIMARY KEY,
    study TEXT NOT NULL,
    kind TEXT NOT NULL,
    trained_ms BIGINT NOT NULL,
    published BIGINT NOT NULL
);

-- Each file of a model's folder, in hexadecimal.
CREATE TABLE model_files (
    model TEXT NOT NULL,
    name TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (model, name)
);

-- Unix time, or 1 where it is not known.
ALTER TABLE gaze ADD COLUMN attached_ms BIGINT NOT NULL DEFAULT 1;
