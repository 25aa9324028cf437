"""An empty database for each test, on SQLite and on one real PostgreSQL for the whole run."""

import atexit
from functools import cache

import pytest

from forecue.store.log import EventLog
from scripts.local_postgres import LocalPostgres, programs
from tests import needs


@cache
def shared_postgres():
    if programs() is None:
        needs.missing("PostgreSQL (initdb)")
    server = LocalPostgres().__enter__()
    atexit.register(server.__exit__)
    return server


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'data' / 'sessions.db'}"
    return shared_postgres().new_database()


@pytest.fixture
def log(url):
    with EventLog(url) as opened:
        yield opened
