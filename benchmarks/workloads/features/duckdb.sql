-- The features workload in DuckDB's window SQL as it is usually written: RANGE frames of intervals over the union of
-- the events and the samples. duckdb-tuned.sql has a faster form.
COPY (
  WITH timeline AS (
    SELECT k, ts, x, false AS asks FROM 'events.parquet'
    UNION ALL
    SELECT k, ts, NULL, true FROM 'samples.parquet'
  )
  SELECT k, ts,
    count(x) OVER hour AS n_1h, coalesce(sum(x) OVER hour, 0) AS total_1h, avg(x) OVER hour AS mean_1h,
    stddev(x) OVER hour AS spread_1h, min(x) OVER hour AS low_1h, max(x) OVER hour AS high_1h,
    count(x) OVER day AS n_1d, coalesce(sum(x) OVER day, 0) AS total_1d, avg(x) OVER day AS mean_1d,
    stddev(x) OVER day AS spread_1d, min(x) OVER day AS low_1d, max(x) OVER day AS high_1d,
    count(x) OVER week AS n_7d, coalesce(sum(x) OVER week, 0) AS total_7d, avg(x) OVER week AS mean_7d,
    stddev(x) OVER week AS spread_7d, min(x) OVER week AS low_7d, max(x) OVER week AS high_7d
  FROM timeline
  WINDOW
    hour AS (PARTITION BY k ORDER BY ts RANGE BETWEEN INTERVAL 1 HOUR PRECEDING AND INTERVAL 1 MICROSECOND PRECEDING),
    day AS (PARTITION BY k ORDER BY ts RANGE BETWEEN INTERVAL 1 DAY PRECEDING AND INTERVAL 1 MICROSECOND PRECEDING),
    week AS (PARTITION BY k ORDER BY ts RANGE BETWEEN INTERVAL 7 DAY PRECEDING AND INTERVAL 1 MICROSECOND PRECEDING)
  QUALIFY asks
) TO 'duckdb.parquet';
