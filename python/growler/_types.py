"""DB-API's type objects and constructors, and the forms in which parameters travel."""

import datetime
import json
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


class _Nested:
    """A struct or a map, or a list with such. It goes as JSON, which the server reads as the type that it meets."""

    def __init__(self, value: object) -> None:
        self.json = json.dumps(value, default=lambda part: "\\x" + part.hex() if isinstance(part, bytes) else str(part))


class _NestedDumper(Dumper):
    def dump(self, obj: _Nested) -> bytes:
        return obj.json.encode()


class _EmptyList:
    """psycopg would leave the type of an empty list open, and the server could then take it for a text."""


class _EmptyListDumper(Dumper):
    oid = 1009

    def dump(self, obj: _EmptyList) -> bytes:
        return b"{}"


DUMPERS: dict[type, type[Dumper]] = {_Nested: _NestedDumper, _EmptyList: _EmptyListDumper}


def adapted(parameters: Sequence[object]) -> list[object]:
    if isinstance(parameters, str | bytes | Mapping):
        raise ProgrammingError("The parameters must be a list or a tuple, with a value for each ?")
    return [_adapt(value) for value in parameters]


def _adapt(value: object) -> object:
    if type(value) is int and abs(value) < 2**31:
        # As a SMALLINT, which psycopg would choose, it would soon overflow.
        return Int4(value)
    if isinstance(value, list | tuple):
        if any(isinstance(element, dict | list | tuple) for element in value):
            return _Nested(value)
        return list(value) or _EmptyList()
    return _Nested(value) if isinstance(value, dict) else value
