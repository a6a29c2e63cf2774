-- One day from midnight, in time order. At scale 1 it has 5,000,000 events. More rows make a denser day.
COPY (SELECT (hash(i) % 10000)::INT AS k,
             make_timestamp(${midnight} + (i - ${first}) * ${gap} + (hash(i, 1) % ${gap})::BIGINT) AS ts,
             round(10 + (hash(i, 2) % 100000) / 100, 2)::DOUBLE AS x
      FROM range(${first}, ${end}) t(i)) TO '${folder}/${file}';
