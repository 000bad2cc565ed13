import os
from contextlib import closing

import pytest
from io_tests.export.cases import BUILDERS, build
from io_tests.export.runtimes import NO_POSTGRES, Database, DecisionEngine

DATABASES = {
    "SQLite, no dialect": ("sqlite", None),
    "DuckDB, no dialect": ("duckdb", None),
    "SQLite": ("sqlite", "sqlite"),
    "DuckDB": ("duckdb", "duckdb"),
    "PostgreSQL": ("postgres", "postgres"),
}


@pytest.fixture(scope="session", params=list(DATABASES))
def database(request):
    """Each database, with each query that is meant for it."""
    name, dialect = DATABASES[request.param]
    if name == "postgres" and not os.environ.get("LFITX_POSTGRES"):
        pytest.skip(NO_POSTGRES)
    with closing(Database(name, dialect)) as connection:
        yield connection


@pytest.fixture(scope="session", params=[pytest.param("pypmml", marks=pytest.mark.needs("java"))])
def decision_engine(request):
    with closing(DecisionEngine(request.param)) as engine:
        yield engine


@pytest.fixture(params=list(BUILDERS))
def case(request):
    """Each program that is hard to export."""
    return build(request.param)


@pytest.fixture
def rule_file(tmp_path):
    """Write text or bytes to a file, and give its path."""

    def write(content):
        path = tmp_path / "rules.lfit"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
