sources:
  - name: raw
    tables:
      - name: orders

models:
  - name: orders
    description: Each order's present state
    columns:
      - name: id
        description: The shop's number for the order
        data_tests: [unique, not_null]
      - name: status
        data_tests:
          - accepted_values:
              arguments: {values: [open, paid]}
      - name: customer_id
        data_tests:
          - relationships:
              arguments: {to: "ref('customers')", field: id}

  - name: customer_totals
    description: What each customer has ordered
    config:
      contract: {enforced: true}
    columns:
      - name: name
        data_type: varchar
        constraints: [{type: primary_key}]
      - name: total
        data_type: decimal(38, 2)
