{{ config(materialized='incremental', incremental_strategy='merge', unique_key='id',
          partition_by='month(day)', sorted_by=['day', 'id'], on_schema_change='sync_all_columns') }}

select * from {{ ref('orders') }}
{% if is_incremental() %} where changed > (select max(changed) from {{ this }}) {% endif %}
