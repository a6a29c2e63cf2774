# A training set for predicting the mid price ten seconds ahead, with one row a second for each symbol.
# The data is synthetic: MakeData.java draws it from a random walk, and the symbols are made up.
params: {data: data}

tables:
  quotes: {read: "${data}/quotes.csv", time: ts, key: symbol}
  trades: {read: "${data}/trades.csv", time: ts, key: symbol}
  training:
    from: quotes
    steps:
      - grid: {every: 1s}
      - features: [mid, spread, volatility, imbalance]
      - label: {feature: mid, lookahead: 10s}
    write: out/training.parquet

features:
  mid:        {from: quotes, value: (bid + ask) / 2}
  spread:     {from: quotes, value: ask - bid}
  volatility: {from: quotes, value: stddev_pop((bid + ask) / 2), window: [10s, 1m]}
  bought:     {from: trades, value: sum(price * qty), where: side = 'buy', window: 1m}
  sold:       {from: trades, value: sum(price * qty), where: side = 'sell', window: 1m}
  imbalance:  {value: "2 * (bought - sold) / nullif(bought + sold, 0)"}
