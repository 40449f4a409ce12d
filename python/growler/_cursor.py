"""DB-API's cursor, which also gives its rows as a frame."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from psycopg import InterfaceError, ProgrammingError

from growler._wire import Outcome

if TYPE_CHECKING:
    import pandas
    import polars

    from growler._connection import Connection

Row = tuple[Any, ...]

_BATCH_ROWS = 2048


class Cursor:
    """The result of the last statement that it ran. All its rows are in memory, in Arrow's format."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.arraysize = 1
        self._closed = False
        self._outcome = Outcome()
        self._fetched = 0
        self._rows: Iterator[Row] = iter(())

    @property
    def description(self) -> list[tuple[str, pa.DataType, None, None, int | None, int | None, None]] | None:
        if self._outcome.rows is None:
            return None
        return [
            (c.name, c.type, None, None, getattr(c.type, "precision", None), getattr(c.type, "scale", None), None)
            for c in self._outcome.rows.schema
        ]

    @property
    def rowcount(self) -> int:
        return self._outcome.count

    @property
    def statusmessage(self) -> str:
        """The kind of statement with its count, as in `UPDATE 3`."""
        return self._outcome.tag

    def execute(self, sql: str, parameters: Sequence[object] | None = None) -> Cursor:
        """Runs SQL in which each `?` stands for a parameter. Without parameters, it may hold several statements."""
        self._take(Outcome())
        self._take(self.connection._run(sql, () if parameters is None else parameters))
        return self

    def executemany(self, sql: str, entries: Iterable[Sequence[object]]) -> Cursor:
        """Runs a change for each list of parameters, all or none."""
        self._take(Outcome())
        self._take(Outcome(count=self.connection._run_many(sql, entries)))
        return self

    def fetchone(self) -> Row | None:
        return next(iter(self), None)

    def fetchmany(self, size: int | None = None) -> list[Row]:
        return list(islice(self, self.arraysize if size is None else size))

    def fetchall(self) -> list[Row]:
        return list(self)

    def arrow(self) -> pa.Table:
        """The rows that have not been fetched."""
        table = self._table()
        rest = table.slice(self._fetched)
        self._fetched = table.num_rows
        self._rows = iter(())
        return rest

    def df(self) -> pandas.DataFrame:
        """The same for pandas. Its columns have Arrow's types, since NumPy's would lose decimals and NULLs."""
        import pandas

        return self.arrow().to_pandas(types_mapper=pandas.ArrowDtype)

    def pl(self) -> polars.DataFrame:
        import polars

        return polars.DataFrame(self.arrow())

    def setinputsizes(self, sizes: object) -> None:
        """DB-API asks for this hint. Parameters need none."""

    def setoutputsize(self, size: int, column: int | None = None) -> None:
        """DB-API asks for this hint. Values always arrive whole."""

    def close(self) -> None:
        self._outcome, self._rows, self._closed = Outcome(), iter(()), True

    def __iter__(self) -> Iterator[Row]:
        self._table()
        return self._rows

    def __enter__(self) -> Cursor:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def _take(self, outcome: Outcome) -> None:
        if self._closed:
            raise InterfaceError("The cursor is closed")
        self._outcome = outcome
        self._fetched = 0
        self._rows = iter(()) if outcome.rows is None else self._convert(outcome.rows)

    def _table(self) -> pa.Table:
        if self._outcome.rows is None:
            raise ProgrammingError("The cursor is closed" if self._closed else "The last statement gave no rows")
        return self._outcome.rows

    def _convert(self, table: pa.Table) -> Iterator[Row]:
        for batch in table.to_batches(_BATCH_ROWS):
            for row in zip(*(column.to_pylist(maps_as_pydicts="strict") for column in batch.columns), strict=True):
                self._fetched += 1
                yield row
