"""What a test may need from outside the repository."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def missing(what):
    """Skip and name what is missing. CI installs everything, so there it is a failure."""
    if os.environ.get("REQUIRE_PROGRAMS"):
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"{what} is not installed")


def program(name):
    return shutil.which(name) or missing(name)


def shared_data(relative):
    """Return a path in the data sets kept beside the checkout, or skip where they are absent."""
    path = ROOT.parent / "shared" / "data" / relative
    if not path.exists():
        pytest.skip(f"the data set {relative} is not beside the checkout")
    return path
