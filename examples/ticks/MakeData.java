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
    private static final int LEVELS = 3;
    private static final String[] SYMBOLS = {"MILL", "RACE"};

    private final Random random = new Random(1);
    private final PrintWriter book;
    private final PrintWriter trades;

    /** In cents. The asks start two cents above. */
    private final long[] bestBids = {10_000, 2_500};

    private Instant time = OPEN;
    private int update;

    private MakeData(PrintWriter book, PrintWriter trades) {
        this.book = book;
        this.trades = trades;
    }

    public static void main(String[] arguments) throws IOException {
        try (PrintWriter book = new PrintWriter(Files.newBufferedWriter(Path.of("data/book.csv")));
                PrintWriter trades = new PrintWriter(Files.newBufferedWriter(Path.of("data/trades.csv")))) {
            book.print("ts,symbol,update,snapshot,side,price,qty\n");
            trades.print("ts,symbol,side,price,qty\n");
            new MakeData(book, trades).run();
        }
    }

    private void run() {
        for (int symbol = 0; symbol < SYMBOLS.length; symbol++) {
            for (int level = 0; level < LEVELS; level++) {
                level(symbol, true, "bid", -level, quantity());
                level(symbol, true, "ask", 2 + level, quantity());
            }
        }
        for (long at = 500; at < MILLIS; at += 1 + random.nextInt(1000)) {
            time = OPEN.plusMillis(at);
            update++;
            step(random.nextInt(SYMBOLS.length), random.nextInt(3) - 1);
        }
    }

    private void step(int symbol, int move) {
        if (random.nextInt(2) == 0) {
            boolean buy = random.nextInt(4) < 2 + move;
            double price = (bestBids[symbol] + (buy ? 2 : 0)) / 100.0;
            trades.printf(
                    Locale.ROOT, "%s,%s,%s,%.2f,%d\n", time, SYMBOLS[symbol], buy ? "buy" : "sell", price, quantity());
        }
        if (move == 0) {
            // The best ask is withdrawn or restored, which changes the spread.
            level(symbol, false, "ask", 2, random.nextBoolean() ? 0 : quantity());
            return;
        }
        level(symbol, false, "bid", move > 0 ? 1 - LEVELS : 0, 0);
        level(symbol, false, "ask", move > 0 ? 2 : 1 + LEVELS, 0);
        bestBids[symbol] += move;
        level(symbol, false, "bid", move > 0 ? 0 : 1 - LEVELS, quantity());
        level(symbol, false, "ask", move > 0 ? 1 + LEVELS : 2, quantity());
    }

    private void level(int symbol, boolean snapshot, String side, int centsAboveBid, int size) {
        double price = (bestBids[symbol] + centsAboveBid) / 100.0;
        book.printf(
                Locale.ROOT, "%s,%s,%d,%b,%s,%.2f,%d\n", time, SYMBOLS[symbol], update, snapshot, side, price, size);
    }

    private int quantity() {
        return 10 * (1 + random.nextInt(20));
    }
}
