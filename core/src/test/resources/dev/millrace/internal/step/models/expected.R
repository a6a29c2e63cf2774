# Makes data.csv and new.csv, and R's answers for them. Run it here with `Rscript expected.R`.
# The files in this folder came from R 4.2.2 and mgcv 1.8-41.
suppressMessages(library(mgcv))
set.seed(1)

rows <- function(n) {
  d <- data.frame(g = rep(c("a", "b"), each = n), x = round(runif(2 * n, -2, 3), 2), z = round(rexp(2 * n), 2),
                  f = sample(c("low", "mid", "top"), 2 * n, TRUE), h = sample(c("p", "q"), 2 * n, TRUE),
                  k = sample(c(2, 9, 10), 2 * n, TRUE), flag = runif(2 * n) < 0.4)
  transform(d, twice = 2 * x + 1)
}
d <- rows(60)
d$y <- with(d, round(2 * sin(2 * x) + sqrt(z) + (f == "mid") + x * (h == "q") / 2 + rnorm(120, sd = 0.5), 3))
d$won <- with(d, runif(120) < plogis(x - z / 2))
d$count <- with(d, rpois(120, exp(1 + x / 3 + (f == "top") / 2)))
d$cost <- with(d, round(rgamma(120, 5, 5 * (1 + z / 2 + (h == "q"))), 4))
d$x[c(3, 70)] <- NA
d$y[9] <- NA
d$f[15] <- NA
new <- rbind(rows(2), transform(rows(1), x = c(-3, 4.5), twice = c(-5, 10), z = c(9, 0)))
new$id <- seq_len(nrow(new))

cases <- read.csv(sep = "|", strip.white = TRUE, text = "
  name          | model | family   | formula
  plain         | lm    |          | y ~ x + z
  mean          | lm    |          | y ~ 1
  collinear     | lm    |          | y ~ x + twice + z
  origin        | lm    |          | y ~ x + z - 1
  crossed       | lm    |          | y ~ f * h * x
  nested        | lm    |          | y ~ x:f + h
  cells         | lm    |          | y ~ f:h
  no_intercept  | lm    |          | y ~ -1 + x + f + h
  late_factor   | lm    |          | y ~ z + x:h + x:f - 1
  partial       | lm    |          | y ~ z:x + f:h + f + x
  levels        | lm    |          | y ~ factor(k) + flag + flag:x
  binomial      | glm   | binomial | won ~ x + z + h
  poisson       | glm   | poisson  | count ~ x * f + twice
  gamma         | glm   | gamma    | cost ~ z + h
  smooth        | gam   |          | y ~ s(x)
  additive      | gam   |          | y ~ s(x, k = 12) + f + s(z, k = 4) + h
  unpenalised   | gam   |          | y ~ x + f")

scores <- terms <- predictions <- NULL
for (case in split(cases, seq_len(nrow(cases)))) for (g in c("a", "b")) {
  own <- d[d$g == g, ]
  formula <- as.formula(gsub("s\\((\\w+)", "s(\\1, bs = 'cr'", case$formula))
  m <- switch(case$model,
              lm = lm(formula, own),
              glm = glm(formula, switch(case$family, binomial = binomial, poisson = poisson, gamma = Gamma), own),
              gam = gam(formula, data = own, control = gam.control(mgcv.tol = 1e-12)))
  s <- summary(m)
  own_scores <- switch(case$model,
                       lm = c(s$r.squared, s$adj.r.squared, s$sigma, m$rank, NA),
                       glm = c(NA, NA, NA, m$rank, NA),
                       gam = c(s$dev.expl, s$r.sq, sqrt(m$sig2), sum(m$edf), m$gcv.ubre))
  names(own_scores) <- c("r2", "adj_r2", "sigma", "edf", "gcv")
  scores <- rbind(scores, data.frame(name = case$name, g, n = nobs(m), t(own_scores), deviance = deviance(m), aic = AIC(m),
                                     sp = if (length(m$sp)) m$sp[[1]] else NA))
  p <- if (case$model == "gam") s$p.pv else setNames(coef(s)[, 4], rownames(coef(s)))
  terms <- rbind(terms, data.frame(name = case$name, g, term = names(coef(m)), estimate = coef(m),
                                   std_error = sqrt(diag(vcov(m))), p_value = p[names(coef(m))]))
  at <- new[new$g == g, ]
  predicted <- suppressWarnings(predict(m, at, type = "response", se.fit = TRUE))
  predictions <- rbind(predictions, data.frame(name = case$name, id = at$id, fit = predicted$fit, se = predicted$se.fit))
}

for (name in c("cases", "new", "scores", "terms", "predictions", "data")) {
  write.csv(if (name == "data") d else get(name), paste0(name, ".csv"), row.names = FALSE, na = "")
}
