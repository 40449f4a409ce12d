"""DB-API's type objects and constructors, and the forms in which parameters travel."""

import datetime
import json
import sys
from collections.abc import Callable, Mapping, Sequence

import pyarrow as pa
from psycopg import ProgrammingError
from psycopg.adapt import Dumper
from psycopg.types.numeric import Int4


class _Family:
    """Equal to each Arrow type of one family, as a cursor's description has them."""

    def __init__(self, *tests: Callable[[pa.DataType], bool]) -> None:
        self._tests = tests

    def __eq__(self, other: object) -> bool:
        return other is self or (isinstance(other, pa.DataType) and any(test(other) for test in self._tests))

    def __hash__(self) -> int:
        return id(self)


STRING = _Family(pa.types.is_string, pa.types.is_large_string)
BINARY = _Family(pa.types.is_binary, pa.types.is_large_binary)
NUMBER = _Family(pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
DATETIME = _Family(pa.types.is_temporal)
ROWID = _Family()

Binary = bytes
Date = datetime.date
Time = datetime.time
Timestamp = datetime.datetime
DateFromTicks = Date.fromtimestamp
TimestampFromTicks = Timestamp.fromtimestamp


def TimeFromTicks(ticks: float) -> datetime.time:
    return TimestampFromTicks(ticks).time()


class _Untyped:
    """A text that the server reads as the type that it meets."""

    def __init__(self, text: str) -> None:
        self.text = text


class _UntypedDumper(Dumper):
    def dump(self, obj: _Untyped) -> bytes:
        return obj.text.encode()


class _Json(_Untyped):
    """The server reads it as the struct or the map that it meets, and otherwise as JSON."""


class _JsonDumper(_UntypedDumper):
    oid = 114


class _EmptyList:
    """psycopg would leave the type of an empty list open, and the server could then take it for a text."""


class _EmptyListDumper(Dumper):
    oid = 1009

    def dump(self, obj: _EmptyList) -> bytes:
        return b"{}"


DUMPERS: dict[type, type[Dumper]] = {_Untyped: _UntypedDumper, _Json: _JsonDumper, _EmptyList: _EmptyListDumper}


def adapted(parameters: Sequence[object]) -> list[object]:
    if isinstance(parameters, str | bytes | Mapping):
        raise ProgrammingError("The parameters must be a list or a tuple, with a value for each ?")
    return [_adapt(value) for value in parameters]


def _adapt(value: object) -> object:
    pandas = sys.modules.get("pandas")
    if pandas is not None and (value is pandas.NaT or value is pandas.NA):
        return None
    if pandas is not None and isinstance(value, pandas.Timestamp) and value.nanosecond:
        # A TIMESTAMP takes the time in UTC, as it does of a datetime.
        return _Untyped((value.tz_convert("UTC") if value.tz else value).isoformat())
    if type(value) is int and abs(value) < 2**31:
        # As a SMALLINT, which psycopg would choose, it would soon overflow.
        return Int4(value)
    if isinstance(value, list | tuple):
        if any(isinstance(element, dict | list | tuple) for element in value):
            return _nested(value)
        return [None if _adapt(element) is None else element for element in value] or _EmptyList()
    return _nested(value) if isinstance(value, dict) else value


def _nested(value: object) -> _Untyped:
    """A struct or a map, or a list with such, goes as JSON."""
    return _Json(json.dumps(value, default=_leaf))


def _leaf(value: object) -> object:
    numpy = sys.modules.get("numpy")
    if numpy is not None and isinstance(value, numpy.integer | numpy.floating | numpy.bool_):
        return value.item()
    if numpy is not None and isinstance(value, numpy.ndarray):
        return list(value)
    if isinstance(value, bytes | bytearray | memoryview):
        return "\\x" + value.hex()
    return None if _adapt(value) is None else str(value)
