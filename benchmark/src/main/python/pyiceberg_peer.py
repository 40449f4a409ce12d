"""Answers each line of JSON, which names an action, with one that holds the rows. Its argument is a warehouse."""

import json
import sys
from typing import Any

import pyarrow.parquet
from pyiceberg.catalog.sql import SqlCatalog


def answer(catalog: SqlCatalog, request: dict[str, str]) -> list[Any]:
    name = "main." + request["table"]
    rows = pyarrow.parquet.read_table(request["file"])
    if request["action"] == "load":
        catalog.create_table(name, rows.schema).append(rows)
    else:
        catalog.load_table(name).upsert(rows, join_cols=[request["key"]])
    return []


def main(folder: str) -> None:
    catalog = SqlCatalog("default", uri=f"sqlite:///{folder}/catalog.db", warehouse=f"file://{folder}")
    for line in sys.stdin:
        print(json.dumps({"rows": answer(catalog, json.loads(line))}), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
