-- ./growler runs this once per build, in a scratch folder, and archives the classes that it loads.
-- Statements of the kinds below then start faster.
CREATE SCHEMA sales;
CREATE TABLE sales.orders (id BIGINT NOT NULL, placed TIMESTAMP, note VARCHAR, amount DECIMAL(9, 2))
PARTITIONED BY (month(placed));
INSERT INTO sales.orders SELECT i, TIMESTAMP '2026-01-30' + to_days(i::INT), 'new', i FROM range(4) r(i);
MERGE INTO sales.orders o USING (VALUES (1), (9)) s(id) ON o.id = s.id
WHEN MATCHED THEN UPDATE SET note = 'seen'
WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id);
UPDATE sales.orders SET amount = 0 WHERE id = 2;
DELETE FROM sales.orders WHERE id = 3;
COPY (SELECT i AS id, i / 4 AS amount, 'row' AS note FROM range(5000) r(i)) TO 'orders.csv';
COPY INTO sales.orders FROM 'orders.csv' WITH (mode = 'upsert', primary_key = 'id');
SELECT * FROM sales.orders WHERE placed >= '2026-02-01';
CREATE TABLE notes (id BIGINT, note VARCHAR);
INSERT INTO notes VALUES (1, 'first');
SELECT note FROM notes;
SHOW TABLES;
DESCRIBE sales.orders;
