import dev.millrace.api.Aggregator;

/** The greatest fall from one price to a later one. */
public record MaxDrawdown() implements Aggregator<MaxDrawdown.Run> {
    public record Run(double low, double high, double fall) {}

    @Override
    public Run empty() {
        return new Run(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0);
    }

    @Override
    public Run add(Run run, double... price) {
        return merge(run, new Run(price[0], price[0], 0));
    }

    @Override
    public Run merge(Run earlier, Run later) {
        double fall = Math.max(earlier.high - later.low, Math.max(earlier.fall, later.fall));
        return new Run(Math.min(earlier.low, later.low), Math.max(earlier.high, later.high), fall);
    }

    @Override
    public double finish(Run run) {
        return run.fall;
    }
}
