import datetime

import pytest
import xlsxwriter
from helpers import named_cells
from sample_files import written

ROWS = [["actual", "predicted", "note"], [1, 1], [1, 0], [0, 0], [0, 1]]


def book(change):
    def write(buffer):
        with xlsxwriter.Workbook(buffer) as workbook:
            sheet = workbook.add_worksheet()
            for number, row in enumerate(ROWS):
                sheet.write_row(number + 1, 2, row)
            change(sheet, workbook)

    return written(write)


def formulas(column, values):
    return lambda sheet, _: [
        sheet.write_formula(row, column, "=1*1", None, value) for row, value in enumerate(values, 2)
    ]


@pytest.mark.parametrize("stored", [0, ""])
def test_formulas_that_were_never_calculated_stop_the_run_if_they_are_used(project, stored):
    assert "row 3: a column holds formulas" in project.refusal(book(formulas(3, [stored] * 4)), name="a.xlsx")
    assert project.run(book(formulas(4, [stored] * 4)), name="a.xlsx").n == 4


def test_calculated_formulas_are_values(project):
    assert project.run(book(formulas(3, [1, 1, 0, 0])), name="a.xlsx").metrics["accuracy"].value == 1


def test_a_merged_cell_holds_for_each_of_its_rows(project):
    def merge(sheet, _):
        sheet.merge_range(2, 2, 3, 2, 1)
        sheet.merge_range(2, 4, 4, 4, "north")

    result = project.run(book(merge), "slices: [note]", "a.xlsx")
    assert named_cells(result)["1", "0"] == 1 and result.slices["note"]["north"].n == 3


@pytest.mark.parametrize("values", [[datetime.timedelta(hours=30)] * 2, [True, datetime.date(2020, 1, 1), 0.5]])
def test_an_unused_column_may_hold_anything(project, values):
    def fill(sheet, workbook):
        for row, value in enumerate(values, 2):
            style = {datetime.timedelta: "[h]:mm", datetime.date: "yyyy-mm-dd"}.get(type(value), "General")
            sheet.write(row, 4, value, workbook.add_format({"num_format": style}))

    assert project.run(book(fill), name="a.xlsx").n == 4
