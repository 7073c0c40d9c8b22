"""A model card for each experiment: README.md for a model hub, a page, and an archival PDF that holds its own data."""

from collections.abc import Iterator

from markupsafe import Markup

from unconfuse.model.results import Results
from unconfuse.render.document import Document, file_names
from unconfuse.render.printing import printer
from unconfuse.render.renderer import Renderer
from unconfuse.render.text import authored, hub
from unconfuse.render.views.card import CardView
from unconfuse.render.views.states import State, states


def card_results(results: Results, state: State) -> Results:
    """All that the card is made from, and nothing about other experiments, single rows or mail addresses."""
    return results.model_copy(
        update={
            "verdict": state.decision,
            "experiments": [state.result.without_rows()],
            "comparisons": state.comparisons,
            "gates": state.gates,
            "leaderboards": [],
            "set_aside": [],
            "failures": [],
            "history": None,
            "presentation": results.presentation.model_copy(update={"formats": ["card"], "mail_headers": {}}),
        }
    )


def _cards(renderer: Renderer) -> list[tuple[str, Renderer]]:
    """The folder and the renderer of each."""
    results = renderer.results
    return [
        (f"cards/{name}", Renderer(card_results(results, state), renderer.overrides))
        for name, state in zip(file_names(results), states(results).values(), strict=True)
    ]


def documents(renderer: Renderer) -> Iterator[Document]:
    cards = _cards(renderer)
    half = (len(cards) + 1) // 2
    later_pdfs = renderer.begin(_pdfs, slice(half, None)) if cards[half:] else list
    for folder, own in cards:
        view = CardView(own.results)
        metadata = Markup(hub.metadata(view.experiment.result, own.results.definitions))
        readme = own.page("card.md", title=view.name, card=view, metadata=metadata, authored=authored.as_safe_markdown)
        yield Document(f"{folder}/README.md", readme.encode())
        yield Document(f"{folder}/card.html", _page(own, paper=False).encode())
    # Last, so that a missing Pango costs only these.
    yield from _pdfs(renderer, slice(half))
    yield from later_pdfs()


def _pdfs(renderer: Renderer, which: slice) -> list[Document]:
    with printer() as printing:
        return [
            printing.pdf(f"{folder}/card.pdf", _page(own, paper=True), own.results, embedded=own.json)
            for folder, own in _cards(renderer)[which]
        ]


def _page(renderer: Renderer, paper: bool) -> str:
    view = CardView(renderer.results)
    return renderer.page("card.html", title=view.name, card=view, paper=paper, authored=authored.as_html)
