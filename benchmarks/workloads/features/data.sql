-- At scale 1 there are 20,000,000 events and 2,000,000 samples over 30 days. More rows make a longer history.
COPY (SELECT (hash(i) % 10000)::INT AS k,
             make_timestamp(1700000000000000 + i * 130000 + (hash(i, 1) % 100000)::BIGINT) AS ts,
             round(10 + (hash(i, 2) % 100000) / 100, 2)::DOUBLE AS x
      FROM range(${events}) t(i)) TO '${folder}/events.parquet';
COPY (SELECT (hash(i, 7) % 10000)::INT AS k,
             make_timestamp(1700000000000000 + i * 1300000 + (hash(i, 8) % 1000000)::BIGINT) AS ts
      FROM range(${samples}) t(i)) TO '${folder}/samples.parquet';
