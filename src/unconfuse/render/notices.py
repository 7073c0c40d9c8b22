"""The email, summary and JUnit file of a build that has no results, which say so."""

from collections.abc import Collection, Iterator

from unconfuse.model.results import Results
from unconfuse.render import formats
from unconfuse.render.document import Document
from unconfuse.render.renderer import Renderer


def notices(failed: Results, wanted: Collection[str]) -> Iterator[Document]:
    renderer = Renderer(failed)
    if "markdown" in wanted:
        yield Document("summary.md", renderer.page("notice.md", results=failed).encode())
    if "junit" in wanted:
        yield from formats.documents("junit", renderer)
    if "email" in wanted:
        from unconfuse.render.formats.email import as_bytes, plain_message

        message = plain_message(
            failed, "Build failed", failed.verdict.title, renderer.page("notice.txt", results=failed)
        )
        message.make_mixed()  # so that it has the boundary by which unconfuse knows its own emails
        yield Document("email.eml", as_bytes(message))
