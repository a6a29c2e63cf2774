# The launcher runs this once for each build and each Java, to record which classes a run loads. It should touch every common path.
params: {least: 0}

tables:
  events: {read: {path: "events*.csv", types: {x: double}}, time: ts, key: k}
  asks: {read: asks.parquet, time: ts, key: k}
  zones: {read: zones.geojson}
  training:
    from: asks
    steps:
      - grid: {every: 10s}
      - features: [latest, mean, spread, range]
      - label: {feature: latest, lookahead: 1s}
    write: out/training.parquet
  totals:
    from: events
    steps:
      - filter: x > ${least}
      - locate: {in: zones, lon: x, lat: x}
      - group_by: [k]
      - mutate: {share: x / sum(x)}
      - summarise: {total: sum(share)}
      - join: {with: asks, by: k}
      - arrange: [total desc]
    write: out/totals.csv
  models:
    from: events
    steps:
      - mutate: {y: x * x}
      - fit: {model: gam, formula: "y ~ s(x, k = 3) - 1"}
  predictions:
    from: events
    steps:
      - predict: {with: models}
    write: out/predictions.csv
  # The fast paths need a table of several blocks. Its 51,200 rows repeat, so the file is small.
  sales: {read: sales.parquet, time: ts}
  located:
    from: sales
    steps:
      - locate: {in: zones, lon: x, lat: x, take: {zone: zone}}
    write: out/located.parquet
  by_shop:
    from: sales
    steps:
      - features: [takings, swing]
    write: out/by_shop.parquet
  bars:
    from: sales
    steps:
      - grid: {every: 10s}
      - features: [price, level, move, low]
      - label: {feature: price, lookahead: 10s}
    write: out/bars.parquet
  shops:
    from: sales
    steps:
      - group_by: [shop]
      - summarise: {typical: avg(x)}
      - mutate: {town: shop % 2}
  busy_shops:
    from: sales
    steps:
      - count: shop
      - filter: n > 1
  curves:
    from: sales
    steps:
      - join: {with: busy_shops, by: shop, how: semi}
      - mutate: {town: shop % 4}
      - group_by: [town]
      - fit: {model: gam, formula: "amount ~ s(x, k = 4, bs = 'tp') + kind"}
    write: out/curves.parquet
  insights:
    from: sales
    steps:
      - insights:
          subject: shop
          profiles: shops
          top: 1
          peers: [{name: town, by: [town], say: "shops in {town}"}, {name: all, by: [], say: shops}]
          ask:
            total: {value: sum(amount), where: kind = 'c0', say: "{value:#,##0} against {peer_value:#,##0} for {peer_group}."}
            mean: {value: avg(amount), where: kind = 'c1', say: "{value}"}
            most: {value: max(amount), where: kind = 'c2' and x > 1, say: "{value}"}
            spread: {value: stddev(x), say: "{value}"}
            visits: {value: count(*), say: "{value}"}
    write: out/insights.parquet

features:
  latest: {from: events, value: x}
  mean: {from: events, value: avg(x), window: [1m, 1h]}
  spread: {from: events, value: stddev(x), window: 1m}
  high: {from: events, value: max(x), window: 1m}
  range: {value: high - latest}
  takings: {from: sales, by: shop, value: sum(x), window: [5s, 1m]}
  swing: {from: sales, by: shop, value: stddev(x), window: 5s}
  price: {from: sales, value: x / 2}
  level: {from: price, value: avg(price), window: 20s}
  move: {from: price, value: last(price) - first(price), window: 20s}
  low: {from: price, value: min(price), every: 1m}
