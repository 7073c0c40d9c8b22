import getpass
import io
import json
import re
import socket

import pytest
from helpers import document
from PIL import Image
from pypdf import PdfReader
from rendered import parsed, several, texts

import unconfuse
from unconfuse.format_names import FORMAT_NAMES
from unconfuse.render import formats

HOSTILE = [
    "<script>",
    "=1+1",
    "a|b",
    "../x",
    "{{7*7}}",
    "two\nBcc: x@example.com",
    "=?utf-8?q?=0ABcc:_y@example.com?=",
    "[a](b)*c*",
]


@pytest.mark.parametrize("text", HOSTILE)
def test_users_text_stays_text_in_every_format(tmp_path, text):
    experiment = {"name": text, "classes": [text, "other"], "matrix": [[0, 30], [0, 90]], "noun": "things"}
    folder = tmp_path / "deep/out"
    config = {
        "title": text,
        "experiments": [experiment],
        "branding": {"footer": text},
        "audience": "stakeholder",
        "history": folder / "history",
    }
    unconfuse.build(config, folder, FORMAT_NAMES, label=text)
    assert [path for path in tmp_path.rglob("*") if path.is_file() and not path.is_relative_to(folder)] == []
    found = dict(texts(folder))
    assert len(found) > 25
    for path, seen in found.items():
        wanted = json.dumps(text)[1:-1] if path.suffix == ".json" else " ".join(text.split())
        assert wanted.replace(" ", "") in seen.replace(" ", ""), path
        assert path.suffix != ".csv" or '"=' not in seen


def test_default_outputs_hold_no_id_path_user_or_host(project):
    rows = "".join(f"row-id-{row},free text,{row % 2},{row % 3 % 2}\n" for row in range(60))
    path = project.write("data/a.csv", "id,note,actual,predicted\n" + rows)
    config = project.config(
        f"history: reports/history\nexperiments: [{{name: a, predictions: '{path}'}}, "
        f"{{name: b, predictions: data/a.csv}}]"
    )
    unconfuse.build(config, formats=FORMAT_NAMES)
    names = [name for name in (getpass.getuser(), socket.gethostname()) if len(name) > 3]
    secrets = re.compile(
        "|".join(
            [
                "row-id-",
                "free text",
                re.escape(str(project.folder.parent)),
                *(rf"\b{re.escape(name)}\b" for name in names),
            ]
        )
    )
    assert [path for path, text in texts(project.folder / "reports") if secrets.search(text)] == []


def test_branding(project):
    Image.new("RGB", (60, 20), "teal").save(project.folder / "logo.png")
    results = project.results("""
        branding: {logo: logo.png, accent: '#0B6B6B', footer: 'Acme "internal"', paper: letter}
        experiments: [{name: m, matrix: [[9, 1], [1, 9]]}]
    """)
    page = PdfReader(io.BytesIO(document(results, "pdf").content)).pages[0]
    assert (page.mediabox.width, len(page.images)) == (612, 1) and 'Acme "internal"' in page.extract_text()
    assert b"--accent: #0b6b6b" in document(results, "html").content
    assert "image/png" in [part.get_content_type() for part in parsed(document(results, "email").content).walk()]
    assert "in quotes" in project.config_refusal(
        "branding:\n  accent: #0b6b6b\nexperiments: [{name: m, matrix: [[1, 0], [0, 1]]}]"
    )


def test_every_module_in_the_formats_folder_is_a_format():
    assert set(FORMAT_NAMES) >= {"html", "pdf", "email", "markdown", "csv", "junit", "card"}
    assert formats.by_file_ending()[".eml"] == "email"
    results = several([[9, 1], [1, 9]])
    assert all(document(results, name).content for name in FORMAT_NAMES)
