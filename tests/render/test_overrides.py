import pytest

import unconfuse


def test_a_template_or_block_that_replaces_nothing_is_pointed_out(project):
    project.write("look/reports.html", "Hello")
    project.write("look/note.html", "Hello")
    project.write(
        "look/report.html",
        '{% extends "unconfuse/report.html" %}\n{% block heading %}{% endblock %}'
        '{% block footer %}{% include "note.html" %}{% endblock %}{% block comparison %}{% endblock %}',
    )
    config = project.config("templates: look\nexperiments: [{name: m, matrix: [[9, 1], [1, 9]]}]")
    with pytest.warns(UserWarning) as caught:
        unconfuse.build(config, formats=["html"])
    assert [str(each.message) for each in caught] == [
        "The template report.html, line 2: there is no block `heading` to replace. Did you mean `header`?",
        "The template reports.html replaces no built-in one, and is not used. Did you mean `report.html`?",
    ]
