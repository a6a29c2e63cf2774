-- At scale 1 there are 20,000,000 updates to 8 books, in messages of 4. Each side has about 1,000 levels, most updates
-- fall near the top, and one in four deletes its level.
COPY (SELECT 'S' || (hash(i // 4) % 8) AS symbol, make_timestamp(1700000000000000 + i // 4 * 1000) AS ts, i // 4 AS update,
             CASE WHEN hash(i, 1) % 2 = 0 THEN 'bid' ELSE 'ask' END AS side,
             round(100 + if(side = 'bid', -1, 1) * (1 + floor(1000 * ((hash(i, 2) % 10000) / 1e4) ** 3)) / 100, 2)::DOUBLE AS price,
             if(hash(i, 3) % 4 = 0, 0, 1 + hash(i, 4) % 500)::BIGINT AS qty
      FROM range(${rows}) t(i)) TO '${folder}/updates.parquet';
