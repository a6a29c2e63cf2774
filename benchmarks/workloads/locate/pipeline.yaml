params: {counties: counties.geojson.gz}

tables:
  counties: {read: "${counties}"}
  tagged:
    read: points.parquet
    steps:
      - locate: {in: counties, lon: lon, lat: lat, take: {county: GEOID}}
    write: millrace.parquet
