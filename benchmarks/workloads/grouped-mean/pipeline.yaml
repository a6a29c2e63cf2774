tables:
  delays:
    read: flights.parquet
    steps:
      - group_by: [dest]
      - summarise: {dep_delay: avg(dep_delay)}
    write: millrace.parquet
