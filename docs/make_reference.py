"""Write the reference pages from the code's own records."""

from pathlib import Path

from unconfuse.compute.judgement.blind_spots import BLIND_SPOTS
from unconfuse.compute.judgement.change_checks import CHANGE_CHECKS
from unconfuse.compute.judgement.checks import CHECKS
from unconfuse.compute.metrics.catalogue import METRICS
from unconfuse.compute.metrics.matrix import MATRIX_METRICS
from unconfuse.config import models
from unconfuse.config.loading import REPORT_WIDE_KEYS
from unconfuse.render.views.tables.figures import question
from unconfuse.wording.phrases import listed

NOTICE = "<!-- Written by make_reference.py. Change the code, then run `make docs`. -->\n"


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def default(field):
    value = field.default
    if field.is_required():
        return "required"
    if field.default_factory or value in (None, [], {}):
        return ""
    return (
        f"`[{', '.join(value)}]`" if isinstance(value, list) else f"`{str(value).lower() if value is False else value}`"
    )


def keys(model):
    rows = [
        [f"`{field.alias or name}`", default(field), field.description] for name, field in model.model_fields.items()
    ]
    return table(["Key", "Default", "Meaning"], rows)


def config_page():
    blocks = {
        "columns": models.Columns,
        "gates": models.Gate,
        "card": models.Card,
        "email": models.Email,
        "branding": models.Branding,
    }
    return f"""# Config reference

Only `experiments` is required, each with a `name` and either `predictions` or `matrix`. Paths are relative to the
config. Text stays as typed, so `yes`, `010` and `1.10` can be class names. A share may be written as 0.8 or 80%.

`defaults` takes any experiment key, and an experiment undoes one with `null`. These may also stand at the top, as
defaults: {listed([f"`{key}`" for key in REPORT_WIDE_KEYS], 10)}.

## Top level

{keys(models.Config)}
The formats are {listed([f"`{name}`" for name in models.FORMAT_NAMES], 10)}.

## experiments

{keys(models.Experiment)}""" + "".join(f"\n## {name}\n\n{keys(model)}" for name, model in blocks.items())


def formula(metric):
    step = metric.steps[-1]
    return (
        " ÷ ".join(f"({side})" if " " in side else side for side in (step.top, step.bottom))
        if step.bottom
        else step.top
    )


def metrics_page():
    def rows(metrics):
        cells = [
            [f"`{each.id}`", each.name, question(each.definition), formula(each), each.use_when] for each in metrics
        ]
        return table(["Id", "Name", "Question", "Formula", "Use it when"], cells)

    return f"""# Metrics

Every defined value equals scikit-learn's, where it has one. 0/0 is undefined, and not 0. Inside a macro or weighted
average an undefined value counts as 0, and a class with no rows and no predictions is left out. Balanced accuracy, ROC
AUC and average precision average only over the classes that have rows. [Methods](methods.md) covers the intervals.

The headline is `headline` if set; else `cost_per_row` if there are `costs`; else that of its [kind of task](tasks.md);
else `macro_f1` for several labels. Under imbalance it is `f1` if the positive class is the rarest, and
`balanced_accuracy` if not. Otherwise it is `accuracy`.

## From the matrix

Those in terms of TP, FN, FP and TN need a positive class.

{rows(MATRIX_METRICS)}
## Of votes, costs, scores and kinds of task

Beyond two classes, ROC AUC and average precision are the mean of each class against the rest, and the Brier score sums
over the classes. Calibration uses ten equal bins, closed on the right: of the positive class's probability where there
is one, and otherwise of the top answer's. Top-5 accuracy needs more than five classes.

{rows([each for each in METRICS.values() if each not in MATRIX_METRICS])}"""


def findings_page():
    header = ["Code", "Severity", "When"]
    unseen = [[f"`{code}`", "warning", when] for code, when in BLIND_SPOTS.items()]
    return f"""# Findings

Each says what was seen, in counts, why it matters, and what to do. Many classes with one problem make one finding.
Reaching a `target` never outweighs a critical finding. A [gate](comparing.md#gates) can fail a run on any of them.

## About one experiment

{table(header, [[f"`{each.code}`", each.severity, each.when] for each in CHECKS.values()])}
Where the interval reaches both chance and halfway from there to 100%, the verdict is "too few rows to tell". For
several labels, `no-skill` goes by macro F1, `below-majority` by Hamming loss, and `imbalance` by the rarest label
against its absence. For grades, `no-skill` goes by quadratic kappa.

## About a change

{table(header, [[f"`{each.code}`", each.severity, each.when] for each in CHANGE_CHECKS.values()] + unseen)}"""


def pages():
    return {
        name: NOTICE + page()
        for name, page in {"config.md": config_page, "metrics.md": metrics_page, "findings.md": findings_page}.items()
    }


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, "utf-8")
