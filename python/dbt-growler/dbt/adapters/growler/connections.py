"""A profile, and its connections. All of dbt's threads share one engine."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar

from dbt.adapters.contracts.connection import AdapterResponse, Connection, ConnectionState, Credentials
from dbt.adapters.exceptions.connection import FailedToConnectError
from dbt.adapters.sql.connections import SQLConnectionManager
from dbt_common.exceptions import DbtDatabaseError, DbtRuntimeError

import growler


@dataclass
class GrowlerCredentials(Credentials):
    """The path and the settings are those of `growler.connect`."""

    database: str = "lake"
    schema: str = "main"
    path: str = ""
    settings: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.path:
            raise DbtRuntimeError("The profile needs a path: the warehouse's folder, or a server's growler:// address")
        if self.database != "lake":
            raise DbtRuntimeError("Growler's database is always called lake. Leave it out of the profile")

    @property
    def type(self) -> str:
        return "growler"

    @property
    def unique_field(self) -> str:
        return self.path

    def _connection_keys(self) -> tuple[str, ...]:
        # dbt prints these, and an address may hold a password.
        return ("database", "schema") if "://" in self.path else ("database", "schema", "path")


class GrowlerConnectionManager(SQLConnectionManager):
    TYPE = "growler"

    _engines: ClassVar[dict[str, growler.Engine]] = {}
    _starting = threading.Lock()

    @classmethod
    def open(cls, connection: Connection) -> Connection:
        if connection.state != ConnectionState.OPEN:
            try:
                connection.handle = cls._connect(connection.credentials)
            except growler.Error as e:
                connection.handle, connection.state = None, ConnectionState.FAIL
                raise FailedToConnectError(str(e)) from e
            connection.state = ConnectionState.OPEN
        return connection

    @classmethod
    def get_response(cls, cursor: growler.Cursor) -> AdapterResponse:
        count = cursor.rowcount if cursor.rowcount >= 0 else None
        code = cursor.statusmessage.rstrip("0123456789 ")
        return AdapterResponse(_message=cursor.statusmessage, code=code, rows_affected=count)

    def cancel(self, connection: Connection) -> None:
        connection.handle.cancel()

    @contextmanager
    def exception_handler(self, sql: str) -> Iterator[None]:
        try:
            yield
        except growler.Error as e:
            self.rollback_if_open()
            raise DbtDatabaseError(str(e).strip()) from e

    @classmethod
    def _connect(cls, profile: Any) -> growler.Connection:
        """dbt sends BEGIN and COMMIT itself."""
        if profile.path.startswith("growler://"):
            return growler.connect(profile.path, autocommit=True, settings=profile.settings)
        key = repr((profile.path, profile.settings))
        with cls._starting:
            if key not in cls._engines:
                cls._engines[key] = growler.Engine(profile.path, settings=profile.settings)
            return cls._engines[key].connect(autocommit=True)
