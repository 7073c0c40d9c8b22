import gzip

import pytest

from unconfuse.readers.sources import zstd


@pytest.mark.parametrize(
    ("name", "start", "filler", "times", "limit"),
    [
        ("a.csv", b"", b"a,b,", 5_000_000, "10 MB"),
        ("a.csv", b"actual,predicted\n" + b"a,b\n" * 100, b"x", 11_000_000, "10 MB"),
        ("a.jsonl", b'{"actual": 1}\n' * 3, b"x", 11_000_000, "10 MB"),
        ("a.csv", b"actual,predicted\n", b"a,", 300_000, "200,000 columns"),
        ("a.csv", b"", b"\n", 30_000_000, "blank lines"),
        ("a.csv", b"actual,predicted\na,a\nb,b\n", b"\r\n", 30_000_000, "blank lines"),
        ("a.txt", b"label\na\n", b" \n", 30_000_000, "blank lines"),
        ("a.jsonl", b'{"actual": 1}\n', b"\n", 30_000_000, "blank lines"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused(project, name, start, filler, times, limit):
    assert limit in project.refusal(gzip.compress(start + filler * times, 1), name=f"{name}.gz")


def test_a_file_that_is_read_whole_may_not_expand_without_end(project):
    assert "1,000 times" in project.refusal(zstd.compress(b"[" + b"1," * 60_000_000, 1), name="a.json.zst")


def test_a_zstd_file_cut_between_its_blocks_does_not_pass_as_whole(project):
    compressor = zstd.ZstdCompressor()
    start = compressor.compress(b"actual,predicted\na,a\nb,b\n", compressor.FLUSH_BLOCK)
    assert "cut short" in project.refusal(start, name="a.csv.zst")
