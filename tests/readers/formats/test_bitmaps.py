import csv
import io
import random

import pytest

from unconfuse.readers.formats.bitmaps import ordinary_records

FIELDS = ["a", "1", "", "long " * 20, "x,y", 'say "hi"', "two\nlines", "é"]


def written(rows, **options):
    buffer = io.StringIO()
    csv.writer(buffer, **options).writerows(rows)
    return buffer.getvalue().encode()


@pytest.mark.parametrize("seed", range(40))
def test_the_quick_proof_passes_sound_blocks_and_no_ragged_or_blank_one(seed):
    chance = random.Random(seed)
    width, fields = chance.choice([2, 3, 7, 90]), chance.sample(FIELDS, chance.randint(1, 4))
    options = {"lineterminator": chance.choice(["\n", "\r\n"]), "quoting": chance.choice([0, csv.QUOTE_ALL])}
    rows = [["k", *chance.choices(fields, k=width - 1)] for _ in range(chance.randint(2, 200))]
    block = written(rows, **options)
    assert ordinary_records(block, ord(","), width, True) == (len(rows), block.count(b"\n"))

    def passes(changed):
        return ordinary_records(written(changed, **options), ord(","), width, True) is not None

    at = chance.randrange(len(rows) - 1)
    one, other = rows[at : at + 2]
    for replacement in (
        [one[:-1], other],
        [[*one, "x"], other],
        [one[:-1], [*other, "x"]],  # The total is right.
        [[*one, "x"], other[:-1]],
        [[""] * width, other],
        [[" "] * width, other],
        [[], other],
    ):
        assert not passes([*rows[:at], *replacement, *rows[at + 2 :]])


@pytest.mark.parametrize("line", [b'a,5" and 6"\n', b'a,"b"c\n', b'a, "b"\n'])
def test_the_quick_proof_leaves_odd_quotes_to_the_full_check(line):
    assert ordinary_records(b"a,b\n" * 15 + line, ord(","), 2, True) is None
