"""Which documents a run writes, and which of an earlier run's it sets aside."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from unconfuse.errors import UnconfuseError
from unconfuse.model.results import Results
from unconfuse.output.files import refuse_archived
from unconfuse.output.folder import NO_RESULTS, Folder, digest, opened
from unconfuse.output.inputs import identity, refuse_input
from unconfuse.output.signatures import is_usual_name
from unconfuse.render import formats as writers
from unconfuse.render.document import Document
from unconfuse.render.renderer import Renderer
from unconfuse.render.spreadsheets import mistake_lists
from unconfuse.run import Run

RESULTS = "results.json"
_PLACE_FOR_LINKS = b"<!-- links to the history -->"
# A job sends these on without looking at them, so they go before the work starts, in case it is killed.
SENT_ON_UNREAD = ("email.eml", "summary.md", "junit.xml")


@dataclass(frozen=True)
class Destination:
    folder: Path
    formats: Sequence[str]
    file: str | None = None  # If given, it is all that is written: the one format's document, or else the results.

    @classmethod
    def of(cls, path: Path, chosen: Sequence[str], usual: Sequence[str]) -> Destination:
        """A folder, unless its name ends like a document's."""
        single = cls.one_file(path) if path.suffix and not path.is_dir() else None
        if single and not set(chosen) <= set(single.formats):
            raise UnconfuseError(f"{path} is one file, and cannot hold {', '.join(chosen)}. Name a folder.")
        return single or cls(path, chosen or usual)

    @classmethod
    def one_file(cls, path: Path) -> Destination | None:
        ending = path.suffix.lower()
        if ending == ".json":
            return cls(path.parent, (), path.name)
        name = writers.by_file_ending().get(ending)
        return cls(path.parent, (name,), path.name) if name else None

    @property
    def path(self) -> Path:
        return self.folder / (self.file or "")

    def check(self, run: Run) -> None:
        """Before any work, and before anything is moved."""
        refuse_archived(self.path)
        refuse_input(self.folder / (self.file or RESULTS), run)

    def opened(self, run: Run) -> AbstractContextManager[Folder]:
        return opened(self.folder, run, start_ledger=not self.file)


def linked(name: str, content: bytes, links: bytes) -> bytes:
    """A report's links to its history depend on where it lies, so they are added to each copy."""
    return content.replace(_PLACE_FOR_LINKS, links, 1) if links and name == "report.html" else content


def without_rows(documents: dict[str, bytes], results: Results, templates: Path | None) -> dict[str, bytes]:
    """For the history, which is kept for years. The documents that list rows are made again without them."""
    lists = {each.name for each in mistake_lists(results)}
    if not lists:
        return documents
    bare = results.model_copy(update={"experiments": [each.without_rows() for each in results.experiments]})
    renderer = Renderer(bare, templates)
    pages = writers.documents("html", renderer) if "report.html" in documents else ()
    kept = {name: content for name, content in documents.items() if name not in lists}
    return kept | {RESULTS: renderer.json} | {page.name: page.content for page in pages}


def withdraw(to: Destination, run: Run, names: Sequence[str]) -> None:
    with to.opened(run) as folder:
        folder.set_aside(names)


def write_documents(
    results: Results, run: Run, to: Destination, templates: Path | None = None, links: bytes = b""
) -> dict[str, bytes]:
    """Each is written as soon as it is made, and returned even if it could not be. Only what is written has `links`."""
    renderer, errors_before = Renderer(results, templates, run.second), len(run.errors)
    made, source = {RESULTS: renderer.json}, digest(renderer.json)
    is_beside_its_results = not to.file and identity(to.folder / RESULTS) in run.inputs

    def keep(documents: Iterable[Document]) -> None:
        for document in documents:
            made[document.name] = document.content
            run.warnings += document.warnings
            name = to.file or document.name
            if run.written or len(run.errors) == errors_before:  # If the first write failed, so would all the others.
                with run.carrying_on():
                    folder.write(
                        name,
                        linked(document.name, document.content, links),
                        None if to.file and not is_usual_name(name) else source,
                    )

    if templates:
        from unconfuse.render.overrides import idle_overrides

        run.warnings += idle_overrides(templates)
    with to.opened(run) as folder:
        try:
            names = writers.in_working_order(renderer, to.formats)
            keep([] if is_beside_its_results or (to.file and names) else [Document(RESULTS, renderer.json)])
            keep([] if to.file else mistake_lists(results))
            for name in names:
                run.progress(f"Writing {name}")
                with run.carrying_on():
                    keep(writers.documents(name, renderer))
        finally:
            stale = folder.made_from_others(source) if to.file in (None, RESULTS) else []
            folder.set_aside(stale if to.file or is_beside_its_results else stale + folder.unlisted())
    return made


def write_notices(failed: Results, run: Run, to: Destination) -> None:
    """In place of the documents of a build that has no results."""
    from unconfuse.render.notices import notices

    with to.opened(run) as folder:
        folder.set_aside([to.file] if to.file else folder.made_from_others(None) + folder.unlisted())
        for document in notices(failed, to.formats):
            with run.carrying_on():
                folder.write(to.file or document.name, document.content, NO_RESULTS)
