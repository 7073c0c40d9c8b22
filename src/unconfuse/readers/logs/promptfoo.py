"""promptfoo's output: a result for each test, prompt and provider."""

import json
import re
from collections.abc import Iterable
from typing import Any

from unconfuse.readers.columns.names import USUAL_NAMES
from unconfuse.readers.logs.samples import Log, Sample, no_classification, only_truth, scalars
from unconfuse.readers.table import column_key

TOOL = "promptfoo"
_NAMING_THE_ANSWER = ("equals", "contains", "icontains", "starts-with")


def read(records: Iterable[dict[str, Any]], name: str) -> Log:
    ordered = sorted(records, key=lambda record: (record.get("testIdx", 0), record.get("promptIdx", 0)))
    items: dict[str, int] = {}
    samples = []
    for record, variant in zip(ordered, _variants(ordered), strict=True):
        variables, output = record.get("vars") or {}, (record.get("response") or {}).get("output")
        truth = only_truth(_expected(record, variables, name), name)
        # Each repeat of a test has a number of its own, so a question is known by what it holds.
        item = items.setdefault(json.dumps([variables or record.get("testIdx"), truth], sort_keys=True), len(items))
        answer = output if output is None or isinstance(output, str) else json.dumps(output, ensure_ascii=False)
        fields = scalars("vars", variables) | scalars("metadata", (record.get("testCase") or {}).get("metadata"))
        samples.append(Sample(str(item), variant, truth, answer, bool(record["success"]), fields=fields))
    return Log(
        TOOL, name, ("provider", "prompt"), samples, notes=["An answer is right where its test passed every assertion."]
    )


def _expected(record: dict[str, Any], variables: dict[str, Any], name: str) -> list[Any]:
    assertions = (record.get("testCase") or {}).get("assert") or []
    filled = [
        re.sub(r"\{\{\s*(\w+)\s*\}\}", lambda found: str(variables.get(found[1], found[0])), str(each["value"]))
        for each in assertions
        if each.get("type") in _NAMING_THE_ANSWER
    ]
    plain = [value for value in dict.fromkeys(filled) if "{{" not in value and not value.startswith("file://")]
    usual = f"{USUAL_NAMES['actual'][0]}|expected\\w*"
    named = [value for key, value in variables.items() if re.fullmatch(usual, column_key(key))]
    if not plain and not named:
        raise no_classification(
            name,
            "a test does not say what the right answer is",
            "Give each an `equals` or `contains` assertion, or a variable named `expected`.",
        )
    return named if not plain or (plain[1:] and named) else list(plain)


def _variants(records: list[dict[str, Any]]) -> list[tuple[str, str]]:
    """Names that are safe to show. An id or a label may be a URL, a path or the whole of a prompt."""
    providers: dict[Any, str] = {}
    prompts: dict[Any, str] = {}
    columns: dict[Any, tuple[str, str]] = {}

    def column(record: dict[str, Any]) -> tuple[str, str]:
        provider, prompt = record.get("provider") or {}, record.get("prompt") or {}
        who, what = provider.get("label") or provider.get("id"), prompt.get("label") or record.get("promptIdx")
        is_plain = re.fullmatch(r"(?!exec:|python:|file:)\w[\w .:@/()-]{0,59}", str(who)) and ":/" not in str(who)
        providers.setdefault(who, str(who) if is_plain else f"provider {len(providers) + 1}")
        is_label = isinstance(what, str) and what != prompt.get("raw") and re.fullmatch(r"[\w .()-]{1,40}", what)
        prompts.setdefault(what, str(what) if is_label else f"prompt {len(prompts) + 1}")
        key, names = (who, what, record.get("promptIdx")), (providers[who], prompts[what])
        if key not in columns:  # One provider may be listed twice, with other settings.
            columns[key] = (f"{names[0]} ({len(columns) + 1})", names[1]) if names in columns.values() else names
        return columns[key]

    return list(map(column, records))
