"""DB-API's connection."""

from __future__ import annotations

import logging
import threading
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus

from growler import _load
from growler._cursor import Cursor
from growler._types import DUMPERS, adapted
from growler._wire import Exchange, Outcome, Upload

_LOG = logging.getLogger("growler")


class Connection:
    """A connection to a warehouse. Without `autocommit`, the first change opens a transaction, which `commit` ends."""

    def __init__(self, connection: psycopg.Connection[Any], autocommit: bool, closed: Callable[[], None]) -> None:
        self._connection = connection
        self._closed = closed
        self._lock = threading.RLock()
        for kind, dumper in DUMPERS.items():
            connection.adapters.register_dumper(kind, dumper)
        connection.add_notice_handler(lambda notice: _LOG.warning("%s", notice.message_primary))
        try:
            self._run("SET growler.result_format = arrow; SET growler.postgres_spellings = off")
            self.autocommit = autocommit
        except BaseException:
            self.close()
            raise

    @property
    def autocommit(self) -> bool:
        return self._autocommit

    @autocommit.setter
    def autocommit(self, wanted: bool) -> None:
        if self.in_transaction:
            raise psycopg.ProgrammingError("Cannot change autocommit inside a transaction. Commit or roll back first")
        self._run(f"SET growler.autocommit = {bool(wanted)}")
        self._autocommit = wanted

    @property
    def in_transaction(self) -> bool:
        return self._connection.info.transaction_status in (TransactionStatus.INTRANS, TransactionStatus.INERROR)

    def cursor(self) -> Cursor:
        self._check_open()
        return Cursor(self)

    def execute(self, sql: str, parameters: Sequence[object] | None = None) -> Cursor:
        """Runs SQL on a new cursor."""
        return self.cursor().execute(sql, parameters)

    def executemany(self, sql: str, entries: Iterable[Sequence[object]]) -> Cursor:
        return self.cursor().executemany(sql, entries)

    def load(
        self,
        frame: object,
        table: str | Sequence[str] | None = None,
        *,
        tables_by: str | None = None,
        partitioned_by: str | Sequence[str] = (),
        **options: object,
    ) -> list[dict[str, Any]]:
        """Loads a frame of Arrow, pandas or Polars with the options of COPY INTO, and gives each table's counts."""
        sql = _load.statement(table, tables_by, partitioned_by, options)
        report = self._run(sql, upload=partial(_load.write, frame)).rows
        return [] if report is None else list(report.to_pylist())

    def commit(self) -> None:
        with self._lock:
            self._check_open()
            if self.in_transaction and self._run("COMMIT").tag != "COMMIT":
                raise psycopg.errors.InFailedSqlTransaction("The transaction had failed, so it was rolled back")

    def rollback(self) -> None:
        with self._lock:
            self._check_open()
            if self.in_transaction:
                self._run("ROLLBACK")

    def cancel(self) -> None:
        """Stops the statement that another thread is running."""
        self._connection.cancel_safe()

    def close(self) -> None:
        uncommitted = self.in_transaction
        self._connection.close()
        self._closed()
        if uncommitted:
            warnings.warn("The connection was closed without commit(), so its changes were rolled back", stacklevel=2)

    def __enter__(self) -> Connection:
        return self

    def __exit__(self, kind: type[BaseException] | None, *failure: object) -> None:
        """Commits, or after an exception rolls back, and then closes."""
        try:
            if not self._connection.closed:
                self.commit() if kind is None else self.rollback()
        finally:
            self.close()

    def __del__(self) -> None:
        self.close()

    def _run(self, sql: str, parameters: Sequence[object] = (), upload: Upload | None = None) -> Outcome:
        with self._lock:
            self._check_open()
            return Exchange(self._connection).run(sql, parameters, upload)

    def _run_many(self, sql: str, entries: Iterable[Sequence[object]]) -> int:
        """psycopg sends the entries without waiting, and the server then runs them as one batch."""
        values = [adapted(entry) for entry in entries]
        with self._lock, psycopg.RawCursor(self._connection) as cursor:
            self._run("SET growler.result_format = rows")
            try:
                cursor.executemany(sql.encode(), values)
                return cursor.rowcount
            finally:
                if not self._connection.closed:
                    self._run("SET growler.result_format = arrow")

    def _check_open(self) -> None:
        if self._connection.closed:
            raise psycopg.InterfaceError("The connection is closed")
