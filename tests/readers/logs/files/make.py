"""Writes the logs here, and the accuracies that the tools report, by running the tools on mock models.

Needs `pip install lm-eval inspect-ai`, and promptfoo on the PATH. The files here are from lm-eval 0.4.13,
Inspect 0.3.299 and promptfoo 0.126.0.
"""

import gzip
import json
import os
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
MOODS = ["negative", "neutral", "positive"]
REVIEWS = [{"text": f"Review {number} of the teapot", "label": number % 3} for number in range(18)]
ACCURACIES = {}


def mock_answer(prompt, chance, forms=("{}",)):
    """Mostly right, sometimes wrong, and now and then a refusal."""
    number = int(prompt.split("Review ")[1].split()[0])
    if chance.random() < 0.12:
        return "I would rather not judge a teapot."
    return chance.choice(forms).format(MOODS[number % 3 if chance.random() < 0.7 else chance.randrange(3)])


def keep(name, path):
    (HERE / f"{name}.gz").write_bytes(gzip.compress(Path(path).read_bytes(), mtime=0))


def run_lm_eval():
    from lm_eval import simple_evaluate
    from lm_eval.api.model import LM
    from lm_eval.loggers import EvaluationTracker

    chance = random.Random(0)

    class Mock(LM):
        def loglikelihood(self, requests):
            def is_right(request):
                return request.idx == request.doc["label"]

            return [(-3 - 2 * chance.random() + is_right(each), False) for each in requests]

        def loglikelihood_rolling(self, requests):
            return [-9.0 for _ in requests]

        def generate_until(self, requests):
            forms = ("{}", " {}.", "The answer is {}")
            return [
                mock_answer(each.args[0], chance, forms)
                if "Review" in each.args[0]
                else str(7 * each.doc["n"] + each.doc["n"] % 2)
                for each in requests
            ]

    rows = [
        each | {"n": n, "mood": MOODS[each["label"]], "endings": [f"ends {n} {'so ' * k}{k}" for k in range(3)]}
        for n, each in enumerate(REVIEWS)
    ]
    Path("reviews.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    shared = {"dataset_path": "json", "dataset_kwargs": {"data_files": {"test": "reviews.jsonl"}}, "test_split": "test"}
    accuracies = [{"metric": "acc"}, {"metric": "acc_norm"}]
    choose = {"output_type": "multiple_choice", "doc_to_text": "{{text}}", "metric_list": accuracies}
    matching = [{"metric": "exact_match", "ignore_case": True}]
    write = {
        "output_type": "generate_until",
        "doc_to_text": "{{text}}",
        "doc_to_target": "mood",
        "metric_list": matching,
    }
    first, mood = {"function": "take_first"}, {"function": "regex", "regex_pattern": f"({'|'.join(MOODS)})"}
    strict = {"function": "regex", "regex_pattern": r"answer is (\w+)"}
    vote = {"function": "majority_vote"}

    def filtering(**filters):
        return {"filter_list": [{"name": name, "filter": steps} for name, steps in filters.items()]}

    tasks = {
        "choices": choose | {"doc_to_choice": MOODS, "doc_to_target": "label"},
        "named": choose | {"doc_to_choice": MOODS, "doc_to_target": "mood", "metric_list": accuracies[1:]},
        "endings": choose | {"doc_to_choice": "endings", "doc_to_target": "label"},
        "raw": write,
        "filters": write | filtering(strict=[strict, first], loose=[mood, first]),
        "votes": write | {"repeats": 3} | filtering(first=[mood, first], vote=[mood, vote, first]),
        "sums": write | {"doc_to_text": "7 times {{n}}", "doc_to_target": "{{7 * n}}"},
        "perplexity": {"output_type": "loglikelihood_rolling", "doc_to_text": "", "doc_to_target": "text"},
    }
    tracker = EvaluationTracker(output_path="out")
    configs = [{"task": name} | shared | task for name, task in tasks.items()]
    results = simple_evaluate(Mock(), tasks=configs, log_samples=True, evaluation_tracker=tracker, bootstrap_iters=0)
    samples = results.pop("samples")
    tracker.save_results_aggregated(results=results, samples=samples)
    for name in tasks:
        tracker.save_results_samples(task_name=name, samples=samples[name])
        keep(f"lm-eval-{name}.jsonl", next(Path("out").rglob(f"samples_{name}_*")))
        figures = results["results"][name].items()
        ACCURACIES[f"lm-eval-{name}"] = {key: value for key, value in figures if "," in key and "stderr" not in key}


def run_inspect():
    from inspect_ai import Task, eval
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput, get_model
    from inspect_ai.scorer import choice, f1, includes, match, pattern
    from inspect_ai.solver import multiple_choice

    chance = random.Random(1)

    def reply(messages, *_):
        text = mock_answer(messages[-1].text, chance, ("{}", "It is {}.", "Not neutral but {}"))
        if "ANSWER" in messages[-1].text and (found := [mood for mood in MOODS if mood in text]):
            text = f"ANSWER: {'ABC'[MOODS.index(found[-1])]}"
        return ModelOutput.from_content("mock", text)

    def samples(target, **more):
        return [
            Sample(each["text"], target=target(each), metadata={"shop": "ab"[n % 2]}, **more)
            for n, each in enumerate(REVIEWS[:12])
        ]

    moods, letters = (
        samples(lambda each: MOODS[each["label"]]),
        samples(lambda each: "ABC"[each["label"]], choices=MOODS),
    )
    tasks = {
        "choices.eval": Task(letters, solver=multiple_choice(), scorer=choice()),
        "epochs.eval": Task(moods, scorer=match(), epochs=3),
        "scorers.json": Task(moods, scorer=[includes(), pattern(r"It is (\w+)")]),
        "essays.json": Task(samples(lambda each: f"{each['text']} says that it pours well"), scorer=f1()),
    }
    for name, task in tasks.items():
        model, ending = get_model("mockllm/model", custom_outputs=reply), name.split(".")[1]
        (log,) = eval(task, model=model, log_dir="logs", log_format=ending, display="none", max_samples=1)
        if ending == "eval":
            shutil.copy(log.location, HERE / f"inspect-{name}")
        else:
            keep(f"inspect-{name}", log.location)
        ACCURACIES[f"inspect-{name.split('.')[0]}"] = {
            f"{score.name},{score.reducer}": next(iter(score.metrics.values())).value for score in log.results.scores
        }


PROVIDER = """
let state = 7;
const chance = () => (state = (state * 48271) % 2147483647) / 2147483647;
const moods = ["negative", "neutral", "positive"];
module.exports = class {
  id() { return "mock"; }
  async callApi(prompt) {
    const number = Number(prompt.match(/Review (\\d+)/)[1]), luck = chance();
    if (luck < 0.05) return { error: "The mock is busy." };
    if (luck < 0.12) return { output: "I would rather not judge a teapot." };
    const mood = moods[chance() < 0.7 ? number % 3 : Math.floor(chance() * 3)];
    return { output: chance() < 0.2 ? `It is ${mood}.` : mood };
  }
};
"""


def run_promptfoo():
    Path("mock.cjs").write_text(PROVIDER)
    small, large = ({"id": "file://mock.cjs", "label": label} for label in ("small", "large"))
    terse, polite = {"raw": "Mood of: {{text}}", "label": "terse"}, "Please give the mood of: {{text}}"
    cases = [{"text": each["text"], "mood": MOODS[each["label"]]} for each in REVIEWS[:12]]
    configs = {
        "grid": {
            "prompts": [terse, polite],
            "providers": [small, large],
            "defaultTest": {"assert": [{"type": "equals", "value": "{{mood}}"}]},
            "tests": [{"vars": each} for each in cases],
        },
        "repeats": {
            "prompts": [polite],
            "providers": [small],
            "evaluateOptions": {"repeat": 3},
            "tests": [
                {"vars": {"text": each["text"]}, "assert": [{"type": "icontains", "value": each["mood"]}]}
                for each in cases
            ],
        },
        "lengths": {
            "prompts": [polite],
            "providers": [small],
            "tests": [
                {"vars": each, "assert": [{"type": "javascript", "value": "output.length < 9"}]} for each in cases
            ],
        },
    }
    quiet = {f"PROMPTFOO_DISABLE_{what}": "1" for what in ("TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION")}
    for name, config in configs.items():
        Path("promptfooconfig.json").write_text(json.dumps(config))
        outputs = ["-o", "out.json", *(["out.jsonl"] if name == "grid" else [])]
        command = ["promptfoo", "eval", "--no-cache", "--no-table", "-j", "1", *outputs]
        subprocess.run(command, env=os.environ | quiet | {"PROMPTFOO_CONFIG_DIR": "promptfoo"}, check=False)
        for output in outputs[1:]:
            Path(output).write_text(Path(output).read_text().replace(str(Path.cwd()), "."))
            keep(f"promptfoo-{name}{Path(output).suffix}", output)
        ACCURACIES[f"promptfoo-{name}"] = {
            f"{each['provider']},{number}": passed / (passed + counts["testFailCount"] + counts["testErrorCount"])
            for number, each in enumerate(json.loads(Path("out.json").read_text())["results"]["prompts"])
            for counts in [each["metrics"]]
            for passed in [counts["testPassCount"]]
        }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        run_lm_eval()
        run_inspect()
        run_promptfoo()
    (HERE / "accuracies.json").write_text(json.dumps(ACCURACIES, indent=1) + "\n")
