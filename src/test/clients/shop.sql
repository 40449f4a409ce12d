-- What both Growler and PostgreSQL get before each client runs.
DROP SCHEMA IF EXISTS shop CASCADE;
CREATE SCHEMA shop;
CREATE TABLE shop.everything (
    id INTEGER PRIMARY KEY, b BOOLEAN, l BIGINT, f REAL, d DOUBLE PRECISION, n NUMERIC(38, 10), s TEXT, bytes BYTEA,
    day DATE, clock TIME, ts TIMESTAMP, tz TIMESTAMPTZ, u UUID, ints INTEGER[], texts TEXT[]);
INSERT INTO shop.everything VALUES
    (1, true, 9223372036854775807, 0.1, 1e-7, 1234567890123456789012345678.0123456789, 'é😀 "a", b\c''', '\x00ff5c'::bytea,
     '2026-03-01', '23:59:59.999999', '1999-12-31 23:59:59.000001', '2026-03-29 02:30:00.12+05:45',
     'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', ARRAY[1, NULL, -3], ARRAY['NULL', NULL, '', 'a "b", {c}\']),
    (2, false, -1, 1234567, 1e15, -0.0000000001, '', '\x'::bytea, '1900-01-01', '00:00:00', '2026-01-01 00:00:00',
     '1970-01-01 00:00:00+00', '00000000-0000-0000-0000-000000000000', '{}'::INTEGER[], ARRAY['x']),
    (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    (4, true, 0, -2.5, 123456789.125, 10000, E'two\nlines\t\\.', 'abc'::bytea, '2000-02-29', '12:00:00.5',
     '2000-01-01 00:00:00', '2026-07-01 00:00:00+00', 'ffffffff-ffff-ffff-ffff-ffffffffffff', ARRAY[0], ARRAY['y z']);
CREATE TABLE shop.notes (
    id INTEGER NOT NULL, part INTEGER NOT NULL DEFAULT 7, body TEXT, amount NUMERIC(9, 2), bytes BYTEA, seen TIMESTAMP,
    PRIMARY KEY (id, part));
COMMENT ON TABLE shop.notes IS 'What was said';
COMMENT ON COLUMN shop.notes.body IS 'In full';
CREATE VIEW shop.computed AS SELECT id, s FROM shop.everything;
