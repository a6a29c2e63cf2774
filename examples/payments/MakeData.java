import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Makes the example's synthetic businesses and card payments. Run it here with {@code java MakeData.java}. */
public final class MakeData {
    private static final List<String> PLACES = List.of(
            "Blackpool,Lancashire",
            "Blackpool,Lancashire",
            "Blackpool,Lancashire",
            "Preston,Lancashire",
            "Kendal,Cumbria");
    private static final List<String> TRADES =
            List.of("hairdressing,personal care", "hairdressing,personal care", "beauty,personal care", "bakery,food");
    private static final List<String> COSTS = List.of("electricity", "water", "rent", "supplies");
    private static final int BUSINESSES = 100;

    private MakeData() {}

    public static void main(String[] arguments) throws IOException {
        Random random = new Random(1);
        try (PrintWriter businesses = new PrintWriter(Files.newBufferedWriter(Path.of("data/businesses.csv")));
                PrintWriter payments = new PrintWriter(Files.newBufferedWriter(Path.of("data/payments.csv")))) {
            businesses.print("business,company,trade,sector,town,county\n");
            payments.print("business,day,category,channel,customer,amount\n");
            for (int business = 0; business < BUSINESSES; business++) {
                // Every ninth is a branch of one chain.
                String company = business % 9 == 8 ? "chain" : "";
                businesses.printf(
                        Locale.ROOT,
                        "%d,%s,%s,%s\n",
                        business,
                        company,
                        TRADES.get(business % 4),
                        PLACES.get(business % 5));
                pay(payments, business, random);
            }
        }
    }

    private static void pay(PrintWriter payments, int business, Random random) {
        for (String cost : COSTS) {
            double usual = (cost.equals("rent") ? 2000 : 300) * random.nextDouble(0.7, 1.3);
            for (int quarter = 0; quarter < 4; quarter++) {
                LocalDate day = LocalDate.of(2023, 2 + 3 * quarter, 15);
                payments.printf(
                        Locale.ROOT,
                        "%d,%s,%s,transfer,,%.2f\n",
                        business,
                        day,
                        cost,
                        usual * random.nextDouble(0.9, 1.1));
            }
        }
        double usual = random.nextDouble(18, 30);
        for (int visit = random.nextInt(25, 45); visit > 0; visit--) {
            payments.printf(
                    Locale.ROOT,
                    "%d,%s,%s,%s,c%d,%.2f\n",
                    business,
                    LocalDate.ofYearDay(2023, 1 + random.nextInt(365)),
                    random.nextInt(15) == 0 ? "refund" : "sale",
                    random.nextInt(4) == 0 ? "online" : "store",
                    random.nextInt(20),
                    usual * random.nextDouble(0.6, 1.4));
        }
    }
}
