import itertools

import growler
import pytest

_SCHEMAS = itertools.count()


@pytest.fixture(scope="session")
def engine(tmp_path_factory):
    with growler.Engine(tmp_path_factory.mktemp("shared") / 'a "lake" é') as started:
        yield started


@pytest.fixture
def lake(engine):
    """A connection whose schema is new."""
    connection = engine.connect()
    schema = f"s{next(_SCHEMAS)}"
    connection.execute(f"CREATE SCHEMA {schema}; COMMIT; USE {schema}")
    yield connection
    connection.rollback()
    connection.close()
