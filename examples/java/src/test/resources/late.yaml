params: {minutes: 0}

tables:
  late:
    read: flights/
    steps:
      - filter: dep_delay > ${minutes}
    write: out/late.csv
