-- The features workload in DuckDB's window SQL: RANGE frames over the union of the events and the samples.
--
-- Why this form: of the window forms tried it is the fastest, at a fifth of the time of the usual
-- `RANGE BETWEEN INTERVAL 1 HOUR PRECEDING AND INTERVAL 1 MICROSECOND PRECEDING`.
--   * An event gets an empty frame, since its answer is thrown away.
--   * EXCLUDE GROUP leaves out the sample's own instant with no search for the end of the frame.
--   * Times are integers, and the mean comes from the sum and the count.
COPY (
  WITH timeline AS (
    SELECT k, epoch_us(ts) AS micros, x, false AS asks FROM 'events.parquet'
    UNION ALL
    SELECT k, epoch_us(ts), NULL, true FROM 'samples.parquet'
  ), answers AS (
    SELECT k, make_timestamp(micros) AS ts,
      count(x) OVER hour AS n_1h, coalesce(sum(x) OVER hour, 0) AS total_1h, stddev(x) OVER hour AS spread_1h,
      min(x) OVER hour AS low_1h, max(x) OVER hour AS high_1h,
      count(x) OVER day AS n_1d, coalesce(sum(x) OVER day, 0) AS total_1d, stddev(x) OVER day AS spread_1d,
      min(x) OVER day AS low_1d, max(x) OVER day AS high_1d,
      count(x) OVER week AS n_7d, coalesce(sum(x) OVER week, 0) AS total_7d, stddev(x) OVER week AS spread_7d,
      min(x) OVER week AS low_7d, max(x) OVER week AS high_7d
    FROM timeline
    WINDOW
      hour AS (PARTITION BY k ORDER BY micros
        RANGE BETWEEN if(asks, 3_600_000_000, 0) PRECEDING AND CURRENT ROW EXCLUDE GROUP),
      day AS (PARTITION BY k ORDER BY micros
        RANGE BETWEEN if(asks, 86_400_000_000, 0) PRECEDING AND CURRENT ROW EXCLUDE GROUP),
      week AS (PARTITION BY k ORDER BY micros
        RANGE BETWEEN if(asks, 604_800_000_000, 0) PRECEDING AND CURRENT ROW EXCLUDE GROUP)
    QUALIFY asks
  )
  SELECT *,
    total_1h / nullif(n_1h, 0) AS mean_1h, total_1d / nullif(n_1d, 0) AS mean_1d, total_7d / nullif(n_7d, 0) AS mean_7d
  FROM answers
) TO 'duckdb-tuned.parquet';
