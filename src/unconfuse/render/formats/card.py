"""A model card for each experiment: README.md for a model hub, a page, and an archival PDF that holds its own data."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import yaml
from markupsafe import Markup

from unconfuse.model.results import ExperimentResult, Results, Verdict
from unconfuse.render import authored
from unconfuse.render.document import Document, file_names
from unconfuse.render.printing import print_pdf
from unconfuse.render.renderer import Renderer
from unconfuse.render.views.card import CardView
from unconfuse.wording.phrases import plural, printable, sentences

_NOT_GIVEN = "unspecified"


def card_results(results: Results, experiment: ExperimentResult) -> Results:
    """All that the card is made from, and nothing about other experiments, single rows or mail addresses."""
    name = experiment.name
    settings = {key: value for key, value in experiment.method.settings.items() if key != "mistakes"}
    method = experiment.method.model_copy(update={"settings": settings})
    comparisons = [each for each in results.comparisons if each.candidate == name]
    gates = [each for each in results.gates if each.experiment == name]
    verdicts = [experiment.verdict, *(each.verdict for each in comparisons)]
    if failed := [each for each in gates if not each.passed]:
        text = sentences(failed[0].message, experiment.verdict.title)
        verdicts.append(Verdict(status="critical", title=f"It failed {plural(len(failed), 'gate')}.", text=text))
    return results.model_copy(
        update={
            "verdict": next((each for each in verdicts if each.status == "critical"), experiment.verdict),
            "experiments": [experiment.model_copy(update={"mistakes": [], "method": method})],
            "comparisons": comparisons,
            "gates": gates,
            "leaderboards": [],
            "failures": [],
            "history": None,
            "presentation": results.presentation.model_copy(update={"formats": ["card"], "mail_headers": {}}),
        }
    )


def _metadata(results: Results) -> Markup:
    """Hugging Face's `model-index`."""
    experiment = results.experiments[0]
    card = experiment.card
    metrics = [
        {"type": metric, "name": results.definitions[metric].name, "value": estimate.value}
        for metric, estimate in experiment.metrics.items()
        if estimate.value is not None and metric != "majority_accuracy"
    ]
    dataset = printable(card.get("dataset", _NOT_GIVEN))
    result = {
        "task": {"type": card.get("task", _NOT_GIVEN)},
        "dataset": {"type": dataset, "name": dataset},
        "metrics": metrics,
    }
    # On one line, since a line of --- inside a name would end the metadata.
    index: dict[str, Any] = {
        "model-index": [{"name": " ".join(printable(experiment.name).split()), "results": [result]}]
    }
    return Markup(
        yaml.safe_dump(
            ({"license": card["license"]} if "license" in card else {}) | index,
            sort_keys=False,
            allow_unicode=True,
            width=10**6,
        ).strip()
    )


def documents(renderer: Renderer) -> Iterator[Document]:
    each_card = [
        (f"cards/{name}", Renderer(card_results(renderer.results, experiment), renderer.overrides))
        for name, experiment in zip(file_names(renderer.results), renderer.results.experiments, strict=True)
    ]
    for folder, own in each_card:
        view = CardView(own.results)
        readme = own.page(
            "card.md", title=view.name, card=view, metadata=_metadata(own.results), authored=authored.as_safe_markdown
        )
        yield Document(f"{folder}/README.md", readme.encode())
        yield Document(f"{folder}/card.html", _page(own, paper=False).encode())
    # Last, so that a missing Pango costs only these. A second process takes every other one.
    printing = [
        replace(own, second=renderer.second if number % 2 else None).begin(_pdf, folder)
        for number, (folder, own) in enumerate(each_card)
    ]
    for document in printing:
        yield document()


def _pdf(renderer: Renderer, folder: str) -> Document:
    return print_pdf(f"{folder}/card.pdf", _page(renderer, paper=True), renderer.results, embedded=renderer.json)


def _page(renderer: Renderer, paper: bool) -> str:
    view = CardView(renderer.results)
    return renderer.page("card.html", title=view.name, card=view, paper=paper, authored=authored.as_html)
