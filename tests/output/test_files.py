import os

import pytest

from unconfuse import UnconfuseError
from unconfuse.output.files import write_atomically


def test_a_failed_write_leaves_the_old_file(project, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = project.write("report.html", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UnconfuseError, match="No space"):
        write_atomically(path, b"new")
    assert path.read_text() == "old" and list(project.folder.iterdir()) == [path]


def test_a_file_keeps_its_mode_and_its_link(project):
    target = project.write("site/today.html", "old")
    target.chmod(0o640)
    link = project.folder / "report.html"
    link.symlink_to(target)
    write_atomically(link, b"new")
    assert link.is_symlink() and target.read_text() == "new" and target.stat().st_mode & 0o777 == 0o640
