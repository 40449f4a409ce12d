"""Times five million rows each way through the package `growler`, and through DuckDB's on the same Parquet files.

The argument is an empty folder. It prints DuckDB's and Growler's median seconds to write, and then those to read.
"""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import duckdb
import growler

ROWS = 5_000_000
ROUNDS = 5

QUERY = f"""SELECT i AS id, (hash(i) % 100000)::INT AS customer, (hash(i, 1) % 1000000 / 100)::DECIMAL(12, 2) AS amount,
    TIMESTAMPTZ '2026-01-01' + to_seconds(i) AS placed, ['open', 'paid', 'sent'][1 + i % 3] AS status,
    'order ' || hash(i, 2) % 1000000000 AS note FROM range({ROWS}) AS r(i)"""


def compare(theirs: Callable[[], object], ours: Callable[[], object]) -> None:
    """They take turns, after one round that warms them up."""
    times: dict[Callable[[], object], list[float]] = {theirs: [], ours: []}
    for _ in range(1 + ROUNDS):
        for work, seconds in times.items():
            start = time.perf_counter()
            work()
            seconds.append(time.perf_counter() - start)
    print(*(statistics.median(seconds[1:]) for seconds in times.values()))


def main(folder: Path) -> None:
    frame = duckdb.sql(QUERY).to_arrow_table()
    with growler.connect(folder / "lake", autocommit=True) as lake:
        compare(
            lambda: duckdb.from_arrow(frame).write_parquet(str(folder / "plain.parquet"), compression="zstd"),
            lambda: lake.load(frame, "t", mode="replace"),
        )
        files = [path.removeprefix("file:") for (path,) in lake.execute('SELECT file_path FROM "t$files"')]
        compare(lambda: duckdb.read_parquet(files).to_arrow_table(), lambda: lake.execute("FROM t").arrow())
        if not lake.execute("FROM t ORDER BY id").arrow().cast(frame.schema).equals(frame):
            raise AssertionError("The rows have changed on their way")


main(Path(sys.argv[1]))
