tables:
  events: {read: day-*.parquet, time: ts, key: k}
  training:
    from: events
    steps:
      - features: [n, total, high]
    write: out/

features:
  n:     {from: events, value: count(x), window: [1d]}
  total: {from: events, value: sum(x), window: [1d]}
  high:  {from: events, value: max(x), window: [1d]}
