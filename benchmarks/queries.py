"""What the peers run: each query for DuckDB and for Polars, with a given schema and no quoting.

As a program, it runs one on Polars:  queries.py QUERY ENGINE OUTPUT INPUT...
"""

import sys
from dataclasses import dataclass
from typing import Callable

import polars as pl

POLARS_TYPES = {"VARCHAR": pl.String, "INTEGER": pl.Int32, "BIGINT": pl.Int64, "DOUBLE": pl.Float64}


class Table:
    """The columns of an input, as SQL types, and how each peer reads them."""

    def __init__(self, separator="\t", **columns):
        self.separator = separator
        self.columns = columns
        self.schema = {name: POLARS_TYPES[kind] for name, kind in columns.items()}

    def sql(self, path):
        return (
            f"read_csv({path}, columns={self.columns}, delim='{self.separator}', header=false, "
            "quote='', escape='', auto_detect=false)"
        )

    def scan(self, path):
        return pl.scan_csv(
            path, schema=self.schema, separator=self.separator, has_header=False, quote_char=None
        )


class QuotedCsv(Table):
    def sql(self, path):
        return (
            f"read_csv({path}, columns={self.columns}, delim=',', header=true, "
            """quote='"', escape='"', auto_detect=false)"""
        )

    def scan(self, path):
        return pl.scan_csv(path, schema=self.schema)


class JsonLines(Table):
    def sql(self, path):
        return f"read_json({path}, columns={self.columns}, format='newline_delimited')"

    def scan(self, path):
        return pl.scan_ndjson(path, schema=self.schema)


@dataclass(frozen=True)
class Query:
    """`sql` names its inputs {0}, {1}; `polars` takes them as lazy frames."""

    tables: list
    sql: str
    polars: Callable


key, value = pl.col("key"), pl.col("value")
AMOUNTS = Table(key="VARCHAR", value="BIGINT")


def by_key(table, sql, *polars, keys=("key",)):
    """One row for each key, in key order."""
    listed = ", ".join(keys)
    named = [column.alias(f"result{i}") for i, column in enumerate(polars)]
    return Query(
        [table],
        f"SELECT {listed}, {sql} FROM {{0}} GROUP BY {listed} ORDER BY {listed}",
        lambda rows: rows.group_by(keys).agg(named).sort(keys),
    )


def sum_by_key(table, keys=("key",), column="value"):
    # DuckDB's sum has 128 bits, and is quicker to sort and print as 64.
    return by_key(table, f"sum({column})::BIGINT", pl.col(column).sum(), keys=keys)


def list_by_key(sql, polars):
    """A list of numbers for each key, written as JSON."""
    text = pl.format("[{}]", polars.cast(pl.String).str.join(","))
    return by_key(AMOUNTS, f"'[' || array_to_string({sql}, ',') || ']'", text)


def word_count(lines):
    words = lines.select(key=pl.col("line").str.split(" ").explode()).filter(key != "")
    return words.group_by("key").len().sort("key")


def sessions(log):
    gaps = pl.col("seconds").sort().diff()
    return log.group_by("key").agg((gaps > 1800).sum() + 1).sort("key")


def top_pages(requests):
    hits = requests.group_by("status", "page").len()
    leaders = hits.group_by("status").agg(pl.col("page", "len").top_k_by(["len", "page"], 3))
    return leaders.explode("page", "len").sort("status", "len", "page", descending=[False, True, True])


def spending_by_place(orders, customers):
    return orders.join(customers, on="key").group_by("place").agg(value.sum()).sort("place")


PURCHASES = dict(id="BIGINT", city="VARCHAR", comment="VARCHAR", amount="BIGINT")

QUERIES = {
    "word_count": Query(
        [Table("\x01", line="VARCHAR")],
        """SELECT key, count(*) FROM (SELECT unnest(string_split(line, ' ')) AS key FROM {0})
           WHERE key <> '' GROUP BY key ORDER BY key""",
        word_count,
    ),
    "max_temperature": by_key(Table(key="INTEGER", value="INTEGER"), "max(value)", value.max()),
    "station_stats": by_key(
        Table(";", key="VARCHAR", value="DOUBLE"),
        "min(value), round(avg(value), 1), max(value)",
        value.min(),
        value.mean().round(1),
        value.max(),
    ),
    "sum": sum_by_key(AMOUNTS),
    "sort": Query(
        [Table(key="VARCHAR", rest="VARCHAR")],
        "SELECT * FROM {0} ORDER BY key",
        lambda rows: rows.sort("key"),
    ),
    "sessions": Query(
        [Table(key="VARCHAR", seconds="BIGINT", url="VARCHAR")],
        """SELECT key, 1 + count(*) FILTER (gap > 1800)
           FROM (SELECT key, seconds - lag(seconds) OVER (PARTITION BY key ORDER BY seconds) AS gap FROM {0})
           GROUP BY key ORDER BY key""",
        sessions,
    ),
    "integer_keys": sum_by_key(Table(key="BIGINT", value="BIGINT")),
    "two_field_keys": sum_by_key(Table(key="VARCHAR", year="INTEGER", value="BIGINT"), keys=("key", "year")),
    "csv": sum_by_key(QuotedCsv(**PURCHASES), keys=("city",), column="amount"),
    "jsonl": sum_by_key(JsonLines(**PURCHASES), keys=("city",), column="amount"),
    "top_pages": Query(
        [Table(status="INTEGER", page="VARCHAR")],
        """SELECT status, page, count(*) AS hits FROM {0} GROUP BY status, page
           QUALIFY row_number() OVER (PARTITION BY status ORDER BY hits DESC, page DESC) <= 3
           ORDER BY status, hits DESC, page DESC""",
        top_pages,
    ),
    "join": Query(
        [AMOUNTS, Table(key="VARCHAR", place="VARCHAR")],
        """SELECT place, sum(value)::BIGINT FROM {0} AS orders JOIN {1} AS customers USING (key)
           GROUP BY place ORDER BY place""",
        spending_by_place,
    ),
    "Count": by_key(AMOUNTS, "count(value)", value.count()),
    "Min": by_key(AMOUNTS, "min(value)", value.min()),
    "Max": by_key(AMOUNTS, "max(value)", value.max()),
    "Mean": by_key(AMOUNTS, "avg(value)", value.mean()),
    "Variance": by_key(AMOUNTS, "var_samp(value)", value.var()),
    "Any": by_key(AMOUNTS, "bool_or(value <> 0)", (value != 0).any()),
    "All": by_key(AMOUNTS, "bool_and(value <> 0)", (value != 0).all()),
    "Top": list_by_key("max(value, 3)", value.top_k(3).sort(descending=True)),
    "Bottom": list_by_key("min(value, 3)", value.bottom_k(3).sort()),
    "Distinct": list_by_key("list_sort(list(DISTINCT value))", value.unique().sort()),
    "CountDistinct": by_key(AMOUNTS, "count(DISTINCT value)", value.n_unique()),
    "ApproxDistinct": by_key(AMOUNTS, "approx_count_distinct(value)", value.approx_n_unique()),
    "Quantile": by_key(AMOUNTS, "approx_quantile(value, 0.5)", value.median()),
    "exact_quantile": by_key(AMOUNTS, "quantile_disc(value, 0.5)", value.quantile(0.5, "lower")),
    "Each": by_key(AMOUNTS, "sum(value)::BIGINT, max(value)", value.sum(), value.max()),
}

if __name__ == "__main__":
    name, engine, output, *inputs = sys.argv[1:]
    query = QUERIES[name]
    frames = [
        table.scan(sys.stdin.buffer if path == "-" else path) for table, path in zip(query.tables, inputs)
    ]
    result = query.polars(*frames)
    as_tsv = dict(separator="\t", include_header=False, quote_style="never")
    if engine == "streaming":
        result.sink_csv(output, engine=engine, **as_tsv)
    else:
        result.collect(engine=engine).write_csv(output, **as_tsv)
