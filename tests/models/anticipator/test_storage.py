import numpy as np
import pytest
from safetensors.numpy import save_file

from forecue.errors import FileError
from forecue.models.anticipator.manifest import FILES, FORMAT
from forecue.models.anticipator.model import Anticipator
from tests.models.anticipator.procedures import steps


@pytest.fixture
def saved(model, tmp_path):
    path = tmp_path / "models" / "model.safetensors"
    model.save(path)
    return path


def test_a_loaded_model_is_the_one_that_was_saved(model, saved):
    loaded = Anticipator.load(saved)
    assert (loaded.digest, loaded.manifest) == (model.digest, model.manifest)
    assert loaded.within(steps("check", "vf"), 2) == model.within(steps("check", "vf"), 2)
    assert list(saved.parent.iterdir()) == [saved]


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: b"", id="empty"),
        pytest.param(lambda data: b"session,action\n", id="text"),
        pytest.param(lambda data: data[:-100], id="cut off"),
        pytest.param(lambda data: data[:-1] + bytes([data[-1] ^ 1]), id="a changed weight"),
        pytest.param(lambda data: data.replace(b"shock", b"shack"), id="a changed label"),
    ],
)
def test_a_damaged_file_is_refused(saved, damage):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(FileError, match=r"model\.safetensors: damaged"):
        Anticipator.load(saved)


def test_a_file_whose_weights_do_not_fit_its_manifest_is_refused(saved):
    manifest, arrays = FILES.read(saved)
    FILES.write(saved, manifest.model_copy(update={"labels": ("one",)}), arrays)
    with pytest.raises(FileError, match="damaged"):
        Anticipator.load(saved)


@pytest.mark.parametrize(("version", "advice"), [(FORMAT + 1, "Upgrade"), (FORMAT - 1, "Train")])
def test_a_file_of_another_format_says_what_to_do(saved, version, advice):
    manifest, arrays = FILES.read(saved)
    FILES.write(saved, manifest.model_copy(update={"format": version}), arrays)
    with pytest.raises(FileError, match=rf"format {version}\)\. {advice}"):
        Anticipator.load(saved)


def test_another_programs_weights_are_refused(tmp_path):
    save_file({"weight": np.zeros(3)}, tmp_path / "other.safetensors")
    with pytest.raises(FileError, match="not an anticipator"):
        Anticipator.load(tmp_path / "other.safetensors")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileError, match="absent: no such model file"):
        Anticipator.load(tmp_path / "absent")


def test_a_failed_save_leaves_nothing_behind(model, saved):
    with pytest.raises(FileError, match="cannot be written"):
        model.save(saved.parent)
    assert not list(saved.parent.parent.rglob("*.part"))
