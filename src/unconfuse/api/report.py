"""What the Python API returns."""

from __future__ import annotations

import html
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from unconfuse.api.figures import flat_figures
from unconfuse.errors import UnconfuseError
from unconfuse.model.results import ClassResult, Estimate, ExperimentResult, Finding, Results, Verdict
from unconfuse.output.documents import Destination, write_documents
from unconfuse.render.formats import by_file_ending
from unconfuse.render.renderer import Renderer
from unconfuse.render.report_page import report_html
from unconfuse.run import Run
from unconfuse.wording.numbers import figure
from unconfuse.wording.phrases import quoted

PathLike = str | os.PathLike[str]


@dataclass(frozen=True, repr=False)
class Report:
    results: Results

    @property
    def verdict(self) -> Verdict:
        return self.results.verdict

    @property
    def passed(self) -> bool:
        """Whether every gate was met, which holds if there is none. In a test, use `check`."""
        return self.results.passed

    @property
    def experiments(self) -> dict[str, ExperimentResult]:
        return {experiment.name: experiment for experiment in self.results.experiments}

    @property
    def experiment(self) -> ExperimentResult:
        """The only experiment."""
        if len(self.results.experiments) > 1:
            raise UnconfuseError(
                f"This report has several experiments. Pick from `experiments`: {list(self.experiments)}."
            )
        return self.results.experiments[0]

    @property
    def metrics(self) -> dict[str, Estimate]:
        return self.experiment.metrics

    @property
    def per_class(self) -> dict[str, ClassResult]:
        return self.experiment.per_class

    @property
    def findings(self) -> list[Finding]:
        return self.experiment.findings

    def figures(self, *, details: bool = False) -> dict[str, float]:
        """Every defined figure under a flat name, as for `mlflow.log_metrics`. `details` adds classes and slices."""
        return flat_figures(self.results, details)

    def check(self) -> Report:
        """Raise AssertionError, with the verdict, on a critical problem, a missed target or a failed gate."""
        __tracebackhide__ = True  # pytest then points at the caller.
        objections = list(_objections(self.results))
        if objections or self.verdict.status == "critical":
            raise AssertionError("\n".join([self.verdict.title, self.verdict.text, *objections]))
        return self

    def save(self, path: PathLike) -> Path:
        """Write one document, in the format that the file's ending names."""
        target = Path(path).expanduser()
        run, to = Run(), Destination.one_file(target)
        if to is None:
            endings = ", ".join(by_file_ending())
            raise UnconfuseError(f"Cannot tell the format of {target.name}. End its name in {endings} or .json.")
        with raising_or_warning(run):
            write_documents(self.results, run, to)
        return target

    def __repr__(self) -> str:
        return f"<Report: {self.verdict.title}>"

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles and the notebook's apart.
        source = html.escape(report_html(Renderer(self.results)))
        return (
            f'<div><iframe srcdoc="{source}" title="Classifier report" '
            'style="width:100%;height:46em;border:0"></iframe></div>'
        )


def _objections(results: Results) -> Iterator[str]:
    for failure in results.failures:
        yield f"{quoted(failure.name)} could not be read. {failure.message}"
    for gate in results.gates:
        if not gate.passed:
            yield f"Gate failed for {quoted(gate.experiment)}: {gate.gate}. {gate.message}"
    beaten = results.set_aside  # A baseline's own faults are no reason to refuse what beat it.
    for each in results.experiments:
        target, metric = each.headline.target, each.headline.metric
        if target is not None and each.name not in beaten:
            value, definition = each.metrics[metric].value, results.definitions[metric]
            if value is None or (value - target) * (1 if definition.higher_is_better else -1) < -1e-12:
                wanted, reached = (figure(one, definition.unit) for one in (target, value))
                yield f"Target missed by {quoted(each.name)}: {definition.name} is {reached}, against {wanted}."


@contextmanager
def raising_or_warning(run: Run) -> Iterator[None]:
    try:
        yield
    except UnconfuseError as error:
        if not run.errors:
            raise
        run.errors.append(str(error))
    finally:
        for message in dict.fromkeys(run.warnings):
            warnings.warn(message, stacklevel=4)
    if run.errors:
        raise UnconfuseError("\n".join(run.errors))
