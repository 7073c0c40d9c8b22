"""Ordinary mistakes, each of which must lead to its fix."""

from helpers import pairs

ROWS = pairs("0,0*40 0,1*5 1,1*30 1,0*5")


def test_a_tie_between_unpaired_files_says_how_to_pair_them(project):
    project.write("a.csv", ROWS)
    project.write("b.csv", pairs("1,1*32 1,0*3 0,0*41 0,1*4"))
    verdict = project.results("experiments: [{name: a, predictions: a.csv}, {name: b, predictions: b.csv}]").verdict
    assert verdict.title == "There is no clear winner between “b” and “a”." and "shared `id` column" in verdict.text
