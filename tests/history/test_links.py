import re

import pytest
from nights import CONFIG, tonight

import unconfuse


def links(page):
    found = re.findall(r'<a href="([^"#]+)">([^<]+)', page.read_text())
    return {text: (page.parent / target).resolve() for target, text in found}


@pytest.mark.parametrize("output", ["reports", "deep/er", ".", "history"])
def test_each_copy_of_a_report_links_to_the_index_and_the_run_before(project, output):
    tonight(project)
    history = project.folder / "history"
    first, second = (unconfuse.build(project.config(f"{CONFIG}output: {output}")).results.history.run for _ in range(2))
    assert links(history / "runs" / first.id / "report.html") == {"All runs": history / "index.html"}
    wanted = {"All runs": history / "index.html", "Previous run": history / "runs" / first.id / "report.html"}
    assert (
        links(project.folder / output / "report.html") == wanted == links(history / "runs" / second.id / "report.html")
    )


def test_a_link_never_names_other_folders(project):
    tonight(project)
    unconfuse.build(project.config(CONFIG.replace("history: history", "history: people/ada/history")))
    assert "people/ada" not in (project.folder / "reports/report.html").read_text()
