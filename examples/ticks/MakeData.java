import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import java.util.Random;

/** Makes the example's synthetic ticks: ten minutes of a random walk. Run it here with {@code java MakeData.java}. */
public final class MakeData {
    private static final Instant OPEN = Instant.parse("2024-03-01T14:30:00Z");
    private static final long MILLIS = 10 * 60 * 1000;

    private MakeData() {}

    public static void main(String[] arguments) throws IOException {
        Random random = new Random(1);
        try (PrintWriter quotes = new PrintWriter(Files.newBufferedWriter(Path.of("data/quotes.csv")));
                PrintWriter trades = new PrintWriter(Files.newBufferedWriter(Path.of("data/trades.csv")))) {
            quotes.print("ts,symbol,bid,ask\n");
            trades.print("ts,symbol,side,price,qty\n");
            String[] symbols = {"MILL", "RACE"};
            long[] bidCents = {10_000, 2_500};
            for (long at = 0; at < MILLIS; at += 1 + random.nextInt(600)) {
                int which = random.nextInt(symbols.length);
                int move = random.nextInt(3) - 1;
                bidCents[which] += move;
                double bid = bidCents[which] / 100.0;
                double ask = bid + (1 + random.nextInt(3)) / 100.0;
                Instant time = OPEN.plusMillis(at);
                quotes.printf(Locale.ROOT, "%s,%s,%.2f,%.2f\n", time, symbols[which], bid, ask);
                if (random.nextInt(3) == 0) {
                    boolean buy = random.nextInt(4) < 2 + move;
                    int quantity = 10 * (1 + random.nextInt(20));
                    trades.printf(
                            Locale.ROOT,
                            "%s,%s,%s,%.2f,%d\n",
                            time,
                            symbols[which],
                            buy ? "buy" : "sell",
                            buy ? ask : bid,
                            quantity);
                }
            }
        }
    }
}
