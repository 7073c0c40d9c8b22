"""Comparisons that were due and were not made, and input that may be old. Neither may pass for good news."""

from collections import defaultdict
from collections.abc import Mapping

from unconfuse.compute.analysis.evaluated import Evaluated
from unconfuse.compute.comparison.lookback import Lookback
from unconfuse.compute.comparison.pairing import Pair
from unconfuse.model.results import ExperimentResult, Finding
from unconfuse.wording.comparing import blind_spots as say
from unconfuse.wording.messages import MOST_LISTED

NOT_COMPARED, STALE = "not-compared", "stale-input"
BLIND_SPOTS = {  # when each is found, for the reference page
    NOT_COMPARED: "A comparison was due and was not made: the classes differ, the history could not be read, or "
    "experiments that look alike are on different rows and no `baseline` is named.",
    STALE: "With `history`, the prediction files have the same hashes as in the last run.",
}


def _other_classes(old: ExperimentResult, new: ExperimentResult, baseline: str | None) -> Finding:
    classes, sizes = (old.classes[:MOST_LISTED], new.classes[:MOST_LISTED]), (len(old.classes), len(new.classes))
    return say.not_compared("warning", new.noun, cause="classes", baseline=baseline, classes=classes, sizes=sizes)


def _hashes(result: ExperimentResult) -> list[str]:
    return [each.sha256 for each in result.method.inputs if each.role == "predictions"]


def blind_spots(
    experiments: list[Evaluated], baseline: str | None, pairs: list[Pair], lookbacks: Mapping[str, Lookback]
) -> dict[str, list[Finding]]:
    """By experiment. `pairs` are those that are compared."""
    found: dict[str, list[Finding]] = defaultdict(list)
    named = next((each.result for each in experiments if each.result.name == baseline), None)
    candidates = {pair.new.result.name for pair in pairs if not pair.run}
    baselines = {baseline, *(pair.old.result.name for pair in pairs if not pair.run)}
    roots: list[Evaluated] = []
    for each in experiments:
        result, name, past = each.result, each.result.name, lookbacks.get(each.result.name, Lookback())
        if past.is_unreadable:
            found[name].append(say.not_compared("warning", result.noun, cause="history"))
        elif unlike := next((pair for pair in past.pairs if not pair.same_task), None):
            found[name].append(_other_classes(unlike.old.result, result, None))
        elif named and name not in candidates | baselines:
            found[name].append(_other_classes(named, result, named.name))
        elif baseline is None and not lookbacks and name not in candidates:
            if alike := next(
                (root.result.name for root in roots if Pair.spelled_alike(root, each, None).looks_alike), None
            ):
                found[name].append(
                    say.not_compared("warning", result.noun, cause="rows", baseline=alike, was_due=False)
                )
            roots.append(each)
        for last in past.pairs[:1]:
            if last.run and _hashes(result) and _hashes(result) == _hashes(last.old.result):
                found[name].append(say.stale_input("warning", result.noun, since=last.run.created))
    return found
