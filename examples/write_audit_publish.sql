-- From the repository's root:
--   ./growler -f examples/write_audit_publish.sql --var changes=examples/order_changes.csv --junit target/checks.xml
-- With examples/bad_order_changes.csv, an ASSERT fails. The exit status is then 3, and the branch main stays as it was.

CREATE TABLE IF NOT EXISTS orders PARTITIONED BY (month(placed)) AS
SELECT * REPLACE (amount::DECIMAL(9, 2) AS amount) FROM 'examples/orders.csv';

CREATE TABLE IF NOT EXISTS revenue (customer VARCHAR, amount DECIMAL(18, 2));

-- Write to a branch, which readers of main do not see. FRESH discards what a failed run left on the branch.
SET branch = 'audit' FRESH;

MERGE INTO orders USING read_csv($changes) AS changes ON orders.id = changes.id
WHEN MATCHED THEN UPDATE SET *
WHEN NOT MATCHED THEN INSERT *;

INSERT OVERWRITE revenue
SELECT customer, sum(amount) FROM orders WHERE status <> 'cancelled' GROUP BY customer;

-- Audit the branch. If an ASSERT fails, nothing is published.
ASSERT EMPTY (SELECT id FROM orders GROUP BY id HAVING count(*) > 1) AS 'ids are unique';

ASSERT EMPTY (FROM orders WHERE amount <= 0 OR amount IS NULL) AS 'amounts are positive';

ASSERT (SELECT count(*) FROM orders) >= (SELECT count(*) FROM orders FOR VERSION AS OF 'main') AS 'no order is lost';

-- Publish both tables in one commit.
PUBLISH BRANCH audit;
