{{ config(materialized='incremental', incremental_strategy='append') }}

select id, status, changed from {{ ref('orders') }}
{% if is_incremental() %} where changed > (select max(changed) from {{ this }}) {% endif %}
