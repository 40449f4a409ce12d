{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='customer_id') }}

select customer_id, count(*) as orders, max(changed) as changed from {{ ref('orders') }}
group by all
{% if is_incremental() %} having max(changed) > (select max(changed) from {{ this }}) {% endif %}
