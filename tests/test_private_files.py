import os
import stat

import pytest

from forecue.errors import FileError
from forecue.models.anticipator.model import Anticipator
from forecue.models.anticipator.packs import BUNDLED
from forecue.private_files import private_folder, whole_file
from tests.cli.commands import forecue


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_every_new_folder_is_private_and_an_existing_one_is_left_alone(tmp_path):
    (shared := tmp_path / "shared").mkdir()
    inner = private_folder(shared / "home" / "audio")
    assert [mode(each) for each in (shared, inner.parent, inner)] == [0o755, 0o700, 0o700]


def test_a_file_is_private_even_where_it_replaces_a_public_one(tmp_path):
    (path := tmp_path / ("x" * 250)).write_text("old")
    with whole_file(path) as draft:
        draft.write_text("new")
    assert (path.read_text(), mode(path), list(tmp_path.iterdir())) == ("new", 0o600, [path])


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "Full"), FileError)],
)
def test_a_failed_write_spares_the_file_before_it(tmp_path, fault, raised):
    def write():
        with whole_file(path) as draft:
            draft.write_text("half")
            raise fault

    (path := tmp_path / "out.csv").write_text("old")
    with pytest.raises(raised):
        write()
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_all_that_commands_write_is_private(tmp_path):
    Anticipator.load(BUNDLED / "anaphylaxis.safetensors").save(tmp_path / "home" / "m" / "model")
    (tmp_path / "ratings.csv").write_text("subject,a,b\n1,1,2\n2,3,3\n3,5,4\n")
    out = private_folder(tmp_path / "out")
    for command in (
        ["demo"],
        ["sessions", "export", "-o", out / "all.xes.gz"],
        ["sessions", "show", "--report", out / "debrief.html"],
        ["evaluate", "icc", tmp_path / "ratings.csv", "--report", out / "icc.html"],
    ):
        assert forecue(*command).code == 0
    written = [tmp_path / "home", *(tmp_path / "home").rglob("*"), *out.iterdir()]
    assert [path for path in written if mode(path) & 0o077] == []
