{{ config(materialized='materialized_view') }}

select day, sum(amount) as revenue from {{ ref('latest_orders') }} where status = 'paid' group by day
