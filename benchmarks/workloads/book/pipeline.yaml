tables:
  books:
    read: updates.parquet
    time: ts
    key: symbol
    order: update
    steps:
      - order_book: {side: side, price: price, size: qty, depth: 2}
    write: millrace.parquet
