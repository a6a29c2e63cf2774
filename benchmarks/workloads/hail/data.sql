-- At scale 1 there are 133,244,472 points, as in NOAA's radar hail signatures, over 26 years. The layers are 50 states of
-- 280,050 vertices, 3,220 counties of 1,033,620, and 84,000 townships of 1,764,000.
COPY (SELECT i AS id, make_timestamp(788918400000000 + i * 6100000) AS ztime,
             round(-126 + (hash(i) % 60000000) / 1e6, 5)::DOUBLE AS lon, round(25 + (hash(i, 1) % 24000000) / 1e6, 5)::DOUBLE AS lat,
             (1 + hash(i, 2) % 16) / 4 AS maxsize
      FROM range(${rows}) t(i)) TO '${folder}/points.parquet';
COPY (FROM layer(10, 5, 1400)) TO '${folder}/states.geojson' (FORMAT json);
COPY (FROM layer(70, 46, 80)) TO '${folder}/counties.geojson' (FORMAT json);
COPY (FROM layer(420, 200, 5)) TO '${folder}/townships.geojson' (FORMAT json);
