import pytest
from helpers import pairs


@pytest.mark.parametrize(
    ("rows", "settings", "classes", "right"),
    [
        ("a_,_a b,b", "", ["a", "b"], 2),
        ("é,e\u0301 b,b", "", ["b", "é"], 2),
        ("True,TRUE true,True False,false", "", ["False", "True"], 3),
        ("true,1 false,0 false,1.0", "", ["false", "true"], 2),
        ("1,1.0 2,2.000000000000000000e+00 10,+10", "", ["1", "2", "10"], 3),
        ("01,01 1,1 1.10,1.1 1.1,1.10", "", ["01", "1", "1.1", "1.10"], 2),
        ("Spam,spam Ham,ham. ＡＢ,ab", "", ["Ham", "Spam", "ＡＢ"], 3),
        ("a,A A,A", "classes: [a, A]", ["a", "A"], 1),
        ("spam,Spam Spam,SPAM ham,ham", "classes: [spam, ham]", ["spam", "ham"], 3),
        ("None,None mild,None", "", ["None", "mild"], 1),
        ("NA,NA EU,NA", "classes: [NA, EU]", ["NA", "EU"], 1),
        ("cat,0 dog,1.0", "classes: {0: cat, 1: dog}", ["cat", "dog"], 2),
        ("-1,0 1,1", "classes: {-1: no, 0: no, 1: yes}", ["no", "yes"], 2),
        ("True,False False,False", "classes: {0: ok, 1: fraud}", ["ok", "fraud"], 1),
        ("a,a b,b b,other", "", ["a", "b", "other"], 2),
        ("1,1 2,2 3,0 3,3", "", ["0", "1", "2", "3"], 3),
        ("target,target*3 clutter,target", "", ["clutter", "target"], 3),
    ],
)
def test_spellings(project, rows, settings, classes, right):
    result = project.run(pairs(rows), settings)
    assert (result.classes, sum(n for row, column, n in result.cells if row == column)) == (classes, right)


def test_every_merge_is_recorded(project):
    notes = project.run(pairs("1,1.0 Spam,spam ham,ham")).method.notes
    assert notes == ["“1” and “1.0” were read as “1”.", "“Spam” and “spam” were read as “Spam”."]


def test_a_label_with_only_counts_of_zero_is_no_class(project):
    assert project.run(pairs("0,0,5 1,1,5 2,2,0", "actual,predicted,n"), "columns: {count: n}").classes == ["0", "1"]
