tables:
  quotes: {read: quotes.parquet, time: ts}
  training:
    from: quotes
    steps:
      - grid: {every: 1s}
      - features: [mid, spread, mean, volatility, stretch, change, bar_high, bar_low]
      - label: {feature: mid, lookahead: 10s}
    write: millrace.parquet

features:
  mid:        {from: quotes, value: (bid + ask) / 2}
  spread:     {from: quotes, value: ask - bid}
  mean:       {from: mid, value: avg(mid), window: 5m}
  volatility: {from: mid, value: stddev_pop(mid), window: 1m}
  stretch:    {value: "(mid - mean) / nullif(volatility, 0)"}
  change:     {from: mid, value: last(mid) - first(mid), window: 30s}
  bar_high:   {from: mid, value: max(mid), every: 1m}
  bar_low:    {from: mid, value: min(mid), every: 1m}
