import time

from unconfuse.threads import in_threads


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
