"""The statement that loads a frame, and the frame as the Parquet file that it reads."""

import io
import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet
from psycopg import ProgrammingError

_PART = r'(?:[^\W\d]\w*|"(?:[^"]|"")+")'
_NAME = re.compile(rf"{_PART}(?:\.{_PART})*")


def statement(
    table: str | Sequence[str] | None,
    tables_by: str | None,
    partitioned_by: str | Sequence[str],
    options: Mapping[str, object],
) -> str:
    if table is not None and tables_by is None:
        target = _name(table) if isinstance(table, str) else "(" + ", ".join(map(_name, table)) + ")"
    elif table is None and tables_by is not None:
        target = "TABLES BY " + _quoted(tables_by)
    else:
        raise ProgrammingError("A load needs either a table or tables_by")
    terms = partitioned_by if isinstance(partitioned_by, str) else ", ".join(partitioned_by)
    given = [f"{_literal(key)} = {_option(key, value)}" for key, value in options.items() if value is not None]
    layout = f"PARTITIONED BY ({terms})" if terms else ""
    listed = ", ".join(["format = 'parquet'", *given])
    return f"COPY INTO {target} FROM STDIN {layout} WITH ({listed})"


def write(frame: Any, file: io.RawIOBase) -> None:
    """The file is read once and thrown away, so nothing is spent on making it small."""
    polars, pandas = sys.modules.get("polars"), sys.modules.get("pandas")
    if polars is not None and isinstance(frame, polars.DataFrame | polars.LazyFrame):
        frame.lazy().sink_parquet(file, compression="uncompressed", statistics=False)
        return
    if pandas is not None and isinstance(frame, pandas.DataFrame):
        named = [name for name in frame.index.names if name is not None and not _repeats_column(frame, name)]
        frame = pa.Table.from_pandas(frame.reset_index(named) if named else frame, preserve_index=False)
    elif hasattr(frame, "scanner"):
        frame = frame.scanner().to_reader()
    batches = pa.RecordBatchReader.from_stream(frame)
    with pyarrow.parquet.ParquetWriter(
        file, batches.schema, compression="none", use_dictionary=False, write_statistics=False
    ) as writer:
        for batch in batches:
            writer.write_batch(batch)


def _repeats_column(frame: Any, level: str) -> bool:
    if level in frame.columns and not frame.index.get_level_values(level).equals(frame.set_index(level).index):
        raise ProgrammingError(f"The frame's index and one of its columns are both called {level}, but differ")
    return level in frame.columns


def _name(table: str) -> str:
    """A text that is not a name in SQL, such as `my orders`, is quoted as one."""
    return table if _NAME.fullmatch(table) else _quoted(table)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _option(key: str, value: object) -> str:
    if key != "add_columns":
        return _literal(value)
    if not isinstance(value, Mapping):
        raise ProgrammingError("add_columns takes a dict, with an expression in SQL for each new column's name")
    return "(" + ", ".join(f"{expression} AS {_quoted(name)}" for name, expression in value.items()) + ")"


def _literal(value: object) -> str:
    if isinstance(value, bool | int | float):
        return str(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_literal(key)}: {_literal(part)}" for key, part in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_literal, value)) + "]"
    return "'" + str(value).replace("'", "''") + "'"
