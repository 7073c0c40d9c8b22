"""What lm-evaluation-harness writes with --log_samples: a line for each document and filter."""

import ast
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from unconfuse.errors import UnconfuseError
from unconfuse.readers.logs.samples import Log, Sample, as_mark, letter, no_classification, only_truth, scalars

TOOL = "lm-evaluation-harness"
TELLING_KEYS = {"doc_id", "target", "filtered_resps"}
_ACCURACIES = ("acc", "acc_norm", "exact_match")


@dataclass(frozen=True)
class _Question:
    sample: Sample
    likelihoods: list[float]  # of each option, where it is multiple choice


def read(records: Iterable[dict[str, Any]], name: str) -> Log:
    questions, metric = [], None
    for record in records:
        metric = metric or _metric(record)
        questions.append(_question(record, metric, name))
    task = re.sub(r"^samples_|(_\d{4}-\d\d-\d\dT[\d.-]+)?\.jsonl.*$", "", name)
    notes = [f"Answers are right or wrong as by its `{metric}`."] if metric else []
    has_options = any(each.likelihoods for each in questions)
    samples = _with_likeliest(questions, metric, name) if has_options else [each.sample for each in questions]
    return Log(TOOL, name, ("filter",), samples, task, notes=notes)


def _metric(record: dict[str, Any]) -> str | None:
    """A task with code of its own may give its accuracy any name."""
    named = (key for key in record if re.search(r"(\b|_)(acc|accuracy|em)(\b|_)", key))
    return next((key for key in (*_ACCURACIES, *named) if isinstance(record.get(key), int | float)), None)


def _question(record: dict[str, Any], metric: str | None, name: str) -> _Question:
    mark, responses = as_mark(record[metric]) if metric else None, record["filtered_resps"]
    if metric and mark is None:
        raise no_classification(name, f"`{metric}` gives grades between right and wrong")
    truth, variant = only_truth(_as_written(record["target"]), name), (record.get("filter", "none"),)
    sample = Sample(str(record["doc_id"]), variant, truth, None, mark, fields=scalars("doc", record.get("doc")))
    requests = record.get("arguments") or []
    requests = [list(each.values()) for each in requests.values()] if isinstance(requests, dict) else requests
    if len(responses) == 1:
        if requests and (len(requests[0]) == 1 or (isinstance(requests[0][1], str) and _is_likelihood(responses[0]))):
            raise no_classification(name, "it measures how likely a text is, with no options to choose from")
        answer = responses[0][0] if isinstance(responses[0], list) and len(responses[0]) == 1 else responses[0]
        return _Question(replace(sample, answer=None if answer is None else str(answer)), [])
    # For mutual information, the options are asked for again with no context.
    count = len(responses) // 2 if "acc_mutual_info" in record else len(responses)
    options = [str(each[1]).removeprefix(" ") for each in requests[:count]] or list(map(letter, range(count)))
    return _Question(replace(sample, options=options), [float(each[0]) for each in responses[:count]])


def _is_likelihood(response: Any) -> bool:
    return isinstance(response, list) and len(response) == 2 and str(response[1]) in ("True", "False")


def _as_written(target: Any) -> Any:
    """The tool turns a list of right answers into text."""
    if isinstance(target, str) and target.startswith("[") and target.endswith("]"):
        with suppress(ValueError, SyntaxError, MemoryError, RecursionError):
            return ast.literal_eval(target)
    return target


def _by_position(sample: Sample, _: int) -> int | None:
    return int(sample.truth) if sample.truth.isdecimal() and int(sample.truth) < len(sample.options) else None


def _by_text(sample: Sample, _: int) -> int | None:
    options = [option.strip() for option in sample.options]
    return options.index(sample.truth) if options.count(sample.truth) == 1 else None


def _by_letter(sample: Sample, _: int) -> int | None:
    return next((at for at in range(len(sample.options)) if letter(at) == sample.truth), None)


def _by_mark(sample: Sample, chosen: int) -> int | None:
    """Where the options are contexts for one ending, as in Winogrande, the log does not name the right one."""
    is_pair_of_contexts = len(sample.options) == 2 and len(set(sample.options)) == 1 and sample.mark is not None
    return (chosen if sample.mark else 1 - chosen) if is_pair_of_contexts else None


def _with_likeliest(questions: list[_Question], metric: str | None, name: str) -> list[Sample]:
    """The target is a position or an option's text, and the log does not say which. The tool's marks settle it."""
    # Whether the space before an option counts towards its length depends on the task's delimiter.
    lengths: list[Callable[[str], int]] = [len, lambda text: len(text) + 1] if metric == "acc_norm" else [lambda _: 1]
    for length, find_truth in product(lengths, (_by_position, _by_text, _by_letter, _by_mark)):
        samples = []
        for sample, likelihoods in ((each.sample, each.likelihoods) for each in questions):
            scores = [value / (length(text) or 1) for value, text in zip(likelihoods, sample.options, strict=True)]
            chosen = scores.index(max(scores))
            truth = find_truth(sample, chosen)
            if truth is None or sample.mark not in (None, truth == chosen):
                break
            samples.append(replace(sample, truth=letter(truth), answer=letter(chosen)))
        else:
            return samples
    raise UnconfuseError(
        f"{name}: the likeliest options and `target` do not give the task's own marks, so it may score in a way of "
        "its own. Save each question's true and chosen option as a table."
    )
