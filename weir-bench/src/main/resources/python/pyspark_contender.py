"""PySpark's side. It takes a table, a query, a function's name or a model's file, and the forms."""

import os
import pickle
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import work
from pyspark import cloudpickle
from pyspark.sql import SparkSession
from pyspark.sql.functions import arrow_udf, pandas_udf, udf

WARM_UP_RUNS = 12
TIMED_RUNS = 5
# A run this long gains nothing from warming up, and is made once.
LONG_RUN_MILLIS = 20_000


def function_forms(function: Any) -> dict[str, Any]:
    """Each form calls the same function on every row."""

    def on_series(*columns: pd.Series) -> pd.Series:
        return pd.Series(list(map(function, *(column.tolist() for column in columns))))

    return {
        "plain": udf(function, "long", useArrow=False),
        "arrow": udf(function, "long", useArrow=True),
        "pandas": pandas_udf(on_series, "long"),
    }


def model_forms(shared: Any) -> dict[str, Any]:
    """The Arrow and pandas forms score a whole batch in one call."""

    def on_row(*row: float) -> int:
        return int(shared.value.predict(np.array([row]))[0])

    def on_arrays(*columns: pa.Array) -> pa.Array:
        matrix = np.column_stack([column.to_numpy() for column in columns])
        return pa.array(shared.value.predict(matrix), pa.int64())

    def on_series(*columns: pd.Series) -> pd.Series:
        return pd.Series(shared.value.predict(np.column_stack(columns)))

    return {
        "plain": udf(on_row, "long", useArrow=False),
        "arrow": arrow_udf(on_arrays, "long"),
        "pandas": pandas_udf(on_series, "long"),
    }


def measure(spark: Any, form: str, query: str) -> None:
    runs: list[int] = []
    while len(runs) < WARM_UP_RUNS + TIMED_RUNS and min(runs, default=0) < LONG_RUN_MILLIS:
        start = time.perf_counter()
        answer = spark.sql(query).collect()[0][0]
        runs.append(round(1000 * (time.perf_counter() - start)))
    print(f"PySpark, {form}: {runs}", file=sys.stderr)
    print(form, statistics.median_low(runs[-TIMED_RUNS:]), answer, sep="\t")


def main(table: str, query: str, scorer: str, *wanted: str) -> None:
    os.environ["PYSPARK_PYTHON"] = sys.executable
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    cloudpickle.register_pickle_by_value(work)
    settings = {
        "spark.driver.memory": "4g",
        "spark.driver.extraJavaOptions": "-XX:+UseParallelGC",
        "spark.log.level": "ERROR",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    spark = SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()
    spark.read.parquet(table).createOrReplaceTempView("facts")
    if hasattr(work, scorer):
        forms = function_forms(getattr(work, scorer))
    else:
        forms = model_forms(spark.sparkContext.broadcast(pickle.loads(Path(scorer).read_bytes())))
    for form in wanted:
        spark.udf.register("score", forms[form])
        measure(spark, form, query)
    spark.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
