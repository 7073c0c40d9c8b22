"""The tables that only some kinds of task have. Each module gives none where it does not apply."""

from unconfuse.model.results import Definition, ExperimentResult
from unconfuse.render.views.kinds import abstention, grades, hierarchy, risk
from unconfuse.render.views.tables.grid import Grid


def grids(result: ExperimentResult, definitions: dict[str, Definition]) -> list[Grid]:
    return [grid for kind in (grades, abstention, risk, hierarchy) for grid in kind.grids(result, definitions)]
