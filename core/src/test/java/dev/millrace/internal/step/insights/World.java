package dev.millrace.internal.step.insights;

import static java.util.stream.Collectors.joining;

import dev.millrace.testing.Project;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Shops, some in chains, in towns and trades that cross, with payments of a few kinds and questions whose filters overlap. */
record World(List<Shop> shops, List<Payment> payments, List<Question> questions) {
    /** Closest first, though neither of the middle two lies inside the other. */
    static final List<List<String>> LEVELS =
            List.of(List.of("town", "trade"), List.of("town"), List.of("trade"), List.of());

    private static final int KINDS = 4;
    private static final List<Form> MIXED = List.of(Form.SUM, Form.MONTHLY, Form.MEAN, Form.GREATEST);

    /** The town may be null. */
    record Shop(int id, int owner, Integer town, int trade) {
        List<Integer> group(int level) {
            List<Integer> group = LEVELS.get(level).stream()
                    .map(column -> column.equals("town") ? town : (Integer) trade)
                    .toList();
            return group.stream().anyMatch(Objects::isNull) ? null : group;
        }
    }

    record Payment(int shop, int kind, long amount) {}

    /** The values that questions ask for, all of one column. */
    enum Form {
        SUM("sum(amount)"),
        MONTHLY("sum(amount) / 12"),
        MEAN("avg(amount)"),
        GREATEST("max(amount)"),
        LEAST("min(amount)");

        private final String sql;

        Form(String sql) {
            this.sql = sql;
        }

        boolean isAdditive() {
            return this == SUM || this == MONTHLY;
        }

        double of(DoubleSummaryStatistics amounts) {
            return switch (this) {
                case SUM -> amounts.getSum();
                case MONTHLY -> amounts.getSum() / 12;
                case MEAN -> amounts.getSum() / (double) amounts.getCount();
                case GREATEST -> amounts.getMax();
                case LEAST -> amounts.getMin();
            };
        }
    }

    record Question(Set<Integer> kinds, Form form) {}

    /** A row of the output. */
    record Told(
            int shop,
            int question,
            int level,
            double value,
            double peerValue,
            long peers,
            long rank,
            boolean carried) {}

    static World random(Random random) {
        int count = random.nextInt(15, 60);
        int towns = random.nextInt(1, 4);
        List<Shop> shops = new ArrayList<>();
        List<Payment> payments = new ArrayList<>();
        double[] popularity = random.doubles(KINDS)
                .map(chance -> chance < 0.25 ? 0.08 : chance < 0.5 ? 0.5 : 0.95)
                .toArray();
        int twiceOneIn = random.nextBoolean() ? 2 : 20;
        for (int id = 0; id < count; id++) {
            shops.add(new Shop(
                    id,
                    random.nextInt(6) == 0 ? random.nextInt(3) : 10 + id,
                    random.nextInt(25) == 0 ? null : random.nextInt(towns),
                    random.nextInt(5) / 3));
            for (int kind = 0; kind < KINDS; kind++) {
                for (int rows = random.nextDouble() < popularity[kind] ? random.nextInt(twiceOneIn) == 0 ? 2 : 1 : 0;
                        rows > 0;
                        rows--) {
                    int luck = random.nextInt(60);
                    payments.add(new Payment(
                            id, kind, luck == 0 ? 20_000 : luck < 4 ? 0 : luck < 6 ? -40 : random.nextInt(50, 200)));
                }
            }
        }
        boolean isMixed = random.nextInt(3) > 0;
        List<Question> questions = new ArrayList<>();
        for (int left = random.nextInt(2, 7); left > 0; left--) {
            int bits = random.nextInt(3) == 0 ? 1 << random.nextInt(2) : random.nextInt(1, 1 << KINDS);
            questions.add(new Question(
                    Set.copyOf(IntStream.range(0, KINDS)
                            .filter(kind -> (bits >> kind & 1) == 1)
                            .boxed()
                            .toList()),
                    isMixed ? MIXED.get(random.nextInt(MIXED.size())) : Form.SUM));
        }
        return new World(shops, payments, questions);
    }

    /** Most shops paid twice, and a few three times, which in some towns is many. The sum, maximum and minimum are asked. */
    static World ofTwoPayments(Random random) {
        int[] thriceOneIn = random.ints(random.nextInt(1, 4), 0, 2)
                .map(few -> few == 0 ? 3 : 20)
                .toArray();
        List<Shop> shops = new ArrayList<>();
        List<Payment> payments = new ArrayList<>();
        for (int count = random.nextInt(10, 30) * thriceOneIn.length; shops.size() < count; ) {
            Shop shop = new Shop(shops.size(), shops.size(), random.nextInt(thriceOneIn.length), 0);
            shops.add(shop);
            random.ints(random.nextInt(thriceOneIn[shop.town()]) == 0 ? 3 : 2, 500, 2000)
                    .forEach(amount -> payments.add(new Payment(shop.id(), 0, amount)));
        }
        List<Question> questions = new ArrayList<>(Stream.of(Form.SUM, Form.GREATEST, Form.LEAST)
                .map(form -> new Question(Set.of(0), form))
                .toList());
        Collections.shuffle(questions, random);
        return new World(shops, payments, questions);
    }

    /** The same world later: one shop has joined, and in one town everyone may have paid more. */
    World later(Random random) {
        List<Payment> more = new ArrayList<>(payments);
        Shop newcomer = new Shop(shops.size(), 1000 + shops.size(), 0, 0);
        IntStream.range(0, KINDS).forEach(kind -> more.add(new Payment(newcomer.id(), kind, random.nextInt(50, 200))));
        int busy = random.nextInt(3);
        shops.stream()
                .filter(shop -> Objects.equals(shop.town(), busy))
                .forEach(shop -> more.add(new Payment(shop.id(), random.nextInt(2), random.nextInt(50, 200))));
        return new World(Stream.concat(shops.stream(), Stream.of(newcomer)).toList(), more, questions);
    }

    /** Whether some question has many values, of which none dominates. */
    boolean hasPlainQuestion() {
        return IntStream.range(0, questions.size()).anyMatch(question -> {
            DoubleSummaryStatistics values = shops.stream()
                    .mapToDouble(shop -> value(shop.id(), question))
                    .filter(value -> value > 0)
                    .summaryStatistics();
            return values.getCount() >= 20 && values.getMax() < 4 * values.getAverage();
        });
    }

    /** A shop's value, or NaN if none of its rows match. */
    double value(int shop, int question) {
        DoubleSummaryStatistics amounts = payments.stream()
                .filter(payment -> payment.shop() == shop
                        && questions.get(question).kinds().contains(payment.kind()))
                .mapToDouble(payment -> (double) payment.amount())
                .summaryStatistics();
        return amounts.getCount() == 0
                ? Double.NaN
                : questions.get(question).form().of(amounts);
    }

    void write(Project project) {
        project.file(
                        "shops.csv",
                        "shop,owner,town,trade\n"
                                + shops.stream()
                                        .map(shop -> "%d,%d,%s,%d\n"
                                                .formatted(
                                                        shop.id(),
                                                        shop.owner(),
                                                        Objects.toString(shop.town(), ""),
                                                        shop.trade()))
                                        .collect(joining()))
                .file(
                        "payments.csv",
                        "shop,kind,amount\n"
                                + payments.stream()
                                        .map(row -> row.shop() + "," + row.kind() + "," + row.amount() + "\n")
                                        .collect(joining()))
                .pipeline("""
                        tables:
                          shops: {read: shops.csv}
                          result:
                            read: payments.csv
                            write: out/result.parquet
                            steps:
                              - insights: {subject: shop, profiles: shops, owner: owner, peers: [%s], ask: {%s}}
                        """.formatted(
                        IntStream.range(0, LEVELS.size())
                                .mapToObj(level -> "{name: " + level + ", by: " + LEVELS.get(level) + "}")
                                .collect(joining(", ")),
                        IntStream.range(0, questions.size())
                                .mapToObj(question -> question + ": {value: "
                                        + questions.get(question).form().sql + ", where: 'kind in "
                                        + new TreeSet<>(questions.get(question).kinds()) + "'}")
                                .collect(joining(", "))));
    }

    static List<Told> read(Project project) {
        return project
                .sql(
                        "SELECT shop, insight, level, value, peer_value, peers, rank, carried_over::INT FROM 'out/result.parquet' ORDER BY 1, 2")
                .stream()
                .map(row -> row.stream().mapToDouble(Double::parseDouble).toArray())
                .map(row -> new Told(
                        (int) row[0],
                        (int) row[1],
                        (int) row[2],
                        row[3],
                        row[4],
                        (long) row[5],
                        (long) row[6],
                        row[7] == 1))
                .toList();
    }
}
