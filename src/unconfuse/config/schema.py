"""The JSON Schema of the config as people type it, which is looser than the validated models."""

from collections.abc import Sequence
from typing import Any

from unconfuse.config.loading import REPORT_WIDE_KEYS
from unconfuse.config.models import Config

_ONE_OR_SEVERAL = ("predictions", "truth", "slices", "formats", "experiment", "noun", "where", "ignore", "to", "cc")
_SCALAR = ["string", "number", "boolean"]


def _as_typed(schema: Any, key: str = "") -> Any:
    """An editor sees `yes` and `1` as a boolean and a number, where we read text."""
    if isinstance(schema, list):
        return [_as_typed(item, key) for item in schema]
    if not isinstance(schema, dict):
        return schema
    result = {
        word: {name: _as_typed(item, name) for name, item in value.items()}
        if word in ("properties", "$defs")
        else _as_typed(value, key)
        for word, value in schema.items()
        if word not in ("title", "propertyNames")
    }
    if result.get("type") == "string" and "enum" not in result:
        result["type"] = _SCALAR
    if result.get("type") == "number":
        result |= {"type": ["number", "string"], "pattern": "^[-+0-9.eE]+ ?%?$"}
    if result.get("type") == "array" and key in _ONE_OR_SEVERAL:
        result["type"] = ["array", "string"]
    return result


def config_schema(metrics: Sequence[str]) -> dict[str, Any]:
    schema: dict[str, Any] = _as_typed(Config.model_json_schema())
    keys = schema["$defs"]["Experiment"]["properties"]
    keys["headline"] = {"description": keys["headline"]["description"], "enum": list(metrics)}
    schema["properties"] |= {key: keys[key] for key in REPORT_WIDE_KEYS}
    schema["properties"]["defaults"] = {
        "description": "Experiment keys that every experiment inherits.",
        "type": "object",
        "properties": {key: value for key, value in keys.items() if key != "name"},
        "additionalProperties": False,
    }
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "unconfuse config", **schema}
