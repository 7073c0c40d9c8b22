"""Each shortcut gives what the plain way gives."""

import csv
import io
import os
import random
import time

import numpy as np
import pytest
from helpers import cli, pairs
from sklearn.metrics import log_loss

from unconfuse.readers.formats import shape, text
from unconfuse.readers.formats.bitmaps import ordinary_records
from unconfuse.threads import in_threads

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


@pytest.mark.parametrize("late", ["0.25,0.75", "0.25 , 0.75 ", '"0.25","7.5e-1"'])
def test_probabilities_are_read_alike_in_every_piece(project, monkeypatch, late):
    monkeypatch.setattr(text, "BLOCK_BYTES", 200)
    monkeypatch.setattr(shape, "_BLOCKS_IN_A_PIECE", 2)
    first = np.random.default_rng(0).integers(1, 100, 300) / 100
    truth = ["cat", "dog"] * 150
    lines = [f"{label},{p},{1 - p:.2f}" for label, p in zip(truth, first, strict=True)]
    lines[201], first[201] = f"dog,{late}\n", 0.25
    result = project.run("actual,p_cat,p_dog\n" + "\n".join(lines))
    assert result.n == 300
    assert result.metrics["log_loss"].value == pytest.approx(log_loss(truth, 1 - first))


def test_threads_keep_the_order_and_read_only_a_little_ahead():
    taken = []

    def items():
        for number in range(30):
            taken.append(number)
            yield number

    results = in_threads(lambda number: time.sleep(0.002 * (number % 3 == 0)) or -number, items())
    assert next(results) == 0
    assert len(taken) < 10
    assert list(results) == [-number for number in range(1, 30)]


def test_a_build_leaves_no_temporary_file_and_no_setting_behind(project, tmp_path_factory):
    scratch, before = tmp_path_factory.mktemp("scratch"), dict(os.environ)
    project.run(pairs("a,a*9 b,b*9 a,b"))
    assert dict(os.environ) == before
    done = cli("build", "input.csv", "-f", "pdf,card", cwd=project.folder, env=before | {"TMPDIR": str(scratch)})
    assert done.returncode == 0
    assert list(scratch.iterdir()) == []
