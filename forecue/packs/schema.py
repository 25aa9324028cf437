"""The JSON Schema of a pack as it is written, for editors.

The model's own schema describes a pack after reading. In the file any value may also be
``{aha: …, erc: …}``, an optional one may be blank, and text may look like a number.
"""

import json
from typing import Any

from forecue.packs.loading import Pack
from forecue.packs.medicine import shared_concepts
from forecue.procedure.concepts import CONCEPT_ID
from forecue.procedure.values import GUIDELINES

SCHEMA_FILE = "pack.schema.json"
# A relative address, so that an editor finds it beside the pack, with no network.
SCHEMA_LINE = f"# yaml-language-server: $schema=./{SCHEMA_FILE}"

Schema = dict[str, Any]

_CONCEPT = {"$ref": "#/definitions/concept"}


def pack_schema() -> str:
    """Draft 7, the one that yaml-language-server supports in full."""
    typed = Pack.model_json_schema(ref_template="#/definitions/{model}")
    definitions: Schema = {
        "concept": {"type": "string", "pattern": CONCEPT_ID, "examples": sorted(shared_concepts())}
    }
    for name, model in typed.pop("$defs").items():
        definitions[name] = _written(model, name, definitions)
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "A forecue pack"}
    schema |= _written(typed, "Pack", definitions)
    return json.dumps(schema | {"definitions": definitions}, indent=1) + "\n"


def _written(typed: Schema, name: str, definitions: Schema) -> Schema:
    def inner(part: Schema, key: str, *, optional: bool = False) -> Schema:
        return _by_guideline(part, f"{name}.{key}", definitions, optional=optional)

    if typed.get("pattern") == CONCEPT_ID:
        return _CONCEPT
    schema = {key: value for key, value in typed.items() if key not in ("title", "default")}
    if schema.get("type") == "string" and "enum" not in schema:
        schema["type"] = ["string", "number", "boolean"]
    if choices := [each for each in schema.pop("anyOf", ()) if each != {"type": "null"}]:
        written = [_written(each, name, definitions) for each in choices]
        return written[0] if len(written) == 1 else {"anyOf": written}
    if "properties" in schema:
        schema["properties"] = {
            key: inner(part, key, optional=key not in schema.get("required", ()))
            for key, part in schema["properties"].items()
        }
    if by_concept := schema.pop("patternProperties", {}).get(CONCEPT_ID):
        schema |= {"propertyNames": _CONCEPT, "additionalProperties": by_concept}
    if fixed := schema.pop("prefixItems", None):
        schema["items"] = fixed[0]  # every pair in a pack holds one type
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            schema[key] = inner(schema[key], "each")
    return schema


def _by_guideline(typed: Schema, name: str, definitions: Schema, *, optional: bool) -> Schema:
    """``if`` and ``then``, because an editor explains them better than a failed ``anyOf``."""
    notes = {key: typed[key] for key in ("description", "default") if typed.get(key) is not None}
    value = _written({k: v for k, v in typed.items() if k not in notes}, name, definitions)
    if "$ref" not in value:
        definitions[name], value = value, {"$ref": f"#/definitions/{name}"}
    either = {
        "if": {"type": "object", "anyOf": [{"required": [each]} for each in GUIDELINES]},
        "then": {
            "properties": dict.fromkeys(GUIDELINES, value),
            "required": list(GUIDELINES),
            "additionalProperties": value,  # a variant of the pack's own
        },
        "else": value,
    }
    return notes | ({"if": {"type": "null"}, "else": either} if optional else either)
