"""What dbt's macros can ask of Growler."""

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
        return f"decimal(38, {scale})" if scale else "bigint"

    @classmethod
    def convert_integer_type(cls, agate_table: agate.Table, col_idx: int) -> str:
        return "bigint"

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
        return self._describe(f"FROM {relation.render()}")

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
