COPY (SELECT dest, avg(dep_delay) AS dep_delay FROM 'flights.parquet' GROUP BY dest) TO 'duckdb.parquet';
