{{ config(materialized='table', sorted_by='total desc') }}

select c.name, sum(o.amount) as total
from {{ ref('orders') }} o
join {{ ref('customers') }} c on c.id = o.customer_id
group by all
