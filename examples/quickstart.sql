-- From the repository's root:  ./growler -f examples/quickstart.sql
-- The script creates its table in ./warehouse, where Spark, Trino and PyIceberg can open it too.

CREATE OR REPLACE TABLE orders (
    id       BIGINT NOT NULL,
    customer VARCHAR,
    placed   TIMESTAMP,
    status   VARCHAR,
    amount   DECIMAL(9, 2)
)
PARTITIONED BY (month(placed));

INSERT INTO orders BY NAME FROM 'examples/orders.csv';

MERGE INTO orders USING 'examples/order_changes.csv' AS changes ON orders.id = changes.id
WHEN MATCHED THEN UPDATE SET *
WHEN NOT MATCHED THEN INSERT *;

DELETE FROM orders WHERE status = 'cancelled';

SELECT strftime(placed, '%Y-%m') AS month, status, count(*) AS orders, sum(amount) AS amount
FROM orders
GROUP BY ALL
ORDER BY ALL;
