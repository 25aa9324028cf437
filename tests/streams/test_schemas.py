import json
import re
from datetime import UTC, datetime
from typing import get_args

import pytest
from jsonschema import Draft202012Validator

from forecue.packs.loading import load_bundled
from forecue.procedure.events import AnyEvent, StartRequested
from forecue.streams.health import decode_entries
from forecue.streams.inputs import TYPES, Code, Envelope, encode
from forecue.streams.schemas import schemas
from tests.needs import ROOT
from tests.streams.test_inputs import INPUTS, read, whole_pack
from tests.streams.test_outputs import CLOSED, ISSUED, output

DOCS = ROOT / "docs"


def matching(body):
    return [name for name, each in schemas().items() if Draft202012Validator(each).is_valid(body)]


def test_the_published_schemas_are_those_of_the_code():
    published = {p.stem: json.loads(p.read_text("utf-8")) for p in (DOCS / "schemas").iterdir()}
    assert published == schemas(), "run: python -m forecue.streams.schemas docs/schemas"


def test_each_message_matches_its_own_schema_and_no_other():
    start = StartRequested(scenario=load_bundled("anaphylaxis"))
    for message in (start, *INPUTS):
        body = json.loads(encode(message, Envelope(id="1")))
        assert matching(body) == [body["type"]]
    assert matching(whole_pack()) == ["start"]
    for event in (ISSUED, CLOSED):
        assert matching(output(0, event).model_dump(mode="json")) == ["output"]


@pytest.mark.parametrize("page", ["kafka.md", "events.md"])
def test_the_messages_shown_in_the_docs_are_valid(page):
    shown = re.findall(r"^(?:room-1\|)?(\{.*\})$", (DOCS / page).read_text("utf-8"), re.MULTILINE)
    assert shown
    for body in map(json.loads, shown):
        assert len(matching(body)) == 1, body
        if matching(body) == ["ehr"]:
            assert decode_entries(b"p-17", json.dumps(body).encode(), datetime.now(UTC)).entries
        else:
            assert matching(body) in (["output"], ["rejected"]) or read(body, b"room-1")


def test_the_catalogue_names_every_message_event_and_rejection():
    logged = [kind.model_fields["type"].default for kind in get_args(get_args(AnyEvent)[0])]
    catalogue = (DOCS / "events.md").read_text("utf-8")
    assert [n for n in (*TYPES, *logged, *get_args(Code)) if f"| `{n}` |" not in catalogue] == []
