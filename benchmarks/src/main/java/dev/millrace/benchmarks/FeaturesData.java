package dev.millrace.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** The plain data of the features workload, at one size. */
record FeaturesData(long samples) {
    static final String WORKLOAD = "features";

    private static final long SAMPLES = 2_000_000;
    private static final long EVENTS_PER_SAMPLE = 10;

    static FeaturesData at(double scale) {
        return new FeaturesData(Math.max(1, Math.round(SAMPLES * scale)));
    }

    long events() {
        return EVENTS_PER_SAMPLE * samples;
    }

    /** Makes the data, or finds it from an earlier run, and returns its folder. */
    Path make(Checkout checkout) throws IOException, SQLException {
        String script = Files.readString(checkout.sources(WORKLOAD).resolve("data.sql"))
                .replace("${events}", Long.toString(events()))
                .replace("${samples}", Long.toString(samples));
        return Folders.makeOnce(checkout.data(WORKLOAD).resolve(Shape.PLAIN + "-" + events()), script);
    }
}
