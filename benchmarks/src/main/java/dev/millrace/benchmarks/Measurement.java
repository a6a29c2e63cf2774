package dev.millrace.benchmarks;

import java.util.List;

/** The wall-clock time and the peak resident memory of a process. */
record Measurement(double seconds, long peakBytes) {
    /** The median time, and the highest peak, since that is the memory that a machine must have. */
    static Measurement summarise(List<Measurement> runs) {
        double[] seconds =
                runs.stream().mapToDouble(Measurement::seconds).sorted().toArray();
        double median = (seconds[(seconds.length - 1) / 2] + seconds[seconds.length / 2]) / 2;
        return new Measurement(
                median, runs.stream().mapToLong(Measurement::peakBytes).max().orElseThrow());
    }

    double peakGigabytes() {
        return peakBytes / 1e9;
    }
}
