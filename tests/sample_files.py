import io

import numpy as np
import xlsxwriter
from helpers import pairs

CLEAN = pairs("cat,cat*4 cat,dog*2 dog,cat dog,dog*3")


CELLS = {("cat", "cat"): 4, ("cat", "dog"): 2, ("dog", "cat"): 1, ("dog", "dog"): 3}


def written(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def workbook(**sheets):
    def write(buffer):
        with xlsxwriter.Workbook(buffer) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 1, row)

    return written(write)


def npy(array):
    return written(lambda buffer: np.save(buffer, array))
