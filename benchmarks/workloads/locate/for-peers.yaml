# The peers get the layer as WKB in Parquet, made before the clock starts. Millrace is timed on the file as it is.
params: {counties: counties.geojson.gz}

tables:
  counties:
    read: "${counties}"
    steps:
      - mutate: {wkb: ST_AsWKB(geometry)}
      - select: [GEOID, wkb]
    write: counties.parquet
