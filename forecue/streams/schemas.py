"""A JSON Schema for each message. ``python -m forecue.streams.schemas FOLDER`` writes them."""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from forecue.streams.health import HealthMessage
from forecue.streams.inputs import TYPES, Envelope
from forecue.streams.outputs import Output, Rejected

Schema = dict[str, Any]

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_IMPLIED = "speech", "action"  # by "text" and by "concept"


def schemas() -> dict[str, Schema]:
    found = {name: _input(name) for name in TYPES}
    for name, kind in (("output", Output), ("rejected", Rejected)):
        found[name] = kind.model_json_schema(mode="serialization")
    found["ehr"] = {"title": "ehr"} | TypeAdapter(HealthMessage | list[HealthMessage]).json_schema()
    return {name: _DIALECT | schema for name, schema in found.items()}


def _input(name: str) -> Schema:
    schema = TYPES[name].model_json_schema()
    properties = Envelope.model_json_schema()["properties"] | schema["properties"]
    required = [field for field in schema.get("required", ()) if field != "time_s"]
    return schema | {
        "title": name,
        "properties": properties | {"type": {"const": name}},
        "required": required if name in _IMPLIED else ["type", *required],
    }


if __name__ == "__main__":
    for _name, _schema in schemas().items():
        text = json.dumps(_schema, indent=2) + "\n"
        Path(sys.argv[1], f"{_name}.json").write_text(text, encoding="utf-8")
