"""PyIceberg as the tests' peer: answers each line of JSON with one. Values.java describes the form of values."""

import json
import sys
import traceback
import uuid
from decimal import Decimal

import pyarrow as pa
from pyiceberg import expressions, types
from pyiceberg.catalog.sql import SqlCatalog

OPERATIONS = {
    "EQ": expressions.EqualTo,
    "LT": expressions.LessThan,
    "GT_EQ": expressions.GreaterThanOrEqual,
    "IS_NULL": expressions.IsNull,
    "IS_NAN": expressions.IsNaN,
}


def scan(catalog, table, columns, condition=None):
    table = catalog.load_table(("main", table))
    row_filter = predicate(table.schema(), **condition) if condition else expressions.AlwaysTrue()
    rows = table.scan(row_filter, selected_fields=tuple(columns)).to_arrow()
    return [[encode(rows[column][i]) for column in columns] for i in range(len(rows))]


def append(catalog, table, rows):
    data = pa.table({"id": pa.array([id for id, _ in rows], pa.int32()), "x": [float(x) for _, x in rows]})
    catalog.create_namespace_if_not_exists("main")
    catalog.create_table_if_not_exists(("main", table), data.schema).append(data)
    return []


def predicate(schema, column, operation, value=None):
    operands = [] if value is None else [decode(schema.find_type(column), value)]
    return OPERATIONS[operation](column, *operands)


def decode(kind, value):
    match kind:
        case types.FloatType() | types.DoubleType():
            return float(value)
        case types.DecimalType():
            return Decimal(value)
        case types.UUIDType():
            return uuid.UUID(value)
        case types.BinaryType() | types.FixedType():
            return bytes.fromhex(value)
    return value


def encode(scalar):
    if not scalar.is_valid:
        return None
    if pa.types.is_struct(scalar.type):
        return [encode(field) for field in scalar.values()]
    if pa.types.is_nested(scalar.type):
        return [encode(item) for item in scalar.values]
    if pa.types.is_temporal(scalar.type):
        # Python's own dates end at the years 1 and 9999.
        return scalar.value
    match value := scalar.as_py():
        case float():
            return json.dumps(value)
        case Decimal() | uuid.UUID():
            return str(value)
        case bytes():
            return value.hex()
    return value


def answer(folder, action, arguments):
    catalog = SqlCatalog("default", uri=f"sqlite:///{folder}/catalog.db", warehouse=f"file://{folder}")
    try:
        return {"rows": {"scan": scan, "append": append}[action](catalog, **arguments)}
    except Exception:
        return {"error": traceback.format_exc()}
    finally:
        catalog.close()


for line in sys.stdin.buffer:
    print(json.dumps(answer(**json.loads(line))), flush=True)
