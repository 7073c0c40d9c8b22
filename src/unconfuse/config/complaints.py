"""Validation errors, in words that a config's author can act on."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import ValidationError

from unconfuse.config.models import Columns, Config, Experiment
from unconfuse.errors import did_you_mean, nearest
from unconfuse.wording.phrases import shortened

Place = tuple[str | int, ...]

_WRONG_SHAPE = {"string_type", "list_type", "dict_type", "model_type", "float_type", "int_type", "bool_type"}
_IN_SCIKIT_LEARN = {
    "pos_label": "positive",
    "labels": "classes",
    "target_names": "classes",
    "y_true": "actual",
    "y_pred": "predicted",
    "y_score": "score",
    "sample_weight": "weight",
    "groups": "group",
}
_EXPECTED = {
    "string_type": "text",
    "list_type": "a list, such as [a, b]",
    "dict_type": "a block of `key: value` lines",
    "model_type": "a block of `key: value` lines",
    "float": "a number, with a point as its decimal mark",
    "finite_number": "a finite number",
    "int": "a whole number",
    "bool": "true or false",
}


def _is_key(step: str | int) -> bool:
    # pydantic also puts the alternatives of a union in a path, as "list[str]" or "constrained-str".
    return isinstance(step, str) and not re.search(r"\[|^(constrained-)?(str|float|int)$|^[A-Z][a-z]+[A-Z]", step)


def complaints(error: ValidationError, report_wide_keys: Sequence[str]) -> Iterator[tuple[Place, str]]:
    details = error.errors()
    # A value that fits no alternative of a union fails once for each; the ones of the right shape say most.
    specific = [detail for detail in details if detail["type"] not in _WRONG_SHAPE]
    seen: set[Place] = set()
    for detail in specific or details:
        path, context = detail["loc"], detail.get("ctx", {})
        if detail["type"] == "unknown_keys":
            valid = context["valid"] if path else [*context["valid"], "defaults", *report_wide_keys]
            for key in context["unknown"]:
                yield (*path, key), _unknown_key(str(key), valid)
        elif detail["type"] == "problem":
            yield (*path, *context["path"]), context["message"]
        elif (keys := tuple(filter(_is_key, path))) not in seen:
            seen.add(keys)
            yield path, _bad_value(f"`{keys[-1]}`" if keys else "the config", detail)


def _unknown_key(key: str, valid: list[str]) -> str:
    if "experiments" in valid and key in Experiment.model_fields:
        return f"`{key}` belongs in an experiment, or under `defaults`."
    if "columns" in valid and key in Columns.model_fields:
        return f"`{key}` belongs under `columns`.{did_you_mean(key, valid)}"
    if "columns" in valid and key in Config.model_fields:
        return f"`{key}` is for the whole report, so it goes at the top of a config. In Python, give that to `build`."
    if _IN_SCIKIT_LEARN.get(key) in valid:
        return f"unknown key `{key}`. Here it is called `{_IN_SCIKIT_LEARN[key]}`."
    if ":" in key:
        return f"unknown key `{shortened(key)}`. Put a space after the colon."
    if match := nearest(key, valid):
        return f"unknown key `{shortened(key)}`. Did you mean `{match}`?"
    return f"unknown key `{shortened(key)}`. The keys here are {', '.join(valid)}."


def _bad_value(key: str, detail: Any) -> str:
    kind, given = detail["type"], detail["input"]
    shown = f", not `{shortened(given)}`" if isinstance(given, str) and given else ""
    if kind == "missing":
        return f"{key} is required."
    if kind == "literal_error":
        options = re.findall(r"'([^']*)'", detail["ctx"]["expected"])
        return f"{key} must be one of {', '.join(options)}{shown}.{did_you_mean(str(given), options)}"
    if kind in ("too_short", "string_too_short"):
        return f"{key} holds an empty value."
    if kind in ("too_long", "string_too_long"):
        unit = "characters" if kind == "string_too_long" else "items"
        return f"{key} is over the limit of {detail['ctx']['max_length']:,} {unit}."
    if expected := _EXPECTED.get(kind) or _EXPECTED.get(kind.split("_")[0]):
        each = "each item of " if isinstance(detail["loc"][-1] if detail["loc"] else "", int) else ""
        return f"{each}{key} must be {expected}{shown}."
    return f"{key} {detail['msg'].replace('Input should', 'must')}{shown}."
