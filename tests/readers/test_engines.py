import numpy as np
import polars as pl
import pytest
from sample_files import cases

from unconfuse import UnconfuseError, evaluate

RANDOM = np.random.default_rng(0)
FRAME = pl.DataFrame(
    {
        "label": RANDOM.integers(2, size=3000),
        "prediction": RANDOM.integers(2, size=3000).astype(float),
        "risk": RANDOM.random(3000).round(2),
        "site": RANDOM.choice(["x", "y", None], 3000).tolist(),
        "w": RANDOM.gamma(1, size=3000).round(1),  # some are 0
        "people": RANDOM.integers(4, size=3000),
    }
)


@pytest.fixture(scope="module", params=["duckdb", pytest.param("spark", marks=pytest.mark.spark)])
def engine(request):
    if request.param == "duckdb":
        import duckdb

        yield lambda frame: duckdb.from_arrow(frame.to_arrow())
    else:
        from pyspark.sql import SparkSession

        local = SparkSession.builder.master("local[2]").config("spark.driver.host", "127.0.0.1")
        session = local.config("spark.ui.enabled", "false").config("spark.sql.shuffle.partitions", 2).getOrCreate()
        yield lambda frame: session.createDataFrame(frame.to_pandas())
        session.stop()


def figures(report):
    result = report.experiment
    holders = {"all": result, **{value: each for values in result.slices.values() for value, each in values.items()}}
    return {
        (where, name, end): getattr(estimate, end)
        for where, holder in holders.items()
        for name, estimate in holder.metrics.items()
        for end in ("value", "low", "high")
    } | {"n": result.n}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"slices": ["site"]},
        {"count": "people"},
        {"weight": "w", "count": "people", "slices": ["site"]},
        {"score": "risk", "threshold": 0.3, "columns": {"predicted": "none"}},
    ],
    ids=str,
)
def test_an_engine_gives_what_the_rows_give(engine, options):
    assert figures(evaluate(engine(FRAME), **options)) == pytest.approx(figures(evaluate(FRAME, **options)))


def test_only_counts_leave_the_engine(engine):
    from unconfuse.config.models import Experiment
    from unconfuse.readers.engines import counted_in_engine

    table, _ = counted_in_engine(engine(FRAME), Experiment(name="m", slices=["site"]))
    assert table.parts[0].frame.collect().height == 2 * 2 * 3


def test_bad_rows_in_an_engine_are_not_lost(engine):
    with pytest.raises(UnconfuseError, match="negative"):
        evaluate(engine(FRAME.with_columns(w=pl.col("w") - 0.001)), weight="w")
    with pytest.raises(UnconfuseError, match="invalid"):
        evaluate(engine(FRAME), actual="site", predicted="label", classes=["x", "y", 0, 1])


def design(table_or_frame, **settings):
    from unconfuse.api.frames import Frames
    from unconfuse.config import loading
    from unconfuse.readers.experiment import open_experiments

    frames = Frames()
    config = frames.taken_from({"experiments": [{"name": "m", "predictions": table_or_frame, **settings}]})
    job, tables = frames.opened(loading.from_mapping(config))
    found = {}
    for each in open_experiments(job.config.experiments, job.folder, tables):
        seen = each.read(False)
        right = seen.amounts.mass * (seen.actual == seen.predicted)
        by_group = np.bincount(seen.groups.codes, right) if seen.groups else [right.sum()]
        found[each.settings.name] = (np.sort(by_group).round(6).tolist(), seen.runs, seen.folds and seen.folds.values)
    return found


SEEDS = pl.concat(
    cases(seed=seed + at, model=name).with_columns(seed=seed) for at, name in enumerate("ab") for seed in (3, 7)
)


@pytest.mark.parametrize(
    ("frame", "settings", "groups"),
    [
        (FRAME.with_columns(user_id=np.arange(3000) % 70, fold=np.arange(3000) % 3), {}, 70),
        (FRAME.with_columns(farm=np.arange(3000) % 70), {"columns": {"group": "farm", "weight": "w"}}, 70),
        (FRAME.with_columns(id=np.arange(3000) % 70), {"where": {"site": "x"}}, 70),
        (FRAME.with_columns(id=np.arange(3000), user_id=np.arange(3000)), {}, 1),
        (SEEDS, {}, 1),
        (SEEDS.filter(seed=3), {}, 1),
    ],
)
def test_an_engine_finds_the_groups_runs_and_models_that_the_rows_have(engine, frame, settings, groups):
    found = design(engine(frame), **settings)
    assert found == design(frame, **settings) and {len(each[0]) for each in found.values()} == {groups}


def test_an_unused_column_may_have_any_type_or_name():
    import duckdb

    odd = """INTERVAL 1 MONTH AS wait, '101'::BIT AS bits, 'x'::BLOB AS "a.b", 1::UHUGEINT AS "^c.*$", 2 AS "*" """
    relation = duckdb.sql(f"SELECT i % 2 AS label, i % 2 AS prediction, uuid() AS id, {odd} FROM range(50) t(i)")
    assert evaluate(relation).experiment.n == 50
