"""What a model card says beside its author's text."""

from unconfuse.model.results import ExperimentResult, Results
from unconfuse.wording.documents.report import size, what_cells_hold, what_ranges_cover
from unconfuse.wording.numbers import amount, count, exactly, percent
from unconfuse.wording.phrases import in_a_sentence, kinds, long_date, names, plural, quoted, sentences, shortened

_MOST_FILES = 12
_MOST_CLASSES_DESCRIBED = 15


def details(result: ExperimentResult, results: Results) -> list[str]:
    multilabel, classes = result.task == "multilabel", result.real_classes
    choice = "gives any number of" if multilabel else "chooses one of"
    described = list(result.noun.descriptions.items())[:_MOST_CLASSES_DESCRIBED]
    when = f"{long_date(results.created)} at {results.created:%H:%M %z}"
    return [
        f"It {choice} {plural(len(classes), *kinds(multilabel))}: {names(classes, 10)}.",
        *(f"{quoted(name)}: {shortened(text, 300)}" for name, text in described),
        *([f"The positive class is {quoted(result.positive)} ({result.positive_reason})."] if result.positive else []),
        f"Evaluated on {when} by unconfuse {results.tool_version}.",
        *_given(result, license="Licence", task="Task"),
    ]


def _given(result: ExperimentResult, **labels: str) -> list[str]:
    return [f"{label}: {result.card[key]}" for key, label in labels.items() if key in result.card]


def factors(result: ExperimentResult) -> list[str]:
    return [f"Results are broken down by {names(result.slices, 10)}."] if result.slices else []


def metrics(result: ExperimentResult, results: Results) -> list[str]:
    headline = result.headline
    current = result.thresholds[0].points[0].threshold if len(result.thresholds) == 1 else None
    name = in_a_sentence(results.definitions[headline.metric].name)
    return [
        sentences(f"The headline is {name}.", headline.why, headline.target_reading),
        *([f"The decision threshold is {exactly(current)}."] if current is not None else []),
        *([result.costs.prices] if result.costs and result.costs.prices else []),
        *(f"Gate met: {each.gate}. {each.message}" for each in results.gates if each.outcome == "passed"),
        f"{what_ranges_cover([result])} Each range is a 95% interval. No skill is the score of a model that ignores "
        "its input. Undefined means 0 divided by 0, and counts as 0 inside an average.",
    ]


def data(result: ExperimentResult) -> list[str]:
    method, sizes = result.method, {name: own.rows for name, own in result.per_class.items() if own.rows}
    smallest, largest = min(sizes, key=sizes.__getitem__), max(sizes, key=sizes.__getitem__)
    columns = [quoted(name) + f" as {role}" * (role != name) for role, name in method.columns.items()]
    extent = (
        f"{count(sizes[smallest])} in each {kinds(result.task == 'multilabel')[0]}"
        if sizes[smallest] == sizes[largest]
        else f"with {quoted(largest)} the commonest ({count(sizes[largest])}) and {quoted(smallest)} the rarest "
        f"({count(sizes[smallest])})"
    )
    effective, unlisted = result.effective_n, len(method.inputs[_MOST_FILES:])
    return [
        *_given(result, dataset="Test set"),
        sentences(
            f"{size(result)}, {extent}.",
            None if effective is None else f"They are weighted, with an effective size of {count(round(effective))}.",
            f"{plural(result.dropped, 'invalid row')} left out." if result.dropped else None,
        ),
        *(
            f"{each.name} ({each.role}, {plural(each.size, 'byte')}), SHA-256 {each.sha256}"
            for each in method.inputs[:_MOST_FILES]
        ),
        *([f"The results.json in card.pdf lists {plural(unlisted, 'more file')}."] if unlisted else []),
        *([f"Columns read: {'; '.join(columns)}."] if columns else []),
        *method.notes[:_MOST_FILES],
    ]


def consequences(result: ExperimentResult) -> list[str]:
    lines = [what_cells_hold(result)] if what_cells_hold(result) else []
    if costs := result.costs:
        lines.append(
            f"On this test set its mistakes cost {amount(costs.total)} in all; always answering "
            f"{quoted(costs.constant_answer)} would cost {amount(costs.constant_total)}."
        )
    if result.production:
        expected = result.production.expected
        precision = expected.precision
        doubt = "" if precision.value is None else f" ({percent(precision.low)} to {percent(precision.high)})"
        lines.append(
            f"At a prevalence of {percent(expected.prevalence)}, precision would be {percent(precision.value)}{doubt}."
        )
    return lines


def caveats(results: Results, has_findings: bool) -> list[str]:
    unmet = (each for each in results.gates if each.outcome != "passed")
    failed = [f"{each.outcome.capitalize()} gate: {each.gate}. {each.message}" for each in unmet]
    return failed if failed or has_findings else ["No check raised a finding."]
