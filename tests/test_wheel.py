"""What an installed forecue is made of."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.needs import ROOT

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
FILES = [p for p in (ROOT / "forecue").rglob("*") if p.is_file() and "__pycache__" not in p.parts]
# Needed without an import statement of ours: by name, by another library, or for their data.
INDIRECT = {"psycopg", "python-multipart", "silero-vad", "sounddevice", "tzdata"}


def test_the_wheel_holds_every_file_of_the_package_and_the_licences(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(wheel) as archive:
        names = set(archive.namelist())
    shipped = {name for name in names if ".dist-info/" not in name}
    assert shipped == {p.relative_to(ROOT).as_posix() for p in FILES if p.name != ".DS_Store"}
    licences = {name.rpartition("/")[2] for name in names if ".dist-info/licenses/" in name}
    assert licences == {"LICENSE", "NOTICE", "inter.LICENSE.txt"}


def test_the_declared_dependencies_are_those_that_are_imported():
    imported = set()
    for path in (p for p in FILES if p.suffix == ".py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    owners = packages_distributions()
    used = {owners[name][0] for name in imported - sys.stdlib_module_names - {"forecue"}}
    listed = PYPROJECT["project"]["dependencies"]
    declared = {canonicalize_name(Requirement(each).name) for each in listed}
    assert declared == {canonicalize_name(name) for name in used} | INDIRECT


def test_every_dependency_is_pinned_within_its_bounds_and_to_no_registry():
    lines = (ROOT / "constraints.txt").read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    pinned = [(pin.name, exact.version) for pin in pins for exact in pin.specifier]
    assert len(pinned) == len(pins)
    listed = PYPROJECT["project"]["dependencies"] + PYPROJECT["dependency-groups"]["dev"]
    for wanted in map(Requirement, listed):
        versions = [version for name, version in pinned if name == canonicalize_name(wanted.name)]
        assert any(wanted.specifier.filter(versions)), f"{wanted}: run `make constraints UPGRADE=`"
