package dev.millrace.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;

/** A month of events, one file a day. The last day waits under a name that the pipeline does not read. */
record DailyFiles(Path folder, long eventsPerDay) {
    static final String WORKLOAD = "incremental";
    static final int DAYS = 31;

    private static final long EVENTS_PER_DAY = 5_000_000;
    private static final long DAY_MICROS = 86_400_000_000L;
    private static final long FIRST_MIDNIGHT_MICROS = 1_699_920_000_000_000L;
    private static final String HELD_BACK = "held-back.parquet";

    /** Makes the data, or finds it from an earlier run. */
    static DailyFiles make(Checkout checkout, double scale) throws IOException, SQLException {
        long events = Math.max(1, Math.round(EVENTS_PER_DAY * scale));
        String template = Files.readString(checkout.sources(WORKLOAD).resolve("day.sql"));
        StringBuilder script = new StringBuilder();
        for (int day = 1; day <= DAYS; day++) {
            script.append(template.replace("${file}", day == DAYS ? HELD_BACK : fileName(day))
                    .replace("${midnight}", Long.toString(FIRST_MIDNIGHT_MICROS + (day - 1) * DAY_MICROS))
                    .replace("${gap}", Long.toString(DAY_MICROS / events))
                    .replace("${first}", Long.toString((day - 1) * events))
                    .replace("${end}", Long.toString(day * events)));
        }
        Path folder = checkout.data(WORKLOAD).resolve(events + "-a-day");
        return new DailyFiles(Folders.makeOnce(folder, script.toString()), events);
    }

    private static String fileName(int day) {
        return String.format(Locale.ROOT, "day-%02d.parquet", day);
    }

    long events() {
        return DAYS * eventsPerDay;
    }

    void addLastDay() throws IOException {
        Files.copy(folder.resolve(HELD_BACK), folder.resolve(fileName(DAYS)));
    }

    void removeLastDay() throws IOException {
        Files.deleteIfExists(folder.resolve(fileName(DAYS)));
    }
}
