# Radar hail signatures, tagged with their county, and a training set for "will this county see large hail in the next year?"
# The data is synthetic, in the columns of NOAA's files: MakeData.java makes it, and the counties are made up.
params: {data: data}

tables:
  counties:
    read: "${data}/counties.geojson"
    steps:
      - rename: {county: GEOID}
  hail:
    read: {path: "${data}/hail-*.csv", missing: ["-999"], types: {ZTIME: "timestamp(%Y%m%d%H%M%S)"}}
    time: ZTIME
    key: county
    until: 2024-01-01
    steps:
      - distinct
      - locate: {in: counties, lon: LON, lat: LAT, take: [county]}
      - mutate: {year: year(ZTIME)}
    write: {path: out/hail/, partition_by: [year]}
  training:
    from: hail
    steps:
      # Every county gets a row each year, also one that has never seen hail.
      - grid: {every: 1y, keys: counties}
      - features: [large, largest, days_since]
      - label: {from: hail, where: MAXSIZE >= 2, value: count(*) > 0, lookahead: 1y, as: large_next_year}
      - arrange: [county, ZTIME]
    write: out/training.csv

features:
  large:      {from: hail, where: MAXSIZE >= 2, value: count(*), window: [1y, 3y]}
  largest:    {from: hail, value: max(MAXSIZE)}
  days_since: {from: hail, value: (epoch(as_of()) - epoch(max(ZTIME))) / 86400}
