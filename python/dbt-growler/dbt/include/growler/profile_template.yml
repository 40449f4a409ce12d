fixed:
  type: growler
prompts:
  path:
    hint: the warehouse's folder
    default: warehouse
  threads:
    type: int
    default: 4
