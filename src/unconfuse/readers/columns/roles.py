"""Which column plays which role."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from unconfuse.config.models import Experiment
from unconfuse.errors import UnconfuseError
from unconfuse.readers.columns.missing import missing_column
from unconfuse.readers.columns.names import (
    USUAL_NAMES,
    by_usual_name,
    is_about_rows,
    is_off,
    is_row_number,
    names_resamples,
)
from unconfuse.readers.table import SOLE_COLUMN, Table, column_key

_COUNT_NAMES = {
    "count",
    "counts",
    "count1",
    "countstar",
    "size",
    "n",
    "freq",
    "frequency",
    "len",
    "cnt",
    "total",
    "cases",
    "value",
    "share",
    "percent",
    "0",
}


@dataclass
class Roles:
    """Column names by role; the roles in `found` were recognised by name rather than set in the config."""

    columns: dict[str, str] = field(default_factory=dict)
    found: set[str] = field(default_factory=set)
    predicted_is_a_guess: bool = False
    limited: tuple[str, ...] = ()  # the roles whose labels must be few enough to be classes
    has_sequences: bool = False  # a list of labels a row, one for each token or pixel
    design: dict[str, str] = field(default_factory=dict)  # may also play another role, or turn out to play none

    def __contains__(self, role: str) -> bool:
        return role in self.columns

    def __getitem__(self, role: str) -> str:
        return self.columns[role]

    def add(self, role: str, name: str | None) -> None:
        if name is not None and role not in self.columns:
            self.columns[role] = name
            self.found.add(role)

    def move(self, role: str, to: str) -> None:
        self.add(to, self.columns.pop(role))
        if role not in self.found:
            self.found.discard(to)

    def free(self, table: Table) -> list[str]:
        taken = set(self.columns.values())
        return [name for name in table.header if name not in taken]


def declared_roles(settings: Experiment, table: Table, roles: Iterable[str]) -> Roles:
    result = Roles()
    for role in roles:
        name = getattr(settings.columns, role)
        if name is None or is_off(settings, role):
            continue
        if not isinstance(name, str):
            raise UnconfuseError(f"`columns.{role}` is a list, which needs `task: multilabel`.", setting="columns")
        sole = table.header == [SOLE_COLUMN]
        result.columns[role] = SOLE_COLUMN if sole else table.spelling(name)
    if "actual" in result and result["actual"] == result.columns.get("predicted"):
        raise UnconfuseError("`actual` and `predicted` name the same column. Name two.", setting="columns")
    return result


def only_data_column(table: Table, roles: Roles, settings: Experiment) -> str | None:
    free = [name for name in roles.free(table) if not is_row_number(name) and not is_about_rows(name, settings)]
    return free[0] if len(free) == 1 else None


def _id_candidates(table: Table, roles: Roles) -> list[str]:
    free = [name for name in roles.free(table) if column_key(name) != "id" or not names_resamples(table, name)]
    found = ([name for name in free if re.fullmatch(pattern, column_key(name))] for pattern in USUAL_NAMES["id"])
    return next(filter(None, found), [name for name in free if name == ".row"])


def likeliest_id(table: Table, roles: Roles, settings: Experiment) -> str | None:
    """For noticing repeats, where two candidates are no reason to stop."""
    if settings.columns.id:
        return own_id(table, roles, settings)
    usable = filter(table.has_throughout, _id_candidates(table, roles))
    return max(usable, key=lambda name: table.sample(name).n_unique(), default=None)


def shared_id(predictions: Table, truth: Table, settings: Experiment) -> str | None:
    """The column to join on, where both tables have one."""
    if is_off(settings, "id"):
        return None
    if settings.columns.id:
        return settings.columns.id if predictions.has(settings.columns.id) and truth.has(settings.columns.id) else None
    shared = [name for name in predictions.header if truth.has(name)]
    named = [name for name in shared if re.search(r"(?<![a-z])[iI][dD]$|[a-z]I[dD]$", name)]
    named = [name for name in named if not re.search("class|label|category|target|^(run|fold|model)", column_key(name))]
    return by_usual_name("id", shared, predictions) or (named[0] if len(named) == 1 else None)


def truth_roles(truth: Table, settings: Experiment, join_on: str | None) -> Roles:
    roles = declared_roles(settings, truth, ["actual"])
    roles.add("id", truth.spelling(join_on) if join_on else own_id(truth, roles, settings))
    if "actual" not in roles:
        roles.add(
            "actual", by_usual_name("actual", roles.free(truth), truth) or only_data_column(truth, roles, settings)
        )
    if "actual" not in roles:
        raise missing_column(truth, "actual")
    return roles


def own_id(table: Table, roles: Roles, settings: Experiment) -> str | None:
    if is_off(settings, "id"):
        return None
    if settings.columns.id:
        return table.spelling(settings.columns.id) if table.has(settings.columns.id) else None
    named = _id_candidates(table, roles)
    return by_usual_name("id", named, table) or next(iter(named), None)


def add_amount_roles(roles: Roles, table: Table, settings: Experiment) -> None:
    """Counts and weights, for whichever of the two tables holds them."""
    for role in ("count", "weight"):
        name = getattr(settings.columns, role)
        if name and not is_off(settings, role) and table.has(name):
            roles.columns[role] = table.spelling(name)
    if settings.columns.weight is None:
        roles.add("weight", by_usual_name("weight", roles.free(table), table))


def undeclared_count(table: Table, roles: Roles, settings: Experiment) -> str | None:
    if settings.columns.count is not None:
        return None
    shown = settings.show if "id" in roles else []  # shown beside an id, a column describes one case
    return next((name for name in roles.free(table) if column_key(name) in _COUNT_NAMES and name not in shown), None)
