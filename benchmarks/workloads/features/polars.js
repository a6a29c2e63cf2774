// The features workload in Polars as it is usually written: a rolling group-by over the union of the events and the
// samples, sorted by key and time. polars-tuned.js has a faster form. Run it in the folder of the data.

const pl = require("nodejs-polars");
const { col, lit } = pl;

const timeline = pl
  .concat([
    pl.scanParquet("events.parquet").withColumns(lit(false).alias("asks")),
    pl.scanParquet("samples.parquet").withColumns(lit(null).cast(pl.Float64).alias("x"), lit(true).alias("asks")),
  ])
  .sort(["k", "ts"])
  .collectSync();

const features = (period) =>
  timeline
    .lazy()
    .groupByRolling({ indexColumn: "ts", by: ["k"], period, closed: "left" })
    .agg(
      col("x").count().alias("n"),
      col("x").sum().alias("total"),
      col("x").mean().alias("mean"),
      col("x").std().alias("spread"),
      col("x").min().alias("low"),
      col("x").max().alias("high"),
    )
    .drop(["k", "ts"])
    .select(col("*").suffix(`_${period}`))
    .collectSync();

// The timeline is sorted by key, so each result has its rows in the same order.
const samplesOnly = (frame) => pl.concat([timeline.select("asks"), frame], { how: "horizontal" }).filter(col("asks")).drop("asks");
const columns = [samplesOnly(timeline.select("k", "ts")), ...["1h", "1d", "7d"].map((period) => samplesOnly(features(period)))];
pl.concat(columns, { how: "horizontal" }).writeParquet("polars.parquet", { compression: "snappy" });
