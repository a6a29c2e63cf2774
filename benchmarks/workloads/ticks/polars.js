// The ticks workload in Polars as it is usually written: a dynamic group-by for each window, joined on the grid.
// polars-tuned.js has a faster form. Run it in the folder of the data.

const pl = require("nodejs-polars");
const { col } = pl;

const series = pl
  .scanParquet("quotes.parquet")
  .filter(col("ts").neq(col("ts").shift(-1)).fillNull(true))
  .select(col("ts"), col("bid").add(col("ask")).div(2).alias("mid"), col("ask").sub(col("bid")).alias("spread"))
  .collectSync();

const windows = (every, period, ...aggregates) =>
  series
    .lazy()
    .groupByDynamic({ indexColumn: "ts", every, period, offset: `-${period}`, closed: "left", label: "right" })
    .agg(...aggregates);

const mid = col("mid");
const grid = [
  windows("1s", "5m", mid.mean().alias("mean")),
  windows("1s", "1m", mid.std().mul(mid.count().cast(pl.Float64).sub(1).div(mid.count()).pow(0.5)).alias("volatility")),
  windows("1s", "30s", mid.last().sub(mid.first()).alias("change")),
  windows("1m", "1m", mid.max().alias("bar_high"), mid.min().alias("bar_low")),
]
  .reduce((left, right) => left.join(right, { on: "ts", how: "left" }), windows("1s", "1s", mid.last(), col("spread").last()))
  .sort("ts")
  .withColumns(
    col("bar_high").forwardFill(),
    col("bar_low").forwardFill(),
    mid.sub(col("mean")).div(col("volatility")).alias("stretch"),
    mid.shift(-10).alias("label"),
  )
  .collectSync();

grid.head(grid.height - 11).writeParquet("polars.parquet", { compression: "snappy" });
