tables:
  flights: {read: flights.parquet}
  common:
    from: flights
    steps:
      - count: [copy, dest]
      - filter: n >= 365
  models:
    from: flights
    steps:
      - join: {with: common, by: [copy, dest], how: semi}
      - mutate: {yday: "dayofyear(make_date(year, month, day))"}
      - group_by: [copy, dest]
      - fit: {model: gam, formula: dep_delay ~ s(yday) + s(dep_time)}
    write: millrace.parquet
