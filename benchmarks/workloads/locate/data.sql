-- At scale 1 there are 20,000,000 points. The 3,220 counties have 1,033,620 vertices.
COPY (SELECT i AS id, round(-105 + (hash(i) % 25000000) / 1e6, 5)::DOUBLE AS lon,
             round(30 + (hash(i, 1) % 17000000) / 1e6, 5)::DOUBLE AS lat
      FROM range(${rows}) t(i)) TO '${folder}/points.parquet';
COPY (FROM layer(70, 46, 80)) TO '${folder}/counties.geojson.gz' (FORMAT json, COMPRESSION gzip);
