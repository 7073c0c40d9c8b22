"""Stored results of an earlier format, given the fields that documents now go by. Nothing stored is changed."""

from contextlib import suppress
from typing import Any

Json = dict[str, Any]

_MAIN = {
    "positive": ("accuracy", "balanced_accuracy", "precision", "recall", "f1", "specificity"),
    "single-label": ("accuracy", "balanced_accuracy", "macro_f1", "weighted_f1", "mcc"),
    "multilabel": ("macro_f1", "micro_f1", "micro_precision", "micro_recall", "exact_match", "hamming_loss"),
}
_OF_SCORES = ("roc_auc", "average_precision", "top_5_accuracy", "log_loss", "brier", "ece")
_RULES = {"Current": "current", "Best F1": "best-f1"}


def from_format_1(results: Json) -> Json:
    with suppress(LookupError, TypeError, AttributeError):  # Validation then names what is damaged.
        for experiment in results["experiments"]:
            _experiment(experiment)
        for gate in results["gates"]:
            gate.setdefault("outcome", "passed" if gate["passed"] else "failed")
        for comparison in results["comparisons"]:
            recalls = {
                name: own["recall"] for name, own in comparison["per_class"].items() if _has_fallen(own["recall"])
            }
            comparison.setdefault("fallen_classes", sorted(recalls, key=lambda name: recalls[name]["value"]))
        verdicts = [(each["baseline"], each["verdict"]) for each in results["comparisons"]]
        wins = [name for name, each in verdicts if each["status"] != "critical" and "improvement" in each["covers"]]
        results.setdefault("set_aside", wins)
    return results


def _has_fallen(recall: Json) -> bool:
    is_clear = recall["after"] == 0 or (recall["p_holm"] is not None and recall["p_holm"] < 0.05)
    return bool(is_clear and (recall["value"] or 0) < 0)


def _experiment(experiment: Json) -> None:
    metrics, headline = experiment["metrics"], experiment["headline"]["metric"]
    if experiment["classes"][-1] == "(no answer)":
        experiment.setdefault("no_answer", "(no answer)")
    usual = _MAIN[experiment["task"] if experiment["positive"] is None else "positive"]
    main = [name for name in dict.fromkeys([headline, *usual, "cost_per_row"]) if name in metrics]
    scores = [name for name in _OF_SCORES if name in metrics and name not in main]
    others = [name for name in metrics if name not in (*main, *scores, "majority_accuracy")]
    sliced: Json = next((own["metrics"] for values in experiment["slices"].values() for own in values.values()), {})
    rates = ("false_negative_rate", "false_positive_rate")
    beside = rates if rates[0] in sliced else ("accuracy", "macro_f1")
    slices = [name for name in dict.fromkeys([headline, *beside]) if name in sliced]
    experiment.setdefault("shown", {"main": main, "scores": scores, "others": others, "slices": slices})
    for point in (point for table in experiment["thresholds"] for point in table["points"]):
        point.setdefault("code", _RULES.get(point["rule"], ""))
