"""What dbt's macros can ask of Growler."""

import re
from dataclasses import dataclass, field
from typing import Any, ClassVar

import agate
from dbt.adapters.base.column import Column
from dbt.adapters.base.impl import ConstraintSupport
from dbt.adapters.base.meta import available
from dbt.adapters.base.relation import BaseRelation
from dbt.adapters.growler.connections import GrowlerConnectionManager
from dbt.adapters.protocol import AdapterConfig
from dbt.adapters.sql.impl import SQLAdapter
from dbt_common.contracts.constraints import ConstraintType
from dbt_common.exceptions import DbtRuntimeError

_STORED = dict.fromkeys(["TINYINT", "SMALLINT", "UTINYINT", "USMALLINT"], "INTEGER") | {
    "UINTEGER": "BIGINT",
    "UBIGINT": "DECIMAL(20,0)",
    "HUGEINT": "DECIMAL(38,0)",
    "TIMESTAMP_S": "TIMESTAMP",
    "TIMESTAMP_MS": "TIMESTAMP",
    "JSON": "VARCHAR",
}
_TYPE_WORD = re.compile(r'"[^"]*"|\w+\b(?! )')
_ENUM = re.compile(r"ENUM\((?:'[^']*'|, )*\)")


@dataclass
class GrowlerConfig(AdapterConfig):
    """A model's layout. Each term is SQL, such as `month(day)` or `amount DESC`."""

    partition_by: str | list[str] | None = None
    sorted_by: str | list[str] | None = None
    properties: dict[str, Any] = field(default_factory=dict)


class GrowlerColumn(Column):
    """Its type is whole as DESCRIBE gives it, and a text has no length."""

    @property
    def data_type(self) -> str:
        return self.dtype

    def is_number(self) -> bool:
        return self.is_integer() or self.is_numeric() or self.is_float()

    def is_numeric(self) -> bool:
        return self.dtype.upper().startswith("DECIMAL") and self.dtype.endswith(")")

    def is_float(self) -> bool:
        return self.dtype.upper() in ("FLOAT", "DOUBLE")

    def may_round(self, source: "GrowlerColumn") -> bool:
        return (self.is_number() and source.is_number()) or (self.dtype == "DATE" and "TIMESTAMP" in source.dtype)

    def as_stored(self) -> "GrowlerColumn":
        """A temporary table has types for which Iceberg takes others. Quoted names and those of fields stay."""
        return GrowlerColumn(
            self.column, _TYPE_WORD.sub(lambda word: _STORED.get(word[0], word[0]), _ENUM.sub("VARCHAR", self.dtype))
        )

    def can_expand_to(self, other_column: Column) -> bool:
        return False

    @property
    def quoted(self) -> str:
        return GrowlerAdapter.quote(self.column)


class GrowlerAdapter(SQLAdapter):
    ConnectionManager = GrowlerConnectionManager
    Column = GrowlerColumn
    AdapterSpecificConfigs = GrowlerConfig

    CONSTRAINT_SUPPORT: ClassVar[dict[ConstraintType, ConstraintSupport]] = {  # type: ignore[misc]
        ConstraintType.check: ConstraintSupport.ENFORCED,
        ConstraintType.not_null: ConstraintSupport.ENFORCED,
        ConstraintType.unique: ConstraintSupport.ENFORCED,
        ConstraintType.primary_key: ConstraintSupport.ENFORCED,
        ConstraintType.foreign_key: ConstraintSupport.NOT_SUPPORTED,
    }

    @classmethod
    def date_function(cls) -> str:
        return "now()"

    @classmethod
    def quote(cls, identifier: str) -> str:
        return '"' + identifier.replace('"', '""') + '"'

    @classmethod
    def convert_number_type(cls, agate_table: agate.Table, col_idx: int) -> str:
        """A decimal keeps every digit of a seed, which a floating type would not."""
        scale = agate_table.aggregate(agate.MaxPrecision(col_idx))
        return f"decimal(38, {scale})" if scale else cls.convert_integer_type(agate_table, col_idx)

    @classmethod
    def convert_integer_type(cls, agate_table: agate.Table, col_idx: int) -> str:
        fits = all(abs(value) < 2**63 for value in agate_table.columns[col_idx].values_without_nulls())
        return "bigint" if fits else "decimal(38, 0)"

    @classmethod
    def convert_datetime_type(cls, agate_table: agate.Table, col_idx: int) -> str:
        zoned = any(value.tzinfo for value in agate_table.columns[col_idx].values_without_nulls())
        return "timestamptz" if zoned else "timestamp"

    def valid_incremental_strategies(self) -> list[str]:
        return ["append", "merge", "delete+insert", "insert_overwrite"]

    def get_columns_in_relation(self, relation: BaseRelation) -> list[GrowlerColumn]:
        """A relation that does not exist has none. One without a schema is a temporary table."""
        if relation.schema is not None:
            found = "SELECT 1 FROM information_schema.tables WHERE table_schema = ? AND lower(table_name) = lower(?)"
            if not self._rows(found, relation.schema, relation.identifier):
                return []
        return [column.as_stored() for column in self._describe(f"FROM {relation.render()}")]

    @available
    def check_fits(self, staged: BaseRelation, target: BaseRelation) -> None:
        """A table has the types of its first run, to which an INSERT would round the values of a later one."""
        stored = {column.name.lower(): column for column in self.get_columns_in_relation(target)}
        for new in self.get_columns_in_relation(staged):
            old = stored.get(new.name.lower(), new)
            if old.dtype != new.dtype and old.may_round(new):
                changed = f"try_cast({new.quoted} AS {old.dtype})::{new.dtype} <> {new.quoted}"
                for (value,) in self._rows(f"SELECT {new.quoted}::TEXT FROM {staged.render()} WHERE {changed} LIMIT 1"):
                    raise DbtRuntimeError(
                        f"The column {old.name} of {target} is a {old.dtype}, and would round {value}. "
                        "Cast it in the model, or build the table again with a wider type"
                    )

    @available.parse_list
    def get_column_schema_from_query(self, sql: str) -> list[GrowlerColumn]:
        return self._describe(sql)

    @available
    def insert_seed(self, relation: BaseRelation, seed: agate.Table) -> str:
        """Inserts all its rows as one batch, and gives the statement."""
        sql = f"INSERT INTO {relation.render()} VALUES ({', '.join('?' * len(seed.column_names))})"
        with self.connections.exception_handler(sql):
            self.connections.get_thread_connection().handle.executemany(sql, [tuple(row) for row in seed.rows])
        return sql

    def _describe(self, query: str) -> list[GrowlerColumn]:
        return [GrowlerColumn(row[0], row[1]) for row in self._rows(f"DESCRIBE SELECT * FROM (\n{query}\n)")]

    def _rows(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        return list(self.add_query(sql, auto_begin=False, bindings=parameters)[1].fetchall())
