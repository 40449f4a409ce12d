ASSERT EMPTY (SELECT id, amount FROM orders WHERE amount <= 0) AS 'amounts are positive';

ASSERT (SELECT sum(amount) FROM revenue) = (SELECT sum(amount) FROM orders) AS 'revenue matches orders';
