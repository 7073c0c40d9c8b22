import pytest
from helpers import named_cells, pairs
from sample_files import CELLS, CLEAN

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
