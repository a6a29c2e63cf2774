# mgcv as its users call it.
source(commandArgs(trailingOnly = TRUE)[1])

fit_each_group(function(rows) {
  model <- gam(dep_delay ~ s(yday, bs = "cr") + s(dep_time, bs = "cr"), data = rows)
  list(n = length(model$y), edf = sum(model$edf), gcv = model$gcv.ubre, sigma = sqrt(model$sig2))
}, "mgcv.csv")
