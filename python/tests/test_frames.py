import datetime as dt
import gc
from decimal import Decimal

import growler
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset
import pytest

TABLE = pa.table(
    {
        "id": pa.array([2**60 + 1, None]),
        "price": pa.array([Decimal("1234567890123456789.01"), None], pa.decimal128(30, 2)),
        "at": pa.array([dt.datetime(2026, 3, 1, 12, tzinfo=dt.timezone.utc), None], pa.timestamp("us", "Asia/Tokyo")),
        "tags": [["a", None], []],
        "who": [{"name": "é", "age": 3}, None],
    }
)

FRAMES = {
    "arrow": lambda: TABLE,
    "reader": TABLE.to_reader,
    "dataset": lambda: pyarrow.dataset.dataset(TABLE),
    "pandas": lambda: TABLE.to_pandas(types_mapper=pd.ArrowDtype).iloc[[0, 1]],
    "polars": lambda: pl.from_arrow(TABLE),
    "lazy": lambda: pl.from_arrow(TABLE).lazy(),
}


@pytest.mark.parametrize("kind", FRAMES)
def test_a_frame_loads_whole(lake, kind):
    assert lake.load(FRAMES[kind](), "t")[0]["rows_inserted"] == 2
    assert lake.execute("FROM t").arrow().to_pylist() == TABLE.to_pylist()


def test_frames_keep_decimals_zones_and_nesting(lake):
    lake.load(TABLE, "t")
    lake.execute("SET TimeZone = 'Asia/Tokyo'")
    assert lake.execute("FROM t").pl().equals(pl.from_arrow(TABLE))
    frame = lake.execute("FROM t").df()
    assert frame.iloc[0].to_dict() == TABLE.to_pylist()[0]
    assert frame["at"].dtype == pd.ArrowDtype(pa.timestamp("us", "Asia/Tokyo"))


def test_a_plain_pandas_frame_keeps_only_a_named_index(lake):
    frame = pd.DataFrame({"id": [1, 2], "at": pd.to_datetime(["2026-03-01", None]), "kind": pd.Categorical(["a", "b"])})
    lake.load(frame.set_index("id"), "t")
    lake.load(frame[frame.id > 1], "t")
    assert lake.execute("SELECT id, t.at::DATE, kind FROM t ORDER BY id").fetchall() == [
        (1, dt.date(2026, 3, 1), "a"),
        (2, None, "b"),
        (2, None, "b"),
    ]


def test_load_takes_the_options_of_copy_into(lake):
    options = dict(mode="upsert", primary_key=["id"], add_columns={"twice": "n * 2"}, source_filter="n > 0")
    name = 'it\'s; a "table"'
    lake.load(
        pa.table({"id": [1, 2], "n": [1, 0]}), name, partitioned_by="bucket(2, id)", types={"n": "INT"}, **options
    )
    for _ in range(2):
        report = lake.load(
            pa.table({"id": [1, 3], "n": [5, 6]}), name, load_id="o'ne", **options, **{"snapshot.by": "me"}
        )
    assert report[0]["rows_inserted"] == 0
    assert lake.execute('FROM "it\'s; a ""table""" ORDER BY id').fetchall() == [(1, 5, 10), (3, 6, 12)]
    assert len(lake.load(pa.table({"kind": ["a", "b"]}), tables_by="kind", add_columns={"n": "1"})) == 2
    with pytest.raises(growler.Error, match="mode"):
        lake.load(TABLE, "t", mdoe="upsert")


def test_a_frame_that_fails_midway_loads_nothing(lake):
    def batches():
        yield from TABLE.to_batches()
        raise ValueError("the source broke")

    with pytest.raises(Exception, match="the source broke"):
        lake.load(pa.RecordBatchReader.from_batches(TABLE.schema, batches()), "t")
    assert lake.execute("SHOW TABLES").fetchall() == []


def test_the_values_of_pandas_are_parameters(lake):
    lake.execute("CREATE TABLE t (a TIMESTAMP, n INT, fine TIMESTAMP_NS) WITH (format_version = 3)")
    fine = "2026-03-01 00:00:00.123456789"
    lake.executemany("INSERT INTO t VALUES (?, ?, ?)", [(pd.NaT, pd.NA, pd.Timestamp(fine))])
    assert lake.execute("SELECT a, n, fine::TEXT FROM t").fetchall() == [(None, None, fine)]


@pytest.mark.parametrize("value", ["['12:00:00+02'::TIMETZ]", "'101'::BIT", "12::BIGNUM"])
def test_what_arrow_cannot_hold_is_refused(lake, value):
    with pytest.raises(growler.NotSupportedError, match="Cast the column t"):
        lake.execute(f"SELECT {value} AS t")


def test_a_failed_load_writes_nothing_into_the_next(lake):
    def batches():
        yield from TABLE.to_batches()
        gc.collect()
        yield from TABLE.to_batches()

    gc.disable()
    try:
        with pytest.raises(pa.ArrowNotImplementedError):
            lake.load(pd.DataFrame({"x": pd.cut([1, 5], 2)}), "bad")
        report = lake.load(pa.RecordBatchReader.from_batches(TABLE.schema, batches()), "t")
    finally:
        gc.enable()
    assert report[0]["rows_inserted"] == 2 * TABLE.num_rows


def test_an_index_that_is_called_like_a_column_must_repeat_it(lake):
    frame = pd.DataFrame({"id": [1, 2]}).set_index("id", drop=False)
    assert lake.load(frame, "t")[0]["rows_inserted"] == 2
    with pytest.raises(growler.ProgrammingError, match="both called id"):
        lake.load(frame.assign(id=[3, 4]), "t")


def test_nested_parameters_may_hold_the_values_of_numpy(lake):
    lake.execute("CREATE TABLE t (s STRUCT(b BLOB, l INT[]), j VARCHAR)")
    numbers = pd.Series([3]).to_numpy()
    lake.execute("INSERT INTO t VALUES (?, ?)", [{"b": bytearray(b"ab"), "l": numbers}, {"a": numbers[0]}])
    assert lake.execute("FROM t").fetchall() == [({"b": b"ab", "l": [3]}, '{"a": 3}')]
