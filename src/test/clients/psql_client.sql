-- What psql shows of a server. ClientsTest compares that for Growler and PostgreSQL.
\set VERBOSITY sqlstate
\dn shop
\dt shop.*
\dv shop.*
\d shop.everything
\d shop.notes
\d shop.computed
TABLE shop.everything ORDER BY id;
SELECT 'infinity'::DATE AS d, '-infinity'::TIMESTAMP AS t, '24:00:00'::TIME AS c, INTERVAL '-1 month 2 days -1 second' AS i,
    0.0001::FLOAT8 AS a, 0.00001::FLOAT8 AS b, 1e14::FLOAT8 AS e, 1e100::FLOAT8 AS g, DATE '0001-01-01' - 1 AS bc;
\copy (SELECT * FROM shop.everything ORDER BY id) TO 'everything.csv' CSV HEADER
\! cat everything.csv
DELETE FROM shop.everything;
\copy shop.everything FROM 'everything.csv' CSV HEADER
\copy (SELECT * FROM shop.everything ORDER BY id) TO STDOUT
\set body 'it''s'
INSERT INTO shop.notes (id, body) VALUES (1, :'body');
BEGIN;
DELETE FROM shop.notes;
SELECT nope;
SELECT 1;
COMMIT;
INSERT INTO shop.notes (id) VALUES (2) \; INSERT INTO shop.notes (id) VALUES (1);
\set FETCH_COUNT 1
TABLE shop.notes;
\unset FETCH_COUNT
-- Ctrl-C, half a second from now.
\! (sleep 0.5; kill -INT $PPID) &
SELECT pg_sleep(60);
