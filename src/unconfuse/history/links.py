"""From a night's report to the index and the run before."""

import os
from pathlib import Path
from urllib.parse import quote

from unconfuse.history.archive import Archive
from unconfuse.model.results import Results


def links_from(folder: Path, archive: Archive, results: Results) -> bytes:
    """None where the way there would name folders other than the history's own, since reports are forwarded."""
    try:
        steps = Path(os.path.relpath(archive.folder.resolve(), folder.resolve())).parts
    except ValueError:  # on another drive
        return b""
    if results.history is None or sum(step != ".." for step in steps) > 1:
        return b""
    previous = results.history.previous
    before = next((each for each in archive.runs if previous and each.run.id == previous.id), None)
    targets = (
        {f"runs/{before.run.id}/report.html": "Previous run"} if before and "report.html" in before.documents else {}
    )
    start = "".join(f"{quote(os.fsencode(step))}/" for step in steps)
    links = (f' · <a href="{start}{path}">{text}</a>' for path, text in (targets | {"index.html": "All runs"}).items())
    return "".join(links).encode()
