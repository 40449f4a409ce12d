snapshots:
  - name: order_history
    relation: source('raw', 'orders')
    config: {unique_key: id, strategy: timestamp, updated_at: changed}

  - name: customer_history
    relation: ref('customers')
    config: {unique_key: id, strategy: check, check_cols: all, hard_deletes: new_record}
