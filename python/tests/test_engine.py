import re
import subprocess
import sys
import time
from pathlib import Path

import growler
import psycopg
import pytest

ROOT = Path(__file__).parents[2]


def test_the_package_is_the_installed_wheel():
    assert not Path(growler.__file__).is_relative_to(ROOT)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_first_example_of_the_page_runs(page, tmp_path):
    example = re.search(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]
    run = subprocess.run([sys.executable, "-W", "error", "-c", example], cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    assert "Alder Cafe" in run.stdout


def test_the_engine_ends_with_a_killed_parent(tmp_path):
    script = "import growler, sys; e = growler.Engine('lake'); print(e._address, flush=True); sys.stdin.read()"
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stdin=-1, stdout=-1, text=True) as parent:
        address = parent.stdout.readline()
        psycopg.connect(address).close()
        parent.kill()
    with pytest.raises(psycopg.OperationalError):
        for _ in range(300):
            psycopg.connect(address).close()
            time.sleep(0.1)


def test_a_server_is_reached_by_its_address(engine):
    parts = psycopg.conninfo.conninfo_to_dict(engine._address)
    with growler.connect("growler://{user}:{password}@{host}:{port}".format(**parts)) as connection:
        assert connection.execute("SELECT current_user").fetchall() == [("growler",)]


def test_a_failure_to_start_names_its_cause(tmp_path, monkeypatch):
    with pytest.raises(growler.OperationalError, match="no property memory_limt"):
        growler.connect(tmp_path, settings={"memory_limt": "1GB"})
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with pytest.raises(growler.OperationalError, match="Install Java"):
        growler.connect(tmp_path)
