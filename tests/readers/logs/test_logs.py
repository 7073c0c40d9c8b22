"""The files were written by the tools themselves, as were the accuracies that they are held to."""

import gzip
import json
from pathlib import Path

import pytest
import yaml
from helpers import cli, from_config, named_cells, report_html, visible_text

import unconfuse
from unconfuse import UnconfuseError

FILES = Path(__file__).parent / "files"
REPORTED = json.loads((FILES / "accuracies.json").read_text())
MOODS = ["negative", "neutral", "positive"]


def read(path, **settings):
    return from_config(experiments=[{"name": "log", "predictions": FILES / path, **settings}])


def text_of(name):
    return gzip.decompress((FILES / name).read_bytes()).decode()


def lines_of(name):
    return list(map(json.loads, text_of(name).splitlines()))


def written(project, records, name="samples.jsonl"):
    return project.write(name, "".join(json.dumps(record) + "\n" for record in records))


def generated(triples):
    return [
        {"doc_id": number, "target": target, "filtered_resps": [answer], "exact_match": mark}
        for number, (target, answer, mark) in enumerate(triples)
    ]


@pytest.mark.parametrize(
    ("file", "names"),
    [
        ("lm-eval-choices.jsonl.gz", ["log"]),
        ("lm-eval-named.jsonl.gz", ["log"]),
        ("lm-eval-endings.jsonl.gz", ["log"]),
        ("lm-eval-raw.jsonl.gz", ["log"]),
        ("lm-eval-filters.jsonl.gz", ["strict", "loose"]),
        ("lm-eval-votes.jsonl.gz", ["first", "vote"]),
        ("inspect-choices.eval", ["log"]),
        ("inspect-epochs.eval", ["log"]),
        ("inspect-scorers.json.gz", ["includes", "pattern"]),
        ("promptfoo-repeats.json.gz", ["log"]),
        ("promptfoo-grid.json.gz", ["small, terse", "small, prompt 2", "large, terse", "large, prompt 2"]),
        ("promptfoo-grid.jsonl.gz", ["small, terse", "small, prompt 2", "large, terse", "large, prompt 2"]),
    ],
)
def test_the_accuracy_is_the_tools_own(file, names):
    results = read(file)
    reported = dict(zip(names, REPORTED[file.split(".")[0]].values(), strict=False))
    assert {each.name: each.metrics["accuracy"].value for each in results.experiments} == pytest.approx(reported)
    assert all(each.real_classes == (["A", "B", "C"] if "endings" in file else MOODS) for each in results.experiments)
    assert [each.paired_by for each in results.comparisons] == ["id"] * (len(names) - 1)
    assert "teapot" not in results.to_json().decode()


def test_each_answer_lands_in_its_own_cell():
    records = [each for each in lines_of("lm-eval-filters.jsonl.gz") if each["filter"] == "loose"]
    pairs = [(each["target"], each["filtered_resps"][0].replace("[invalid]", "(no answer)")) for each in records]
    (result,) = read("lm-eval-filters.jsonl.gz", where={"filter": "loose"}).experiments
    assert named_cells(result) == {pair: pairs.count(pair) for pair in pairs}


def test_extract_grades_afresh():
    records = lines_of("lm-eval-raw.jsonl.gz")
    right = sum(each["target"] in each["filtered_resps"][0] for each in records) / len(records)
    assert read("lm-eval-raw.jsonl.gz", extract=True).experiments[0].metrics["accuracy"].value == pytest.approx(right)
    assert right > REPORTED["lm-eval-raw"]["exact_match,none"]


@pytest.mark.parametrize(
    ("triples", "cells"),
    [
        # A strict scorer gives a wrong sentence no more credit than a right one.
        (
            [("cat", "cat", 1), ("dog", "A cat.", 0), ("dog", "A dog.", 0), ("dog", "Cat", 0)],
            {("cat", "cat"): 1, ("dog", "(no answer)"): 2, ("dog", "cat"): 1},
        ),
        (
            [("cat", "A cat!", 1), ("dog", "The cat", 0), ("dog", "cat or dog", 0)],
            {("cat", "cat"): 1, ("dog", "cat"): 1, ("dog", "(no answer)"): 1},
        ),
        # The target is the position of a choice that the log does not hold.
        ([("0", "no", 1), ("1", "yes", 1), ("1", "no", 0)], {("0", "0"): 1, ("1", "1"): 1, ("1", "0"): 1}),
        ([("0", "1", 1), ("1", "2", 1), ("1", "1", 0)], {("0", "0"): 1, ("1", "1"): 1, ("1", "0"): 1}),
        ([("NA", "NA", 1), ("['EU']", "NA", 0)], {("NA", "NA"): 1, ("EU", "NA"): 1}),
    ],
)
def test_a_wrong_answer_is_read_as_the_right_ones_were(project, triples, cells):
    assert named_cells(read(written(project, generated(triples))).experiments[0]) == cells


def test_a_scorer_that_passes_another_class_is_not_believed(project):
    triples = [("relevant", "irrelevant", 1), ("irrelevant", "irrelevant", 1), ("relevant", "relevant", 1)]
    path = written(project, generated(triples))
    with pytest.raises(UnconfuseError, match="extract: true"):
        read(path)
    assert read(path, extract=True).experiments[0].metrics["accuracy"].value == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("options", "target", "classes"),
    [
        (["1", "2"], str, ["1", "2"]),
        (["1", "2"], lambda at: str(at + 1), ["1", "2"]),
        (["x", "x"], lambda _: "x", ["A", "B"]),
    ],
    ids=["position", "text", "contexts"],
)
def test_the_marks_settle_what_a_target_means(project, options, target, classes):
    records = [
        {
            "doc_id": number,
            "target": target(truth),
            "arguments": [["", f" {option}"] for option in options],
            "filtered_resps": [[-1 - (at != chosen), False] for at in range(2)],
            "acc": float(truth == chosen),
        }
        for number, (truth, chosen) in enumerate([(0, 0), (0, 1), (1, 1), (1, 1)])
    ]
    first, second = classes
    cells = {(first, first): 1, (first, second): 1, (second, second): 2}
    assert named_cells(read(written(project, records)).experiments[0]) == cells


@pytest.mark.parametrize(
    "file",
    ["lm-eval-sums.jsonl.gz", "lm-eval-perplexity.jsonl.gz", "inspect-essays.json.gz", "promptfoo-lengths.json.gz"],
)
def test_what_is_no_classification_is_refused_as_such(file):
    with pytest.raises(UnconfuseError, match="not the log of a classification"):
        read(file)


@pytest.mark.parametrize("targets", [[str(7 * (n % 40)) for n in range(200)], ["['a', 'b']", "['c']"] * 5])
def test_quantities_and_several_right_answers_are_no_classes(project, targets):
    with pytest.raises(UnconfuseError, match="not the log of a classification"):
        read(written(project, generated((target, target, 1) for target in targets)))


def test_a_folder_of_subjects_is_one_test_set(project):
    records = lines_of("lm-eval-choices.jsonl.gz")
    for subject in ("tea", "coffee"):
        written(project, records, f"out/samples_{subject}_2020-01-01T10-00-00.5.jsonl")
    totals = project.write("out/results_2020-01-01T10-00-00.5.json", '{"results": {}, "configs": {}, "n-shot": {}}')
    (result,) = read(project.folder / "out", slices=["task", "doc.mood"]).experiments
    assert result.n == 36 and set(result.slices["task"]) == {"tea", "coffee"} and len(result.slices["doc.mood"]) == 3
    with pytest.raises(UnconfuseError, match="--log_samples"):
        read(totals)
    written(project, records, "out/samples_tea_2020-01-02T10-00-00.5.jsonl")
    with pytest.raises(UnconfuseError, match="two runs of one task"):
        read(project.folder / "out")


def test_samples_that_inspect_did_not_score_are_counted(project):
    log = json.loads(text_of("inspect-scorers.json.gz"))
    log["samples"][0]["scores"] = None
    del log["samples"][1]["scores"]["pattern"]
    results = read(project.write("log.json", json.dumps(log)))
    assert [(each.n, each.dropped) for each in results.experiments] == [(11, 1), (10, 2)]
    with pytest.raises(UnconfuseError, match="did not finish"):
        read(project.write("log.json", json.dumps(log | {"status": "cancelled"})))


@pytest.mark.parametrize("file", ["inspect-choices.eval", "inspect-scorers.json.gz", "lm-eval-raw.jsonl.gz"])
def test_a_log_that_is_cut_short_is_refused(project, file):
    content = text_of(file).encode() if file.endswith(".gz") else (FILES / file).read_bytes()
    with pytest.raises(UnconfuseError, match="cut short"):
        read(project.write(file.removesuffix(".gz"), content[:-40]))


def test_a_provider_is_not_named_by_its_address(project):
    log = json.loads(text_of("promptfoo-grid.json.gz"))
    for each in log["results"]["results"]:
        each["provider"] = {"id": f"https://example.com/{each['provider']['label']}?key=secret"}
    results = read(project.write("out.json", json.dumps(log)))
    assert results.experiments[2].name == "provider 2, terse" and "secret" not in results.to_json().decode()


def test_other_fields_are_read_as_in_any_json():
    result = read("lm-eval-raw.jsonl.gz", columns={"predicted": "doc.mood"}).experiments[0]
    assert result.metrics["accuracy"].value == 1


def test_the_config_that_init_prints_gives_the_same(project):
    log = FILES / "promptfoo-grid.json.gz"
    config = yaml.safe_load(cli("init", log).stdout)
    report = unconfuse.build(config, project.folder, ["junit"])
    accuracies = [each.metrics["accuracy"].value for each in report.experiments.values()]
    assert accuracies == pytest.approx(list(REPORTED["promptfoo-grid"].values()))


def test_a_log_that_was_saved_again_reads_the_same(project):
    array = project.write("array.jsonl", json.dumps(lines_of("lm-eval-choices.jsonl.gz"), indent=2))
    log = json.loads(text_of("inspect-scorers.json.gz"))
    backwards = project.write("backwards.json", json.dumps(dict(reversed(log.items()))))
    for path, original in ((array, "lm-eval-choices.jsonl.gz"), (backwards, "inspect-scorers.json.gz")):
        assert read(path).experiments[0].cells == read(original).experiments[0].cells


@pytest.mark.parametrize("file", ["inspect-epochs.eval", "promptfoo-repeats.json.gz"])
def test_repeats_are_groups_with_a_vote_and_refusals_are_shown(file):
    results = read(file)
    (result,) = results.experiments
    refusals = sum(count for (_, answer), count in named_cells(result).items() if answer == result.no_answer)
    findings = {each.code: each for each in result.findings}
    assert (result.n, result.n_groups) == (36, 12) and "repeated-ids" not in findings
    assert refusals and str(refusals) in findings["unparsed-answers"].message
    assert "Majority-vote accuracy" in visible_text(report_html(results))
