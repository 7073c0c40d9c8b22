import pytest
from helpers import named_cells, pairs
from sample_files import CELLS, CLEAN, advised, observed

LINES = CLEAN.splitlines()


HABITS = {
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr only": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "pipes": CLEAN.replace(",", " | "),
    "spaces": CLEAN.replace(",", " "),
    "title": "Results, final\nTarget:,pets\n\n" + CLEAN,
    "blank rows": "\n\n" + CLEAN.replace("dog,cat\n", '\n,\n  \n"",""\ndog,cat\n') + ",,,\n\n",
    "no final newline": CLEAN.rstrip(),
    "header spelling": CLEAN.replace("actual,predicted", " True Label ,Y-PRED"),
    "quoted after a space": "\n".join(", ".join(f'"{cell}"' for cell in line.split(",")) for line in LINES),
    "index": "\n".join(f"{number - 1 if number else ''},{line}" for number, line in enumerate(LINES)),
    "r row names": "\n".join(f'"{number}",{line}' if number else line for number, line in enumerate(LINES)),
    "trailing commas": "\n".join(f"{line}," if number else line for number, line in enumerate(LINES)),
    "all quoted": "\n".join('"' + line.replace(",", '","') + '"' for line in [*LINES[:3], ",", *LINES[3:]]),
    "quoted text": "\n".join(f'"a, ""b""\nc",{line}' for line in LINES),
    "inch marks": "\n".join(f'5" disk,{line}' for line in LINES),
    "inch marks beside quotes": "\n".join(f'5" disk,"a, b",{line}' for line in LINES),
    "tweets": "\n".join(
        f'"so she said\t{line.replace(",", chr(9))}' if number else "text\tactual\tpredicted"
        for number, line in enumerate(LINES)
    ),
}


@pytest.mark.parametrize("habit", HABITS)
def test_spreadsheet_habits_give_the_clean_result(project, habit):
    assert named_cells(project.run(HABITS[habit])) == CELLS


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_declared_encoding(project, encoding):
    assert project.run(pairs("café,café thé,thé").encode(encoding), f"encoding: {encoding}").classes == ["café", "thé"]


@pytest.mark.parametrize("separator", ["\t", " ", "|", ","])
@pytest.mark.parametrize(
    "marks", [['"', "w", "w", '"'], ['"so', "w", "w", 'it"'], ['"', '"', '"', "w"], ['"a"', '"', "w", '"']]
)
def test_quotation_marks_in_a_file_that_never_quotes_swallow_no_row(project, separator, marks):
    words = ["text", *marks, *["w"] * 6]
    content = "\n".join(separator.join([word, *line.split(",")]) for word, line in zip(words, LINES, strict=True))
    assert named_cells(project.run(content)) == CELLS


@pytest.mark.parametrize("text", [r'"He said \"hi\", then left"', r'"5\""', r'"\"a,b\" C:\\"', '"two\\"\nlines, here"'])
def test_sparks_quoting(project, text):
    content = "\n".join(f"{text if at else 'text'},{line}" for at, line in enumerate(LINES))
    assert named_cells(project.run(content)) == CELLS


def test_columns_aligned_with_spaces(project):
    assert named_cells(project.run(CLEAN.replace(",", "    ").replace("\n", " \n  "))) == CELLS


def test_conll_with_no_header_is_told_what_to_write_and_grouped_by_sentence(project):
    lines = [f"w{at} {line.replace(',', ' ')}\n" + "\n" * (at % 3 == 2) for at, line in enumerate(LINES[1:])]
    message = project.refusal("".join(lines), name="a.txt")
    settings = ", ".join(advised(message, key) for key in ("separator", "header", "columns"))
    assert named_cells(project.run(None, settings, "a.txt")) == CELLS
    assert observed(project, {"a.txt": "".join(lines)}, settings)["m"].groups.codes.tolist() == [
        0,
        0,
        0,
        1,
        1,
        1,
        2,
        2,
        2,
        3,
    ]


def test_a_csv_with_no_header_is_told_what_to_write(project):
    message = project.refusal("\n".join(LINES[1:]))
    assert named_cells(project.run(None, f"{advised(message, 'header')}, {advised(message, 'columns')}")) == CELLS


@pytest.mark.parametrize(
    "labels",
    [
        ["class 1", "class 2"],
        ["very good", "very bad", "not good", "not bad"],
        ["Pica pica", "Parus major", "Parus minor"],
    ],
)
def test_labels_of_several_words_are_not_fields(project, labels):
    project.write("t.txt", "\n".join(labels * 6))
    assert project.run("\n".join(labels * 6), "truth: t.txt", "a.txt").classes == sorted(labels)
