name: shop
version: "1.0"
profile: shop

flags:
  send_anonymous_usage_stats: false

# The sources are loaded first. Each file is loaded only once, however often this runs.
on-run-start:
  - CREATE SCHEMA IF NOT EXISTS raw
  - COPY INTO raw.orders FROM 'data/orders-*.csv' WITH (mode = 'upsert', primary_key = 'id', dedup_sort = 'changed DESC')

models:
  +persist_docs: {relation: true, columns: true}
