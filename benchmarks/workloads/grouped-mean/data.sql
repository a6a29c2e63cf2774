-- At scale 1 there are 50,000,000 flights, to 105 destinations of uneven size. One in 40 has no delay.
COPY (SELECT 'D' || floor(pow((hash(i) % 1000000) / 1e6, 2) * 105)::INT AS dest,
             if(hash(i, 1) % 40 = 0, NULL, (hash(i, 2) % 200)::INT - 20) AS dep_delay
      FROM range(${rows}) t(i)) TO '${folder}/flights.parquet';
