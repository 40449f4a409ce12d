-- What made project.zip: this script, run by commit f890d69 in the folder /tmp/project on the warehouse `lake`.
-- The PostgreSQL database had one table, items (id int PRIMARY KEY), with the rows 1 and 2.
COPY (SELECT 1 AS id) TO 'in/a.csv';
COPY (SELECT 2 AS id) TO 'in/b.csv';
COPY (SELECT 3 AS id) TO 'in/c.csv';
COPY INTO t FROM 'in/a.csv' WITH (load_id = 'first');
ALTER TABLE t CREATE TAG one;
COPY INTO t FROM 'in/b.csv';
SET branch = 'side';
COPY INTO t FROM 'in/c.csv';
RESET branch;

CREATE TABLE adopter (id INT);
COPY (SELECT 7 AS id) TO 'in/adopted.parquet';
CALL add_files('adopter', 'in/adopted.parquet');

SYNC SCHEMA raw FROM 'postgresql://postgres@127.0.0.1:54329/postgres' WITH (mode = 'cdc');
