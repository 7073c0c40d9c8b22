"""The history folder on disk.

A run is assembled in a hidden folder and appears by one rename, so a kill leaves it whole or absent. Nothing is ever
deleted but our own drafts and the row records of runs that can no longer be a reference.
"""

import hashlib
import json
import os
import re
import secrets
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from unconfuse.errors import UnconfuseError
from unconfuse.history.summary import RunSummary, summarise, summarise_experiment
from unconfuse.model.results import Failure, Record, Results, RunStamp
from unconfuse.output.files import RUN_ID, refuse_archived, write_atomically
from unconfuse.output.folder import opened
from unconfuse.output.signatures import is_signed
from unconfuse.output.stored_results import NewerFormatError, read_results, refuse_newer
from unconfuse.run import Run

_RECORD = re.compile(rf"({RUN_ID})\.[0-9a-f]{{12}}\.npz")
_DRAFT = re.compile(rf"\.draft-{RUN_ID}|\.unconfuse-[0-9a-f]{{12}}\.tmp")


def new_run_id(created: datetime) -> str:
    return f"{created.astimezone(UTC):%Y-%m-%dT%H%M%SZ}-{secrets.token_hex(3)}"


class FailedBuild(Record):
    """It has no results, so it is kept apart from the runs, and nothing is compared with it."""

    run: RunStamp
    after: int  # the last run's sequence number, which orders builds with the same time
    title: str
    verdict: str
    failures: list[Failure]


@dataclass
class Archive:
    folder: Path
    runs: list[RunSummary] = field(default_factory=list)  # oldest first
    damaged: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path) -> "Archive":
        archive = cls(folder)
        try:
            names = sorted(os.listdir(folder / "runs")) if (folder / "runs").exists() else []  # noqa: PTH208
        except OSError as error:
            raise UnconfuseError(f"Cannot read the history folder {folder}: {error.strerror}.") from error
        for name in filter(re.compile(RUN_ID).fullmatch, names):
            if summary := archive._summary(name):
                archive.runs.append(summary)
            else:
                archive.damaged.append(name)
        archive.runs.sort(key=_order)
        return archive

    def _summary(self, run_id: str) -> RunSummary | None:
        content = b""
        with suppress(OSError, ValidationError):
            with open(f"{self.folder}/runs/{run_id}/summary.json", "rb") as file:  # noqa: PTH123 - faster, over 1,000 runs
                content = file.read()
            summary = RunSummary.model_validate_json(content)
            refuse_newer(summary.format, f"The archived run {run_id}")
            if summary.run.id == run_id:
                return summary
        with suppress(ValueError, AttributeError):
            refuse_newer(json.loads(content).get("format"), f"The archived run {run_id}")
        return self._recovered(run_id)

    def _recovered(self, run_id: str) -> RunSummary | None:
        """From results.json, when only the summary is damaged."""
        results = self.results(run_id)
        if results is None or results.history is None or results.history.run.id != run_id:
            return None
        fallen = {
            each.candidate for each in results.comparisons if each.baseline_run and each.verdict.status == "critical"
        }
        experiments = {
            each.name: summarise_experiment(each, "", accepted=each.name not in fallen, is_reference=False)
            for each in results.experiments
        }
        return summarise(
            results, 0, experiments, sorted(path.name for path in (self.folder / "runs" / run_id).glob("report.*"))
        )

    def results(self, run_id: str) -> Results | None:
        try:
            return read_results(self.folder / "runs" / run_id / "results.json")
        except NewerFormatError as error:
            raise NewerFormatError(f"In the archived run {run_id}, {error}") from error
        except UnconfuseError:
            return None

    def record_path(self, run_id: str, experiment: str) -> Path:
        return self.folder / "outcomes" / f"{run_id}.{hashlib.sha256(experiment.encode()).hexdigest()[:12]}.npz"

    def add(self, summary: RunSummary, documents: Mapping[str, bytes], records: Iterator[tuple[str, bytes]]) -> Path:
        run_id = summary.run.id
        draft, final = self.folder / f".draft-{run_id}", self.folder / "runs" / run_id
        try:
            for experiment, content in records:
                write_atomically(self.record_path(run_id, experiment), content)
            for name, content in {**documents, "summary.json": summary.model_dump_json().encode()}.items():
                write_atomically(draft / name, content)
            final.parent.mkdir(exist_ok=True)
            _flush(draft)
            draft.rename(final)
            _flush(final.parent)
        except (UnconfuseError, OSError) as error:
            shutil.rmtree(draft, ignore_errors=True)
            for experiment in summary.experiments if not final.exists() else ():
                with suppress(OSError):
                    self.record_path(run_id, experiment).unlink()
            cause = error if isinstance(error, OSError) else error.__cause__
            raise UnconfuseError(
                f"This run was not added to {self.folder}: {getattr(cause, 'strerror', cause)}. Earlier runs "
                "are untouched."
            ) from error
        self.runs = sorted([*self.runs, summary], key=_order)
        return final

    def records(self) -> list[Path]:
        return [path for path in (self.folder / "outcomes").glob("*") if _RECORD.fullmatch(path.name)]

    def tidy(self, needed: Collection[Path]) -> None:
        """Only under the lock, when no other build can be at work."""
        for path in [*self.folder.iterdir(), *(self.folder / "outcomes").glob("*")]:
            record = _RECORD.fullmatch(path.name) if path.parent.name == "outcomes" else None
            if _DRAFT.fullmatch(path.name) and path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            elif _DRAFT.fullmatch(path.name) or (record and path not in needed and record[1] not in self.damaged):
                with suppress(OSError):
                    path.unlink()

    def add_failure(self, failed: Results, label: str | None) -> None:
        run = RunStamp(id=new_run_id(failed.created), created=failed.created, label=label)
        record = FailedBuild(
            run=run,
            after=self.last_sequence,
            title=failed.title,
            verdict=failed.verdict.title,
            failures=failed.failures,
        )
        write_atomically(self.folder / "failed" / f"{run.id}.json", record.model_dump_json().encode())

    def builds(self) -> list[RunSummary | FailedBuild]:
        """The runs and the failed builds, oldest first."""
        ordered: list[tuple[datetime, float, int, RunSummary | FailedBuild]] = []
        for path in self.folder.glob("failed/*.json"):
            with suppress(OSError, ValidationError):
                failed = FailedBuild.model_validate_json(path.read_bytes())
                ordered.append((failed.run.created, failed.after + 0.5, len(ordered), failed))
        ordered += [(*_order(each), place, each) for place, each in enumerate(self.runs)]
        return [build for *_, build in sorted(ordered)]

    @property
    def last_sequence(self) -> int:
        return max((each.sequence for each in self.runs), default=0)

    def write_index(self, page: str, run: Run) -> None:
        path = self.folder / "index.html"
        if path.exists() and path.stat().st_size and not is_signed(path):
            raise UnconfuseError(
                f"{path} was not written by unconfuse, so it was left alone. Move it to get the index of runs."
            )
        with opened(self.folder, run) as folder:
            folder.write(path.name, page.encode(), None)


def _order(summary: RunSummary) -> tuple[datetime, int]:
    return summary.run.created, summary.sequence


def _flush(folder: Path) -> None:
    """Make a folder's entries survive a power cut, on systems that can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Builds take turns, so that each sees the one before. The system frees the lock when its holder dies."""
    from filelock import FileLock

    refuse_archived(folder)
    lock = FileLock(folder / ".lock")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except OSError as error:
        raise UnconfuseError(f"Cannot use the history folder {folder}: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()
