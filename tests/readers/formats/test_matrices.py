import numpy as np
import pandas as pd
import pytest
from helpers import named_cells
from sample_files import advised, npy, workbook

COUNTS = np.array([[50, 5, 0], [8, 37, 1], [2, 3, 1200]])
NAMES = ["cat", "dog", "fox"]


def cells(names=NAMES, counts=COUNTS):
    return {(names[row], names[column]): n for (row, column), n in np.ndenumerate(counts) if n}


def crosstab(names=NAMES, flipped=False, **options):
    rows = pd.DataFrame([pair for pair, n in cells(names).items() for _ in range(n)], columns=["actual", "predicted"])
    return pd.crosstab(*(rows[name] for name in rows.columns[:: -1 if flipped else 1]), **options)


def read(project, content, settings="", name="m.csv"):
    project.write(name, content)
    return project.results(f"experiments: [{{name: m, matrix: {name}, {settings}}}]").experiments[0]


def labelled(rows="{}", columns="{}"):
    return pd.DataFrame(COUNTS, [rows.format(name) for name in NAMES], [columns.format(name) for name in NAMES])


SAYING = {
    "crosstab": crosstab().to_csv(),
    "flipped": crosstab(flipped=True).to_csv(),
    "totals": crosstab(margins=True).to_csv(),
    "a column of totals": crosstab(margins=True, margins_name="Total")[:-1].to_csv(sep=";"),
    "totals under another name": crosstab(margins=True, margins_name="support")[:-1].to_csv(),
    "printed": crosstab().to_string(),
    "printed by R": "   Reference\n" + crosstab(flipped=True).to_csv(sep=" ").replace("predicted", "Prediction"),
    "prefixed": labelled("Actual {}", "Predicted {}").to_csv(),
    "both in the corner": labelled().to_csv(index_label="True \\ Predicted", sep="\t"),
    "a title and thousands": "Results\n\n" + crosstab().to_csv().replace("1200", '"1,200"').replace(",0", ","),
    "columns in another order": crosstab()[["fox", "cat", "dog"]].to_csv(),
    "m.xlsx": workbook(
        A=[["", "", "Predicted"], ["", "", *NAMES], *(["Actual" * (not at), NAMES[at], *COUNTS[at]] for at in range(3))]
    ),
}


@pytest.mark.parametrize("layout", SAYING)
def test_a_matrix_that_says_which_axis_is_which(project, layout):
    assert named_cells(read(project, SAYING[layout], name=layout if "." in layout else "m.csv")) == cells()


@pytest.mark.parametrize("margins", [False, True])
def test_classes_that_are_numbers(project, margins):
    assert named_cells(read(project, crosstab(["1", "2", "5"], margins=margins).to_csv())) == cells(["1", "2", "5"])


def test_a_class_that_is_never_predicted_has_no_column(project):
    assert named_cells(read(project, "actual,cat,dog\ncat,5,1\ndog,2,7\nfox,1,0\n"))["fox", "cat"] == 1


@pytest.mark.parametrize(
    ("name", "content", "names"),
    [
        ("m.csv", labelled().to_csv(), NAMES),
        ("m.csv", labelled().to_csv(index=False), NAMES),
        ("m.csv", labelled().to_csv(header=False), NAMES),
        ("m.csv", pd.DataFrame(COUNTS).to_csv(), "012"),
        ("m.csv", pd.DataFrame(COUNTS).to_csv(index=False), "012"),
        ("m.csv", pd.DataFrame(COUNTS).to_csv(index=False, header=False), "012"),
        ("m.txt", str(COUNTS), "012"),
        ("m.txt", "\n".join(" ".join(f"{n:.18e}" for n in row) for row in COUNTS), "012"),
        ("m.json", str(COUNTS.tolist()), "012"),
        ("m.npy", npy(COUNTS), "012"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_matrix_that_does_not_say_needs_matrix_rows(project, name, content, names):
    project.write(name, content)
    fix = advised(project.config_refusal(f"experiments: [{{name: m, matrix: {name}}}]"), "matrix_rows")
    assert named_cells(read(project, content, fix, name)) == cells(names)
    flipped = read(project, content, "matrix_rows: predicted, classes: [cat, dog, fox]", name)
    assert named_cells(flipped) == cells(counts=COUNTS.T)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (crosstab(normalize="index").to_csv(), "shares"),
        (crosstab(normalize="index").round(3).to_csv(sep=";", decimal=","), "shares"),
        ("actual,a,b\na,90%,10%\nb,20%,80%\n", "shares"),
        ("actual,predicted,n\na,a,5\na,b,2\nb,a,1\nb,b,7\n", "count: ..."),
        ("actual,a,b,Total\na,5,1,7\nb,2,2,4\n", "totals"),
        ("actual,a,b,c\na,,1,0\nb,1,2,3\nc,0,0,4\n", "is empty"),
        ("actual,a,b,c\na,5,1,#REF!\nb,1,2,3\nc,0,0,4\n", "not a number"),
        ("hello\n", "not a confusion matrix"),
    ],
)
def test_what_is_no_matrix_of_counts(project, content, words):
    project.write("m.csv", content)
    assert words in project.config_refusal("experiments: [{name: m, matrix: m.csv}]")


@pytest.mark.parametrize(
    "content",
    [
        crosstab().to_csv(),
        crosstab(normalize="index").to_csv(),
        crosstab(["0", "1", "2"], normalize="index").to_csv(),
        crosstab(flipped=True, margins=True).to_csv(),
        labelled("Actual {}", "Predicted {}").to_csv(),
        "actual,pred_0,pred_1\n0,.8,.2\n1,.1,.9\n",
        pd.DataFrame(COUNTS).to_csv(index=False, header=False),
    ],
)
def test_a_matrix_is_not_taken_for_predictions(project, content):
    assert "`matrix" in project.refusal(content)


@pytest.mark.parametrize(
    "content",
    [
        "tp,fp,fn,tn\n37,5,8,50\n",
        "TN,50\nFP,5\nFN,8\nTP,37\n",
        "What,n\nTrue Positives (TP),37\nFalse negative,8\nfp,5\ntn,50\n",
    ],
)
def test_four_totals_lead_to_the_matrix_that_they_are(project, content):
    message = project.refusal(content)
    config = f"experiments: [{{name: m, {advised(message, 'matrix')}, {advised(message, 'classes')}}}]"
    metrics = project.results(config).experiments[0].metrics
    assert (metrics["recall"].value, metrics["precision"].value) == (37 / 45, 37 / 42)
