tables:
  states: {read: states.geojson}
  counties: {read: counties.geojson}
  townships: {read: townships.geojson}
  tagged:
    read: points.parquet
    steps:
      - locate: {in: states, lon: lon, lat: lat, take: {state: GEOID}}
      - locate: {in: counties, lon: lon, lat: lat, take: {county: GEOID}}
      - locate: {in: townships, lon: lon, lat: lat, take: {township: GEOID}}
    write: tagged/
