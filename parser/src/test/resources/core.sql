-- The statements of the core end-to-end scripts.

CREATE TABLE w (date DATE, value INT, year INT, position INT)
PARTITIONED BY (year);
INSERT INTO w BY NAME SELECT 2024 AS year, 5 AS value;
SELECT date, value, year FROM w;
CREATE TABLE n (a INT, j VARCHAR);
INSERT INTO n VALUES (1, '{"k":"x"}'), (2, '{"k":"y"}'), (3, '{"k":"y"}'), (4, $${"k":"it's; --"}$$);
DELETE FROM n WHERE a // 2 = 1;
UPDATE n SET a = list_sum(list_transform([a, a], lambda x: x + 1)) WHERE (j->>'k') = 'x';
SELECT a, count(*) FROM n GROUP BY ALL;
CREATE TABLE z (v INT);
INSERT INTO z VALUES (1), (2), (NULL);
INSERT INTO z VALUES (NULL);
DELETE FROM z WHERE v = 2;
DELETE FROM z WHERE v <> 5;
SELECT count(*), count(v) FROM z;
CREATE TABLE t (id INT NOT NULL, qty INT, ts TIMESTAMP)
PARTITIONED BY (day(ts));
INSERT INTO t VALUES (1, 10, '2025-01-01 08:00'), (2, 20, '2025-01-01 09:00'), (3, 30, '2025-01-02'), (4, 40, '2025-01-03');
MERGE INTO t USING (VALUES (1, 0), (2, 5), (5, 50), (6, 0)) s(id, qty) ON t.id = s.id
WHEN MATCHED AND s.qty = 0 THEN DELETE
WHEN MATCHED THEN UPDATE SET qty = t.qty + s.qty, ts = TIMESTAMP '2025-02-02'
WHEN NOT MATCHED AND s.qty > 0 THEN INSERT (id, qty) VALUES (s.id, s.qty)
WHEN NOT MATCHED BY SOURCE AND t.id = 4 THEN DELETE;
SELECT id, qty, month(ts) FROM t ORDER BY id;
MERGE INTO t USING (VALUES (2, 1), (2, 2), (9, 9)) s(id, qty) ON t.id = s.id
WHEN MATCHED THEN UPDATE SET qty = s.qty WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id);
INSERT INTO t VALUES (7, 1, NULL), (NULL, 1, NULL);
INSERT INTO t VALUES (8, 'many', NULL);
SELECT count(*), sum(qty) FROM t;
INSERT INTO t SELECT id + 10, qty, ts FROM t;
DELETE FROM t WHERE qty = (SELECT max(qty) FROM t);
SELECT list(id ORDER BY id) = [2, 3, 12, 13] FROM t;
CREATE TABLE big AS SELECT range AS a, range % 7 AS b, 0 AS v FROM range(1000000);
MERGE INTO big USING (SELECT range AS a, range % 7 AS b FROM range(500000, 1500000)) s ON big.a = s.a AND big.b = s.b
WHEN MATCHED THEN UPDATE SET v = 1 WHEN NOT MATCHED THEN INSERT VALUES (s.a, s.b, 1);
SELECT count(*), sum(v) FROM big;
CREATE TABLE m (ts TIMESTAMP)
PARTITIONED BY (month(ts));
INSERT INTO m VALUES ('2024-05-31 23:59:59.999999'), ('2024-06-01'), ('2024-06-20');
SELECT count(*) FROM m WHERE ts < '2024-06-01';
SELECT count(*) FROM m WHERE ts = '2024-06-01';
SELECT count(*) FROM m a, m b WHERE a.ts < '2024-06-01' AND b.ts >= '2024-06-01';
CREATE TABLE d (ts TIMESTAMP, x INT)
PARTITIONED BY (day(ts), truncate(100, x));
INSERT INTO d VALUES ('1969-12-31 23:59:59.999999', -1), ('1970-01-01', -100), ('1901-02-03 04:05:06', -101);
SELECT x FROM d WHERE ts = '1969-12-31 23:59:59.999999' AND x = -1;
SET TimeZone = 'Asia/Tokyo';
CREATE TABLE z (ts TIMESTAMPTZ)
PARTITIONED BY (day(ts));
INSERT INTO z VALUES ('2024-03-02 01:00:00+09');
SELECT count(*) FROM z WHERE ts::DATE = '2024-03-02';
SET TimeZone = 'UTC';
SELECT count(*) FROM z WHERE ts::DATE = '2024-03-01';
CREATE TABLE p (v VARCHAR)
PARTITIONED BY (v);
INSERT INTO p VALUES ('a/b'), ('a%2Fb'), ('a b'), ('a+b'), ('k=v'), ('../up'), ('*'), (''), ('null'), (NULL), (repeat('é', 300));
DELETE FROM p WHERE v = 'a b' OR v IS NULL;
SELECT count(*), count(DISTINCT v) FROM p;
CREATE TABLE f (x DOUBLE);
INSERT INTO f VALUES (1), (2), ('NaN'), (NULL);
SELECT count(*) FROM f WHERE x > 5;
SELECT count(*) FROM f WHERE x < 5;
CREATE TABLE k AS SELECT range AS k FROM range(1, 41);
SELECT count(*) FROM k WHERE k % 10 = 3;
SELECT count(*) FROM k WHERE k::VARCHAR = '9';
CREATE TABLE many (id BIGINT, p BIGINT)
PARTITIONED BY (p, bucket(2, id));
INSERT INTO many SELECT range, range % 250 FROM range(50000);
SELECT count(*), count(DISTINCT p) FROM many;
SELECT p FROM many WHERE id = 34;
