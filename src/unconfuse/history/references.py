"""Which earlier runs an experiment is measured against."""

from typing import Literal

from unconfuse.history.summary import RunSummary

Role = Literal["previous", "last accepted", "reference"]


def find_pinned(runs: list[RunSummary], wanted: str) -> RunSummary | None:
    """The latest run with that label, else whose id or date is that."""
    labelled = [each for each in runs if each.run.label == wanted]
    named = [each for each in runs if wanted in (each.run.id, each.run.created.date().isoformat())]
    return next(reversed(labelled or named), None)


def references(runs: list[RunSummary], experiment: str, pinned: RunSummary | None) -> dict[Role, RunSummary]:
    """Up to three distinct runs.

    The previous run shows what changed overnight. The last accepted one keeps a regression in view when the job
    runs again. The reference stays put until a run is clearly better, which catches a decline too slow for the others.
    """
    having = [each for each in runs if experiment in each.experiments]
    if not having:
        return {}
    chosen = next((each for each in reversed(having) if each.experiments[experiment].is_reference), having[0])
    if pinned is not None and experiment in pinned.experiments:
        chosen = pinned
    accepted = next(
        each for each in reversed([chosen, *having]) if each is chosen or each.experiments[experiment].accepted
    )
    roles: dict[Role, RunSummary] = {"previous": having[-1], "reference": chosen, "last accepted": accepted}
    first_role = {each.run.id: role for role, each in reversed(roles.items())}
    return {role: roles[role] for role in ("previous", "last accepted", "reference") if role in first_role.values()}
