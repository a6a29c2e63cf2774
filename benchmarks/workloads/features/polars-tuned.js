// The features workload in Polars, in the fastest form found. Run it with `node --expose-gc` in the folder of the data.
//
// Events are sorted once, as-of joins find the rows at which each window starts and ends, differences of running sums
// give the sum, mean and deviation, and a table of extremes over 1, 2, 4, ... rows gives the minimum and maximum.
//
// Why this form: it works out only the windows that are asked for. A rolling group-by over the union of events and
// samples is shorter, but also works out one for every event, and was slower however it was sorted or grouped, on
// either engine. The Node binding has neither rolling_*_by nor set_sorted.
//
// What it gives up for speed: x may not be null or NaN, and running sums lose digits of a variance near zero.

const pl = require("nodejs-polars");
const { col, lit, when } = pl;

const HOUR = 3600e6;
const WINDOWS = Object.entries({ "1h": HOUR, "1d": 24 * HOUR, "7d": 7 * 24 * HOUR });
// Room for 32,000 keys of nearly nine years each.
const MICROSECONDS_PER_KEY = 2 ** 48;
// One expression for both files: Polars may forget the codes that it gave out once nothing refers to them.
const TEXT_KEY_CODE = col("k").cast(pl.Categorical).cast(pl.UInt32);

const int64 = (value) => lit(value).cast(pl.Int64);
const beside = (...frames) => pl.concat(frames, { how: "horizontal" });
const rowsAt = (table, asks, row) =>
  table.select(col("*").gather(lit(asks.select(row.alias("row")).getColumn("row")).explode()));

// Node cannot see how large a frame is, so left alone it would keep every dead one.
async function freeDeadFrames() {
  global.gc();
  await new Promise(setImmediate);
}

// Lays the keys end to end on one axis, `at`, since one integer sorts and joins faster than a key and a time.
function sortedByKeyAndTime(file, ...kept) {
  const hasTextKeys = pl.scanParquet(file).head(1).collectSync().schema.k.equals(pl.String);
  const key = hasTextKeys ? TEXT_KEY_CODE : col("k");
  const at = key.cast(pl.Int64).mul(int64(MICROSECONDS_PER_KEY)).add(col("ts").cast(pl.Int64));
  return pl.scanParquet(file).select(at.alias("at"), ...kept).sort("at").collectSync();
}

// For each sample, the first row of the events that is at most `lookback` before it.
function firstRowWithin(lookback, events, samples) {
  return samples
    .lazy()
    .select(col("at").sub(int64(lookback)))
    .joinAsof(events.lazy().select("at").withRowIndex("row"), { on: "at", strategy: "forward", checkSortedness: false })
    .select(col("row").fillNull(events.height).cast(pl.Int32))
    .collectSync()
    .getColumn("row");
}

// For each window, a frame that gives each sample its rows [start, end) of the events.
function findSpans(events, samples) {
  const end = firstRowWithin(0, events, samples).alias("end");
  return WINDOWS.map(([, length]) =>
    pl
      .DataFrame([firstRowWithin(length, events, samples).alias("start"), end])
      .withColumns(col("end").sub(col("start")).alias("n"))
      .withRowIndex("sample"),
  );
}

function moments(events, spans) {
  // Both running sums are of terms that average zero, so they stay small and keep their digits.
  const [centre, variance] = events.select(col("x").mean().alias("centre"), col("x").var()).row(0);
  const offset = col("x").sub(centre);
  const terms = events.select(offset.alias("sum"), offset.mul(offset).sub(variance).alias("squares"));
  const running = pl.DataFrame({ sum: [0], squares: [0] }).vstack(terms).select(col("*").cumSum());
  const atEnd = rowsAt(running, spans[0], col("end")).rename({ sum: "endSum", squares: "endSquares" });

  const n = col("n").cast(pl.Float64);
  const sum = col("endSum").sub(col("sum"));
  const squares = col("endSquares").sub(col("squares")).add(n.mul(variance));
  const deviation = squares.sub(sum.mul(sum).div(n)).div(n.sub(1)).clip(0, Number.MAX_VALUE).pow(0.5);
  return spans.map((span) =>
    beside(span, atEnd, rowsAt(running, span, col("start"))).select(
      col("n"),
      sum.add(n.mul(centre)).alias("total"),
      when(n.gt(0)).then(sum.div(n).add(centre)).otherwise(lit(null)).alias("mean"),
      when(n.gt(1)).then(deviation).otherwise(lit(null)).alias("spread"),
    ),
  );
}

// A span of `width` to 2 * `width` - 1 rows is covered by the run of `width` rows at each of its ends.
async function extremes(events, spans) {
  const lowOf = (values) => pl.minHorizontal(values).alias("low");
  const highOf = (values) => pl.maxHorizontal(values).alias("high");
  const nothing = lit(null).cast(pl.Float64);
  const answers = spans.map((span) => [
    span.filter(col("n").eq(0)).select("sample").withColumns(nothing.alias("low"), nothing.alias("high")),
  ]);
  const longest = spans.map((span) => span.getColumn("n").max());

  let runs = events.select(col("x").alias("low"), col("x").alias("high"));
  for (let width = 1; ; width *= 2) {
    spans.forEach((span, window) => {
      if (longest[window] < width) return;
      const asks = span.filter(col("n").gtEq(width).and(col("n").lt(2 * width)));
      if (asks.height === 0) return;
      const first = rowsAt(runs, asks, col("start"));
      const last = rowsAt(runs, asks, col("end").sub(width).cast(pl.Int32)).select(col("*").prefix("last_"));
      const ends = (name) => [col(name), col(`last_${name}`)];
      answers[window].push(beside(asks, first, last).select(col("sample"), lowOf(ends("low")), highOf(ends("high"))));
    });
    if (2 * width > Math.max(...longest)) break;
    const halves = (name) => [0, width].map((start) => col(name).slice(start, runs.height - width));
    runs = runs.select(lowOf(halves("low")), highOf(halves("high")));
    await freeDeadFrames();
  }
  return answers.map((parts) => pl.concat(parts).sort("sample").drop("sample"));
}

async function main() {
  const samples = sortedByKeyAndTime("samples.parquet", col("k"), col("ts"));
  const events = sortedByKeyAndTime("events.parquet", col("x"));
  const spans = findSpans(events, samples);
  const sums = moments(events, spans);
  await freeDeadFrames();
  const bounds = await extremes(events, spans);
  const features = WINDOWS.map(([name], window) =>
    beside(sums[window], bounds[window]).select(col("*").suffix(`_${name}`)),
  );
  beside(samples.drop("at"), ...features).writeParquet("polars-tuned.parquet", { compression: "snappy" });
}

main();
