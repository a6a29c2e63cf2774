-- At scale 1 there are 50,000,000 quotes of one instrument, 100 a second. Times are whole multiples of 4 ms, so some tie.
COPY (SELECT make_timestamp(1700000000000000 + (i * 10 + (hash(i) % 10)::BIGINT) // 4 * 4000) AS ts,
             round(100 + 5 * sin(i / 1e6) + (hash(i, 1) % 20) / 100, 2)::DOUBLE AS bid,
             round(bid + (1 + hash(i, 2) % 3) / 100, 2)::DOUBLE AS ask
      FROM range(${rows}) t(i)) TO '${folder}/quotes.parquet';
