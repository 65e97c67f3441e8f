-- PostgreSQL only. Deleted rows stay in a table's file until the file is rewritten, so each large table is cut into
-- partitions by session, and erasing a session rewrites only its own.
DO $$
DECLARE
    part RECORD;
BEGIN
    FOR part IN
        SELECT * FROM (VALUES
            ('runs', 'session, page_load, first_number, arrival', 32),
            ('gaze', 'session, recording', 8),
            ('plans', 'session', 8)
        ) AS parts (name, key, count)
    LOOP
        EXECUTE format('ALTER TABLE %I RENAME TO whole', part.name);
        EXECUTE format('CREATE TABLE %I (LIKE whole INCLUDING DEFAULTS) PARTITION BY HASH (session)', part.name);
        FOR remainder IN 0 .. part.count - 1 LOOP
            EXECUTE format(
                'CREATE TABLE %I PARTITION OF %I FOR VALUES WITH (MODULUS %s, REMAINDER %s)',
                part.name || '_' || remainder, part.name, part.count, remainder
            );
        END LOOP;
        EXECUTE format('INSERT INTO %I SELECT * FROM whole', part.name);
        DROP TABLE whole;
        EXECUTE format('ALTER TABLE %I ADD PRIMARY KEY (%s)', part.name, part.key);
    END LOOP;
END
$$;

-- The planner's statistics keep samples of a column's values. Setting a column's type drops those that exist.
ALTER TABLE identities
    ALTER participant SET STATISTICS 0, ALTER participant TYPE TEXT,
    ALTER submission SET STATISTICS 0, ALTER submission TYPE TEXT,
    ALTER lower_case SET STATISTICS 0;
ALTER TABLE exclusions ALTER reason SET STATISTICS 0, ALTER reason TYPE TEXT;
ALTER TABLE runs ALTER body SET STATISTICS 0;
ALTER TABLE gaze ALTER body SET STATISTICS 0;
