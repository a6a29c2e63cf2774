-- Neither Polars nor DuckDB can replay a book, so the yardstick is a plain copy of the updates.
COPY (FROM 'updates.parquet') TO 'duckdb-copy.parquet';
