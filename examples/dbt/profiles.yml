shop:
  target: local
  outputs:
    local:
      type: growler
      path: warehouse
      threads: 4
