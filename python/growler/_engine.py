"""Finds a server, or starts a private one."""

from __future__ import annotations

import locale
import os
import secrets
import subprocess
import tempfile
import weakref
from collections.abc import Callable, Mapping
from pathlib import Path

import psycopg

from growler._connection import Connection

_JAR = Path(__file__).parent / "java" / "growler.jar"
_SCHEME = "growler://"

# The owner is the only client, and so needs none of a server's limits.
_SERVING = ["--serve", "0", "--until-eof", "--max-idle", "9999d", "--max-message", "1GB", "--max-drain", "1ms"]


def connect(
    target: str | os.PathLike[str] = "warehouse",
    *,
    autocommit: bool = False,
    settings: Mapping[str, object] | None = None,
) -> Connection:
    """Connects to a server at `growler://user:password@host:port`, or starts an engine for any other TARGET.

    The settings are the engine's properties, such as `memory_limit`. For a server they are libpq's, such as `sslmode`.
    """
    name = os.fspath(target)
    if name.startswith(_SCHEME):
        given = {"dbname": "lake"} | {key: str(value) for key, value in (settings or {}).items()}
        address = psycopg.conninfo.make_conninfo("postgresql://" + name.removeprefix(_SCHEME), **given)
        return _open(address, autocommit, lambda: None)
    engine = Engine(name, settings=settings)
    return _open(engine._address, autocommit, engine.close)


class Engine:
    """A private engine in a process of its own, for several connections to share. It ends when Python does."""

    def __init__(self, target: str | os.PathLike[str], *, settings: Mapping[str, object] | None = None) -> None:
        password = secrets.token_hex()
        arguments = ["-jar", str(_JAR), *_SERVING]
        for key, value in {"external_access": True, **(settings or {})}.items():
            arguments += ["--set", f"{key}={str(value).lower() if isinstance(value, bool) else value}"]
        process, port = _start([*arguments, "--", os.fspath(target)], password)
        self._stop = weakref.finalize(self, _stop, process, os.getpid())
        self._address = psycopg.conninfo.make_conninfo(
            host="127.0.0.1", port=port, user="growler", password=password, dbname="lake", sslmode="disable"
        )

    def connect(self, *, autocommit: bool = False) -> Connection:
        # The engine must last as long as the connection does.
        return _open(self._address, autocommit, lambda engine=self: None)  # type: ignore[misc]

    def close(self) -> None:
        """Ends the process. What its connections have not committed is rolled back."""
        self._stop()

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()


def _open(address: str, autocommit: bool, closed: Callable[[], None]) -> Connection:
    # Transactions are the server's business, and so is planning.
    opened = psycopg.connect(address, autocommit=True, client_encoding="UTF8", prepare_threshold=None)
    return Connection(opened, autocommit, closed)


def _start(arguments: list[str], password: str) -> tuple[subprocess.Popen[bytes], int]:
    java = str(Path(os.environ["JAVA_HOME"], "bin", "java")) if os.environ.get("JAVA_HOME") else "java"
    environment = {**os.environ, "GROWLER_PASSWORD": password}
    if locale.getlocale()[1] != "UTF-8":
        environment["LC_ALL"] = "C.UTF-8"
    # The settings may hold credentials, and other users can read a command line.
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as errors:
        listed = Path(folder, "arguments")
        listed.write_text("\n".join(map(_escaped, arguments)), encoding="utf-8")
        try:
            # In a session of its own, the engine does not get the terminal's Ctrl-C.
            process = subprocess.Popen(
                [java, "-XX:+DisplayVMOutputToStderr", *os.environ.get("GROWLER_JAVA_OPTS", "").split(), f"@{listed}"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=environment,
                start_new_session=True,
            )
        except OSError as e:
            raise psycopg.OperationalError(f"Cannot run {java}. Install Java 17 or newer, or set JAVA_HOME") from e
        for line in process.stdout or ():
            if line.startswith(b"Listening on "):
                return process, int(line.rpartition(b":")[2])
        _stop(process, os.getpid())
        errors.seek(0)
        raise psycopg.OperationalError(errors.read().decode(errors="replace").strip().removeprefix("growler: "))


def _escaped(argument: str) -> str:
    return '"' + argument.translate({ord("\\"): "\\\\", ord('"'): '\\"', ord("\n"): "\\n", ord("\r"): "\\r"}) + '"'


def _stop(process: subprocess.Popen[bytes], owner: int) -> None:
    """A forked child leaves its parent's engine alone, but may hold the pipe open. So the owner also sends a signal."""
    if os.getpid() == owner:
        process.terminate()
        process.communicate()
