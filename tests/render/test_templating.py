import pytest
from helpers import visible_text

import unconfuse
from unconfuse import UnconfuseError


def with_template(project, block):
    project.write(
        "mine/report.html", '{% extends "unconfuse/report.html" %}\n{% block header %}' + block + "{% endblock %}"
    )
    unconfuse.build(
        project.config("templates: mine\nformats: [html]\nexperiments: [{name: m, matrix: [[9, 1], [1, 9]]}]")
    )
    return visible_text((project.folder / "reports/report.html").read_text())


def test_a_template_overrides_one_block_and_inherits_the_rest(project):
    text = with_template(project, "<h1>Ours: {{ title }}</h1>")
    assert "Ours: m" in text and "Class by class" in text


@pytest.mark.parametrize(
    "block",
    [
        "{{ title.__class__.__mro__ }}",
        "{{ report.results.parse_file('config.yaml') }}",
        "{% include '../config.yaml' %}",
        "{% if %}",
        "{{ nope }}",
    ],
)
def test_a_template_is_sandboxed_and_its_mistakes_have_a_line(project, block):
    with pytest.raises(UnconfuseError, match=r"report\.html, line 2"):
        with_template(project, block)


def test_the_comparison_block_replaces_every_comparison(project):
    project.write("look/report.html", '{% extends "unconfuse/report.html" %}{% block comparison %}OURS{% endblock %}')
    experiments = ", ".join(f"{{name: m{number}, matrix: [[9, 1], [1, 9]]}}" for number in range(3))
    unconfuse.build(project.config(f"templates: look\nbaseline: m0\nexperiments: [{experiments}]"), formats=["html"])
    assert (project.folder / "reports/report.html").read_text().count("OURS") == 2
