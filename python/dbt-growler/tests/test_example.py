"""Real dbt builds the example project, with four threads, as its sources and its models change."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import growler


def dbt(project, *arguments, status=0):
    command = [sys.executable, "-c", "from dbt.cli.main import cli; cli()", *arguments]
    run = subprocess.run(command, cwd=project, env=os.environ | {"DO_NOT_TRACK": "1"}, capture_output=True, text=True)
    assert run.returncode == status, run.stdout + run.stderr
    return run.stdout


def test_the_example_follows_its_sources(tmp_path):
    project = shutil.copytree(Path(__file__).parents[3] / "examples/dbt", tmp_path / "shop")
    assert "4 threads" in dbt(project, "build")

    (project / "data/orders-2.csv").write_text(
        "id,customer_id,day,amount,status,changed\n"
        "3,1,2026-03-02,20.00,paid,2026-03-03 08:00:00\n"
        "4,3,2026-03-03,7.00,paid,2026-03-03 09:00:00\n"
    )
    (project / "seeds/customers.csv").write_text("id,name,discount\n1,Alder Cafe,0.10\n2,Birch Books,0\n3,O'Cedar,0\n")
    model = project / "models/latest_orders.sql"
    model.write_text(model.read_text().replace("select * from", "select *, id * 2 as twice from"))
    assert "ERROR=0 SKIP=0" in dbt(project, "build")

    with growler.connect(project / "warehouse") as lake:

        def rows(query):
            return [" ".join(map(str, row)) for row in lake.execute(query + " ORDER BY ALL")]

        assert rows("FROM customer_totals") == ["Alder Cafe 140.50", "Birch Books 80.00", "O'Cedar 7.00"]
        assert rows("SELECT id, status FROM order_log") == ["1 paid", "2 open", "3 open", "3 paid", "4 paid"]
        assert rows("SELECT id, status, twice FROM latest_orders") == [
            "1 paid None",
            "2 open None",
            "3 paid 6",
            "4 paid 8",
        ]
        assert rows("SELECT customer_id, orders FROM customer_activity") == ["1 2", "2 1", "3 1"]
        assert rows("SELECT day(day), status, orders FROM daily_statuses") == [
            "1 open 1",
            "1 paid 1",
            "2 paid 1",
            "3 paid 1",
        ]
        assert rows("SELECT day(day), revenue FROM revenue") == ["1 120.50", "2 20.00", "3 7.00"]
        assert rows("SELECT last_refresh_mode FROM materialized_views()") == ["incremental"]
        assert rows("SELECT id, status FROM order_history WHERE dbt_valid_to IS NOT NULL") == ["3 open"]
        assert rows("SELECT id, count(*) FROM customer_history GROUP BY id") == ["1 2", "2 1", "3 1"]
        definition = lake.execute("SHOW CREATE TABLE latest_orders").fetchone()[0]
        assert "PARTITIONED BY (month(day))" in definition
        assert "SORTED BY (day, id)" in definition

    model = project / "models/daily_statuses.sql"
    model.write_text(model.read_text().replace("partition_by='day'", "partition_by=['day', 'status']"))
    assert "--full-refresh" in dbt(project, "run", "--select", "daily_statuses", status=1)

    (project / "models/revenue.sql").write_text("{{ config(materialized='table') }} select 1 as revenue")
    dbt(project, "docs", "generate")
    orders = json.loads((project / "target/catalog.json").read_text())["nodes"]["model.shop.orders"]
    assert orders["metadata"]["comment"] == "Each order's present state"
    assert orders["columns"]["amount"]["type"] == "DECIMAL(12,2)"
    assert orders["columns"]["id"]["comment"] == "The shop's number for the order"
    assert "ERROR=0 SKIP=0" in dbt(project, "build", "--full-refresh")


def test_a_second_run_rounds_and_misplaces_nothing(tmp_path):
    project = shutil.copytree(Path(__file__).parents[3] / "examples/dbt", tmp_path / "shop")
    (project / "models/x_totals.sql").write_text(
        "{{ config(materialized='incremental', on_schema_change='fail') }}"
        "select sum(1) as n, [1::smallint] as l, {'SMALLINT': 'a'::enum('a', 'b')} as s, to_json(1) as j"
    )
    (project / "models/x_log.sql").write_text("{{ config(materialized='incremental') }} from {{ ref('x_seed') }}")
    (project / "snapshots/x_history.sql").write_text(
        "{% snapshot x_history %}{{ config(unique_key='a', strategy='check', check_cols=['b']) }}"
        "from {{ ref('x_seed') }}{% endsnapshot %}"
    )
    (project / "seeds/x_seed.csv").write_text("a,b\n1,1.5\n")
    dbt(project, "build", "--select", "x_*")

    (project / "seeds/x_seed.csv").write_text("b,a,c\n1.54,1,12345678901234567890\n")
    output = dbt(project, "build", "--select", "x_*", status=1)
    assert "ERROR=2" in output
    for table in ("x_log", "x_history"):
        assert f'"{table}" is a DECIMAL(38,1), and would round 1.54' in output
    with growler.connect(project / "warehouse") as lake:
        assert lake.execute("SELECT concat_ws(' ', a, b, c) FROM x_seed").fetchall() == [
            ("1 1.54 12345678901234567890",)
        ]
