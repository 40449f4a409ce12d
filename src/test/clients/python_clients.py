"""Prints what one of Python's clients sees of a server. ClientsTest compares that for Growler and PostgreSQL.

The argument is the client's name. libpq's variables, such as PGPORT, say where the server is.
"""

import asyncio
import datetime as dt
import glob
import io
import os
import sys
import threading
from decimal import Decimal

URL = "postgresql://{PGUSER}@{PGHOST}:{PGPORT}/{PGDATABASE}".format(**os.environ)

TABLES = "SELECT table_name, table_type FROM information_schema.tables WHERE table_schema = 'shop' ORDER BY 1"
COLUMNS = """SELECT table_name, column_name, data_type, udt_name, is_nullable, numeric_precision, numeric_scale
    FROM information_schema.columns WHERE table_schema = 'shop' ORDER BY table_name, ordinal_position"""
EVERYTHING = "SELECT * FROM shop.everything ORDER BY id"
# The types that only a query has.
OTHERS = """SELECT 1::SMALLINT AS s, INTERVAL '1 year 2 months -3 days 04:05:06.7' AS i, '12:00:00+05:45'::TIMETZ AS t,
    '{"a": [1, null]}'::JSON AS j, 'NaN'::FLOAT8 AS nan, '-Infinity'::FLOAT4 AS low"""
NOTES = "SELECT * FROM shop.notes ORDER BY id"
INSERT = "INSERT INTO shop.notes (id, body, amount, bytes, seen) VALUES (%s, %s, %s, %s, %s)"
NUMBERED = INSERT % ("$1", "$2", "$3", "$4", "$5")
SLEEP = "SELECT pg_sleep(60)"


def note(number):
    return (number, "it's {\\é}", Decimal("1.25"), b"\x00\xff\\x", dt.datetime(2026, 3, 1, 1, 2, 3, 4))


def show(rows):
    for row in rows:
        print([bytes(value) if isinstance(value, memoryview) else value for value in row])


def failure(work, state):
    try:
        work()
    except Exception as e:
        print("fails with", state(e))
    else:
        raise AssertionError("it did not fail")


def dbapi(connection, insert, cancel, state):
    cursor = connection.cursor()

    def query(sql):
        cursor.execute(sql)
        print([tuple(column)[:2] for column in cursor.description] if sql not in (TABLES, COLUMNS) else "")
        show(cursor.fetchall())

    for sql in (TABLES, COLUMNS, EVERYTHING, OTHERS):
        query(sql)
    cursor.execute(insert, note(1))
    print(cursor.rowcount)
    cursor.executemany(insert, [note(2), note(3), (4, None, None, None, None)])
    connection.commit()
    cursor.execute("DELETE FROM shop.notes")
    print(cursor.rowcount)
    connection.rollback()
    failure(lambda: cursor.execute(insert, note(1)), state)
    connection.rollback()
    timer = threading.Timer(0.5, cancel, [cursor])
    timer.start()
    failure(lambda: query(SLEEP), state)
    timer.join()
    connection.rollback()
    query(NOTES)


def run_psycopg():
    import psycopg

    with psycopg.connect(URL) as connection:
        dbapi(connection, INSERT, lambda cursor: connection.cancel_safe(), lambda e: e.sqlstate)
        for sql in (EVERYTHING, OTHERS):
            show(connection.cursor(binary=True).execute(sql))
        with connection.cursor("paged") as cursor:
            cursor.execute("SELECT id FROM shop.everything WHERE id > %s ORDER BY id", [1])
            show([cursor.fetchmany(2), cursor.fetchall()])
        failure(lambda: connection.execute("SELECT nope"), lambda e: (e.sqlstate, e.diag.statement_position))
        failure(lambda: connection.execute("SELECT 1"), lambda e: e.sqlstate)
        connection.rollback()
        for options in ("", "(FORMAT csv, HEADER, NULL 'none', DELIMITER ';')", "(FORMAT binary)"):
            with connection.transaction(), connection.cursor() as cursor:
                with cursor.copy(f"COPY ({EVERYTHING}) TO STDOUT {options}") as copy:
                    data = b"".join(copy)
                print(data)
                cursor.execute("DELETE FROM shop.everything")
                with cursor.copy(f"COPY shop.everything FROM STDIN {options}") as copy:
                    copy.write(data)
                print(cursor.rowcount)
            show(connection.execute(EVERYTHING))
        connection.execute("SET TIME ZONE 'America/St_Johns'")
        for number in range(8):
            show(connection.execute("SELECT tz FROM shop.everything WHERE id = ANY(%s)", [[number]]))


def run_psycopg2():
    import psycopg2

    connection = psycopg2.connect(URL)
    dbapi(connection, INSERT, lambda cursor: connection.cancel(), lambda e: e.pgcode)
    connection.cursor().copy_expert("COPY shop.notes (id, body) FROM STDIN WITH CSV", io.StringIO('9,"a\n""b"\n10,\n'))
    with connection.cursor("paged") as cursor:
        cursor.execute(NOTES)
        show(cursor)


def run_odbc():
    import pyodbc

    connection = pyodbc.connect(
        f"Driver={glob.glob('/usr/lib/*/odbc/psqlodbcw.so')[0]};"
        + "Server={PGHOST};Port={PGPORT};Database={PGDATABASE};".format(**os.environ)
        + "Uid={PGUSER};Pwd={PGPASSWORD}".format(**os.environ)
    )
    cursor = connection.cursor()
    show(row[1:4] for row in cursor.tables(schema="shop"))
    show(row[2:12] for row in cursor.columns(schema="shop"))
    show(row[1:] for row in cursor.primaryKeys("notes", schema="shop"))
    show(row[2:9] for row in cursor.statistics("notes", schema="shop", unique=True) if row[5])
    dbapi(connection, INSERT.replace("%s", "?"), lambda cursor: cursor.cancel(), lambda e: e.args[0])


def run_asyncpg():
    import asyncpg

    async def work(connection):
        for sql in (TABLES, COLUMNS, EVERYTHING, OTHERS):
            show(await connection.fetch(sql))
        print(await connection.execute(NUMBERED, *note(1)))
        await connection.executemany(NUMBERED, [note(2), note(3)])
        show(await connection.fetch(NUMBERED + " RETURNING id, part", *note(4)))
        upsert = NUMBERED + " ON CONFLICT (id, part) DO UPDATE SET amount = $6"
        print(await connection.execute(upsert, *note(4), Decimal("9.99")))
        print(await connection.execute("UPDATE shop.notes SET body = $1 WHERE id = ANY($2::int[])", "new", [1, 2]))
        arithmetic = "SELECT id + $1, id::float8 * $2 FROM shop.notes WHERE id = 2"
        print([float(value) for value in await connection.fetchrow(arithmetic, 1, 1.1)])
        transaction = connection.transaction()
        await transaction.start()
        print(await connection.execute("DELETE FROM shop.notes WHERE id > $1", 0))
        show([row async for row in connection.cursor(EVERYTHING, prefetch=3)])
        await transaction.rollback()
        try:
            await connection.fetch(SLEEP, timeout=0.5)
        except asyncio.TimeoutError:
            print("fails with a time-out")
        columns = ["id", "body", "amount", "bytes", "seen"]
        print(await connection.copy_records_to_table("notes", schema_name="shop", columns=columns, records=[note(5)]))
        show(await connection.fetch(NOTES, timeout=20))

    async def pooled():
        async with asyncpg.create_pool(URL, min_size=1) as pool, pool.acquire() as connection:
            await work(connection)

    asyncio.run(pooled())


def run_sqlalchemy():
    import pandas
    import sqlalchemy as sa

    engine = sa.create_engine(URL.replace("postgresql:", "postgresql+psycopg:"))
    inspector = sa.inspect(engine)
    print("shop" in inspector.get_schema_names(), sorted(inspector.get_table_names("shop")))
    print(inspector.get_view_names("shop"), inspector.has_table("none", "shop"))
    for name in ("everything", "notes"):
        show(
            (c["name"], c["type"], c["nullable"], c["default"], c["comment"])
            for c in inspector.get_columns(name, "shop")
        )
        print(inspector.get_pk_constraint(name, "shop"), inspector.get_table_comment(name, "shop"))
        print(inspector.get_foreign_keys(name, "shop"), inspector.get_indexes(name, "shop"))
    notes = sa.Table("notes", sa.MetaData(), schema="shop", autoload_with=engine)
    columns = ["id", "body", "amount", "bytes", "seen"]
    with engine.begin() as connection:
        connection.execute(notes.insert(), [dict(zip(columns, note(i), strict=True)) for i in (1, 2)])
    with engine.connect() as connection:
        print(connection.execute(notes.delete().where(notes.c.id == 1)).rowcount)
        connection.rollback()
        threading.Timer(0.5, connection.connection.cancel).start()
        failure(lambda: connection.execute(sa.text(SLEEP)), lambda e: e.orig.sqlstate)
        connection.rollback()
        show(connection.execute(notes.select().order_by(notes.c.id)))
        show(connection.execute(sa.select(sa.cast(notes.c.id + 16777216, sa.Float)).order_by(notes.c.id)))
        show(connection.execute(sa.select(notes.c.id).where(sa.literal("a_b").like("a\\_%")).order_by(notes.c.id)))
    frame = pandas.DataFrame(
        {"n": [1, 2], "x": [0.1, None], "s": ["a", None], "t": pandas.to_datetime(["2026-03-01", None])}
    )
    for _ in range(2):
        frame.to_sql("framed", engine, schema="shop", index=False, if_exists="replace")
    show(pandas.read_sql_table("framed", engine, schema="shop").itertuples())
    show(pandas.read_sql(EVERYTHING, engine).itertuples())


def run_adbc():
    import adbc_driver_postgresql.dbapi
    import pyarrow as pa

    with adbc_driver_postgresql.dbapi.connect(URL) as connection, connection.cursor() as cursor:
        objects = connection.adbc_get_objects(catalog_filter="lake", db_schema_filter="shop").read_all().to_pylist()
        for table in sorted(objects[0]["catalog_db_schemas"][0]["db_schema_tables"], key=lambda t: t["table_name"]):
            keys = [
                c["constraint_column_names"]
                for c in table["table_constraints"]
                if c["constraint_type"] == "PRIMARY KEY"
            ]
            print(table["table_name"], table["table_type"], [c["column_name"] for c in table["table_columns"]], keys)
        print(connection.adbc_get_table_schema("everything", db_schema_filter="shop"))
        cursor.execute(EVERYTHING)
        print(cursor.fetch_arrow_table().to_pylist())
        cursor.executemany(
            "INSERT INTO shop.notes (id, body, bytes) VALUES ($1, $2, $3)", [(1, "é", b"\0"), (2, "", b"")]
        )
        rows = pa.table({"n": [1, None], "x": [0.1, 2], "s": ["a", None]})
        print(cursor.adbc_ingest("ingested", rows, db_schema_name="shop"))
        connection.commit()
        cursor.execute("DELETE FROM shop.notes")
        connection.rollback()
        for sql in (NOTES, "SELECT * FROM shop.ingested ORDER BY x"):
            cursor.execute(sql)
            print(cursor.fetch_arrow_table().to_pylist())
        threading.Timer(0.5, connection.adbc_cancel).start()
        failure(lambda: cursor.execute(SLEEP) or cursor.fetchall(), lambda e: "an error, long before the sleep is over")


globals()["run_" + sys.argv[1]]()
