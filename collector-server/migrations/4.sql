-- The row of a Latin square that the session was given, as the names of its conditions in order. Otherwise empty.
ALTER TABLE sessions ADD COLUMN square_row TEXT NOT NULL DEFAULT '';

-- The studies' pictures. `id` is the SHA-256 of the researcher's file, which is kept under the width 0. The other
-- widths are the copies that screens get. Each file is cut into parts, in Base64.
CREATE TABLE pictures (
    id TEXT NOT NULL,
    width BIGINT NOT NULL,
    part BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (id, width, part)
);
