-- The row of a Latin square that the session was given, as the names of its conditions in order. Otherwise empty.
ALTER TABLE sessions ADD COLUMN square_row TEXT NOT NULL DEFAULT '';
