select id, customer_id, day, amount::decimal(12, 2) as amount, status, changed
from {{ source('raw', 'orders') }}
