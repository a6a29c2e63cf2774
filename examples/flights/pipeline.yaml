# The mean delay for each destination, then a GAM for each of how delays vary over the year and the day.
# The data is synthetic, in the columns of nycflights13: MakeData.java makes it. For the real flights, add --set flights=FILE.
params: {flights: data/flights.csv}

tables:
  flights: {read: {path: "${flights}", missing: [NA]}}
  delays:
    from: flights
    steps:
      - group_by: [dest]
      - summarise: {flights: count(*), dep_delay: avg(dep_delay)}
      - arrange: [dep_delay desc]
    write: out/delays.csv
  common:
    from: delays
    steps:
      - filter: flights >= 365
  common_flights:
    from: flights
    steps:
      - join: {with: common, by: [dest], how: semi}
      - mutate: {yday: "dayofyear(make_date(year, month, day))"}
  models:
    from: common_flights
    steps:
      - group_by: [dest]
      - fit: {model: gam, formula: dep_delay ~ s(yday) + s(dep_time)}
    write: out/models.parquet
  # The delay to expect on 1 July, at each hour that a destination has flights.
  first_of_july:
    from: common_flights
    steps:
      - count: [dest, hour]
      - mutate: {yday: 182, dep_time: 100 * hour + 30}
      - predict: {with: models}
      - select: [dest, dep_time, fit, se]
      - arrange: [dest, dep_time]
    write: out/first-of-july.csv
