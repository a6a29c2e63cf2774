import dev.millrace.Millrace;
import dev.millrace.Rows;
import dev.millrace.result.Progress;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Times a grouped mean in one JVM, through Millrace and through JDBC by turns. For each case it prints the median
 * milliseconds of both. It fails if the answers differ, or if the summary passes through Millrace's cache.
 */
public class Collect {
    private static final Progress ONLY_READING = new Progress() {
        @Override
        public void stageStarted(String stage, int tasks, int cached) {
            if (cached > 0 && !stage.endsWith(": inspect") && !stage.endsWith(": convert")) {
                throw new IllegalStateException("'" + stage + "' came from the cache. Use a smaller --scale.");
            }
        }
    };

    private interface Query {
        Map<String, Double> run() throws SQLException;
    }

    public static void main(String[] arguments) throws SQLException {
        int runs = Integer.parseInt(arguments[0]);
        int fewer = Math.max(1, runs / 50);
        try (Millrace kept = Millrace.builder().progress(ONLY_READING).open();
                Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
            race(runs, () -> means(kept, "flights.parquet"), () -> means(duckDb, "flights.parquet"));
            race(fewer, () -> means(kept, "flights.csv"), () -> means(duckDb, "flights.csv"));
            race(fewer, () -> meansAfresh("flights.parquet"), () -> means(duckDb, "flights.parquet"));
            race(fewer, () -> meansAfresh("flights.csv"), () -> means(duckDb, "flights.csv"));
        }
    }

    /** As many runs again come first, to warm the JVM. */
    private static void race(int runs, Query millrace, Query duckDb) throws SQLException {
        double[][] millis = new double[2][runs];
        for (int run = 0; run < 2 * runs; run++) {
            long start = System.nanoTime();
            Map<String, Double> ours = millrace.run();
            long middle = System.nanoTime();
            Map<String, Double> theirs = duckDb.run();
            millis[1][run % runs] = (System.nanoTime() - middle) / 1e6;
            millis[0][run % runs] = (middle - start) / 1e6;
            if (!ours.keySet().equals(theirs.keySet())
                    || !ours.keySet().stream().allMatch(dest -> Math.abs(ours.get(dest) - theirs.get(dest)) < 1e-9)) {
                throw new IllegalStateException("Millrace gives " + ours + ", but DuckDB " + theirs);
            }
        }
        Arrays.stream(millis).forEach(Arrays::sort);
        System.out.println(millis[0][runs / 2] + " " + millis[1][runs / 2]);
    }

    private static Map<String, Double> meansAfresh(String file) {
        try (Millrace fresh = Millrace.local()) {
            return means(fresh, file);
        }
    }

    private static Map<String, Double> means(Millrace millrace, String file) {
        Rows rows = millrace.read(file)
                .groupBy("dest")
                .summarise("dep_delay", "avg(dep_delay)")
                .collect();
        List<String> dests = rows.texts("dest");
        double[] delays = rows.doubles("dep_delay", 0);
        Map<String, Double> means = new HashMap<>();
        for (int row = 0; row < rows.size(); row++) {
            means.put(dests.get(row), delays[row]);
        }
        return means;
    }

    private static Map<String, Double> means(Connection duckDb, String file) throws SQLException {
        try (Statement statement = duckDb.createStatement();
                ResultSet rows = statement.executeQuery("SELECT dest, avg(dep_delay) FROM '" + file + "' GROUP BY dest")) {
            Map<String, Double> means = new HashMap<>();
            while (rows.next()) {
                means.put(rows.getString(1), rows.getDouble(2));
            }
            return means;
        }
    }
}
