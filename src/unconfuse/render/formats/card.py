"""A model card for each experiment: README.md for a model hub, a page, and an archival PDF that holds its own data."""

from collections.abc import Iterator
from dataclasses import replace

from markupsafe import Markup

from unconfuse.model.results import Results
from unconfuse.render.document import Document, file_names
from unconfuse.render.printing import print_pdf
from unconfuse.render.renderer import Renderer
from unconfuse.render.text import authored, hub
from unconfuse.render.views.card import CardView
from unconfuse.render.views.states import State, states


def card_results(results: Results, state: State) -> Results:
    """All that the card is made from, and nothing about other experiments, single rows or mail addresses."""
    experiment = state.result
    settings = {key: value for key, value in experiment.method.settings.items() if key != "mistakes"}
    method = experiment.method.model_copy(update={"settings": settings})
    return results.model_copy(
        update={
            "verdict": state.verdict,
            "experiments": [experiment.model_copy(update={"mistakes": [], "method": method})],
            "comparisons": state.comparisons,
            "gates": state.gates,
            "leaderboards": [],
            "failures": [],
            "history": None,
            "presentation": results.presentation.model_copy(update={"formats": ["card"], "mail_headers": {}}),
        }
    )


def documents(renderer: Renderer) -> Iterator[Document]:
    each_card = [
        (f"cards/{name}", Renderer(card_results(renderer.results, state), renderer.overrides))
        for name, state in zip(file_names(renderer.results), states(renderer.results).values(), strict=True)
    ]
    for folder, own in each_card:
        view = CardView(own.results)
        readme = own.page(
            "card.md",
            title=view.name,
            card=view,
            metadata=Markup(hub.metadata(view.experiment.result, own.results.definitions)),
            authored=authored.as_safe_markdown,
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
