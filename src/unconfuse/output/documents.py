"""Making the documents, and writing each as soon as it is made."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from unconfuse.errors import UnconfuseError
from unconfuse.model.results import Results
from unconfuse.output.files import write_atomically
from unconfuse.render import formats as writers
from unconfuse.render.document import Document
from unconfuse.render.renderer import Renderer
from unconfuse.render.report_page import report_html
from unconfuse.render.spreadsheets import mistake_lists
from unconfuse.run import Run


def write_all(
    results: Results, run: Run, folder: Path, formats: Sequence[str], templates: Path | None
) -> dict[str, bytes]:
    """Each document is written as soon as it is made, and returned even if it could not be."""

    renderer, documents, errors_before = Renderer(results, templates, run.second), {}, len(run.errors)

    def keep(made: Iterable[Document]) -> None:
        for document in made:
            documents[document.name] = document.content
            run.warnings += document.warnings
            if run.written or len(run.errors) == errors_before:  # If the first write failed, so would all the others.
                with run.carrying_on():
                    write_atomically(folder / document.name, document.content)
                    run.written.append(folder / document.name)

    if templates:
        from unconfuse.render.overrides import idle_overrides

        run.warnings += idle_overrides(templates)
    names = writers.in_working_order(renderer, formats)
    keep([Document("results.json", renderer.json), *mistake_lists(results)])
    for name in names:
        run.progress(f"Writing {name}")
        with run.carrying_on():
            keep(writers.documents(name, renderer))
    if "pdf" in names and "report.pdf" not in documents and (folder / "report.pdf").exists():
        run.warnings.append(f"{folder / 'report.pdf'} is from an earlier run.")
    return documents


def write_one(results: Results, run: Run, path: Path) -> None:
    """One document, under any name."""

    ending = path.suffix.lower()
    if ending == ".json":
        write_atomically(path, results.to_json())
    elif ending in (formats := writers.by_file_ending()):
        document = next(writers.documents(formats[ending], Renderer(results)))
        write_atomically(path, document.content)
        run.warnings += document.warnings
    else:
        raise UnconfuseError(f"Cannot tell the format of {path.name}. End its name in {', '.join(formats)} or .json.")


def page(results: Results) -> str:

    return report_html(Renderer(results))
