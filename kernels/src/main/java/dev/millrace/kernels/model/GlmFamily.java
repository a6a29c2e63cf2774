package dev.millrace.kernels.model;

import org.apache.commons.numbers.gamma.LogGamma;

/** The distribution of a generalised linear model's response, with its canonical link. */
public enum GlmFamily {
    BINOMIAL(LinkFunction.LOGIT, "0 or 1"),
    POISSON(LinkFunction.LOG, "0 or more"),
    GAMMA(LinkFunction.INVERSE, "above 0");

    private final LinkFunction link;
    private final String range;

    GlmFamily(LinkFunction link, String range) {
        this.link = link;
        this.range = range;
    }

    public LinkFunction link() {
        return link;
    }

    void check(double response) {
        boolean possible = switch (this) {
            case BINOMIAL -> response == 0 || response == 1;
            case POISSON -> response >= 0;
            case GAMMA -> response > 0;
        };
        if (!possible) {
            throw new UnfittableException("in this family the response must be " + range + ", but one is " + response);
        }
    }

    /** A first guess at a row's mean. */
    double start(double response) {
        return switch (this) {
            case BINOMIAL -> (response + 0.5) / 2;
            case POISSON -> response + 0.1;
            case GAMMA -> response;
        };
    }

    double variance(double mean) {
        return switch (this) {
            case BINOMIAL -> mean * (1 - mean);
            case POISSON -> mean;
            case GAMMA -> mean * mean;
        };
    }

    /** One row's share of the deviance, which is not finite if no response can have this mean. */
    double deviance(double response, double mean) {
        return switch (this) {
            case BINOMIAL -> -2 * Math.log(response == 1 ? mean : 1 - mean);
            case POISSON -> 2 * (response == 0 ? mean : response * Math.log(response / mean) - (response - mean));
            case GAMMA -> 2 * ((response - mean) / mean - Math.log(response / mean));
        };
    }

    boolean hasDispersion() {
        return this == GAMMA;
    }

    /** NaN for a count that is not whole. As in R, the gamma's dispersion is here the mean deviance. */
    double logLikelihood(double[] responses, double deviance) {
        double shape = responses.length / deviance;
        double constant = this == GAMMA ? shape * (Math.log(shape) - 1) - LogGamma.value(shape) : 0;
        double ofPerfectFit = 0;
        for (double y : responses) {
            ofPerfectFit += switch (this) {
                case BINOMIAL -> 0;
                case POISSON ->
                    y == 0 ? 0 : y == Math.rint(y) ? y * Math.log(y) - y - LogGamma.value(y + 1) : Double.NaN;
                case GAMMA -> constant - Math.log(y);
            };
        }
        return ofPerfectFit - (this == GAMMA ? shape : 1) * deviance / 2;
    }
}
