import datetime as dt
import os
import signal
import threading
from decimal import Decimal

import growler
import pytest

ROW = (
    1,
    2**40,
    0.1,
    Decimal("12345678901234567890.0123456789"),
    "it's \\ {é}  ?",
    b"\x00\xff\\",
    True,
    dt.date(2026, 3, 1),
    dt.time(23, 59, 59, 999999),
    dt.datetime(2026, 3, 29, 2, 30, 0, 1),
    dt.datetime(2026, 3, 29, 2, 30, tzinfo=dt.timezone(dt.timedelta(hours=5, minutes=45))),
    ["a,b", None, ""],
    {"n": Decimal("1.10"), "b": b"\xaa'", "l": ["x\\y é"]},
    {"k'": 1},
)
COLUMNS = """i INT, l BIGINT, d DOUBLE, n DECIMAL(38, 10), s VARCHAR, b BLOB, t BOOLEAN, day DATE, clock TIME,
    ts TIMESTAMP, tz TIMESTAMPTZ, list VARCHAR[], nest STRUCT(n DECIMAL(4, 2), b BLOB, l VARCHAR[]),
    m MAP(VARCHAR, INT)"""
INSERT = f"INSERT INTO t VALUES ({', '.join('?' * len(ROW))})"


def test_every_type_returns_as_it_was_given(lake):
    lake.execute(f"CREATE TABLE t ({COLUMNS})")
    nulls = (None,) * len(ROW)
    assert lake.execute(INSERT, ROW).rowcount == 1
    assert lake.executemany(INSERT, [ROW, nulls]).rowcount == 2
    assert lake.execute("FROM t ORDER BY i").fetchall() == [ROW, ROW, nulls]


def test_parameters_keep_their_types(lake):
    assert lake.execute("SELECT ? * ?, len(?), ?", (300, 300, [], ["a"])).fetchone() == (90000, 0, ["a"])
    with pytest.raises(growler.ProgrammingError, match="a list or a tuple"):
        lake.execute("SELECT ?", "a")


def test_a_cursor_describes_and_pages(lake):
    cursor = lake.execute("SELECT i, i::DECIMAL(9, 2) AS n, 'x' AS s FROM range(5) r(i)")
    assert [column[:2] for column in cursor.description] == [
        ("i", growler.NUMBER),
        ("n", growler.NUMBER),
        ("s", growler.STRING),
    ]
    assert cursor.description[1][4:6] == (9, 2)
    assert cursor.fetchone()[0] == 0
    assert [row[0] for row in cursor.fetchmany(2)] == [1, 2]
    assert cursor.arrow()["i"].to_pylist() == [3, 4]
    assert cursor.fetchone() is None
    assert lake.execute("SELECT 1 AS a WHERE false").arrow().column_names == ["a"]
    with pytest.raises(growler.ProgrammingError, match="no rows"):
        cursor.execute("CREATE TABLE t (n INT)").fetchall()


def test_changes_show_only_after_commit(lake, engine):
    schema = lake.execute("SELECT current_schema()").fetchone()[0]
    lake.execute("CREATE TABLE t (n INT PRIMARY KEY)")
    lake.commit()
    with engine.connect() as other:
        assert lake.execute("INSERT INTO t VALUES (1) RETURNING n + 1").fetchall() == [(2,)]
        with pytest.raises(growler.IntegrityError):
            lake.execute("INSERT INTO t VALUES (1)")
        assert other.execute(f"FROM {schema}.t").fetchall() == []
        lake.commit()
        lake.execute("DELETE FROM t")
        lake.rollback()
        assert other.execute(f"FROM {schema}.t").fetchall() == [(1,)]


def test_closing_without_commit_warns(engine):
    connection = engine.connect()
    connection.execute("CREATE TABLE forgotten (n INT)")
    with pytest.warns(UserWarning, match="rolled back"):
        connection.close()
    with pytest.raises(growler.InterfaceError):
        connection.execute("SELECT 1")


def test_a_batch_is_one_snapshot_or_nothing(lake):
    lake.autocommit = True
    lake.execute("CREATE TABLE t (n INT PRIMARY KEY, day DATE)")
    lake.executemany("INSERT INTO t VALUES (?, ?)", [(i, dt.date(2026, 1, 1)) for i in range(5000)])
    with pytest.raises(growler.IntegrityError):
        lake.executemany("INSERT INTO t VALUES (?, ?)", [(-1, None), (0, None)])
    assert lake.execute('SELECT count(*), (SELECT count(*) FROM "t$snapshots") FROM t').fetchone() == (5000, 1)


def test_a_failure_among_the_rows_is_no_short_result(lake):
    with pytest.raises(growler.Error, match="too far"):
        lake.execute("SELECT if(i < 3000000, i, error('too far')) FROM range(4000000) r(i)")
    assert lake.execute("SELECT 1").fetchall() == [(1,)]


@pytest.mark.parametrize(
    "query", ["SELECT count(*) FROM range(1e15::BIGINT)", "SELECT md5(range::TEXT)[1] FROM range(1e15::BIGINT)"]
)
def test_ctrl_c_cancels(lake, query):
    # A shell's background job starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    lake.execute("SET statement_timeout = '60s'")
    threading.Timer(0.7, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        lake.execute(query)
    assert lake.execute("SELECT 1").fetchall() == [(1,)]


def test_a_batch_that_fails_after_begin_tells_why(lake):
    lake.autocommit = True
    lake.execute("CREATE TABLE t (n INT)")
    lake.execute("BEGIN")
    with pytest.raises(growler.DataError, match="1099511627776"):
        lake.executemany("INSERT INTO t VALUES (?)", [[2**40]])
    lake.rollback()
    assert lake.execute("SELECT 'a_' LIKE ?", ["a\\_"]).fetchall() == [(False,)]
