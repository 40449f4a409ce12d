CREATE TABLE IF NOT EXISTS orders (
  id BIGINT,
  day DATE,
  customer VARCHAR,
  amount DECIMAL(12, 2),
  PRIMARY KEY (id)
) PARTITIONED BY (month(day));

COPY INTO orders FROM 'landing/*.csv'
WITH (mode = 'upsert', on_error = 'reject', max_rejects = 10);

CREATE MATERIALIZED VIEW IF NOT EXISTS clean_orders AS
SELECT id, day, trim(customer) AS customer, amount FROM orders WHERE amount IS NOT NULL;

CREATE MATERIALIZED VIEW IF NOT EXISTS revenue AS
SELECT day, count(*) AS orders, sum(amount) AS amount FROM clean_orders GROUP BY day;

REFRESH ALL MATERIALIZED VIEWS;
