# The benchmark adds the questions.
tables:
  businesses: {read: businesses.parquet}
  insights:
    read: transactions.parquet
    write: millrace.parquet
    steps:
      - insights:
          subject: business
          profiles: businesses
          top: 3
          peers:
            - {name: town, by: [trade, town], say: "trade {trade} in town {town}"}
            - {name: region, by: [trade, region], say: "trade {trade} in region {region}"}
            - {name: all, by: [], say: businesses}
          ask:
