"""One statement's exchange with the server, through libpq. The server sends rows as a COPY of an Arrow stream."""

import io
import selectors
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import psycopg
import pyarrow as pa
from psycopg.adapt import PyFormat, Transformer
from psycopg.errors import error_from_result
from psycopg.pq import ExecStatus

from growler._types import adapted

_MOST_MESSAGE_BYTES = 1 << 20

Upload = Callable[[io.RawIOBase], None]


@dataclass(frozen=True)
class Outcome:
    """What the last statement of a text gave. The count is -1 if it has none."""

    tag: str = ""
    count: int = -1
    rows: pa.Table | None = None


class Exchange:
    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._connection = connection
        self._pq = connection.pgconn

    def run(self, sql: str, parameters: Sequence[object], upload: Upload | None = None) -> Outcome:
        """Whatever interrupts it, such as Ctrl-C, also cancels the statement."""
        if "\0" in sql:
            raise psycopg.ProgrammingError("SQL cannot hold a NUL character. Pass such a text as a parameter")
        self._send(sql, adapted(parameters))
        try:
            return self._results(upload)
        except BaseException:
            if self._pq.transaction_status == psycopg.pq.TransactionStatus.ACTIVE:
                self._abandon()
            raise

    def _send(self, sql: str, values: list[object]) -> None:
        if not values:
            self._pq.send_query(sql.encode())
            return
        transformer = Transformer(self._connection)
        formats = [PyFormat.BINARY if isinstance(value, str | list) else PyFormat.AUTO for value in values]
        dumped = transformer.dump_sequence(values, formats)
        self._pq.send_query_params(sql.encode(), dumped, transformer.types, transformer.formats)

    def _results(self, upload: Upload | None) -> Outcome:
        outcome = Outcome()
        failure: psycopg.Error | None = None
        pieces: deque[memoryview] = deque()
        while (result := self._next_result()) is not None:
            if result.status == ExecStatus.COPY_OUT:
                pieces = self._download()
                if result.nfields > 0:
                    failure = psycopg.NotSupportedError("COPY TO STDOUT is not supported here. Use arrow()")
            elif result.status == ExecStatus.COPY_IN:
                self._upload(upload)
            elif result.status == ExecStatus.FATAL_ERROR:
                failure = failure or error_from_result(result)
            elif failure is None:
                tag = (result.command_status or b"").decode()
                count = tag.rpartition(" ")[2]
                rows = pa.ipc.open_stream(_Download(pieces)).read_all() if pieces else None
                outcome = Outcome(tag, int(count) if count.isdigit() else -1, rows)
                pieces = deque()
        if failure is not None:
            raise failure
        return outcome

    def _abandon(self) -> None:
        try:
            self._connection.cancel_safe()
            self._results(None)
        except psycopg.Error:
            # That is the statement's answer to the cancel.
            return
        except BaseException:
            self._connection.close()
            raise

    def _next_result(self) -> psycopg.pq.abc.PGresult | None:
        self._flush()
        while self._pq.is_busy():
            self._wait(selectors.EVENT_READ)
        return self._pq.get_result()

    def _download(self) -> deque[memoryview]:
        pieces: deque[memoryview] = deque()
        while True:
            size, piece = self._pq.get_copy_data(1)
            if size < 0:
                return pieces
            if size > 0:
                pieces.append(piece)
            else:
                self._wait(selectors.EVENT_READ)

    def _upload(self, upload: Upload | None) -> None:
        """Only a whole upload ends well. After any other, the server loads nothing."""
        if upload is not None:
            with _Upload(self._put) as file:
                upload(file)
        while not self._pq.put_copy_end(None if upload else b"it has no data to send. Use load()"):
            self._flush()

    def _put(self, data: memoryview) -> None:
        for start in range(0, len(data), _MOST_MESSAGE_BYTES):
            while not self._pq.put_copy_data(data[start : start + _MOST_MESSAGE_BYTES]):
                self._flush()
            self._flush()

    def _flush(self) -> None:
        while self._pq.flush():
            self._wait(selectors.EVENT_READ | selectors.EVENT_WRITE)

    def _wait(self, events: int) -> None:
        with selectors.DefaultSelector() as selector:
            selector.register(self._pq.socket, events)
            # On Windows, Ctrl-C is noticed only between waits.
            selector.select(timeout=0.1)
        self._pq.consume_input()


class _Download:
    """The pieces as one file. A batch is usually one piece, whose memory Arrow then takes over without a copy."""

    closed = False

    def __init__(self, pieces: deque[memoryview]) -> None:
        self._pieces = pieces

    def read(self, size: int) -> memoryview | bytes:
        parts = []
        while size > 0 and self._pieces:
            piece = self._pieces.popleft()
            if len(piece) > size:
                self._pieces.appendleft(piece[size:])
            parts.append(piece[:size])
            size -= len(piece)
        return parts[0] if len(parts) == 1 else b"".join(parts)


class _Upload(io.RawIOBase):
    def __init__(self, put: Callable[[memoryview], None]) -> None:
        self._put = put

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        view = memoryview(data).cast("B")
        # A writer that has failed still ends its file when it is collected, which may be during the next upload.
        if not self.closed:
            self._put(view)
        return len(view)
