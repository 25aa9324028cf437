import json

import pytest
import yaml
from jsonschema import Draft7Validator

from forecue.packs.documents import CONTENT
from forecue.packs.loading import bundled, bundled_path
from forecue.packs.schema import pack_schema
from tests.packs.test_loading import PACK


@pytest.fixture(scope="module")
def editor():
    schema = json.loads(pack_schema())
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema)


@pytest.mark.parametrize("path", [*map(bundled_path, bundled()), CONTENT / "template.yaml"])
def test_every_bundled_pack_passes_as_it_is_written(editor, path):
    assert list(editor.iter_errors(yaml.safe_load(path.read_text("utf-8")))) == []


def test_a_phrase_may_look_like_a_number(editor):
    assert editor.is_valid(yaml.safe_load(PACK.replace("blue one", "2222")))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("title:", "titel:"),
        ("due_s: 10", "due_s: soon"),
        ("due_s: 10", "due: 10"),
        ("erc: 5", "erc: -5"),
        (", erc: 5", ""),
        ("unit: mg", "unit: stone"),
        ("after: [peak_flow]", "after: []"),
        ("peak_flow: {", "Peak Flow: {"),
        ("kind: measurement", "kind: {aha: drug, erc: thing}"),
        ("timers:", "course: {steps: [{order: some, steps: [pads]}]}\ntimers:"),
        ("timers:", "course: {times: [1, 2, 3], steps: [pads]}\ntimers:"),
    ],
)
def test_a_broken_pack_fails(editor, old, new):
    assert not editor.is_valid(yaml.safe_load(PACK.replace(old, new)))
