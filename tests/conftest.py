import os
import signal

import pytest
from hypothesis import settings

pytest_plugins = ["tests.files"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, and several tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """Keep every test away from the user's own data and settings."""
    for name in [name for name in os.environ if name.startswith("FORECUE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("FORECUE_HOME", str(tmp_path / "home"))
