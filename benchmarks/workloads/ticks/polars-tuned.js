// The ticks workload in the fastest Polars that we could write: each second is reduced first, and the windows slide over
// seconds. It relies on the quotes being in time order, on every second having one, and on windows of whole seconds.

const pl = require("nodejs-polars");
const { col, lit } = pl;

const micros = col("ts").cast(pl.Int64);
const seconds = pl
  .scanParquet("quotes.parquet")
  .filter(micros.neq(micros.shift(-1)).fillNull(true))
  .select(micros.alias("us"), col("bid").add(col("ask")).div(2).alias("mid"), col("ask").sub(col("bid")).alias("spread"))
  .groupByDynamic({ indexColumn: "us", every: "1000000i", period: "1000000i", offset: "0i", closed: "left", label: "right" })
  .agg(
    col("mid").count().cast(pl.Float64).alias("n"),
    col("mid").mean().sub(100).alias("mean"),
    col("mid").var().fillNull(0).alias("variance"),
    col("mid").min().alias("low"),
    col("mid").max().alias("high"),
    col("mid").first().alias("open"),
    col("mid").last().alias("mid"),
    col("spread").last(),
  )
  .collectSync();

const over = (column, windowSize) => column.rollingSum({ windowSize, minPeriods: 1 });
const total = col("mean").mul(col("n"));
const squares = col("variance").mul(col("n").sub(1)).add(total.mul(col("mean")));
const minuteMean = over(total, 60).div(over(col("n"), 60));
const bar = (extreme) => pl.when(col("us").modulo(60_000_000).eq(0)).then(extreme).otherwise(lit(null)).forwardFill();

seconds
  .lazy()
  .select(
    col("us").cast(pl.Datetime("us")).alias("ts"),
    col("mid"),
    col("spread"),
    over(total, 300).div(over(col("n"), 300)).add(100).alias("mean"),
    over(squares, 60).div(over(col("n"), 60)).sub(minuteMean.pow(2)).pow(0.5).alias("volatility"),
    col("mid").sub(col("open").shift(29).fillNull(col("open").first())).alias("change"),
    bar(col("high").rollingMax({ windowSize: 60, minPeriods: 1 })).alias("bar_high"),
    bar(col("low").rollingMin({ windowSize: 60, minPeriods: 1 })).alias("bar_low"),
    col("mid").shift(-10).alias("label"),
  )
  .withColumns(col("mid").sub(col("mean")).div(col("volatility")).alias("stretch"))
  .slice(0, seconds.height - 11)
  .collectSync()
  .writeParquet("polars-tuned.parquet", { compression: "snappy" });
