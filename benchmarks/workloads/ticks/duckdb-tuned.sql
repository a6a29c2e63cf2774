-- The ticks workload in the fastest DuckDB that we could write: each second is reduced first, and the windows slide over
-- seconds. It relies on the quotes being in time order, on every second having one, and on windows of whole seconds.
COPY (
  WITH series AS (
    SELECT epoch_us(ts) AS us, (bid + ask) / 2 AS mid, ask - bid AS spread FROM 'quotes.parquet'
    QUALIFY lead(ts) OVER () IS DISTINCT FROM ts
  ),
  seconds AS MATERIALIZED (
    SELECT us // 1000000 + 1 AS s, count(*) AS n, sum(mid - 100) AS total, sum((mid - 100) * (mid - 100)) AS squares,
      min(mid) AS low, max(mid) AS high, arg_min(mid, us) AS open, arg_max(mid, us) AS close, arg_max(spread, us) AS spread
    FROM series GROUP BY 1
  ),
  bars AS (SELECT (s - 1) // 60 + 1 AS minute, max(high) AS bar_high, min(low) AS bar_low FROM seconds GROUP BY 1),
  slid AS (
    SELECT s, close AS mid, spread, 100 + sum(total) OVER five / sum(n) OVER five AS mean,
      sqrt(sum(squares) OVER one / sum(n) OVER one - (sum(total) OVER one / sum(n) OVER one) ** 2) AS volatility,
      close - first_value(open) OVER (ORDER BY s ROWS 29 PRECEDING) AS change, lead(close, 10) OVER (ORDER BY s) AS label
    FROM seconds
    WINDOW five AS (ORDER BY s ROWS 299 PRECEDING), one AS (ORDER BY s ROWS 59 PRECEDING)
  )
  SELECT make_timestamp(s * 1000000) AS ts, mid, spread, mean, volatility, (mid - mean) / nullif(volatility, 0) AS stretch,
    change, bar_high, bar_low, label
  FROM slid LEFT JOIN bars ON minute = s // 60
  WHERE s + 10 < (SELECT max(s) FROM seconds)
) TO 'duckdb-tuned.parquet';
